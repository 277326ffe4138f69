"""Column names: matching what a user typed against what a table has."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase

from grpcls.core.errors import InputError, unknown
from grpcls.tables.layout import Names, items

_UNNAMED = re.compile(r"\(column \d+\)")


def fold(name: object) -> str:
    """Return the form in which names are compared: without case, and with ``_`` as a space."""
    return " ".join(unicodedata.normalize("NFC", str(name)).casefold().replace("_", " ").split())


def natural_key(text: str) -> list[tuple[int, str]]:
    """Sort text as people do, with 2 before 10."""
    parts = re.split(r"0*([0-9]+)", text)
    return [(len(part) * (at % 2), part) for at, part in enumerate(parts)]


def stand_in(place: int) -> str:
    """Return the name of a column that has none."""
    return f"(column {place + 1})"


def is_unnamed(name: str) -> bool:
    return _UNNAMED.fullmatch(name) is not None


def are_numbered(names: Iterable[str]) -> bool:
    """Tell whether names differ only by a number that rises by one: p1, p2, p3."""
    parts = [match for name in names if (match := re.fullmatch(r"(.*?)(\d{1,9})|.*", name, re.S))]
    if len(parts) < 2 or any(part[2] is None for part in parts):
        return False
    return len({(part[1], int(part[2]) - place) for place, part in enumerate(parts)}) == 1


class Columns:
    """The names of a table's columns, for looking up the names in options."""

    def __init__(self, source: str, names: Iterable[str]) -> None:
        self._source = source
        self._names = list(names)
        self._places = {fold(name): place for place, name in reversed([*enumerate(self._names)])}
        self._places |= {name: place for place, name in enumerate(self._names)}

    def get(self, name: object) -> str | None:
        """Return the column that ``name`` means, if there is one."""
        place = self._places.get(str(name), self._places.get(fold(name)))
        return None if place is None else self._names[place]

    def find(self, name: object) -> str:
        """Return the column that ``name`` means, or refuse with the nearest one."""
        if (found := self.get(name)) is None:
            raise unknown("column", str(name), self._names, self._source)
        return found

    def key(self, given: str | None, default: str) -> str | None:
        """Return the column that an option names, or else the default one if it is there."""
        return self.get(default) if given is None else self.find(given)

    def select(self, names: Names, strict: bool = True) -> list[str]:
        """Expand a list of names, patterns with ``*`` and runs ``first:last``.

        An item that matches nothing is refused if ``strict``, and otherwise passed over.
        """
        if isinstance(names, str) and (whole := self.get(names)):
            return [whole]
        found = []
        for item in items(names):
            with suppress(*(() if strict else (InputError,))):
                found += self._expand(item)
        return list(dict.fromkeys(found))

    def _expand(self, item: str) -> list[str]:
        if found := self.get(item):
            return [found]
        if item.count(":") == 1:
            first, last = sorted(self._places[self.find(end)] for end in item.split(":"))
            return self._names[first : last + 1]
        pattern = fold(item).replace("[", "[[]")
        named = (name for name in self._names if not is_unnamed(name))
        return [name for name in named if fnmatchcase(fold(name), pattern)] or [self.find(item)]
