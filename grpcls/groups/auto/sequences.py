"""The committee for sequences of states."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import normalize

from grpcls.core.arrays import GAP, Array
from grpcls.core.dataset import Feature, Summaries
from grpcls.core.ragged import Groups
from grpcls.groups.auto.members import Sample, Trainer
from grpcls.groups.auto.tabular import Forest, Learner
from grpcls.rules.markov_selection import count_groups, score_groups

LONGEST_WORD = 4
MOST_WORDS = 30_000
MOST_ALIGNED = 4000
"""Positions times states, beyond which sequences are not compared position by position."""


class Chains:
    """``markov-chain``. Each order, with a light and a heavy back-off, is an opinion."""

    def __init__(
        self, states: int, order: int, position: bool, sample: Sample, targets: Array
    ) -> None:
        assert isinstance(groups := sample.groups, Groups)
        parts = [groups.take(targets == code) for code in range(targets.max() + 1)]
        self.contexts = count_groups(parts, states, order, position)
        self.longest = groups.sizes.max()

    def scores(self, sample: Sample) -> Array:
        scores = self._log_likelihoods(sample) / np.sqrt(sample.tables["present"])[:, None, None]
        return np.moveaxis(scores, -1, 0)

    def strangeness(self, sample: Sample) -> Array:
        """How surprising a state is, on average, to the class that it surprises least."""
        best = self._log_likelihoods(sample)[..., 1].max(axis=-1)
        present, sizes = sample.tables["present"], sample.groups.sizes
        return np.asarray((-best + (sizes - present) * np.log(self.contexts.states)) / sizes)

    def _log_likelihoods(self, sample: Sample) -> Array:
        assert isinstance(sample.groups, Groups)
        return score_groups(self.contexts, sample.groups, [BACKOFF])[..., 0]


BACKOFF = 16.0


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


class SequenceCommittee:
    """For one column of states."""

    def __init__(self, groups: Groups, features: Sequence[Feature]) -> None:
        self.used = tuple(features)
        self.treatments = {"as a sequence of states": [features[0].name]}
        self.states = len(features[0].levels or ())
        owners, words = self._words(_coded(groups))
        found, counts = np.unique(words, return_counts=True)
        self.words = np.sort(found[np.argsort(-counts, kind="stable")[:MOST_WORDS]])
        spread = np.bincount(self._counts(_coded(groups)).indices, minlength=len(self.words))
        self.rarity = 1 + np.log((1 + len(groups)) / (1 + spread))
        self.trainers: dict[str, Trainer] = {
            "markov-chain": partial(Chains, self.states, 4, False),
            "linear on short words": partial(OnTable, Linear, "words"),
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

    def prepare(self, groups: Groups | Summaries) -> Sample:
        assert isinstance(groups, Groups)
        coded = _coded(groups)
        words = self._counts(coded)
        words.data = np.log1p(words.data) * self.rarity[words.indices]
        states = coded.rows[:, 0]
        present = np.bincount(coded.owners[states != GAP], minlength=len(coded))
        tables = {"words": normalize(words), "present": np.maximum(present, 1)}
        if self.length:
            places = np.arange(len(states)) - np.repeat(coded.starts, coded.sizes)
            kept = (states != GAP) & (places < self.length)
            positions = np.zeros((len(coded), self.length * self.states), np.float32)
            positions[coded.owners[kept], (places * self.states + states)[kept]] = 1
            tables |= {
                "positions": positions,
                "unit positions": normalize(sparse.csr_array(positions)),
            }
        return Sample(coded, tables)

    def _words(self, groups: Groups) -> tuple[Array, Array]:
        """Return the group and the code of every run of up to :data:`LONGEST_WORD` states."""
        states, owners = groups.rows[:, 0], groups.owners
        ends = np.flatnonzero(states != GAP)
        codes, found = states[ends] + 1, []
        for back in range(1, LONGEST_WORD + 1):
            found.append((owners[ends], codes))
            longer = (ends - back >= groups.starts[owners[ends]]) & (states[ends - back] != GAP)
            ends = ends[longer]
            codes = codes[longer] * (self.states + 1) + states[ends - back] + 1
        owners, codes = map(np.concatenate, zip(*found, strict=True))
        return owners, codes

    def _counts(self, groups: Groups) -> Any:
        owners, words = self._words(groups)
        columns = np.searchsorted(self.words, words) % len(self.words)
        known = self.words[columns] == words
        entries = np.ones(known.sum()), (owners[known], columns[known])
        return sparse.csr_array(entries, shape=(len(groups), len(self.words)))


def _coded(groups: Groups) -> Groups:
    return Groups(np.nan_to_num(groups.rows, nan=GAP).astype(np.int64), groups.sizes)
