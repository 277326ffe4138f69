"""How far the Bayes and the unbiased estimates are from a group's true density."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.results import TOTAL, Quantity, Row
from grpcls.core.settings import Range, Vector
from grpcls.distributions.normal import Normal
from grpcls.distributions.parse import AnyDistribution
from grpcls.distributions.wishart import ChiSquare
from grpcls.studies.protocols import Skipped, Total
from grpcls.theory import density_errors

RELATIVE = Quantity("relative-errors", "Mean squared error / density²", "estimate", "part")
ABSOLUTE = Quantity("squared-errors", "Mean squared error", "estimate", "part", plotted=False)


@dataclass(frozen=True, kw_only=True)
class DensityErrors:
    """``study: density-errors``: exact mean squared errors at one group, over training samples.

    The group is ``group``, or else the law's ``group_size`` evenly spaced quantiles. Either is
    then moved by ``offset`` standard deviations.
    """

    law: AnyDistribution
    train_size: Annotated[int, Range(2, 10**5)]
    """Beyond this limit the error is lost in the rounding of the moments."""
    group: Vector | None = None
    group_size: Annotated[int, Range(1, 10**4)] | None = None
    offset: float = 0.0
    variance: Literal["estimated", "known"] = "estimated"

    def experiments(self) -> Sequence[Skipped]:
        reason = "its squared error is not finite with so few training rows. Raise train_size."
        errors = self._relative._asdict()
        return [Skipped(name, reason) for name in errors if errors[name] in (None, math.inf)]

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        squared_density = math.exp(
            min(2 * float(self._law.log_density(self._values[:, None])), 700)
        )
        for quantity, factor in ((RELATIVE, 1), (ABSOLUTE, squared_density)):
            for name, error in self._relative._asdict().items():
                if error not in (None, math.inf):
                    yield Row(name, TOTAL, "exact", error * factor, quantity=quantity)

    @property
    def _law(self) -> Normal | ChiSquare:
        if not isinstance(self.law, Normal | ChiSquare) or self.law.frame.dim != 1:
            raise InputError("no formula holds. Use normal in one dimension, or chi-square.", "law")
        return self.law

    @cached_property
    def _values(self) -> Array:
        if bool(self.group) == bool(self.group_size):
            raise InputError('give either "group", a list of values, or "group_size".')
        size = self.group_size or 0
        values = (
            np.array(self.group)
            if self.group
            else self._law.quantile((np.arange(size) + 0.5) / size)
        )
        return np.asarray(values + self.offset * math.sqrt(self._law.mean_and_variance()[1]))

    @cached_property
    def _relative(self) -> density_errors.SquaredErrors:
        law = self._law
        if isinstance(law, Normal):
            standard = (self._values - law.centre[0]) / law.frame.first_sd
            if self.variance == "known":
                return density_errors.known_variance(standard, self.train_size)
            return density_errors.unknown_variance(standard, self.train_size)
        if self.variance == "known":
            raise InputError(
                "a chi-square law has nothing else to estimate. Remove it.", "variance"
            )
        if self._values.min() <= 0:
            raise InputError("chi-square values are positive. Raise the group or its offset.")
        return density_errors.chi_square(self._values / law.scale, law.df, self.train_size)
