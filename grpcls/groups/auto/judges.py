"""The three ways in which ``auto`` answers, by how much its training data can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import chdtri

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.errors import listed
from grpcls.core.ragged import Groups, Summaries, starts_of
from grpcls.groups.auto.blend import log_posteriors, unlike
from grpcls.groups.auto.densities import Effects
from grpcls.groups.auto.ensemble import Ensemble
from grpcls.groups.auto.members import Committee
from grpcls.groups.auto.numbers import RowCommittee, SummaryCommittee
from grpcls.groups.calibration import Calibration
from grpcls.groups.columns import line_up
from grpcls.groups.sampling import pieces
from grpcls.groups.single import SingleRule
from grpcls.groups.training import Training
from grpcls.rules import build_rule

MOST_PIECES = 200
"""Of a group that is far longer than the training groups."""
NAMED_MEMBERS = 3
REMOTE = 1e-9
"""With no groups to hold out, a mean is unlike a class if one row is this seldom as far out."""


class Judge(Protocol):
    def assess(self, groups: Groups | Summaries, priors: Array, /) -> tuple[Array, Array]:
        """Return log posteriors ``(groups, classes)``, and which groups are unlike any class."""

    def describe(self) -> Iterator[str]: ...


def train_judge(
    training: Training, owners: Array | None = None, calibration: Calibration | None = None
) -> Judge:
    """Learn from shuffled groups, which are whole unless they are pieces of ``owners``."""
    committee, targets = _committee(training), training.targets
    if not committee.used:
        return Uninformed()
    owners = np.arange(len(targets)) if owners is None else owners
    if not can_hold_out(np.bincount(targets[np.unique(owners, return_index=True)[1]])):
        return OneChain(training) if training.is_sequence else OneLaw(committee, training)
    ensemble = Ensemble.train(committee, training.groups, targets, owners, calibration)
    return Blended(ensemble, training)


def can_hold_out(counts: Array) -> bool:
    """Tell whether classes with so many groups can be cross-validated."""
    return bool(np.count_nonzero(counts > 1) >= max(2, len(counts) / 2))


@dataclass(frozen=True, eq=False)
class Blended:
    """The calibrated ensemble."""

    ensemble: Ensemble
    training: Training

    def assess(self, groups: Groups | Summaries, priors: Array) -> tuple[Array, Array]:
        """A group far longer than the training groups gets the mean scores of pieces like them."""
        typical, large = np.quantile(self.training.groups.sizes, [0.5, 0.95], method="higher")
        if isinstance(groups, Groups) and (long := groups.sizes >= 2 * large).any():
            cut, owners = pieces(groups, np.where(long, typical, groups.sizes), MOST_PIECES)
            counts = np.bincount(owners)
            totals = np.add.reduceat(self.ensemble.consult(cut), starts_of(counts), -1)
            scores = totals / counts
        else:
            scores = self.ensemble.consult(groups)
        calibration = self.ensemble.calibration
        return log_posteriors(calibration, scores, priors), unlike(calibration, scores)

    def describe(self) -> Iterator[str]:
        yield from _columns(self.ensemble.committee, self.training.features)
        weighted = (pair for pair in self.ensemble.shares.items() if pair[1])
        shares = sorted(weighted, key=lambda pair: -pair[1])
        named = ", ".join(f"{name} ({share:.0%})" for name, share in shares[:NAMED_MEMBERS])
        yield f"Cross-validation over groups gave the most weight to {named}."
        if not self.ensemble.calibration.found_signal:
            yield (
                "Held-out groups do not show that it beats chance, so its probabilities lean to "
                "the priors. More training groups may help."
            )
        if lone := [
            self.training.classes[code] for code in np.flatnonzero(self.training.counts == 1)
        ]:
            yield f"Probabilities of {listed(lone)} are unchecked: one group cannot be held out."


class OneLaw:
    """``random-effects`` alone, for too few groups of numbers."""

    def __init__(self, committee: Committee, training: Training) -> None:
        self.committee, self.training = committee, training
        self.effects = Effects(committee.prepare(training.groups), training.targets)

    def assess(self, groups: Groups | Summaries, priors: Array) -> tuple[Array, Array]:
        sample = self.committee.prepare(groups)
        dim = len(self.effects.laws[0].centre)
        scores = self.effects.scores(sample)[:2].sum(axis=0) + np.log(priors)
        return scores, self.effects.distances(sample, 1).min(axis=0) > chdtri(dim, REMOTE)

    def describe(self) -> Iterator[str]:
        yield from _columns(self.committee, self.training.features)
        assumed = (
            "a group's rows are independent, roughly normal draws from its class"
            if self.training.counts.max() == 1
            else "rows are roughly normal, and new groups vary as little as these few do"
        )
        yield _unchecked("random-effects", assumed)


class OneChain:
    """``markov-chain`` alone, for too few sequences."""

    def __init__(self, training: Training) -> None:
        self.rule = SingleRule.train(build_rule("markov-chain", {}), training, "equal")
        self.features = training.features

    def assess(self, groups: Groups | Summaries, priors: Array) -> tuple[Array, Array]:
        verdicts = self.rule.judge(line_up(groups, self.features, self.rule.features)[0])
        return verdicts.scores + np.log(priors), verdicts.unlike

    def describe(self) -> Iterator[str]:
        yield _unchecked("markov-chain", "all sequences of a class follow one chain")
        yield from self.rule.notes


class Uninformed:
    """The priors, for training data in which nothing varies."""

    def assess(self, groups: Groups | Summaries, priors: Array) -> tuple[Array, Array]:
        count = len(groups)
        return np.tile(np.log(priors), (count, 1)), np.zeros(count, dtype=bool)

    def describe(self) -> Iterator[str]:
        yield "No column varies in the training data, so the probabilities are the priors."


def _committee(training: Training) -> Committee:
    if isinstance(training.groups, Summaries):
        return SummaryCommittee(training.groups, training.features)
    if not training.is_sequence:
        return RowCommittee(training.groups, training.features)
    from grpcls.groups.auto.sequences import SequenceCommittee  # only this one needs Numba

    return SequenceCommittee(training.groups, training.features)


def _columns(committee: Committee, features: Sequence[Feature]) -> Iterator[str]:
    used = dict.fromkeys(feature.name for feature in committee.used)
    treated = (
        f"; {'all' if len(names) == len(used) > 1 else listed(names, 5)} {how}"
        for how, names in committee.treatments.items()
        if names
    )
    yield f"auto used {listed(used, 5)}{''.join(treated)}."
    if unused := [feature.name for feature in features if feature.name not in used]:
        yield f"It left out {listed(unused, 5)}, where the training data do not vary."


def _unchecked(rule: str, assumed: str) -> str:
    return (
        f"There are too few training groups to cross-validate, so auto used {rule} alone. Its "
        f"probabilities assume that {assumed}; if not, they are too sure."
    )
