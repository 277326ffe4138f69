"""A committee's members, trained on all groups and calibrated on held-out ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Summaries
from grpcls.core.errors import InputError
from grpcls.core.ragged import Groups
from grpcls.groups.auto.blend import Truths, calibrate
from grpcls.groups.auto.members import Committee, Member, Sample
from grpcls.groups.calibration import Calibration
from grpcls.groups.progress import tracked
from grpcls.groups.sampling import NEVER_HELD_OUT, affordable, deal, fair_sample
from grpcls.groups.training import select

FOLDS = 5
VALIDATED_GROUPS = (200, 4000)
VALIDATED_NUMBERS = 10**6
"""Cross-validation takes about so many numbers, from a count of groups within those bounds."""
BLOCK_NUMBERS = 40_000
"""Groups times features that are classified at once, which bounds the memory for summaries."""


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Trained members, and what turns their scores into probabilities."""

    committee: Committee
    members: tuple[Member, ...]
    calibration: Calibration
    shares: Mapping[str, float]
    """The weight of each member's opinions together."""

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
        trainers = tracked(list(committee.trainers.values()), "Training")
        members = tuple(train(sample, targets) for train in trainers)
        first = sample.take(np.arange(len(targets)) == 0)
        opinions = [len(_opinions(member, first)) for member in members]
        if calibration is None:
            is_witness = [name in committee.witnesses for name in committee.trainers]
            witnesses = np.cumsum(opinions)[is_witness] - 1
            calibration = calibrate(*_cross_validate(committee, sample, targets, owners), witnesses)
        if sum(opinions) != len(calibration.weights):
            raise InputError("the model's calibration does not suit its data. Fit it again.")
        shares = np.bincount(np.repeat(np.arange(len(members)), opinions), calibration.weights)
        named = dict(zip(committee.trainers, shares.tolist(), strict=True))
        return cls(committee, members, calibration, named)

    def consult(self, groups: Groups | Summaries) -> Array:
        """Return the members' scores ``(opinions, classes, groups)``."""
        blocks = np.arange(len(groups.sizes)) * max(10, len(self.committee.used)) // BLOCK_NUMBERS
        return _joined(
            [
                _consult(self.members, self.committee.prepare(select(groups, blocks == block)))
                for block in tracked(range(blocks[-1] + 1), "Classifying")
            ]
        )


def _cross_validate(
    committee: Committee, sample: Sample, targets: Array, owners: Array
) -> tuple[Array, Truths, Array]:
    """Return the scores of held-out groups, what is known of them, and their folds."""
    labels = targets[np.unique(owners, return_index=True)[1]]
    share = affordable(sample.groups, VALIDATED_NUMBERS)
    chosen = fair_sample(labels, np.clip(share * len(labels), *VALIDATED_GROUPS))
    dealt = np.zeros(len(labels), dtype=int)
    dealt[chosen] = deal(labels[chosen], FOLDS)
    kept = chosen[owners]
    sample, targets, owners = sample.take(kept), targets[kept], owners[kept]
    folds, held, parts = dealt[owners], [], []
    for fold in tracked(np.setdiff1d(folds, NEVER_HELD_OUT).tolist(), "Cross-validating"):
        inside, known = sample.take(folds != fold), targets[folds != fold]
        members = tuple(train(inside, known) for train in committee.trainers.values())
        parts.append(_consult(members, sample.take(folds == fold)))
        held.append(np.flatnonzero(folds == fold))
    order, log_priors = np.concatenate(held), np.log(np.bincount(labels[chosen]))[:, None]
    truths = Truths(targets, 1 / np.bincount(owners)[owners], log_priors)
    return _joined(parts), truths.take(order), folds[order]


def _consult(members: tuple[Member, ...], sample: Sample) -> Array:
    return np.concatenate([_opinions(member, sample) for member in members])


def _opinions(member: Member, sample: Sample) -> Array:
    return np.array(member.scores(sample), ndmin=3).mT


def _joined(parts: list[Array]) -> Array:
    return np.ascontiguousarray(np.concatenate(parts, axis=-1))
