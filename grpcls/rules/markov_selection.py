"""Choose a chain's order, back-off and dependence on position by cross-validation."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.ragged import Groups
from grpcls.rules.markov_contexts import count_groups, group_likelihoods

FOLDS = 5
BACKOFFS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0)
HIGHEST_ORDER = 6
STATES_PER_CONTEXT = 10
"""Every order at which a class has this many observations for each context is tried."""
LEAST_STATES = 10 * FOLDS
"""Training states for each class, on average, below which nothing is chosen."""
AMPLE_STATES = 300_000
"""With more training states than this, one fold is enough to tell the settings apart."""
HELD_OUT_WORK = 2 * 10**6
"""Held-out states times classes, beyond which that fold is made smaller."""
NEGLIGIBLE_LOSS = 1.0
"""A difference in total log-loss that is no evidence for either setting."""


class ChainSettings(NamedTuple):
    order: int
    backoff: float
    position: bool
    temperature: float


class _Candidate(NamedTuple):
    settings: ChainSettings
    loss: float
    fit: float
    """The log probability of the held-out states under their own classes."""


def can_choose(training: Sequence[Groups]) -> bool:
    """Tell whether there is enough to hold out: folds of a short sequence keep no transitions."""
    return sum(len(groups.rows) for groups in training) >= LEAST_STATES * max(1, len(training))


def choose_settings(
    training: Sequence[Groups],
    priors: Sequence[float],
    states: int,
    order: int | None = None,
    backoff: float | None = None,
    position: bool | None = None,
) -> ChainSettings:
    """Settle the settings that are None, and a temperature, from the training sequences alone.

    The choice has the least log-loss on held-out sequences. Each candidate gets its own temperature
    first, or else heavy smoothing would win merely by making the chain less sure of itself. Among
    settings that classify equally well, as all do when sequences are long, the choice is the one
    that best predicts their states, and it ignores transitions only if that classifies better.
    """
    backoffs = BACKOFFS if backoff is None else [backoff]
    positions = [position] if position is not None else [False, True][: 1 + _aligned(training)]
    candidates: list[_Candidate] = []
    for by_position in positions:
        parts = training if by_position else [_in_pieces(groups) for groups in training]
        own: list[_Candidate] = []
        for orders in _order_steps(training, states, by_position) if order is None else [[order]]:
            own += _try(parts, priors, states, orders, backoffs, by_position)
            if _best(own).order < orders[-1]:
                break  # high orders are costly, so try them only while the highest is best
        candidates += own
    return _best(candidates)


def _best(candidates: Sequence[_Candidate]) -> ChainSettings:
    enough = min(each.loss for each in candidates) + NEGLIGIBLE_LOSS
    good = (each for each in candidates if each.loss <= enough)
    return max(good, key=lambda each: (each.settings.order > 0, each.fit)).settings


def _try(
    training: Sequence[Groups],
    priors: Sequence[float],
    states: int,
    orders: Sequence[int],
    backoffs: Sequence[float],
    position: bool,
) -> Iterator[_Candidate]:
    scores, labels = _held_out(training, states, orders[-1], position, backoffs)
    scores = scores[:, :, orders].reshape(len(labels), len(training), -1)
    own = scores[np.arange(len(labels)), labels]
    losses, temperatures = _tempered_losses(scores - own[:, None], labels, np.log(priors))
    for at, (order, backoff) in enumerate(product(orders, backoffs)):
        settings = ChainSettings(order, backoff, position, float(temperatures[at]))
        yield _Candidate(settings, losses[at], own[:, at].sum())


def _tempered_losses(leads: Array, labels: Array, log_priors: Array) -> tuple[Array, Array]:
    """Return each candidate's total log-loss at its best temperature, and that temperature.

    ``leads`` are the scores less that of the true class, ``(sequences, classes, candidates)``.
    """
    leads = np.ascontiguousarray(leads.transpose(1, 2, 0), np.float32)
    odds = (log_priors[:, None, None] - log_priors[labels]).astype(np.float32)

    def loss_and_slope(powers: Array) -> tuple[Array, Array]:
        logits = leads * powers[:, None] + odds
        top = logits.max(axis=0)
        weights = np.exp(np.maximum(logits - top, -50))
        total = weights.sum(axis=0)
        slopes = np.einsum("cks,cks->ks", weights, leads) / total
        return np.sum(top + np.log(total), axis=-1), slopes.sum(axis=-1)

    # The loss is convex in the power 1 / temperature, so bisect on its slope.
    powers = np.ones(leads.shape[1], np.float32)
    plain, _ = loss_and_slope(powers)
    losses = plain
    for step in 0.5 ** np.arange(1, 7, dtype=np.float32):
        lower, slopes = loss_and_slope(powers - step)
        losses, powers = np.where(slopes > 0, [lower, powers - step], [losses, powers])
    helps = losses < plain - NEGLIGIBLE_LOSS
    return np.where(helps, losses, plain), np.where(helps, np.round(1 / powers.astype(float), 2), 1)


def _order_steps(training: Sequence[Groups], states: int, position: bool) -> list[Sequence[int]]:
    """Return the orders that the data fill, then pairs of higher ones to try in turn.

    They end two past the last at which a class has more observations than contexts.
    """
    observations = max(len(groups if position else groups.rows) for groups in training)
    base = max(2, states)
    orders = range(1 + min(HIGHEST_ORDER, 2 + int(math.log(observations, base))))
    filled = 1 + max(2, int(math.log(observations / STATES_PER_CONTEXT, base)))
    return [orders[:filled], *(orders[at : at + 2] for at in range(filled, len(orders), 2))]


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
    rows = sum(len(groups.rows) for groups in training)
    work = (rows + len(backoffs) * sum(map(len, training))) * len(training)
    folds = max(FOLDS, min(work // HELD_OUT_WORK, max(map(len, training))))
    scores, labels = [], []
    for fold in range(FOLDS if rows <= AMPLE_STATES and work <= HELD_OUT_WORK else 1):
        held = [(np.arange(len(groups)) % folds == fold, groups) for groups in training]
        contexts = count_groups([g.take(~mask) for mask, g in held], states, order, position)
        for label, (mask, groups) in enumerate(held):
            scores.append(group_likelihoods(contexts, groups.take(mask), backoffs))
            labels.append(np.full(len(scores[-1]), label))
    return np.concatenate(scores), np.concatenate(labels)
