"""One rule applied to a table: ragged groups in, dense stacks to the rule, verdicts out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature, are_states
from grpcls.core.decision import Trained, as_seen
from grpcls.core.errors import InputError, listed
from grpcls.core.moments import MeanAndScatter
from grpcls.core.protocols import (
    ChecksModel,
    ChecksTraining,
    Explains,
    Problem,
    Rule,
    Traits,
    adapted,
    is_built_in,
    traits_of,
)
from grpcls.core.ragged import Groups, Summaries
from grpcls.groups.columns import line_up, with_seen_levels
from grpcls.groups.forms import as_states, pooled, sizes_in_use, summarise
from grpcls.groups.training import Priors, Training, resolve_priors
from grpcls.groups.verdicts import Verdicts


@dataclass(frozen=True, eq=False)
class SingleRule:
    """A rule trained on a table."""

    trained: Trained
    problem: Problem
    features: tuple[Feature, ...]
    notes: tuple[str, ...]

    @classmethod
    def train(cls, rule: Rule, training: Training, priors: Priors) -> Self:
        traits = traits_of(rule)
        if traits.trains:
            training = with_seen_levels(training)
        features, notes = _readable(training.features, traits)
        parts: list[Groups | Summaries] = []
        if traits.labels and not traits.trains:
            classes, counts = traits.labels, np.ones(len(traits.labels))
        else:
            training.check_classes()
            classes, counts = training.classes, training.counts
        if traits.trains:
            groups, _ = line_up(training.groups, training.features, features)
            groups, _, left_out = _usable(groups, traits, "training rows")
            parts = [*groups.parted(training.targets, len(classes))]
            notes += left_out
        problem = Problem(
            classes,
            tuple(feature.name for feature in features),
            resolve_priors(priors, classes, counts),
            alphabet=features[0].levels or (),
            train_rows=tuple(int(part.sizes.sum()) for part in parts),
            training=tuple(part for part in parts if isinstance(part, Groups)),
            table_rows=training.table_rows,
        )
        try:
            trained = _trained(rule, parts, problem)
        except InputError as error:
            raise type(error)(f"{training.source}: {error}") from None
        if isinstance(trained.rule, Explains):
            notes += trained.rule.explain(trained.model, problem)
        return cls(trained, problem, features, tuple(notes))

    def essence(self, training: Training) -> Training:
        """Reduce each class to its mean and scatter, if the rule reads nothing else."""
        if type(self.trained.rule.statistic) is not MeanAndScatter:
            return training
        parts = [(part.size, part.mean, part.scatter) for part in self.trained.train]
        summaries = Summaries(*map(np.array, zip(*parts, strict=True)))
        return replace(
            training, features=self.features, groups=summaries, targets=np.arange(len(parts))
        )

    @property
    def priors(self) -> tuple[float, ...]:
        return self.problem.priors

    def judge(self, groups: Groups | Summaries) -> Verdicts:
        traits, classes = traits_of(self.trained.rule), self.problem.classes
        groups, empty, notes = _usable(groups, traits, "rows to classify")
        scores, fell_back = score_groups(self.trained, groups, self.priors)
        scores[empty] = np.nan
        unlike = np.zeros_like(empty)
        return Verdicts(classes, scores, traits.likelihood, empty, unlike, fell_back, tuple(notes))


def score_groups(
    trained: Trained, groups: Groups | Summaries, priors: tuple[float, ...]
) -> tuple[Array, Array]:
    """Return scores ``(groups, classes)``, NaN for an empty group, and who fell back."""
    statistic, count = trained.rule.statistic, len(groups)
    scores, fell_back = (
        np.full((count, len(priors)), np.nan, order="F"),
        np.zeros(count, dtype=bool),
    )
    padded = traits_of(trained.rule).takes_padding and is_built_in(trained.rule)
    for members, stack in summarise(statistic, groups, padded):
        seen = as_seen(statistic, trained.train, stack)
        scores[members], fell_back[members] = trained.score(seen, priors)
    return scores, fell_back


def _trained(rule: Rule, parts: list[Groups | Summaries], problem: Problem) -> Trained:
    """Let a rule settle its options, summarise the classes for it, and let it check them."""
    if 0 in problem.train_rows:
        name = problem.classes[problem.train_rows.index(0)]
        raise InputError(f'class "{name}" has no complete row. Fill its cells, or use auto.')
    rule = adapted(rule, problem)
    trained = Trained(rule, [pooled(rule.statistic, part) for part in parts])
    if isinstance(rule, ChecksTraining):
        rule.check(trained.train, problem)
    if isinstance(rule, ChecksModel):
        rule.check_model(trained.model, problem)
    return trained


def _readable(
    features: tuple[Feature, ...], traits: Traits
) -> tuple[tuple[Feature, ...], list[str]]:
    """Choose the columns that a rule can read, and name those that it cannot."""
    text = [feature.name for feature in features if feature.levels is not None]
    if traits.reads == "states":
        if not are_states(features):
            raise InputError(
                "this rule reads one column of states, and the table has "
                f"{listed(feature.name for feature in features)}. Name one with --sequence."
            )
        return features, []
    numeric = tuple(feature for feature in features if feature.levels is None)
    if not numeric:
        raise InputError(
            f"this rule reads numbers, and the table has only text, in {listed(text)}. "
            "Use auto, or markov-chain for a sequence of states."
        )
    return numeric, [f"Left out the text in {listed(text)}, which auto can use."] if text else []


def _usable(
    groups: Groups | Summaries, traits: Traits, what: str
) -> tuple[Groups | Summaries, Array, list[str]]:
    """Return groups as a rule takes them, which of them hold nothing, and what was left out."""
    if isinstance(groups, Summaries):
        return groups, groups.sizes == 0, []
    if traits.reads == "states":
        return as_states(groups), sizes_in_use(groups) == 0, []
    if traits.takes_gaps:
        return groups, sizes_in_use(groups) == 0, []
    if not groups.has_gaps:
        return groups, groups.sizes == 0, []
    complete = groups.complete()
    note = (
        f"Left out {len(groups.rows) - len(complete.rows):,} of the {len(groups.rows):,} {what} "
        "for their missing cells. auto uses such rows."
    )
    return complete, complete.sizes == 0, [note]
