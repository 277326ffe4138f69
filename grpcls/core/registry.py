"""Names for classes that are imported only when someone asks for them."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from types import ModuleType
from typing import Any

from grpcls.core.errors import InputError, unknown

_PLUGINS: ContextVar[Mapping[str, ModuleType] | None] = ContextVar("plugins", default=None)


@contextmanager
def allowing(plugins: Mapping[str, ModuleType]) -> Iterator[None]:
    """Let ``module:Class`` names in the block refer to these modules, and to no others."""
    token = _PLUGINS.set(plugins)
    try:
        yield
    finally:
        _PLUGINS.reset(token)


@dataclass(frozen=True)
class Registry:
    """Built-in names, plus those that installed packages add under an entry-point group."""

    noun: str
    package: str
    homes: Mapping[str, str]
    """Each name's ``module:Class`` within the package."""

    def find(self, name: str) -> Any | None:
        """Return the class called ``name``, or None."""
        if name.lower() in self.homes:
            module, _, attribute = self.homes[name.lower()].partition(":")
            return getattr(import_module(f"{self.package}.{module}"), attribute)
        if ":" in name:
            return self._from_plugin(name)
        installed = self._installed()
        return installed[name].load() if name in installed else None

    def __getitem__(self, name: str) -> Any:
        found = self.find(name)
        if found is None:
            raise unknown(self.noun, name, [*self.homes, *self._installed()])
        return found

    def _installed(self) -> dict[str, Any]:
        return _entry_points(self.package, tuple(sys.path))

    def _from_plugin(self, name: str) -> Any:
        module, _, attribute = name.partition(":")
        plugins = _PLUGINS.get() or {}
        if module not in plugins:
            raise InputError(
                f'the {self.noun} "{name}" is your own code, which a name alone never runs. '
                f"If you trust it, add --plugin {module}.py (or --plugin {module} if installed)."
            )
        own = {
            key: value
            for key, value in vars(plugins[module]).items()
            if isinstance(value, type) and value.__module__.startswith(plugins[module].__name__)
        }
        if attribute not in own:
            raise unknown(f'class of "{module}"', attribute, own)
        return own[attribute]


@lru_cache
def _entry_points(group: str, search_path: tuple[str, ...]) -> dict[str, Any]:
    """Read the installed packages' files once for each ``sys.path``, and not for each cell."""
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=group)}
