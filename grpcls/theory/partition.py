"""Errors in assigning objects to clusters and in selecting the objects of one class."""

import math

import numpy as np
from scipy.special import gammaincc, gammaincinv

from grpcls.theory.normal_errors import majority_error, normal_tail


def crossing_errors(distance: float, rounds: int) -> tuple[float, float]:
    """Return the chances that most of some normal readings, and that their mean, cross a threshold.

    It is ``distance`` deviations away, and ``rounds`` is odd.
    """
    return majority_error(normal_tail(distance), rounds), normal_tail(distance * math.sqrt(rounds))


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
