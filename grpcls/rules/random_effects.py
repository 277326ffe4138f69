"""A normal model in which each group has its own mean and covariance, near its class's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.decision import by_class
from grpcls.core.linalg import Definite, diagonal, gram, squared_length
from grpcls.core.moments import MeanAndScatter, Moments, pool_with_within
from grpcls.core.protocols import Problem, Traits
from grpcls.rules.conjugate import Prior
from grpcls.theory.densities import wishart_ratio
from grpcls.theory.student_densities import log_student

LEAST_VARIATION = 1e-6
"""The floor on the squared relative spread of the groups' variances."""


@dataclass(frozen=True, eq=False)
class Variation(Moments):
    """A class's pooled moments, and how its groups differ from each other."""

    sizes: Array
    centre: Array
    """The plain average of the groups' means."""
    between: Array
    """The scatter of the groups' means about ``centre``."""
    within: Array
    """The sum of the groups' own scatters."""
    norms: Array
    """The root of the sum of the squares of their diagonals."""


@dataclass(frozen=True)
class MomentsByGroup(MeanAndScatter):
    """Means and scatters, pooled without forgetting that they came in groups."""

    def pool(self, stacks: Sequence[Moments]) -> Variation:
        whole, within = pool_with_within(stacks)
        means = np.concatenate([stack.mean for stack in stacks])
        centre = whole.mean + (means - whole.mean).mean(axis=0)
        return Variation(
            whole.size,
            whole.mean,
            whole.scatter,
            sizes=np.concatenate([np.full(len(stack.mean), stack.size) for stack in stacks]),
            centre=centre,
            between=gram(np.moveaxis(means - centre, 0, -2)),
            within=within,
            norms=np.hypot.reduce(np.concatenate([stack.squares for stack in stacks])),
        )


class ClassLaw(NamedTuple):
    """The law of a new group of one class."""

    centre: Array
    scale: Definite
    """Of the inverse-Wishart law of a group's covariance, whose mean is ``scale / (df - 2)``."""
    axes: Array
    """Columns along which that mean is the identity, and that of true means is diagonal."""
    between: Array
    """The variances of a new group's true mean about ``centre``, along the axes."""
    df: Array
    """Degrees of freedom: the fewer, the more groups differ in their covariances."""

    def distance(self, means: Array, sizes: Array | int) -> tuple[Array, Array]:
        """Return the squared Mahalanobis distances of group means, and the log determinants."""
        variances = self.between + 1 / np.asarray(sizes)[..., None]
        gaps = means - self.centre
        gaps = gaps @ self.axes if self.axes.ndim == 2 else np.vecmat(gaps, self.axes)
        log_det = self.scale.log_det + np.log(variances / (self.df[..., None] - 2)).sum(axis=-1)
        return squared_length(gaps / np.sqrt(variances)), log_det

    def of_mean(self, means: Array, sizes: Array | int) -> Array:
        """Return the Student log density of group means."""
        distance, log_det = self.distance(means, sizes)
        return log_student(distance, self.centre.shape[-1], log_det, self.df)

    def of_scatter(self, group: Moments) -> Array:
        """Return the log density of the group's contrasts, less a term that classes share."""
        dim, joined = self.centre.shape[-1], group.added_to(self.scale).log_det
        ratio = wishart_ratio(self.scale.log_det, joined, self.df + dim - 1, group.size - 1, dim)
        return np.broadcast_to(ratio, np.broadcast_shapes(ratio.shape, group.mean.shape[:-1]))


@dataclass(frozen=True)
class RandomEffects:
    """Score a group whose own mean and covariance vary around those of its class.

    With ``W`` the covariance within groups and ``B`` that of their true means, the mean of ``g``
    rows is Student about the class's centre with scale ``B + W / g``, so no number of rows makes
    one group's quirk into certainty. Its covariance is inverse-Wishart about the class's ``W``.
    The two log densities are added. Parameters are estimated by moments, and shrunk where there
    are few rows or groups. ``B`` and the variation of covariances are common to the classes.
    """

    statistic = MomentsByGroup()
    traits = Traits(likelihood=True, takes_padding=True)

    def check(self, train: Sequence[Variation], problem: Problem) -> None:
        Prior().require_spread(train, problem)

    def fit(self, train: Sequence[Variation]) -> list[ClassLaw]:
        dim = train[0].mean.shape[-1]
        common = _common_within(train)
        between, variation = _between(train, common), _variation(train)
        laws = []
        for part in train:
            groups, free = len(part.sizes), part.size - len(part.sizes)
            # Groups that differ in covariance tell less of the class's than their rows would.
            worth = free / (1 + free * variation / (2 * groups))
            own = part.within / max(free, 1)
            within = common + (worth / (worth + dim + 2))[..., None, None] * (own - common)
            doubt = (between + within * np.mean(1 / part.sizes)) / groups
            df = 2 + 1 / (variation / (2 + 2 * variation) + 1 / (worth + dim + 2))
            variances, axes = _diagonalised(between + doubt, Definite(within))
            scale = Definite((df - 2)[..., None, None] * within)
            laws.append(ClassLaw(part.centre, scale, axes, variances, np.asarray(df)))
        return laws

    def score(self, model: Sequence[ClassLaw], group: Moments) -> Array:
        return by_class(
            [law.of_mean(group.mean, group.size) + law.of_scatter(group) for law in model]
        )

    def explain(self, model: Sequence[ClassLaw], problem: Problem) -> list[str]:
        if not problem.training or max(map(len, problem.training)) > 1:
            return []
        return ["With one training group in each class, no variation between groups is assumed."]


def _common_within(train: Sequence[Variation]) -> Array:
    """Pool the covariance within groups, shrunk to its diagonal.

    Half the covariance within classes adds the weight of one row, and stands in for it if no group
    has a second row. A trace of the classes' own spread keeps that regular.
    """
    rows, dim = sum(part.size for part in train), train[0].mean.shape[-1]
    free = rows - sum(len(part.sizes) for part in train)
    within = np.asarray(sum(part.within for part in train))
    scatter = np.asarray(sum(part.scatter for part in train))
    spread = (diagonal(scatter) + np.var([part.mean for part in train], axis=0) / rows) / rows
    in_class = (scatter + spread[..., None] * np.eye(dim) * (1 + dim**2 / rows)) / (rows + 1)
    target = (within * np.eye(dim) + in_class / 2) / (free + 1)
    return np.asarray((within + dim * target) / (free + dim))


def _between(train: Sequence[Variation], within: Array) -> Array:
    """Estimate the covariance of true group means: what sampling does not explain of theirs."""
    sizes, dim = np.concatenate([part.sizes for part in train]), within.shape[-1]
    free = len(sizes) - len(train)
    if free == 0:
        return np.zeros_like(within)
    scatter = np.asarray(sum(part.between for part in train))
    stretch = np.sqrt(diagonal(scatter) / (free * diagonal(within)))
    target = stretch[..., None] * within * stretch[..., None, :]  # the correlations within groups
    values, axes = _diagonalised((scatter + dim * target) / (free + dim), Definite(within))
    excess = np.maximum(values - np.mean(1 / sizes), 0)
    return gram((within @ axes * np.sqrt(excess)[..., None, :]).mT)


def _diagonalised(matrix: Array, metric: Definite) -> tuple[Array, Array]:
    """Return the generalised eigenvalues and eigenvectors, which whiten ``metric``."""
    values, vectors = np.linalg.eigh(metric.whitener @ matrix @ metric.whitener.mT)
    return np.maximum(values, 0), metric.whitener.mT @ vectors


def _variation(train: Sequence[Variation]) -> Array:
    """Estimate ``Var(v) / E(v)^2`` for a group's true variance ``v``: the median over features.

    A scatter with ``f`` degrees of freedom has ``E S^2 = f (f + 2) E v^2``, and those of two
    groups have ``E S S' = f f' E(v)^2``.
    """
    alone = paired = np.zeros(train[0].mean.shape)
    for part in train:
        free, total = part.sizes - 1.0, diagonal(part.within)
        if (weight := np.count_nonzero(free) - 1) > 0:
            variance = np.where(total > 0, total / free.sum(), 1)
            squares, products = (part.norms / variance) ** 2, (total / variance) ** 2
            alone = alone + weight * squares / (free @ (free + 2))
            paired = paired + weight * (products - squares) / (free.sum() ** 2 - free @ free)
    ratio = np.divide(alone, paired, out=np.ones_like(alone), where=paired > 1e-9 * alone)
    return np.asarray(np.maximum(np.median(ratio, axis=-1) - 1, LEAST_VARIATION))
