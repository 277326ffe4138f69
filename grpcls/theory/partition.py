"""Errors in assigning objects to clusters and in selecting the objects of one class."""

import math

import numpy as np
from scipy.special import bdtrc, gammaincc, gammaincinv, ndtr


def majority_error(distance: float, rounds: int) -> float:
    """Return the chance that most normal readings cross a threshold ``distance`` deviations away.

    ``rounds`` is odd.
    """
    return float(bdtrc(rounds // 2, rounds, ndtr(-distance)))


def deviation_error(distance: float, rounds: int) -> float:
    """Return the chance that the mean of such readings crosses the threshold."""
    return float(ndtr(-distance * math.sqrt(rounds)))


def exponential_selection(low: int, high: int, ratio: float, rounds: int) -> float:
    """Return the chance that the ``low`` smallest means are those of the lower class.

    The other ``high`` objects are exponential too, with ``ratio`` times the mean. Sums of readings
    are gamma, and the chance is ``int low f1 F1^(low - 1) (1 - F2)^high``, taken over ``F1^low``.
    """
    from scipy.integrate import quad

    def others_above(share: float) -> float:
        largest = gammaincinv(rounds, np.power(share, 1 / low))
        return float(gammaincc(rounds, largest / ratio) ** high)

    return float(quad(others_above, 0, 1, epsabs=1e-11, epsrel=1e-11, limit=200, full_output=1)[0])
