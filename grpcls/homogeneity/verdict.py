"""One decision per group from all its features, and the objects that make it mixed."""

from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.homogeneity.protocols import Test

SMALLEST = np.finfo(float).tiny
"""Stands for a p-value too small for a float."""


class Verdict(NamedTuple):
    """The outcome of each group's most telling view: one feature's level or spread."""

    statistic: Array
    p_value: Array
    """The smallest of the views' p-values times their number; NaN if none is defined."""
    method: Array
    feature: Array
    on: Array
    values: Array
    """``(groups, objects, rounds)``: the readings in that view."""
    views: Array
    """The number of views that share the level."""


def examine(test: Test, readings: Array) -> Verdict:
    """Test groups ``(groups, objects, rounds, features)``.

    Bonferroni's correction holds the level for the whole group however its features are related.
    A feature that is tied throughout a group takes no share of the level.
    """
    named = [
        (feature, on, values)
        for feature in range(readings.shape[-1])
        for on, values in test.views(readings[..., feature]).items()
    ]
    features, ons, views = zip(*named, strict=True)
    statistics, p_values, methods = map(np.stack, zip(*map(test.run, views), strict=True))
    counts = np.count_nonzero(~np.isnan(p_values), axis=0)
    best = np.nan_to_num(p_values, nan=np.inf).argmin(axis=0)
    chosen = best, np.arange(len(best))
    return Verdict(
        np.where(counts > 0, statistics[chosen], np.nan),
        np.clip(p_values[chosen] * counts, SMALLEST, 1),
        methods[chosen],
        np.array(features)[best],
        np.array(ons, dtype=object)[best],
        views[0] if len(views) == 1 else np.stack(views)[chosen],
        counts,
    )


def odd_objects(test: Test, readings: Array, verdict: Verdict, alpha: float) -> Array:
    """Mark ``(groups, objects)`` the fewest objects without which a mixed group passes the test.

    A very odd object pushes the others' ranks the opposite way, so objects are set aside in turn,
    the oddest first, and the rest ranked afresh. A group in which no majority passes has none.
    """
    groups, objects = readings.shape[:2]
    odd = np.zeros((groups, objects), dtype=bool)
    active = np.flatnonzero(verdict.p_value <= alpha)
    kept = np.tile(np.arange(objects), (len(active), 1))
    values, majority = verdict.values[active], objects // 2 + 1
    while len(active) and (left := kept.shape[1]) > majority:
        # Once many have gone, several go at a time, lest a large group take a test for each.
        staying = max(majority, left - 1 - (objects - left) // 20)
        order = test.oddness(values).argsort(axis=-1, kind="stable")
        kept = np.take_along_axis(kept, np.sort(order[:, :staying], axis=-1), axis=-1)
        rest = examine(test, readings[active[:, None], kept])
        mixed = rest.p_value <= alpha
        odd[active[~mixed]] = True
        odd[active[~mixed, None], kept[~mixed]] = False
        active, kept, values = active[mixed], kept[mixed], rest.values[mixed]
    return odd
