"""One quantity of a run along its dimensions: the swept variables, the series and the part."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from grpcls.core.results import TOTAL, Layout, Method, Quantity, Results, Row
from grpcls.core.table import Cell
from grpcls.report.text import shown

METHOD_WORDS: dict[Method, str] = {
    "simulated": "simulated",
    "exact": "exact",
    "approximate": "approximate",
    "lower": "lower bound",
    "upper": "upper bound",
}

Key = tuple[Cell, ...]
Entry = tuple[Key, Row]
"""A row, and its value in every dimension."""


class Dimension(NamedTuple):
    place: int
    """Its position in a key."""
    name: str
    label: str
    values: Sequence[Cell]
    swept: bool

    @property
    def is_numeric(self) -> bool:
        numbers = (v for v in self.values if isinstance(v, int | float) and not isinstance(v, bool))
        return sum(map(math.isfinite, numbers)) == len(self.values)

    def describe(self, value: Cell) -> str:
        return f"{self.label} = {shown(value)}" if self.swept else shown(value)


@dataclass(frozen=True)
class View:
    """The rows of one quantity."""

    quantity: Quantity
    layout: Layout
    variables: Sequence[Dimension]
    series: Dimension
    part: Dimension
    entries: Sequence[Entry]

    @classmethod
    def of(cls, results: Results, quantity: Quantity) -> Self:
        entries = [
            ((*point.values(), row.series, row.part), row)
            for point, row in results.select(quantity)
        ]
        names = (*results.variables, quantity.series, quantity.part)
        present = [
            dict.fromkeys(column) for column in zip(*(key for key, _ in entries), strict=True)
        ]
        swept = len(results.variables)
        orders = [*map(results.values_of, results.variables), *present[swept:]]
        *variables, series, part = (
            Dimension(
                place,
                name,
                results.layout.labels.get(name, name),
                [value for value in orders[place] if value in present[place]],
                swept=place < swept,
            )
            for place, name in enumerate(names)
        )
        return cls(quantity, results.layout, variables, series, part, entries)

    @property
    def dimensions(self) -> list[Dimension]:
        return [*self.variables, self.series, self.part]

    @property
    def sole_formula(self) -> Method | None:
        """The method of every row, if they share one and it is no simulation."""
        method, *others = {row.method for _, row in self.entries}
        return None if others or method == "simulated" else method

    @property
    def main_parts(self) -> Sequence[Cell]:
        """The parts that the spec asks for, or else the total, or else all."""
        parts = self.part.values
        asked = [part for part in self.layout.parts if part in parts]
        return asked or ([TOTAL] if TOTAL in parts else parts)

    @property
    def sweeps(self) -> list[Dimension]:
        """The variables that vary: first that of the horizontal axis, then those of panels."""
        varying = [each for each in self.variables if len(each.values) > 1]
        varying.sort(key=lambda each: (not each.is_numeric, -len(each.values)))
        varying.sort(key=lambda each: (each.name != self.layout.x, each.name == self.layout.panels))
        return varying[:1] + sorted(varying[1:], key=lambda each: each.name != self.layout.panels)

    def only(self, parts: Collection[Cell]) -> "View":
        """Return the view of some parts."""
        entries = [entry for entry in self.entries if entry[1].part in parts]
        present = {row.series for _, row in entries}
        series = self.series._replace(values=[v for v in self.series.values if v in present])
        part = self.part._replace(values=list(parts))
        return View(self.quantity, self.layout, self.variables, series, part, entries)


def grouped(entries: Iterable[Entry], dimensions: Sequence[Dimension]) -> dict[Key, list[Entry]]:
    """Gather entries by their values in some dimensions, in the order of those values."""
    groups = defaultdict(list)
    for entry in entries:
        groups[tuple(entry[0][each.place] for each in dimensions)].append(entry)
    ranks = [{value: rank for rank, value in enumerate(each.values)} for each in dimensions]
    order = sorted(groups, key=lambda key: list(map(dict.__getitem__, ranks, key)))
    return {key: groups[key] for key in order}


def describe(dimensions: Iterable[Dimension], values: Iterable[Cell]) -> str:
    """Say where in a grid something is, as in ``shift = 0.2, dim = 5``."""
    return ", ".join(map(Dimension.describe, dimensions, values))
