"""Choose a chain's order, back-off and dependence on position by cross-validation."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.ragged import Groups
from grpcls.rules.markov_contexts import END, Contexts, count_contexts, log_likelihoods

FOLDS = 5
BACKOFFS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0)
HIGHEST_ORDER = 6
HELD_OUT_WORK = 3 * 10**6
"""Held-out states times classes. This many are enough to tell the settings apart."""
NEGLIGIBLE_LOSS = 1.0
"""A difference in total log-loss that is no evidence for either setting."""


class ChainSettings(NamedTuple):
    order: int
    backoff: float
    position: bool


def choose_settings(
    training: Sequence[Groups],
    priors: Sequence[float],
    states: int,
    order: int | None = None,
    backoff: float | None = None,
    position: bool | None = None,
) -> ChainSettings:
    """Settle the settings that are None, from each class's training sequences alone.

    The choice is the one with the least log-loss on held-out sequences. Among settings that
    classify equally well, as all do when sequences are long, it best predicts their states.
    """
    orders = range(_highest_order(training, states) + 1) if order is None else [order]
    backoffs = BACKOFFS if backoff is None else [backoff]
    positions = [position] if position is not None else [False, True][: 1 + _aligned(training)]
    candidates, losses, fits = [], [], []
    for by_position in positions:
        parts = training if by_position else [_in_pieces(groups) for groups in training]
        scores, labels = _held_out(parts, states, orders[-1], by_position, backoffs)
        scores = scores[:, :, orders].reshape(len(labels), len(parts), len(orders) * len(backoffs))
        posterior = scores + np.log(priors)[:, None]
        truth = np.arange(len(labels)), labels
        losses.append(np.sum(np.logaddexp.reduce(posterior, axis=1) - posterior[truth], axis=0))
        fits.append(scores[truth].sum(axis=0))
        candidates += [ChainSettings(o, weight, by_position) for o in orders for weight in backoffs]
    loss, fit = np.concatenate(losses), np.concatenate(fits)
    return candidates[np.argmax(np.where(loss <= loss.min() + NEGLIGIBLE_LOSS, fit, -np.inf))]


def count_groups(training: Sequence[Groups], states: int, order: int, position: bool) -> Contexts:
    """Count the contexts in each class's sequences, which may differ in length."""
    joined = [
        np.insert(groups.rows.astype(np.int32), np.cumsum(groups.sizes), END, axis=0)
        for groups in training
    ]
    return count_contexts(joined, states, order, position)


def score_groups(contexts: Contexts, groups: Groups, backoffs: Sequence[float]) -> Array:
    """Return log probabilities ``(groups, classes, order + 1, len(backoffs))`` of any sequences."""
    scores = np.zeros((len(groups), contexts.roots.size, contexts.order + 1, len(backoffs)))
    for members, rows in groups.stacks():
        scores[members] = log_likelihoods(contexts, rows, backoffs)
    return scores


def _highest_order(training: Sequence[Groups], states: int) -> int:
    """Go two orders past the one at which a class has about as many contexts as observations."""
    rows = max(2, *(len(groups.rows) for groups in training))
    return min(HIGHEST_ORDER, 2 + int(math.log(rows, max(2, states))))


def _aligned(training: Sequence[Groups]) -> bool:
    """Tell whether all sequences have one length, and each class has enough to fill the folds."""
    sizes = np.concatenate([groups.sizes for groups in training])
    return bool(sizes.min() == sizes.max()) and min(map(len, training)) >= FOLDS


def _in_pieces(groups: Groups) -> Groups:
    """Cut up the sequences of a class that has too few to fill the folds."""
    if len(groups) >= FOLDS:
        return groups
    edges = groups.sizes[:, None] * np.arange(FOLDS + 1) // FOLDS
    return Groups(groups.rows, np.diff(edges).ravel())


def _held_out(
    training: Sequence[Groups], states: int, order: int, position: bool, backoffs: Sequence[float]
) -> tuple[Array, Array]:
    """Return the scores and classes of held-out sequences: of all, unless they are very many."""
    scores_each = (order + 1) * len(backoffs)
    cost = sum(len(groups.rows) + len(groups) * scores_each // 4 for groups in training)
    share = HELD_OUT_WORK / (cost * len(training))
    # With ample data, a few small folds give the answer of many large ones at less cost.
    folds = max(FOLDS, min(math.ceil(1 / share), max(map(len, training))))
    scores, labels = [], []
    for fold in range(min(folds, math.ceil(folds * share))):
        held = [(np.arange(len(groups)) % folds == fold, groups) for groups in training]
        contexts = count_groups([g.take(~mask) for mask, g in held], states, order, position)
        for label, (mask, groups) in enumerate(held):
            scores.append(score_groups(contexts, groups.take(mask), backoffs))
            labels.append(np.full(len(scores[-1]), label))
    return np.concatenate(scores), np.concatenate(labels)
