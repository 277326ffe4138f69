"""The subclass paper's formulas: its lengths, ranges and margins."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from grpcls.core.results import TOTAL, Quantity, Row
from grpcls.core.settings import Key, Level
from grpcls.studies.protocols import Experiment, Total
from grpcls.theory import esm
from grpcls.theory.guarantee import check_limits, guaranteed_lengths

LENGTHS = Quantity("lengths", "Length of sequence", series="length", part="subclass")
RANGES = Quantity("ranges", "Range of feature k", series="end", part="k", plotted=False)
MARGINS = Quantity("margins", "Margin of feature k", series="pair", part="k", plotted=False)


@dataclass(frozen=True, kw_only=True)
class Subclasses:
    """The keys that every study of the four subclasses takes."""

    states: Annotated[int, Key("n")]
    discreteness: Annotated[Fraction, Key("D")]
    confidence: Level = 0.95

    def __post_init__(self) -> None:
        _ = self.units  # counting them checks the keys

    @property
    def units(self) -> int:
        return esm.count_units(self.states, self.discreteness)

    @property
    def tolerance(self) -> float:
        return esm.tolerance(self.states, self.units)

    @property
    def paper_length(self) -> int:
        return esm.paper_length(self.states, self.units, self.confidence)


@dataclass(frozen=True, kw_only=True)
class MarkovBound(Subclasses):
    """``study: markov-bound``: what ``grpcls bound`` finds; with ``details``, tables 2-5 too."""

    details: bool = False

    def experiments(self) -> Sequence[Experiment]:
        check_limits(self.states, self.units)
        return []

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        guaranteed = guaranteed_lengths(self.states, self.units, self.confidence)
        yield Row("paper", TOTAL, "exact", self.paper_length, quantity=LENGTHS)
        for part, length in ((TOTAL, max(guaranteed.values())), *guaranteed.items()):
            yield Row("guaranteed", part, "exact", length, quantity=LENGTHS)
        if not self.details:
            return
        for name in esm.SUBCLASSES:
            for k, ends in esm.feature_ranges(name, self.states, self.units).items():
                for end, value in zip(("least", "most"), ends, strict=True):
                    yield Row(f"{name} {end}", str(k), "exact", value, quantity=RANGES)
        for pair, margins in esm.margins(self.states).items():
            for k in esm.offsets(self.states):
                margin = margins.get(k, 0) / (self.states * self.units)
                yield Row(" / ".join(pair), str(k), "exact", margin, quantity=MARGINS)
