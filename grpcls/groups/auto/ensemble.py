"""A committee's members, trained on all groups and calibrated on held-out ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.progress import progress_bar
from grpcls.core.ragged import Groups, Summaries
from grpcls.groups.auto.blend import Truths, calibrate
from grpcls.groups.auto.members import Committee, Member, Sample
from grpcls.groups.calibration import Calibration
from grpcls.groups.sampling import NEVER_HELD_OUT, affordable, deal, fair_sample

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
    members: Mapping[str, tuple[Member, slice]]
    """Those that count for something, each with the places of its opinions."""
    calibration: Calibration
    classes: int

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
        first, members, count = sample.take(np.arange(len(targets)) == 0), {}, 0
        for name, train in progress_bar(list(committee.trainers.items()), desc="Training"):
            member = train(sample, targets)
            members[name] = member, slice(count, count := count + len(_opinions(member, first)))
        if calibration is None:
            witnesses = [
                members[name][1].stop - 1 for name in members if name in committee.witnesses
            ]
            calibration = calibrate(*_cross_validate(committee, sample, targets, owners), witnesses)
        elif count != len(calibration.weights):
            raise InputError("the model's calibration does not suit its data. Fit it again.")
        matters = np.logical_or(calibration.weights, calibration.alarms)
        kept = {name: pair for name, pair in members.items() if matters[pair[1]].any()}
        return cls(committee, kept, calibration, int(targets.max()) + 1)

    @property
    def shares(self) -> dict[str, float]:
        """The weight of each member's opinions together."""
        weights = self.calibration.weights
        return {name: sum(weights[places]) for name, (_, places) in self.members.items()}

    def consult(self, groups: Groups | Summaries) -> Array:
        """Return scores ``(opinions, classes, groups)``: zeros for opinions that do not count."""
        count = len(groups)
        scores = np.zeros((len(self.calibration.weights), self.classes, count))
        step = max(1, BLOCK_NUMBERS // max(10, len(self.committee.used)))
        for first in progress_bar(range(0, count, step), desc="Classifying"):
            block = slice(first, first + step)
            sample = self.committee.prepare(groups.take(np.arange(count)[block]))
            for member, places in self.members.values():
                scores[places, :, block] = _opinions(member, sample)
        return scores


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
    for fold in progress_bar(np.setdiff1d(folds, NEVER_HELD_OUT).tolist(), desc="Cross-validating"):
        inside, known = sample.take(folds != fold), targets[folds != fold]
        members = (train(inside, known) for train in committee.trainers.values())
        outside = sample.take(folds == fold)
        parts.append(np.concatenate([_opinions(member, outside) for member in members]))
        held.append(np.flatnonzero(folds == fold))
    order, log_priors = np.concatenate(held), np.log(np.bincount(labels[chosen]))[:, None]
    truths = Truths(targets, 1 / np.bincount(owners)[owners], log_priors)
    scores = np.ascontiguousarray(np.concatenate(parts, axis=-1))
    return scores, truths.take(order), folds[order]


def _opinions(member: Member, sample: Sample) -> Array:
    return np.array(member.scores(sample), ndmin=3).mT
