"""All that ``auto`` learns by cross-validation, as the plain numbers that a saved model keeps."""

from dataclasses import dataclass

from grpcls.core.errors import InputError
from grpcls.core.settings import Positive, Probability

REVISION = 1
"""Raise this whenever a change to ``auto`` makes earlier calibrations meaningless."""
SHARPNESS = (0.0, *(0.05 * 1.12**step for step in range(60)))
"""The factors by which the blended score may be multiplied. Zero gives the priors."""


@dataclass(frozen=True)
class Calibration:
    """How the members' opinions become probabilities; see :mod:`grpcls.groups.auto.blend`."""

    margins: tuple[Positive, ...]
    """Each opinion's mean gap between its first and second class."""
    weights: tuple[Probability, ...]
    """Each opinion's share of the blended score."""
    posterior: tuple[Probability, ...]
    """The probability of each :data:`SHARPNESS`."""
    alarms: tuple[float, ...]
    """Each opinion's weight in a group's strangeness."""
    limit: float
    """The strangeness above which a group is unlike any class."""

    def __post_init__(self) -> None:
        lengths = set(map(len, (self.margins, self.weights, self.alarms)))
        if len(lengths) > 1 or len(self.posterior) != len(SHARPNESS):
            raise InputError("its lists have the wrong lengths")
        if abs(sum(self.weights) - 1) + abs(sum(self.posterior) - 1) > 1e-6:
            raise InputError("its shares do not add to 1")

    @property
    def found_signal(self) -> bool:
        """Whether held-out groups were classified clearly better than by the priors."""
        return self.posterior[0] < 0.1
