"""All that ``auto`` learns by cross-validation, as the plain numbers that a saved model keeps."""

from dataclasses import dataclass
from typing import Annotated

from grpcls.core.settings import Positive, Probability, Range

REVISION = 1
"""Raise this whenever a change to ``auto`` makes earlier calibrations meaningless."""


@dataclass(frozen=True)
class Calibration:
    """How the members' opinions become probabilities; see :mod:`grpcls.groups.auto.blend`."""

    scales: tuple[Positive, ...]
    """The size of each opinion's typical score."""
    weights: tuple[tuple[Annotated[float, Range(0, 10**6)], ...], ...]
    """Equally credible sets of weights, with one weight for each opinion."""
    doubt: Probability
    """The probability that the data say nothing of the class."""
    limit: float
    """The strangeness above which a group is unlike any class."""
