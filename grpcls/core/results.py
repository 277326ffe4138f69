"""What an experiment found, in a form that every study writes and every report reads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from grpcls.core.errors import unknown
from grpcls.core.table import Cell, Table

Method = Literal["simulated", "exact", "approximate", "lower", "upper"]
Point = Mapping[str, Cell]
"""The value of each swept variable in one cell of a grid."""

TOTAL = "total"


class Quantity(NamedTuple):
    """A kind of result. Each has its own table, ``NAME.csv``, with these column names."""

    name: str
    label: str
    """What an axis calls it."""
    series: str = "rule"
    part: str = "class"
    value: str = "value"
    plotted: bool = True


ERRORS = Quantity("errors", "Probability of error", value="error")


class Row(NamedTuple):
    """One number. A simulated one has a 95% interval and its count of trials."""

    series: str
    part: str
    method: Method
    value: float
    low: float | None = None
    high: float | None = None
    trials: int | None = None
    quantity: Quantity = ERRORS
    capped: bool = False
    """The cap on trials came before the precision that the spec asked for."""


@dataclass(frozen=True)
class Layout:
    """The ``figure`` key of a spec: how to draw its results. Unset fields are chosen to suit."""

    x: str | None = None
    """The swept variable on the horizontal axis."""
    panels: str | None = None
    """The swept variable that gets one panel per value."""
    colours: str | None = None
    """The swept variable that gets one colour per value; the rules then get panels."""
    parts: tuple[str, ...] = ()
    """The classes to draw; by default the total, if there is one."""
    x_scale: Literal["linear", "log"] | None = None
    y_scale: Literal["linear", "log"] | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    """Words for the swept variables."""


@dataclass(frozen=True)
class Results:
    """A finished run of a spec."""

    name: str
    title: str
    variables: tuple[str, ...]
    rows: tuple[tuple[Point, Row], ...] = field(repr=False)
    layout: Layout = field(default=Layout(), repr=False)
    description: str = field(default="", repr=False)
    notes: tuple[str, ...] = ()
    failures: tuple[str, ...] = ()
    """For each cell that raised an error: the error, and how to replay the cell."""
    record: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The resolved spec, its seed and the versions: the content of ``run.json``."""

    @property
    def quantities(self) -> list[Quantity]:
        """The kinds of result present, the main one first."""
        return list(dict.fromkeys(row.quantity for _, row in self.rows))

    def values_of(self, variable: str) -> list[Cell]:
        """Return the values of a swept variable, in the order of the sweep."""
        return list(dict.fromkeys(point[variable] for point, _ in self.rows))

    def select(self, quantity: Quantity) -> Iterator[tuple[Point, Row]]:
        return ((point, row) for point, row in self.rows if row.quantity == quantity)

    def tables(self) -> dict[str, Table]:
        """Return each quantity's table by its name. With no results, ``errors`` is empty."""
        return {quantity.name: self._table(quantity) for quantity in self.quantities or [ERRORS]}

    def table(self, name: str | None = None) -> Table:
        """Return the table of the quantity called ``name``; by default the main one."""
        known = {quantity.name: quantity for quantity in self.quantities or [ERRORS]}
        if name is not None and name not in known:
            raise unknown("quantity", name, known)
        return self._table(known[name or next(iter(known))])

    def _table(self, quantity: Quantity) -> Table:
        names = (quantity.series, quantity.part, "method", quantity.value, "low", "high", "trials")
        rows = [(*point.values(), *row[:7]) for point, row in self.select(quantity)]
        return Table.from_rows((*self.variables, *names), rows, title=self.title)
