"""The specs that ship with the package."""

from pathlib import Path

from grpcls.core.errors import InputError, unknown
from grpcls.core.table import Table
from grpcls.runner.loader import read_document

_PACKAGE = Path(__file__).resolve().parents[1]

CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
"""Inside the package in a wheel, beside it in a checkout."""
DEFAULT_SPEC = "ranks-table"


def bundled_specs() -> dict[str, Path]:
    """Map the name of each bundled spec to its file."""
    return {path.stem: path for path in sorted(CONFIGS.glob("*.yaml"))}


def catalogue() -> Table:
    """List the bundled specs with their titles."""
    rows = [(name, read_document(path).tree["title"]) for name, path in bundled_specs().items()]
    return Table.from_rows(("name", "title"), rows)


def find_spec(name: str | Path | None) -> Path:
    """Return the file that ``name`` means: a path if one exists, else a bundled spec."""
    if name is None:
        return bundled_specs()[DEFAULT_SPEC]
    path, bundled = Path(name), bundled_specs()
    if path.exists() and not path.is_dir():
        return path
    if str(name) in bundled:
        return bundled[str(name)]
    if path.suffix or len(path.parts) > 1 or path.is_dir():
        raise InputError(
            f"{name}: no such file. Check the path, or see the bundled specs with "
            "grpcls simulate --list."
        )
    raise unknown("spec", str(name), bundled)
