"""Cross-validation by group, summed up in tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Dataset
from grpcls.core.errors import InputError, listed
from grpcls.core.intervals import Estimate, mean_share, proportion
from grpcls.core.ragged import Summaries
from grpcls.core.table import Cell, Table
from grpcls.groups.holdout import Outcome, Plan, hold_out
from grpcls.groups.method import AUTO, Method
from grpcls.groups.training import Priors, Training

FOLDS = 5
BASELINE = "majority"
SURE = 0.99
LEAST_PROBABILITY = 1e-15
"""Where log-loss is cut off, so that one answer cannot make it infinite."""
NEGLIGIBLE_ERROR = 0.01

_SUMMARY = (
    "rule",
    "groups",
    "accuracy",
    "low",
    "high",
    "baseline",
    "log_loss",
    "sure",
    "sure_wrong",
)
_BY_SIZE = ("rule", "size", "error", "low", "high")
_ROUND_SIZES = (1, 2, 3, *(step * 10**power for power in range(9) for step in (5, 10, 20)))


@dataclass(frozen=True, kw_only=True)
class Evaluation(Table):
    """One row for each rule, and a last for always naming the most frequent class.

    ``low`` and ``high`` bound the accuracy at 95%. ``sure`` counts answers above 0.99.
    """

    confusion: Table
    """Counts of groups by ``rule``, ``label`` and ``predicted``; None stands for no answer."""
    by_size: Table
    """The error when held-out groups are cut to ``size`` rows; None stands for whole groups."""
    groups: Table
    """The first rule's answer for each held-out group, as ``classify`` gives it, and its label."""
    classes: tuple[str, ...]
    findings: tuple[str, ...] = field(default=())
    """What the tables show of the first rule, in words."""


def default_methods(table: Dataset, priors: Priors) -> list[Method]:
    """Return ``auto``, and the plain rules worth comparing with it."""
    plain = ["markov-chain"] if table.is_sequence else ["random-effects", "normal-bayes"]
    return [Method(name, {}, priors) for name in (AUTO, *plain)]


def assess(
    methods: Sequence[Method],
    table: Dataset,
    folds: int = FOLDS,
    sizes: Sequence[int] | None = None,
    seed: int = 0,
) -> Evaluation:
    """Cross-validate rules on the same folds. One that refuses the table is noted and left out."""
    training = Training.of(table)
    training.check_classes()
    if np.count_nonzero(training.counts > 1) < 2:
        raise InputError(
            f"{table.source}: to hold groups out, two classes must have two groups each. Add "
            "groups, or name the column that tells them apart with --group."
        )
    rng = np.random.default_rng(seed)
    plan = Plan.draw(training, min(folds, len(training.targets)), _sizes(training, sizes), rng)
    outcomes, refusals = {}, {}
    for name, method in _named(methods).items():
        try:
            outcomes[name] = hold_out(method, plan)
        except InputError as error:
            refusals[name] = error
    if not outcomes:
        raise next(iter(refusals.values()))
    leader, truths = next(iter(outcomes)), training.targets[plan.held]
    notes = [*table.notes, *(f"Left out {name}: {error}" for name, error in refusals.items())]
    if lone := list(compress(training.classes, training.counts == 1)):
        notes.append(f"The only group of {listed(lone)} always trained, and was never tested.")
    return Evaluation(
        Table.from_rows(_SUMMARY, _summary(outcomes, truths)).columns,
        f"{table.source}: {len(truths):,} groups, each held out in one of "
        f"{len(np.unique(plan.folds[plan.held]))} folds",
        tuple(notes),
        confusion=_confusion(outcomes, truths, training.classes),
        by_size=Table.from_rows(_BY_SIZE, _by_size(outcomes, plan)),
        groups=_groups(outcomes[leader], table, plan),
        classes=training.classes,
        findings=tuple(_findings(leader, outcomes[leader], plan)),
    )


def _named(methods: Sequence[Method]) -> dict[str, Method]:
    named: dict[str, Method] = {}
    for place, method in enumerate(methods, 1):
        named[f"{method.name} ({place})" if method.name in named else method.name] = method
    return named


def _sizes(training: Training, given: Sequence[int] | None) -> list[int]:
    if isinstance(training.groups, Summaries):
        if given:
            raise InputError("a table of summaries has no rows to cut. Remove --sizes.")
        return []
    if given is not None:
        return sorted(set(given))
    median = np.median(training.groups.sizes)
    return [size for size in _ROUND_SIZES if size < median]


def _summary(outcomes: Mapping[str, Outcome], truths: Array) -> Iterator[Sequence[Cell]]:
    count = len(truths)
    shares = np.bincount(truths) / count
    baseline = float(shares.max())
    for name, (verdicts, credits, _) in outcomes.items():
        row: list[Cell] = [name, count, *proportion(float(credits.mean()), count), baseline]
        if verdicts.probabilistic:
            given = verdicts.probabilities[np.arange(count), truths]
            chances = np.where(np.isnan(given), shares[truths], given)
            loss = abs(float(np.log(np.maximum(chances, LEAST_PROBABILITY)).mean()))
            sure = verdicts.probabilities.max(axis=1) > SURE
            yield [*row, loss, int(sure.sum()), int(np.sum(sure & (credits < 1)))]
        else:
            yield [*row, None, None, None]
    loss = float(-np.log(shares[truths]).mean())
    yield [BASELINE, count, *proportion(baseline, count), baseline, loss, None, None]


def _confusion(outcomes: Mapping[str, Outcome], truths: Array, classes: Sequence[str]) -> Table:
    rows, answers = [], [None, *classes]
    for name, outcome in outcomes.items():
        given = outcome.verdicts.predicted + 1  # no answer is -1
        counts = np.bincount(truths * len(answers) + given)
        for pair in np.flatnonzero(counts).tolist():
            truth, answer = divmod(pair, len(answers))
            rows.append((name, classes[truth], answers[answer], int(counts[pair])))
    return Table.from_rows(("rule", "label", "predicted", "groups"), rows)


def _by_size(outcomes: Mapping[str, Outcome], plan: Plan) -> Iterator[Sequence[Cell]]:
    for name, outcome in outcomes.items() if plan.sizes else ():
        for size, credits in zip(plan.sizes, outcome.cut_credits, strict=True):
            yield [name, size, *_error(credits, plan.places.shape[1])]
        yield [name, None, *_error(outcome.credits, 1)]


def _error(credits: Array, cuts: int) -> Estimate:
    """The runs of one group are not independent, so the interval counts groups."""
    errors = 1 - credits
    return mean_share(float(errors.sum()), float(errors @ errors), len(errors), cuts)


def _groups(outcome: Outcome, table: Dataset, plan: Plan) -> Table:
    held = np.flatnonzero(table.labelled)[plan.held]
    columns = outcome.verdicts.table(table.names[held].to_numpy(), table.groups.sizes[held]).columns
    return Table({"group": columns["group"], "label": table.labels[held].tolist(), **columns})


def _findings(name: str, outcome: Outcome, plan: Plan) -> Iterator[str]:
    count = len(outcome.credits)
    accuracy = proportion(float(outcome.credits.mean()), count)
    baseline = np.bincount(plan.training.targets[plan.held]).max() / count
    if accuracy.low <= baseline:
        yield f"{name} is not clearly better than always naming the most frequent class."
        return
    if not plan.sizes:
        return
    excess = outcome.credits[plan.cut[plan.held]] - outcome.cut_credits
    noise = excess.std(axis=1) / np.sqrt(excess.shape[1])
    worse = np.flatnonzero(excess.mean(axis=1) > np.maximum(noise, NEGLIGIBLE_ERROR))
    if enough := plan.sizes[worse[-1] + 1 if len(worse) else 0 :]:
        yield (
            f"With {name}, the error stops falling at a size of about {enough[0]:,}: from there "
            f"on it is close to the {1 - accuracy.value:.1%} of whole groups."
        )
    else:
        yield (
            f"With {name}, the error is still falling between a size of {plan.sizes[-1]:,} and "
            "whole groups, so more observations of each group may help."
        )
