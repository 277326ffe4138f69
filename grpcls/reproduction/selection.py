"""Finding the rows that a claim is about."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from grpcls.core.errors import InputError, unknown
from grpcls.core.results import TOTAL, Results, Row
from grpcls.core.settings import convert, is_number
from grpcls.core.table import Cell
from grpcls.report.text import shown
from grpcls.report.view import METHOD_WORDS, Dimension, Key, View
from grpcls.reproduction.claims import Selection

PREVIOUS = "previous"


class Found(NamedTuple):
    """A selected row."""

    view: View
    key: Key
    row: Row
    position: tuple[int, ...] = ()
    """Its place in each list of the selection."""

    @property
    def where(self) -> str:
        """Name the row by what tells it from the others of its quantity."""
        phrases = []
        for dimension in (self.view.series, self.view.part, *self.view.variables):
            text = shown(self.key[dimension.place])
            if len(dimension.values) > 1 and text != TOTAL:
                is_bare = not dimension.swept and not is_number(text)
                phrases.append(text if is_bare else f"{dimension.name} = {text}")
        return ", ".join(phrases) or self.row.series


class Finder:
    """The rows of a run, by quantity, place and method."""

    def __init__(self, results: Results) -> None:
        self.views = {each.name: View.of(results, each) for each in results.quantities}
        self.rows = {
            (name, key, row.method): row
            for name, view in self.views.items()
            for key, row in view.entries
        }

    def select(self, selection: Selection) -> list[Found]:
        """Return the selected rows, and refuse a selection that finds none."""
        lists = {name: given for name, given in selection.items() if not isinstance(given, str)}
        found = []
        for index in product(*(range(len(given)) for given in lists.values())):
            wanted = {name: str(given) for name, given in selection.items()}
            wanted |= {name: lists[name][at] for name, at in zip(lists, index, strict=True)}
            found += [each._replace(position=index) for each in self._matching(wanted)]
        if not found:
            raise InputError("no row matches. Check the selection.")
        return found

    def other(self, found: Found, changes: Mapping[str, str]) -> Found | None:
        """Return the row that differs from ``found`` by ``changes``, if there is one."""
        view = self._view(changes.get("quantity", found.view.quantity.name))
        key = list(found.key)
        for dimension, text in _places(view, changes):
            if text == PREVIOUS and dimension.swept:
                at = dimension.values.index(key[dimension.place])
                key[dimension.place] = dimension.values[at - 1] if at else None
            else:
                key[dimension.place] = _value(dimension, text)
        methods = [changes["method"]] if "method" in changes else [found.row.method, *METHOD_WORDS]
        return self._first(view, tuple(key), methods)

    def _matching(self, wanted: Mapping[str, str]) -> Iterator[Found]:
        view = self._view(wanted.get("quantity"))
        choices = [dimension.values for dimension in view.dimensions]
        if TOTAL in view.part.values:
            choices[view.part.place] = [TOTAL]
        for dimension, text in _places(view, wanted):
            choices[dimension.place] = [_value(dimension, text)]
        methods = [wanted["method"]] if "method" in wanted else list(METHOD_WORDS)
        return filter(None, (self._first(view, key, methods) for key in product(*choices)))

    def _first(self, view: View, key: Key, methods: Sequence[str]) -> Found | None:
        for method in methods:
            if method not in METHOD_WORDS:
                raise unknown("method", method, METHOD_WORDS)
            if row := self.rows.get((view.quantity.name, key, method)):
                return Found(view, key, row)
        return None

    def _view(self, name: str | None) -> View:
        name = name or next(iter(self.views), "errors")
        if name not in self.views:
            raise unknown("quantity", name, self.views)
        return self.views[name]


def _places(view: View, wanted: Mapping[str, str]) -> Iterator[tuple[Dimension, str]]:
    known = {"series": view.series, "part": view.part} | {d.name: d for d in view.dimensions}
    for name, text in wanted.items():
        if name in known:
            yield known[name], text
        elif name not in ("quantity", "method"):
            raise unknown("column", name, [*known, "quantity", "method"])


def _value(dimension: Dimension, text: str) -> Cell:
    """Return the value of a dimension that ``text`` spells: ``1`` and ``1.0`` are the same."""
    for value in (text, convert(text, float) if is_number(text) else text):
        if value in dimension.values:
            return dimension.values[dimension.values.index(value)]
    raise unknown(dimension.name, text, map(str, dimension.values))
