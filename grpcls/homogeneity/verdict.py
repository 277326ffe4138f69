"""One decision per group from all its features, and the objects that make it mixed."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.homogeneity.protocols import Test

SMALLEST = np.finfo(float).tiny
"""Stands for a p-value too small for a float."""
SINGLE_STEPS = 3
AMPLE_ROUNDS = 64
"""With this many rounds every test can reject at any level in use."""


class Verdict(NamedTuple):
    """Each group's p-value, and the outcome of its most telling view."""

    statistic: Array
    p_value: Array
    """The least of the views' p-values, each divided by its share; NaN if none is defined."""
    method: Array
    feature: Array
    on: Array
    values: Array
    """``(groups, objects, rounds)``: the readings in that view."""
    share: Array
    """The largest share of the level that one view has."""


def examine(test: Test, readings: Array, alpha: float) -> Verdict:
    """Test groups ``(groups, objects, rounds, features)``.

    Bonferroni's correction holds the level for the whole group however its features are related.
    A view that is tied throughout a group takes no share of the level. An object that differs
    in level also lies far from the centre, so a spread is reported only if it alone rejects.
    """
    by_feature = [test.views(readings[..., feature]) for feature in range(readings.shape[-1])]
    features = np.repeat(np.arange(len(by_feature)), list(map(len, by_feature)))
    names, values, weights = zip(*(view for views in by_feature for view in views), strict=True)
    statistics, p_values, methods = map(np.stack, zip(*map(test.run, values), strict=True))
    shares = np.array(weights)[:, None] * ~np.isnan(p_values)
    shares /= np.maximum(shares.sum(axis=0), SMALLEST)
    corrected = np.divide(p_values, shares, out=np.full_like(shares, np.inf), where=shares > 0)
    ons, least = np.array(names, dtype=object), corrected.min(axis=0)
    of_levels = np.where(ons[:, None] == "level", corrected, np.inf)
    by_level = (of_levels.min(axis=0) <= alpha) | (least > alpha) & np.isfinite(of_levels).any(0)
    best = np.where(by_level, of_levels, corrected).argmin(axis=0)
    chosen, defined = (best, np.arange(len(best))), np.isfinite(least)
    return Verdict(
        np.where(defined, statistics[chosen], np.nan),
        np.where(defined, np.clip(least, SMALLEST, 1), np.nan),
        methods[chosen],
        features[best],
        ons[best],
        values[0] if len(values) == 1 else np.stack(values)[chosen],
        shares.max(axis=0),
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
        # Once a few have gone the steps double, lest a large group take a test for each object.
        staying = max(majority, left - max(1, objects - left - SINGLE_STEPS))
        kept = np.take_along_axis(kept, test.oddness(values).argsort(kind="stable"), axis=-1)
        rest = examine(test, readings[active[:, None], kept[:, :staying]], alpha)
        mixed = rest.p_value <= alpha
        done, order = active[~mixed], kept[~mixed]
        passing = _most_passing(test, readings[done[:, None], order], staying, alpha)
        odd[done] = True
        odd[done[:, None], order] = np.arange(left) >= passing[:, None]
        active, kept, values = active[mixed], kept[mixed, :staying], rest.values[mixed]
    return odd


def _most_passing(test: Test, readings: Array, least: int, alpha: float) -> Array:
    """Bisect for the most leading objects that pass, given that ``least`` do and all do not."""
    passing, failing = np.full(len(readings), least), np.full(len(readings), readings.shape[1])
    while (unsettled := failing - passing > 1).any():
        middles = (passing + failing) // 2
        for middle in np.unique(middles[unsettled]):
            chosen = np.flatnonzero(unsettled & (middles == middle))
            mixed = examine(test, readings[chosen, :middle], alpha).p_value <= alpha
            failing[chosen[mixed]], passing[chosen[~mixed]] = middle, middle
    return passing


def view_level(test: Test, features: int, alpha: float) -> float:
    """Return the level at which the most favoured view of one feature is tested."""
    shares = [view.share for view in test.views(np.zeros((1, 1, 1)))]
    return alpha * max(shares) / sum(shares) / features


def obstacles(test: Test, readings: Array, verdict: Verdict, alpha: float) -> tuple[Array, Array]:
    """Say why each group has no decision, if it has none, and mark those that have a p-value."""
    present = ~np.isnan(readings).all(axis=-1)
    counts = present.sum(axis=-1)
    objects, rounds = np.count_nonzero(counts, axis=-1), counts.max(axis=-1)
    undefined = np.isnan(verdict.p_value)
    causes = {
        "only one object, and a test needs two or more": objects < 2,
        "only one round, and a test needs two or more readings of an object": rounds < 2,
        "no round has readings of two objects, which ranks need (--test kolmogorov does not)": (
            undefined & (present.sum(axis=1).max(axis=-1) < 2)
        ),
        "all the values that the test compares are tied, so nothing orders the objects": undefined,
    }
    notes = np.select(list(causes.values()), list(causes), "").astype(object)
    tested = notes == ""
    short = np.flatnonzero(tested & (verdict.p_value > alpha) & (rounds < AMPLE_ROUNDS))
    cases = zip(*(part[short].tolist() for part in (objects, rounds, verdict.share)), strict=True)
    notes[short] = [too_few_rounds(test, n, length, alpha * share) for n, length, share in cases]
    return notes, tested


@lru_cache(maxsize=1024)
def too_few_rounds(test: Test, objects: int, rounds: int, alpha: float) -> str:
    """Say so if not even perfectly separated objects would be declared mixed; else nothing."""
    enough = (n for n in range(rounds, AMPLE_ROUNDS) if not _least_p(test, objects, n) > alpha)
    needed = next(enough, AMPLE_ROUNDS)
    if needed <= rounds:
        return ""
    return (
        f"too few rounds ever to reject: {objects} objects need at least {needed} for this test "
        f"and alpha, and have {rounds}"
    )


def _least_p(test: Test, objects: int, rounds: int) -> float:
    separated = np.arange(objects * rounds, dtype=float).reshape(1, objects, rounds)
    return float(test.run(separated).p_value[0])
