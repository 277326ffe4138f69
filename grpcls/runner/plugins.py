"""Users' own modules of rules and distributions, imported only when the user names them."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from grpcls.core.errors import InputError
from grpcls.core.registry import allowing

FILE_PREFIX = "grpcls_plugin_"
"""Starts the name of a module loaded from a file, which so cannot shadow an installed one."""


@contextmanager
def plugged(names: Iterable[str | Path]) -> Iterator[None]:
    """Import Python files or modules, and let ``module:Class`` refer to them in the block."""
    with allowing(dict(map(_load, map(str, names)))):
        yield


def _load(name: str) -> tuple[str, ModuleType]:
    path = Path(name if name.endswith(".py") else f"{name}.py")
    try:
        if name.endswith(".py") or path.is_file():
            return path.stem, _run_file(path)
        return name, import_module(name)
    except Exception as error:
        raise InputError(
            f"--plugin {name}: {type(error).__name__}: {error}. "
            "Give a Python file or an installed module that imports cleanly."
        ) from error


def _run_file(path: Path) -> ModuleType:
    """Import a file. Workers may not have it, so its classes travel to them by value."""
    import cloudpickle

    spec = spec_from_file_location(FILE_PREFIX + path.stem, path.resolve())
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    cloudpickle.register_pickle_by_value(module)
    return module
