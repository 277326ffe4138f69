"""Simulations of the subclass paper's own method: its experiment, and its promised tolerance."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from grpcls.core import intervals
from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_SIZE, MAX_TRIAL_NUMBERS
from grpcls.core.moments import MeanAndScatter
from grpcls.core.results import TOTAL, Quantity, Row
from grpcls.core.settings import Range
from grpcls.core.transitions import Transitions
from grpcls.distributions.esm import Esm
from grpcls.rules.markov_lda import MarkovLda, OffsetShares
from grpcls.studies.design import Size
from grpcls.studies.markov_bound import Subclasses
from grpcls.studies.protocols import Cost, Experiment, Streams, Total
from grpcls.theory import chains, esm
from grpcls.theory.lengths import needed_length
from grpcls.theory.wilks import wilks

ACCURACY = Quantity("accuracy", "Share classified correctly")
FLAWLESS = Quantity("flawless", "Share of experiments with no mistake", plotted=False)
WILKS = Quantity("wilks", "The working set as a whole", "statistic", "features", plotted=False)
REMOVAL = Quantity("removal", "Each feature k (table 7)", "statistic", "k", plotted=False)
NEEDED = Quantity("needed", "Length that sequences need", "statistic", "subclass", plotted=False)
BANDS = Quantity("bands", "Share that need these lengths (table 6)", "lengths", "subclass")
ATTAINED = Quantity("attained", "Share of sequences within the tolerance", "event", "subclass")
_SHARES = (ACCURACY, FLAWLESS, BANDS, ATTAINED)
_MEASURE = "means"


class Label(NamedTuple):
    quantity: Quantity
    series: str
    part: str


@dataclass(frozen=True, kw_only=True)
class _Means(Subclasses, ABC):
    """A study that is its own experiment, and reports the mean of each number of a trial."""

    length: Annotated[int | None, Range(2, MAX_SIZE)] = None
    """States in each sequence; by default the paper's length."""

    @property
    @abstractmethod
    def labels(self) -> list[Label]: ...

    @abstractmethod
    def observe(self, rng: Generator, trials: int) -> Sequence[Array]:
        """Return one value ``(trials,)`` for each label."""

    @property
    def sequences_per_subclass(self) -> int:
        return 1

    @property
    def size(self) -> int:
        return self.length or self.paper_length

    @cached_property
    def laws(self) -> list[Esm]:
        return [Esm(name, self.states, self.discreteness) for name in esm.SUBCLASSES]

    @cached_property
    def statistic(self) -> OffsetShares:
        return OffsetShares(Transitions(self.states), esm.working_set(self.states))

    @property
    def draws(self) -> object:
        return type(self).__name__, self.states, self.units, self.size, self.sequences_per_subclass

    @property
    def measures(self) -> Mapping[str, object]:
        return {_MEASURE: self}

    @property
    def cost(self) -> Cost:
        sequences = len(self.laws) * self.sequences_per_subclass
        return Cost(sequences * self.states**2, sequences * (self.size + self.states**3))

    def experiments(self) -> Sequence[Experiment]:
        if self.cost.width > MAX_TRIAL_NUMBERS or self.size > MAX_SIZE:
            raise InputError(
                f"a trial is limited to {MAX_TRIAL_NUMBERS:,} entries of matrices, and a sequence "
                f"to {MAX_SIZE:,} states. Use fewer states or sequences, or a shorter length."
            )
        return [self]

    def run(self, wanted: Sequence[str], trials: int, streams: Streams) -> dict[str, Array]:
        rng = streams("chains")
        values = np.hstack([self.observe(rng, batch) for batch in self.cost.batches(trials)])
        return {_MEASURE: np.concatenate([values.sum(axis=1), np.sum(values**2, axis=1)])}

    def is_precise(self, measure: str, total: Total, precision: float) -> bool:
        estimates = self._estimates(total)
        return all(found.is_within(precision) for found in estimates if found.value > 0)

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        _, trials, capped = total = totals[_MEASURE]
        for label, found in zip(self.labels, self._estimates(total), strict=True):
            yield Row(label.series, label.part, "simulated", *found, trials, label.quantity, capped)

    def _estimates(self, total: Total) -> Iterator[intervals.Estimate]:
        sums, squares = total.tally.reshape(2, -1).tolist()
        for label, added, squared in zip(self.labels, sums, squares, strict=True):
            if label.quantity in _SHARES:
                yield intervals.mean_share(
                    added, squared, total.trials, self.sequences_per_subclass
                )
            else:
                yield intervals.mean(added, squared, total.trials)


@dataclass(frozen=True, kw_only=True)
class MarkovExperiment(_Means):
    """``study: markov-experiment``: each trial repeats the paper's whole experiment.

    It draws ``matrices`` matrices of each subclass and ``sequences`` sequences from each, trains
    ``markov-lda`` on them, and classifies those same sequences. ``bands`` are ranges of the length
    that a sequence needs, whose shares are counted. ``draw`` says how a matrix's rows are drawn:
    as ``esm`` draws them, or as ``normalised`` uniform numbers, which are more even.
    """

    matrices: Annotated[int, Range(2, MAX_SIZE)] = 20
    sequences: Size = 5
    bands: tuple[tuple[int, int], ...] = ()
    draw: Literal["esm", "normalised"] = "esm"

    @property
    def sequences_per_subclass(self) -> int:
        return self.matrices * self.sequences

    @property
    def labels(self) -> list[Label]:
        offsets = [str(k) for k in self.statistic.offsets]
        by_feature = ("lambda on removal", "F to remove", "tolerance")
        bands = [f"{low}-{high}" for low, high in self.bands]
        return [
            *(Label(ACCURACY, "markov-lda", name) for name in (TOTAL, *esm.SUBCLASSES)),
            Label(FLAWLESS, "markov-lda", TOTAL),
            Label(WILKS, "Wilks' lambda", TOTAL),
            Label(WILKS, "Rao's F", TOTAL),
            *(Label(REMOVAL, statistic, k) for statistic in by_feature for k in offsets),
            *(
                Label(NEEDED, end, name)
                for end in ("median", "greatest")
                for name in esm.SUBCLASSES
            ),
            *(Label(BANDS, band, name) for band in bands for name in esm.SUBCLASSES),
        ]

    def observe(self, rng: Generator, trials: int) -> Sequence[Array]:
        shares = np.stack([self._shares(law, rng, trials) for law in self.laws])
        classes = len(shares)  # the axes are subclass, trial, sequence and feature
        rule = MarkovLda()
        model = rule.fit([MeanAndScatter().reduce(part) for part in shares])
        scores = rule.score(model, np.moveaxis(shares, 2, 1)[..., None, :])
        correct = np.mean(scores.argmax(axis=-1) == np.arange(classes)[:, None, None], axis=1)
        found = wilks(model.within, model.between, model.sequences, classes)
        needed = needed_length(shares, self.tolerance, self.confidence).max(axis=-1)
        within = [np.mean((low <= needed) & (needed <= high), axis=-1) for low, high in self.bands]
        return [
            *(correct.mean(axis=0), *correct, np.all(correct == 1, axis=0)),
            *(found.wilks_lambda, found.rao_f),
            *(*found.lambda_to_remove.T, *found.f_to_remove.T, *found.tolerance.T),
            *(*np.median(needed, axis=-1), *needed.max(axis=-1)),
            *(share for band in within for share in band),
        ]

    def _shares(self, law: Esm, rng: Generator, trials: int) -> Array:
        matrices = law.draw_matrices(rng, trials * self.matrices, even=self.draw == "normalised")
        matrices = matrices.repeat(self.sequences, axis=0)
        shares = self.statistic.summarise(law.draw_counts(rng, matrices, self.size))
        return shares.reshape(trials, self.sequences_per_subclass, -1)


@dataclass(frozen=True, kw_only=True)
class MarkovTolerance(_Means):
    """``study: markov-tolerance``: how often observed features lie within the paper's tolerance.

    A feature is compared with its true limit and with the paper's (4), in each subclass where it
    is not always zero. ``features`` lists offsets; by default they are the working set.
    """

    features: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(abs(k) >= self.states for k in self.features):
            last = self.states - 1
            raise InputError(f"there is no such feature. Use -{last} to {last}.", "features")

    @cached_property
    def statistic(self) -> OffsetShares:
        offsets = tuple(dict.fromkeys(self.features)) or esm.working_set(self.states)
        return OffsetShares(Transitions(self.states), offsets)

    @property
    def labels(self) -> list[Label]:
        return [
            Label(ATTAINED, f"f_{k} near {target}_{k}", law.subclass)
            for law in self.laws
            for target in "LF"
            for k in np.compress(self._occurs(law), self.statistic.offsets)
        ]

    def observe(self, rng: Generator, trials: int) -> Sequence[Array]:
        places = np.add(self.statistic.offsets, self.states - 1)
        near: list[Array] = []
        for law in self.laws:
            matrices = law.draw_matrices(rng, trials)
            shares = self.statistic.summarise(law.draw_counts(rng, matrices, self.size))[:, 0]
            for targets in (chains.limit_features(matrices), chains.paper_features(matrices)):
                gaps = np.abs(shares - targets[:, places]).T[self._occurs(law)]
                near.extend(gaps <= self.tolerance + chains.ROUNDING)
        return near

    def _occurs(self, law: Esm) -> Array:
        return np.array([law.mask.diagonal(-k).any() for k in self.statistic.offsets])
