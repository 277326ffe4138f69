"""What a classifier says of groups, and the table in which the user gets it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.dataset import Feature
from grpcls.core.decision import probabilities, top, winners
from grpcls.core.errors import listed
from grpcls.core.ragged import Groups, Summaries
from grpcls.core.table import Cell, Table
from grpcls.groups.training import Training

FLAGS = ("", "no-data", "unlike-any-class", "failed", "tie", "fallback", "unsure")
"""No flag, then the flags in order of precedence."""

_UNANSWERED = {
    "no-data": "no value is usable",
    "failed": "the rule is undefined",
    "tie": "several classes fit equally well",
}


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Scores ``(groups, classes)``, NaN for a group with no answer, and masks ``(groups,)``."""

    classes: tuple[str, ...]
    scores: Array
    probabilistic: bool
    """Whether the scores are log posteriors."""
    empty: Array
    unlike: Array
    fell_back: Array
    notes: tuple[str, ...] = ()

    @cached_property
    def best(self) -> Array:
        """Marks each group's best classes: one, several in a tie, or none."""
        return winners(self.scores)

    @cached_property
    def probabilities(self) -> Array:
        return probabilities(self.scores)

    @cached_property
    def _leaders(self) -> Array:
        return np.asarray(np.einsum("gc->g", self.best, dtype=np.int16))

    @property
    def predicted(self) -> Array:
        """Each group's class index, or -1 if no one class wins."""
        return np.where(self._leaders == 1, self.best.argmax(axis=1), -1)

    def flags(self, min_probability: float = 0.0) -> Array:
        """Return each group's flag as an index into :data:`FLAGS`."""
        unlike = self.unlike | (top(self.scores) == -np.inf)
        unsure = top(self.probabilities) < min_probability
        raised = [self.empty, unlike, self._leaders == 0, self._leaders > 1, self.fell_back, unsure]
        return np.select(raised, list(range(1, len(FLAGS))), 0)

    def table(self, names: Array, sizes: Array, min_probability: float = 0.0) -> Table:
        """Lay the verdicts out with one row per group."""
        flags = self.flags(min_probability)
        columns: dict[str, Sequence[Cell]] = {
            "group": names.tolist(),
            "size": sizes.tolist(),
            "predicted": np.array([*self.classes, None], dtype=object)[self.predicted].tolist(),
        }
        if self.probabilistic:
            columns["probability"] = _cells(top(self.probabilities))
            for name, column in zip(self.classes, self.probabilities.T, strict=True):
                columns[f"p_{name}"] = _cells(column)
        columns["flag"] = np.array(FLAGS, dtype=object)[flags].tolist()
        notes = [
            f"No class for {listed(unanswered)}: {reason} ({flag})."
            for flag, reason in _UNANSWERED.items()
            if len(unanswered := names[flags == FLAGS.index(flag)])
        ]
        if count := int(self.fell_back.sum()):
            share = f"{count:,} of {len(flags):,} groups"
            notes.append(f"Every class scored zero for {share}, so the fallback rule decided them.")
        return Table(columns, notes=(*self.notes, *notes))


class Classifier(Protocol):
    """A rule, or ``auto``, that has learned from labelled groups."""

    @property
    def features(self) -> tuple[Feature, ...]:
        """The columns and levels in which :meth:`judge` takes groups."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What it used, left out and assumed."""

    @property
    def priors(self) -> tuple[float, ...]: ...

    def judge(self, groups: Groups | Summaries, /) -> Verdicts: ...

    def essence(self, training: Training, /) -> Training:
        """Return the least that it needs of its ``training`` to be made again."""


def _cells(values: Array) -> list[Cell]:
    cells: list[Cell] = values.tolist()
    for index in np.flatnonzero(np.isnan(values)).tolist():
        cells[index] = None
    return cells
