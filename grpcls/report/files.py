"""Writing files: whole or not at all, never over an input, and never over a stranger's."""

import json
import os
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path

from grpcls.core.errors import InputError

MANIFEST = ".grpcls.json"
"""Lists the files that grpcls made in a folder."""
MANIFEST_FORMAT = 1


def check_target(path: str | Path, inputs: Iterable[object] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the files among ``inputs``."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        raise InputError(f"{path}: this is a folder. Name a file in it.")
    # A folder given as input stands for the tables in it.
    places = (path, *path.resolve().parents) if path.suffix in (".csv", ".tsv", ".txt") else (path,)
    if path.is_file() and any(_is_same(place, source) for source in inputs for place in places):
        raise InputError(f"{path}: the results would replace this input. Name another file.")
    if not path.exists():
        _check_place(path)
    elif not os.access(path, os.W_OK):
        raise InputError(f"{path}: the file is read-only. Name another, or allow writing.")


def write_file(path: str | Path, content: str | bytes, inputs: Iterable[object] = ()) -> None:
    """Write a file that takes the place of ``path`` only once it is whole. Text is UTF-8.

    A link is followed, and a file that exists keeps its permissions. A device, a pipe or a name
    for an open stream (``/dev/stdout``) cannot be replaced, so it is written directly.
    """
    path = Path(path)
    check_target(path, inputs)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if path.exists() and (not path.is_file() or _is_stream(path)):
        with path.open("ab") as file:
            file.write(data)
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".grpcls-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
        draft.replace(target)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


class Folder:
    """A folder of results, which knows the files that grpcls made there and touches no others.

    Parameters
    ----------
    path : path
        The folder. It is made when the first file is written.
    inputs : iterable
        The paths that the results come from. They are never replaced or removed.
    """

    def __init__(self, path: str | Path, inputs: Iterable[object] = ()) -> None:
        self.path = Path(path)
        self.inputs = tuple(inputs)

    def __repr__(self) -> str:
        return f"Folder({str(self.path)!r})"

    def check(self, names: Iterable[str]) -> None:
        """Refuse, without writing anything, unless files of these names can be written."""
        _check_place(self.path / MANIFEST)
        ours = self._ours()
        for name in names:
            if name not in ours and os.path.lexists(self.path / name):
                raise InputError(
                    f"{self.path / name}: the results would replace this file, which grpcls did "
                    "not make here. Move it, or name another folder."
                )
            check_target(self.path / name, self.inputs)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        """Make ``files`` the folder's results: write them, and remove our others, now stale."""
        self.check(files)
        stale = self._ours() - files.keys()
        self._record(stale | files.keys())  # first, so that a kill leaves no file unclaimed
        for name, content in files.items():
            write_file(self.path / name, content)
        for name in stale:
            if not any(_is_same(self.path / name, source) for source in self.inputs):
                (self.path / name).unlink()
        self._record(files)

    def _ours(self) -> set[str]:
        """Return the plain files here that the manifest lists."""
        manifest = self.path / MANIFEST
        if not manifest.exists():
            return set()
        try:
            listed = set(json.loads(manifest.read_bytes())["files"])
        except (ValueError, LookupError, TypeError):
            raise InputError(
                f"{manifest}: this list of results is damaged. Remove it and the old results, or "
                "name another folder."
            ) from None
        plain = (path for path in self.path.iterdir() if path.is_file() and not path.is_symlink())
        return listed & {path.name for path in plain}

    def _record(self, names: Iterable[str]) -> None:
        listing = {"format": MANIFEST_FORMAT, "files": sorted(names)}
        write_file(self.path / MANIFEST, json.dumps(listing) + "\n")


def _check_place(path: Path) -> None:
    """Refuse unless a new file can be made at ``path``, along with any missing folders."""
    place = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
    if not place.is_dir():
        raise InputError(f"{place}: this is a file, not a folder. Name another place.")
    if not os.access(place, os.W_OK | os.X_OK):
        raise InputError(f"{place}: the folder is read-only. Name another, or allow writing.")


def _is_same(path: Path, source: object) -> bool:
    """Tell whether ``source``, or an item of it, is the file ``path``; ``-`` is standard input."""
    if isinstance(source, list | tuple):
        return any(_is_same(path, item) for item in source)
    if not isinstance(source, str | os.PathLike):
        return False
    try:
        return os.path.samestat(path.stat(), os.fstat(0) if source == "-" else Path(source).stat())
    except OSError:
        return False


def _is_stream(path: Path) -> bool:
    """Tell whether a path names an open stream, even one that a shell has sent to a file."""
    return str(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
