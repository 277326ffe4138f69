"""A committee's members, trained on all groups and calibrated on held-out ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self, cast

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Summaries
from grpcls.core.ragged import Groups
from grpcls.groups.auto.blend import Blend, strangeness_limit
from grpcls.groups.auto.members import Committee, Leader, Member, Sample
from grpcls.groups.progress import tracked
from grpcls.groups.sampling import NEVER_HELD_OUT, deal, fair_sample
from grpcls.groups.training import select

FOLDS = 5
MOST_VALIDATED_GROUPS = 4000
MOST_VALIDATED_ROWS = 150_000
FEWEST_VALIDATED_GROUPS = 200
BLOCK_GROUPS = 4000
"""Groups classified at once, which bounds the memory that their summaries take."""


class Calibration(NamedTuple):
    """All that cross-validation finds."""

    blend: Blend
    limit: float
    """The strangeness above which a group is unlike any class."""
    accuracy: float
    """On the held-out groups. The blend was fitted to them, so it is slightly flattering."""


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Trained members, and what turns their scores into probabilities."""

    committee: Committee
    members: tuple[Member, ...]
    calibration: Calibration

    @classmethod
    def train(
        cls,
        committee: Committee,
        groups: Groups | Summaries,
        targets: Array,
        owners: Array,
        calibration: Calibration | None = None,
    ) -> Self:
        """Learn from shuffled groups. Pieces of one of their ``owners`` stay in one fold."""
        sample = committee.prepare(groups)
        calibration = calibration or _cross_validate(committee, sample, targets, owners)
        trainers = tracked(list(committee.trainers.values()), "Training")
        return cls(committee, tuple(train(sample, targets) for train in trainers), calibration)

    def opinions(self, groups: Groups | Summaries) -> tuple[Array, Array]:
        """Return the members' scores ``(opinions, groups, classes)``, and each one's strangeness."""
        blocks = np.arange(len(groups.sizes)) // BLOCK_GROUPS
        parts = [
            _consult(self.members, self.committee.prepare(select(groups, blocks == block)))
            for block in tracked(range(blocks[-1] + 1), "Classifying")
        ]
        scores, strangeness = zip(*parts, strict=True)
        return np.concatenate(scores, axis=1), np.concatenate(strangeness)


def _cross_validate(
    committee: Committee, sample: Sample, targets: Array, owners: Array
) -> Calibration:
    labels = targets[np.unique(owners, return_index=True)[1]]
    affordable = MOST_VALIDATED_ROWS * len(labels) // int(sample.groups.sizes.sum())
    chosen = fair_sample(
        labels, np.clip(affordable, FEWEST_VALIDATED_GROUPS, MOST_VALIDATED_GROUPS)
    )
    dealt = np.zeros(len(labels), dtype=int)
    dealt[chosen] = deal(labels[chosen], FOLDS)
    worth = (1 / np.bincount(owners))[owners]
    sample, kept = sample.take(chosen[owners]), chosen[owners]
    folds, targets, worth = dealt[owners][kept], targets[kept], worth[kept]
    held, parts = [], []
    for fold in tracked(range(folds.max() + 1), "Cross-validating"):
        inside, known = sample.take(folds != fold), targets[folds != fold]
        members = tuple(train(inside, known) for train in committee.trainers.values())
        parts.append(_consult(members, sample.take(folds == fold)))
        held.append(np.flatnonzero(folds == fold))
    scores, strangeness = (np.concatenate(part, axis=-min(2, part[0].ndim)) for part in zip(*parts))
    order = np.concatenate(held)
    counts = np.bincount(labels[chosen])
    blend = Blend.fit(scores, targets[order], worth[order], counts / counts.sum())
    right = blend.log_posteriors(scores, counts).argmax(axis=-1) == targets[order]
    limit = strangeness_limit(strangeness, round(worth[order].sum()))
    return Calibration(blend, limit, float(np.average(right, weights=worth[order])))


def _consult(members: tuple[Member, ...], sample: Sample) -> tuple[Array, Array]:
    scores = [np.array(member.scores(sample), ndmin=3, copy=None) for member in members]
    return np.concatenate(scores), cast(Leader, members[0]).strangeness(sample)
