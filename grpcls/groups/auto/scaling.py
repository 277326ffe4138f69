"""Any columns to complete, standardised and roughly normal ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.degeneracy import ROUNDING
from grpcls.core.ragged import Groups

POWERS = (1.0, 0.5, 1.5, 0.0, 2.0)
"""Yeo-Johnson powers. Within this range no value is squeezed below a bound."""
TAILS = (np.inf, 2.0)
"""How many deviations out a value begins to count only logarithmically."""
ROW_COST, GROUP_COST = 0.015, 1.5
"""Each transformation must earn so much log-likelihood per row, and so much over the groups."""
MOST_LEVELS = 30
FITTED_ROWS = 4000
FARTHEST = 1e6


class Curve(NamedTuple):
    """An increasing function of a number, which has no units once ``centre`` and ``scale`` act."""

    centre: float
    scale: float
    power: float = 1.0
    tail: float = np.inf

    def __call__(self, values: Array) -> Array:
        return self.with_log_slope(values)[0]

    def with_log_slope(self, values: Array) -> tuple[Array, Array | float]:
        with np.errstate(over="ignore"):
            bent = np.clip((values - self.centre) / self.scale, -FARTHEST, FARTHEST)
        log_slope: Array | float = 0.0
        if self.power != 1:
            logs = np.log1p(np.abs(bent))
            power = np.where(bent >= 0, max(self.power, 1e-9), max(2 - self.power, 1e-9))
            bent, log_slope = np.sign(bent) * np.expm1(power * logs) / power, (power - 1) * logs
        if self.tail < np.inf:
            log_slope = log_slope - np.log1p((bent / self.tail) ** 2) / 2
            bent = self.tail * np.arcsinh(bent / self.tail)
        return bent, log_slope


class Level(NamedTuple):
    """Whether a text column has one value."""

    code: int

    def __call__(self, values: Array) -> Array:
        return np.where(np.isnan(values), np.nan, values == self.code)


class Column(NamedTuple):
    """A standardised function of one feature."""

    feature: int
    function: Curve | Level | np.ufunc
    mean: float
    sd: float


@dataclass(frozen=True, eq=False)
class Scaling:
    """The columns that the members see. It is learned without looking at the labels."""

    columns: tuple[Column, ...]

    @classmethod
    def fit(cls, groups: Groups, features: Sequence[Feature]) -> Self:
        columns, cost = [], ROW_COST + GROUP_COST / max(len(groups), len(groups.rows) / 20)
        for index, feature in enumerate(features):
            values = np.ascontiguousarray(groups.rows[:, index])
            for function in _functions(values, feature, cost):
                made = function(values)
                if (sd := np.nanstd(made)) > 0:
                    columns.append(Column(index, function, float(np.nanmean(made)), float(sd)))
        return cls(tuple(columns))

    def __call__(self, groups: Groups) -> Groups:
        """Transform groups. A missing cell gets its group's mean, or failing that the overall."""
        made = np.empty((len(self.columns), len(groups.rows)))
        for column, (feature, function, mean, sd) in zip(made, self.columns, strict=True):
            column[:] = (function(groups.rows[:, feature]) - mean) / sd
            if (missing := np.isnan(column)).any():
                column[missing] = 0
                present = np.maximum(np.add.reduceat(~missing, groups.starts, dtype=int), 1)
                means = np.add.reduceat(column, groups.starts) / present
                column[missing] = np.repeat(means, groups.sizes)[missing]
        return Groups(np.ascontiguousarray(made.T), groups.sizes)


def _functions(values: Array, feature: Feature, cost: float) -> list[Curve | Level | np.ufunc]:
    """Choose the functions of a feature. Whether a cell is missing may be one of them."""
    present = values[~np.isnan(values)]
    gaps: list[Curve | Level | np.ufunc] = [np.isnan] if len(present) < len(values) - 2 else []
    if len(present) == 0 or present.max() - present.min() <= ROUNDING * np.abs(present).max():
        return gaps
    if feature.levels is None:
        return [_best_curve(present, cost), *gaps]
    counts = np.bincount(present.astype(int))
    common = np.argsort(-counts, kind="stable")[: min(MOST_LEVELS, np.count_nonzero(counts))]
    return [*map(Level, common[: 1 if len(common) == 2 else None]), *gaps]


def _best_curve(values: Array, cost: float) -> Curve:
    """Choose the curve under which the values are most nearly normal."""
    ordered = np.sort(values)
    some = ordered[np.linspace(0, len(values) - 1, min(len(values), FITTED_ROWS)).astype(int)]
    low, centre, high = some[[len(some) // 10, len(some) // 2, -1 - len(some) // 10]]
    plain = Curve(centre, (high - low) / 2.56 or np.abs(values - centre).mean())
    if high == low or np.count_nonzero(np.diff(some)) < 2:
        return plain

    def fit(curve: Curve) -> float:
        bent, log_slope = curve.with_log_slope(some)
        changes = (curve.power != 1) + (curve.tail < np.inf)
        return float(np.mean(log_slope) - np.log(bent.std()) - cost * changes)

    return max((Curve(*plain[:2], *shape) for shape in product(POWERS, TAILS)), key=fit)
