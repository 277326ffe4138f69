"""Simulated values written to the digits that their intervals support."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context

from grpcls.core.results import Row
from grpcls.report.blocks import Box
from grpcls.report.text import shown

CAPPED = "†"


def is_bound(row: Row) -> bool:
    """Tell whether an event never happened, so that only the interval's upper end says anything."""
    return row.value == 0 and row.low == 0 and bool(row.high)


def estimate(row: Row) -> Box:
    """Write a row's value with its interval: ``0.0547 ±0.0014``, or ``< 0.000039`` for no events.

    The ``±`` reaches the interval's farther end. A lopsided interval is given by both ends.
    """
    value, low, high = row.value, row.low, row.high
    mark = CAPPED if row.capped else ""
    if low is None or high is None or not 0 < high - low < math.inf:
        return Box(shown(value, 4) + mark)
    if is_bound(row):
        return Box(f"< {_two_digits(high, ROUND_CEILING)}{mark}")
    near, far = sorted((value - low, high - value))
    decimals = -math.floor(math.log10(far / 2.5))  # the reach shows as 3 to 25 units
    if far > 2 * near and value < 0.5:
        ends = f"{_two_digits(low, ROUND_FLOOR)}–{_two_digits(high, ROUND_CEILING)}"
        return Box(_two_digits(value) + mark, f"({ends})")
    if decimals > 6 and abs(value) < 1e-3:
        digits = max(1, decimals + 1 + math.floor(math.log10(max(abs(value), far))))
        return Box(f"{value:.{digits - 1}e}{mark}", f"±{far:.2g}")
    decimals = max(0, decimals)
    if far > 2 * near:
        return Box(f"{value:.{decimals}f}{mark}", f"({low:.{decimals}f}–{high:.{decimals}f})")
    return Box(f"{value:z.{decimals}f}{mark}", f"±{far:.{decimals}f}")


def _two_digits(number: float, rounding: str = ROUND_HALF_UP) -> str:
    """Round to two digits. The ends of an interval are rounded outwards."""
    rounded = Context(prec=2, rounding=rounding).create_decimal(repr(float(number))).normalize()
    return f"{rounded:f}" if abs(number) >= 1e-6 else shown(float(rounded))
