"""How well the features of ``markov-lda`` separate the training classes, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from grpcls.core.arrays import Array
from grpcls.theory.wilks import wilks

NEGLIGIBLE = 1e-10
"""A spread this small, or this share of a variance, is rounding error."""
MOST_REPORTED = 25
"""Features whose own statistics are reported: those with the largest F to remove."""


def wilks_report(
    within: Array, between: Array, sequences: int, classes: int, offsets: Sequence[int]
) -> Iterator[str]:
    """Describe the features with these ``offsets``, given their scatter matrices."""
    kept = _independent(within + between)
    if not kept:
        yield "No feature varies between sequences, so the classes cannot be told apart."
        return
    block = np.ix_(kept, kept)
    found = wilks(within[block], between[block], sequences, classes)
    if not found.wilks_lambda > NEGLIGIBLE**2:
        yield "Wilks' lambda is 0: the features separate the training classes exactly."
        return
    yield (
        f"Wilks' lambda {found.wilks_lambda:.5g} on {sequences} sequences; Rao's "
        f"F({found.rao_degrees[0]}, {found.rao_degrees[1]:.1f}) = {found.rao_f:.1f}."
    )
    for at in np.sort(np.argsort(-found.f_to_remove)[:MOST_REPORTED]):
        yield (
            f"Feature k = {offsets[kept[at]]}: lambda on removal {found.lambda_to_remove[at]:.5g}, "
            f"F{found.removal_degrees} to remove {found.f_to_remove[at]:.1f}, "
            f"tolerance {found.tolerance[at]:.4f}."
        )
    if len(kept) > MOST_REPORTED:
        yield f"Weaker features, used but not shown: {len(kept) - MOST_REPORTED}."
    if left_out := len(offsets) - len(kept):
        yield f"Features left out as constant, or fixed by the others: {left_out}."


def _independent(scatter: Array) -> list[int]:
    """Return the features that vary, and that those before them do not determine."""
    factor = np.zeros_like(scatter)  # Cholesky's, with one row for each feature kept
    kept: list[int] = []
    for feature in np.flatnonzero(scatter.diagonal() > NEGLIGIBLE**2).tolist():
        earlier = factor[: len(kept), feature:]
        rest = scatter[feature, feature:] - earlier[:, 0] @ earlier
        if rest[0] > NEGLIGIBLE * scatter[feature, feature]:
            factor[len(kept), feature:] = rest / np.sqrt(rest[0])
            kept.append(feature)
    return kept
