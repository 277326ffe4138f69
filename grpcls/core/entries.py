"""Entries of a spec's lists, such as ``rank-sum`` or ``{rule: vote, name: majority}``."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from grpcls.core.errors import InputError
from grpcls.core.settings import as_mapping, convert_at

T = TypeVar("T")


class Entry(NamedTuple, Generic[T]):
    """A rule or a test, with the name that it has in the results."""

    name: str
    item: T


def name_of(given: Any) -> str:
    """Return a name as it is, or that of a class or of an object's class."""
    return given if isinstance(given, str) else getattr(given, "__name__", type(given).__name__)


def parse_entry(given: Any, key: str, make: Callable[[Any, dict[str, Any]], T]) -> Entry[T]:
    """Read a bare name or object, or a mapping that has it under ``key`` beside its options."""
    if isinstance(given, Entry):
        return given
    options = as_mapping(given) if isinstance(given, Mapping) else {key: given}
    if key not in options:
        raise InputError(f'"{key}" is missing. Write {{{key}: NAME, option: value}}.')
    what = options.pop(key)
    name = convert_at("name", options.pop("name", name_of(what)), str)
    return Entry(name, make(what, options))


def check_names(entries: Sequence[Entry[Any]], key: str) -> None:
    """Refuse the list under ``key`` if it is empty or two entries have one name."""
    if not entries:
        raise InputError("the list is empty. Add an entry.", key)
    seen = set()
    for index, (name, _) in enumerate(entries):
        if name in seen:
            raise InputError(f'"{name}" is listed twice. Give one of them a "name".', key, index)
        seen.add(name)
