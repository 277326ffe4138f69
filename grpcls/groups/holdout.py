"""One rule's answers for groups that it never saw, whole and cut short."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.decision import winners
from grpcls.core.errors import InputError, listed
from grpcls.core.progress import progress_bar
from grpcls.core.ragged import Groups
from grpcls.groups.method import Method, judge
from grpcls.groups.sampling import NEVER_HELD_OUT, deal, fair_sample, runs, shuffled
from grpcls.groups.training import Training
from grpcls.groups.verdicts import Verdicts

MOST_CUT_GROUPS = 3000
MOST_CUT_ROWS = 200_000
MOST_CUTS = 10
"""Runs of one size that are drawn from a group."""


@dataclass(frozen=True, eq=False)
class Plan:
    """The folds, and the runs of rows cut from held-out groups. All rules get the same."""

    training: Training
    folds: Array
    """Each group's fold, or ``NEVER_HELD_OUT``."""
    sizes: tuple[int, ...]
    cut: Array
    """Marks the groups from which runs are cut."""
    places: Array
    """Where each run ``(groups, cuts)`` begins, as a share of the room that it has."""

    @classmethod
    def draw(cls, training: Training, folds: int, sizes: Sequence[int], rng: Generator) -> Self:
        order, count = shuffled(training.groups, rng), len(training.targets)
        back, targets = np.argsort(order), training.targets[order]
        dealt = deal(targets, folds)[back]
        cut = fair_sample(targets, MOST_CUT_GROUPS, spare_rare=False)[back] & (
            dealt != NEVER_HELD_OUT
        )
        affordable = min(MOST_CUT_GROUPS, MOST_CUT_ROWS // max(sizes, default=1)) // count
        places = rng.random((count, np.clip(affordable, 1, MOST_CUTS)))[back]
        return cls(training, dealt, tuple(sizes), cut, places)

    @property
    def held(self) -> Array:
        """Marks the groups that are held out in some fold."""
        return np.asarray(self.folds != NEVER_HELD_OUT)

    def runs(self, chosen: Array, size: int) -> Groups:
        """Return the runs of the ``chosen`` groups. A group too short for one comes whole."""
        groups = self.training.rows
        room = np.maximum(groups.sizes[chosen] - size, 0) + 1
        offsets = (self.places[chosen] * room[:, None]).astype(int)
        return runs(groups, np.repeat(chosen, offsets.shape[1]), offsets.ravel(), size)


class Outcome(NamedTuple):
    """What a rule said of the held-out groups."""

    verdicts: Verdicts
    credits: Array
    """1 for a right answer, 0 for a wrong one or none, and an equal share of 1 in a tie."""
    cut_credits: Array
    """``(sizes, cut groups)``: the mean credit of a group's runs."""


def hold_out(method: Method, plan: Plan) -> Outcome:
    """Train on all folds but one, in turn. Every choice that the rule makes is made in there."""
    training, count = plan.training, len(plan.folds)
    if method.priors is None and method.traits.likelihood and method.traits.trains:
        # A fold's own shares lean away from the classes that it holds out, and so below chance.
        method = replace(method, priors=(training.counts / count).tolist())
    scores = np.empty((count, len(training.classes)))
    masks = np.empty((3, count), dtype=bool)
    cut_credits = np.empty((len(plan.sizes), count))
    for fold in progress_bar(
        np.unique(plan.folds[plan.held]).tolist(), desc=f"Evaluating {method.name}"
    ):
        held = plan.folds == fold
        classifier = method.train(training.take(~held))
        verdicts = judge(classifier, training.groups.take(held), training.features)
        scores[held] = _scores(verdicts, training.classes)
        masks[:, held] = verdicts.empty, verdicts.unlike, verdicts.fell_back
        if len(chosen := np.flatnonzero(held & plan.cut)):
            truths = np.repeat(training.targets[chosen], plan.places.shape[1])
            for row, size in zip(cut_credits, plan.sizes, strict=True):
                short = judge(classifier, plan.runs(chosen, size), training.features)
                credits = _credits(_scores(short, training.classes), truths)
                row[chosen] = credits.reshape(len(chosen), -1).mean(axis=1)
    scores, masks = scores[plan.held], masks[:, plan.held]
    return Outcome(
        Verdicts(training.classes, scores, method.traits.likelihood, *masks),
        _credits(scores, training.targets[plan.held]),
        cut_credits[:, plan.cut],
    )


def _scores(verdicts: Verdicts, classes: Sequence[str]) -> Array:
    """Keep the scores of the table's classes. A rule that does not train has names of its own."""
    if strangers := [name for name in classes if name not in verdicts.classes]:
        raise InputError(
            f"this rule's classes are {listed(verdicts.classes)}, and the table has "
            f"{listed(strangers)}. Relabel the groups, or choose a rule that learns."
        )
    kept = verdicts.scores[:, [verdicts.classes.index(name) for name in classes]]
    lost = verdicts.scores.max(axis=1) > kept.max(axis=1)  # to a class that the table lacks
    return np.where(lost[:, None], np.nan, kept)


def _credits(scores: Array, truths: Array) -> Array:
    best = winners(scores)
    return np.asarray(best[np.arange(len(truths)), truths] / np.maximum(best.sum(axis=1), 1))
