"""Relative efficiency: the ratio of the group sizes that two rules need for one error."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated

from grpcls.core.entries import Entry, check_names
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_SIZE
from grpcls.core.protocols import Rule
from grpcls.core.results import TOTAL, Method, Quantity, Row
from grpcls.core.search import least_whole
from grpcls.core.settings import Range
from grpcls.distributions.parse import AnyDistribution
from grpcls.studies.design import Size
from grpcls.studies.errors import AnyRule, Formulas
from grpcls.studies.protocols import Skipped, Total

EFFICIENCY = Quantity("efficiency", "Relative efficiency")
SIZES = Quantity("sizes", "Group size needed", plotted=False)


@dataclass(frozen=True, kw_only=True)
class Efficiency:
    """``study: efficiency``: the size that ``reference`` needs over the size that a rule needs.

    Sizes come from the error formulas, interpolated between whole numbers on the scale of the
    error's logarithm. With no ``train_size``, training samples grow with the group.
    """

    classes: Mapping[str, AnyDistribution]
    rules: tuple[AnyRule, ...]
    reference: AnyRule
    error: Annotated[float, Range(above=0, below=0.5)]
    train_size: Size | None = None

    def experiments(self) -> Sequence[Skipped]:
        check_names(self.rules, "rules")
        reason = f"its formula gives no size for an error of {self.error:g}. Try grpcls plan."
        if self._sizes[self.reference.name] is None:
            raise InputError(reason, "reference")
        return [Skipped(name, reason) for name, size in self._sizes.items() if size is None]

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        reference = self._sizes[self.reference.name]
        assert reference is not None
        for name, _ in self.rules:
            if size := self._sizes[name]:
                method = reference.method if size.method == "exact" else size.method
                yield Row(name, TOTAL, method, reference.value / size.value, quantity=EFFICIENCY)
        yield from filter(None, self._sizes.values())

    @cached_property
    def _sizes(self) -> dict[str, Row | None]:
        return {entry.name: self._size(entry) for entry in (self.reference, *self.rules)}

    def _size(self, entry: Entry[Rule]) -> Row | None:
        @cache
        def formula(size: int) -> tuple[float, Method]:
            study = Formulas(
                classes=self.classes,
                rules=(entry,),
                group_size=size,
                train_size=self.train_size or size,
            )
            for row in study.rows({}):
                if row.part == TOTAL and row.method in ("exact", "approximate"):
                    return row.value, row.method
            return math.nan, "approximate"

        size = least_whole(lambda size: formula(size)[0] <= self.error, MAX_SIZE)
        if size is None or (size > 1 and math.isnan(formula(size - 1)[0])):
            return None
        error, method = formula(size)
        spare = 0.0
        if size > 1 and error > 0:
            spare = math.log(self.error / error) / math.log(formula(size - 1)[0] / error)
        return Row(entry.name, TOTAL, method, size - spare, quantity=SIZES)
