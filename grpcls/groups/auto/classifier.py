"""``auto`` as a classifier of tables."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.errors import InputError
from grpcls.core.ragged import Groups, Summaries
from grpcls.groups.auto.judges import Blended, Judge, train_judge
from grpcls.groups.calibration import Calibration
from grpcls.groups.columns import with_seen_levels
from grpcls.groups.forms import as_summaries, sizes_in_use
from grpcls.groups.sampling import affordable, fair_sample, pieces, shuffled
from grpcls.groups.training import Priors, Training, resolve_priors
from grpcls.groups.verdicts import Verdicts

TRAINED_GROUPS = (1000, 20_000)
TRAINED_NUMBERS = 4 * 10**6
"""Training takes about so many numbers, from a count of groups within those bounds."""
PIECES = 1200
"""How many pieces of the training groups teach what much shorter groups are like."""
WHOLE = 0
"""The tier of groups that are not much shorter than the training groups."""


@dataclass(frozen=True, eq=False)
class Auto:
    """Many classifiers, blended and calibrated by cross-validation over the training groups.

    What holds for long groups does not hold for short ones. So groups much shorter than the
    training groups go to a judge that learned from pieces of about their size: 1, 3, 10, 30, ...
    A group's answer never depends on the other groups that are classified with it.
    """

    training: Training
    """Shuffled in a way that depends on neither the names of groups nor their order."""
    priors: tuple[float, ...]
    main: Judge
    remarks: tuple[str, ...] = ()
    _tiers: dict[int, Judge] = field(default_factory=dict)

    @classmethod
    def train(cls, training: Training, priors: Priors) -> Self:
        training.check_classes()
        resolved = resolve_priors(priors, training.classes, training.counts)
        order = shuffled(training.groups, np.random.default_rng(0))
        count = np.clip(affordable(training.groups, TRAINED_NUMBERS) * len(order), *TRAINED_GROUPS)
        chosen = order[fair_sample(training.targets[order], count)]
        auto = cls.restore(with_seen_levels(training.take(chosen)), resolved, None)
        if len(chosen) == len(order):
            return auto
        remark = f"It learned from a random {len(chosen):,} of the {len(order):,} training groups."
        return replace(auto, remarks=(remark,))

    @classmethod
    def restore(cls, essence: Training, priors: Priors, calibration: Calibration | None) -> Self:
        """Make the classifier from its essence, and its calibration if that is known."""
        resolved = resolve_priors(priors, essence.classes, essence.counts)
        with _one_thread():
            return cls(essence, resolved, train_judge(essence, calibration=calibration))

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.training.features

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.main.describe(), *self.remarks)

    @property
    def calibration(self) -> Calibration | None:
        return self.main.ensemble.calibration if isinstance(self.main, Blended) else None

    def essence(self, training: Training) -> Training:
        return self.training

    def judge(self, groups: Groups | Summaries) -> Verdicts:
        if isinstance(self.training.groups, Groups) and isinstance(groups, Summaries):
            return self._on_summaries.judge(groups)
        if isinstance(self.training.groups, Summaries) and isinstance(groups, Groups):
            groups = as_summaries(groups)
        sizes, classes = sizes_in_use(groups), self.training.classes
        scores = np.full((len(sizes), len(classes)), np.nan)
        unlike, tiers, empty = np.zeros(len(sizes), dtype=bool), self._tiers_of(sizes), sizes == 0
        with _one_thread():
            for tier in np.unique(tiers[~empty]).tolist():
                chosen = (tiers == tier) & ~empty
                scores[chosen], unlike[chosen] = self._judge(tier).assess(
                    groups.take(chosen), np.array(self.priors)
                )
        notes = []
        if short := np.count_nonzero(tiers[~empty] != WHOLE):
            notes.append(
                f"For groups much shorter than the training groups ({short:,} of {len(sizes):,}), "
                "it learned again from pieces of about their size."
            )
        return Verdicts(classes, scores, True, empty, unlike, np.zeros_like(empty), tuple(notes))

    def _tiers_of(self, sizes: Array) -> Array:
        if not isinstance(self.main, Blended) or isinstance(self.training.groups, Summaries):
            return np.full(len(sizes), WHOLE)
        half_decades = np.rint(2 * np.log10(np.maximum(sizes, 1))).astype(int)
        tiers = (1 + 2 * (half_decades % 2)) * 10 ** (half_decades // 2)
        return np.where(2 * sizes <= self._small_size, tiers, WHOLE)

    @cached_property
    def _small_size(self) -> float:
        return float(np.quantile(sizes_in_use(self.training.groups), 0.1))

    def _judge(self, tier: int) -> Judge:
        if tier == WHOLE:
            return self.main
        if tier not in self._tiers:
            training = self.training.take(fair_sample(self.training.targets, 3 * PIECES))
            groups = training.rows
            # Sizes span the tier, as those of the groups to be classified do.
            sizes = np.rint(tier * np.resize([1, 0.6, 1.45], len(groups))).astype(int)
            cut, owners = pieces(groups, sizes, np.clip(PIECES // len(groups), 1, 8))
            short = replace(training, groups=cut, targets=training.targets[owners])
            self._tiers[tier] = train_judge(short, owners)
        return self._tiers[tier]

    @cached_property
    def _on_summaries(self) -> "Auto":
        training = replace(self.training, groups=as_summaries(self.training.rows))
        training = training.take(training.groups.sizes > 0)
        if not training.counts.all():
            raise InputError(
                f"{training.source}: a class has no complete row, so it cannot be compared with "
                "summaries. Fill its cells."
            )
        return self.restore(training, self.priors, None)


def _one_thread() -> threadpool_limits:
    """Threads only slow matrices this small, and would make rounding depend on the machine."""
    return threadpool_limits(1)
