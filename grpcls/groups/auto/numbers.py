"""The committee for groups of measurements."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from grpcls.core.dataset import Feature
from grpcls.core.degeneracy import ROUNDING
from grpcls.core.linalg import diagonal
from grpcls.core.moments import MeanAndScatter
from grpcls.core.ragged import Groups, Summaries
from grpcls.groups.auto.densities import Autoregression, Axes, Effects, Normal
from grpcls.groups.auto.members import Sample, Trainer
from grpcls.groups.auto.profiles import profiles
from grpcls.groups.auto.rows import Landmarks, RowForest
from grpcls.groups.auto.scaling import Curve, Scaling
from grpcls.groups.auto.tabular import BestSummaries, Discriminant, Forest, Kernel, OnTables
from grpcls.groups.forms import pooled

MOST_STAGES = 8
COURSE_WIDTH = 250
"""With many columns a course has fewer stages, to stay near this many numbers."""

_BASIC = ("mean", "spread")
_SHAPE = (*_BASIC, "correlation", "extremes", "dynamics")
_ALL = (*_SHAPE, "quartiles", "thirds")
_ON_MOMENTS: dict[str, Trainer] = {
    "random-effects": Effects,
    "normal-bayes": Normal,
    "discriminant on means and spreads": partial(OnTables, Discriminant, _BASIC),
    "kernel on means and spreads": partial(OnTables, Kernel, _BASIC),
    "discriminant on summaries": partial(OnTables, Discriminant, _SHAPE),
    "best few summaries": partial(OnTables, BestSummaries, _ALL),
    "forest on summaries": partial(OnTables, Forest, _ALL),
}
_ON_ROWS: dict[str, Trainer] = {"kernel on rows": Landmarks, "forest on rows": RowForest}
_ON_SERIES: dict[str, Trainer] = {
    "gauss-markov": Autoregression,
    "kernel on extremes": partial(OnTables, Kernel, ["extremes"]),
    "discriminant on time courses": partial(OnTables, Discriminant, ["course"]),
    "kernel on time courses": partial(OnTables, Kernel, ["course"]),
}
_WITNESSES = (
    "random-effects",
    "discriminant on means and spreads",
    "discriminant on time courses",
    "kernel on means and spreads",
    "kernel on time courses",
)


class RowCommittee:
    """For rows of numbers and categories."""

    witnesses = _WITNESSES

    def __init__(self, groups: Groups, features: Sequence[Feature]) -> None:
        self.groups, self.scaling = groups, Scaling.fit(groups, features)
        columns, size = self.scaling.columns, int(np.median(groups.sizes))
        self.stages = min(MOST_STAGES, size, max(2, COURSE_WIDTH // max(1, len(columns))))
        self.trainers = _ON_MOMENTS | _ON_ROWS | (_ON_SERIES if size > 1 else {})
        self.used = tuple(dict.fromkeys(features[column.feature] for column in columns))
        bent = [
            features[index].name
            for index, curve, *_ in columns
            if isinstance(curve, Curve) and curve != Curve(curve.centre, curve.scale)
        ]
        self.treatments = {
            "as categories": [feature.name for feature in self.used if feature.levels],
            "with skew or long tails evened out": bent,
        }

    @cached_property
    def axes(self) -> Axes:
        return Axes(self.scaling(self.groups))

    def prepare(self, groups: Groups | Summaries) -> Sample:
        assert isinstance(groups, Groups)
        scaled = self.scaling(groups)
        return Sample(scaled, profiles(scaled, self.stages), self.axes.views(scaled))


class SummaryCommittee:
    """For groups known only by their sizes, means and scatters."""

    trainers, witnesses = _ON_MOMENTS, _WITNESSES

    def __init__(self, groups: Summaries, features: Sequence[Feature]) -> None:
        self.groups, whole = groups, pooled(MeanAndScatter(), groups)
        sd = np.sqrt(diagonal(whole.scatter) / whole.size)
        self.varying = np.flatnonzero(sd > ROUNDING * np.abs(whole.mean))
        self.mean, self.sd = whole.mean[self.varying], sd[self.varying]
        self.used = tuple(features[index] for index in self.varying.tolist())
        self.treatments: dict[str, list[str]] = {}

    @cached_property
    def axes(self) -> Axes:
        return Axes(self._scaled(self.groups))

    def prepare(self, groups: Groups | Summaries) -> Sample:
        assert isinstance(groups, Summaries)
        scaled = self._scaled(groups)
        return Sample(scaled, profiles(scaled, 1), self.axes.views(scaled))

    def _scaled(self, groups: Summaries) -> Summaries:
        means = (groups.means[:, self.varying] - self.mean) / self.sd
        scatters = groups.scatters[:, self.varying[:, None], self.varying]
        return Summaries(groups.sizes, means, scatters / np.outer(self.sd, self.sd))
