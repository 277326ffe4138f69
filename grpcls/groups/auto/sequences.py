"""The committee for sequences of states."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import normalize

from grpcls.core.arrays import GAP, Array
from grpcls.core.dataset import Feature
from grpcls.core.ragged import Groups, Summaries
from grpcls.groups.auto.members import Sample, Trainer
from grpcls.groups.auto.tabular import Forest, Learner
from grpcls.groups.forms import as_states
from grpcls.rules.markov_contexts import count_groups, group_likelihoods

BACKOFF = 8.0
LONGEST_WORD = 4
MOST_WORDS = 30_000
COMMON_WORDS = 400
MOST_ALIGNED = 4000
"""Positions times states, beyond which sequences are not compared position by position."""


class Chains:
    """``markov-chain``. Each order is an opinion, and the last is order 1's fit per step."""

    def __init__(
        self, states: int, order: int, position: bool, sample: Sample, targets: Array
    ) -> None:
        parts = sample.rows.parted(targets, targets.max() + 1)
        self.contexts = count_groups(parts, states, order, position)

    def scores(self, sample: Sample) -> Array:
        logs = np.moveaxis(group_likelihoods(self.contexts, sample.rows, [BACKOFF])[..., 0], -1, 0)
        present, sizes = sample.tables["present"][:, None], sample.groups.sizes[:, None]
        # A missing or unknown state is as surprising as a blind guess.
        by_step = (logs[1] - (sizes - present) * np.log(self.contexts.states)) / sizes
        return np.array([*logs / np.sqrt(present), by_step])


class OnTable:
    """A learner applied to one table as it is."""

    def __init__(self, learner: Learner, name: str, sample: Sample, targets: Array) -> None:
        self.name, self.learned = name, learner(sample.tables[name], targets)

    def scores(self, sample: Sample) -> Array:
        return self.learned.scores(sample.tables[self.name])


class Linear:
    """Ridge regression on the classes' indicators, for a sparse table with rows of unit length."""

    def __init__(self, table: Any, targets: Array) -> None:
        self.ridge = RidgeClassifier(class_weight="balanced", tol=1e-3).fit(table, targets)

    def scores(self, table: Any) -> Array:
        scores = self.ridge.decision_function(table)
        return np.asarray(scores if scores.ndim == 2 else np.c_[-scores, scores])


class Vocabulary:
    """The commonest words, or runs of up to :data:`LONGEST_WORD` states, of training sequences."""

    def __init__(self, groups: Groups, states: int) -> None:
        self.states = states
        owners, words = self._words(groups)
        found, counts = np.unique(words, return_counts=True)
        self.words = np.sort(found[np.argsort(-counts, kind="stable")[:MOST_WORDS]])
        table = self._counts(owners, words, len(groups))
        spread = np.bincount(table.indices, minlength=len(self.words))
        self.rarity = 1 + np.log((1 + len(groups)) / (1 + spread))
        self.common = np.argsort(-spread, kind="stable")[:COMMON_WORDS]

    def table(self, groups: Groups) -> Any:
        """Return sparse rows of unit length, in which a word counts more the rarer it is."""
        table = self._counts(*self._words(groups), len(groups))
        table.data = np.log1p(table.data) * self.rarity[table.indices]
        return normalize(table)

    def _words(self, groups: Groups) -> tuple[Array, Array]:
        """Return the group and the code of every word."""
        states, owners = groups.rows[:, 0], groups.owners
        ends = np.flatnonzero(states != GAP)
        codes, found = states[ends] + 1, []
        for back in range(1, LONGEST_WORD + 1):
            found.append((owners[ends], codes))
            longer = ends - back >= groups.starts[owners[ends]]
            longer[longer] = states[ends[longer] - back] != GAP
            ends = ends[longer]
            codes = codes[longer] * (self.states + 1) + states[ends - back] + 1
        owners, codes = map(np.concatenate, zip(*found, strict=True))
        return owners, codes

    def _counts(self, owners: Array, words: Array, groups: int) -> Any:
        columns = np.searchsorted(self.words, words) % len(self.words)
        known = self.words[columns] == words
        entries = np.ones(known.sum()), (owners[known], columns[known])
        return sparse.csr_array(entries, shape=(groups, len(self.words)))


class SequenceCommittee:
    """For one column of states. Sequences of one length are also compared position by position."""

    witnesses = ("markov-chain",)

    def __init__(self, groups: Groups, features: Sequence[Feature]) -> None:
        self.states = len(features[0].levels or ())
        self.used = tuple(features) if np.isfinite(groups.rows).any() and self.states > 1 else ()
        self.treatments: dict[str, list[str]] = {}
        self.groups = as_states(groups)
        self.trainers: dict[str, Trainer] = {
            "markov-chain": partial(Chains, self.states, 4, False),
            "linear on short words": partial(OnTable, Linear, "words"),
            "forest on short words": partial(OnTable, Forest, "common words"),
        }
        length = int(groups.sizes[0])
        aligned = (groups.sizes == length).all() and length * self.states <= MOST_ALIGNED
        self.length = length if aligned else 0
        if aligned:
            self.trainers |= {
                "markov-chain by position": partial(Chains, self.states, 2, True),
                "linear on positions": partial(OnTable, Linear, "unit positions"),
                "forest on positions": partial(OnTable, Forest, "positions"),
            }

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.groups, self.states)

    def prepare(self, groups: Groups | Summaries) -> Sample:
        assert isinstance(groups, Groups)
        coded = as_states(groups)
        words, states, owners = self.vocabulary.table(coded), coded.rows[:, 0], coded.owners
        tables = {
            "words": words,
            "common words": words[:, self.vocabulary.common].astype(np.float32).toarray(),
            "present": np.maximum(np.bincount(owners[states != GAP], minlength=len(coded)), 1),
        }
        if self.length:
            places = np.arange(len(states)) - coded.starts[owners]
            kept = (states != GAP) & (places < self.length)
            positions = np.zeros((len(coded), self.length * self.states), np.float32)
            positions[owners[kept], (places * self.states + states)[kept]] = 1
            tables["positions"] = positions
            tables["unit positions"] = normalize(sparse.csr_array(positions, dtype=float))
        return Sample(coded, tables)
