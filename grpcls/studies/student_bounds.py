"""Every bound on the optimal error for two Student T classes, side by side."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from grpcls.core.results import TOTAL, Quantity, Row
from grpcls.core.settings import Level, Range
from grpcls.core.shapes import Dim
from grpcls.distributions.student_t import Freedom
from grpcls.studies.design import Size
from grpcls.studies.protocols import Skipped, Total
from grpcls.theory.normal_errors import linear_error
from grpcls.theory.student_errors import bounds, overlap_bounds, shared_scale_error

GAPS = Quantity("gaps", "Gap of a Bhattacharyya bound", "bound", "from", plotted=False)


@dataclass(frozen=True, kw_only=True)
class StudentBounds:
    """``study: student-bounds``: the bounds for independent rows, beside two exact errors.

    Those are the error for a shared scale, which for one row is the error that the bounds enclose,
    and the error for normal classes. ``prior`` is that of the first class. ``gaps`` says how far
    each Bhattacharyya bound is from the normal error, and from its own limit for infinite ``df``.
    """

    df: Freedom
    distance: Annotated[float, Range(0, 1000)]
    dim: Dim = 1
    group_size: Size = 1
    prior: Level = 0.5

    def experiments(self) -> Sequence[Skipped]:
        return ()

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        setting = (self.distance, self.df, self.dim, self.group_size)
        found = bounds(*setting, self.prior)
        log_odds = math.log(self.prior / (1 - self.prior))
        classes = ((self.prior, log_odds), (1 - self.prior, -log_odds))
        separation = self.distance * math.sqrt(self.group_size)
        shared = sum(prior * shared_scale_error(*setting, odds) for prior, odds in classes)
        normal = sum(prior * linear_error(separation, odds) for prior, odds in classes)
        yield Row("shared-scale", TOTAL, "exact", shared)
        yield Row("normal", TOTAL, "exact", normal)
        yield Row("bhattacharyya", TOTAL, "lower", found.overlap_lower)
        yield Row("bhattacharyya", TOTAL, "upper", found.overlap_upper)
        if (self.group_size, self.prior) != (1, 0.5):  # there both equal the exact error
            yield Row("known-scales", TOTAL, "lower", found.known_scales)
            yield Row("vote", TOTAL, "upper", found.vote)
        limits = overlap_bounds(math.exp(-(self.distance**2) / 8), self.group_size, self.prior)
        for name, bound, limit in zip(
            ("lower", "upper"), (found.overlap_lower, found.overlap_upper), limits, strict=True
        ):
            yield Row(name, "normal error", "exact", abs(bound - normal), quantity=GAPS)
            yield Row(name, "own limit", "exact", abs(bound - limit), quantity=GAPS)
