"""Errors of ``optimal``, and of its votes, for normal, Gauss-Markov, Wishart and T classes."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeGuard

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.protocols import Problem, Rule
from grpcls.core.results import TOTAL
from grpcls.distributions.frame import Frame
from grpcls.distributions.gauss_markov import GaussMarkov
from grpcls.distributions.normal import Normal
from grpcls.distributions.student_t import StudentT
from grpcls.distributions.wishart import Wishart
from grpcls.formulas.formula import Formula, by_class
from grpcls.rules.optimal import Optimal
from grpcls.rules.vote import Vote
from grpcls.theory.normal_errors import linear_error, majority_error, quadratic_error

MAX_CLASSES = 30
"""Every pair of classes costs an integral."""
MAX_JOINT = 500
"""Numbers in a Gauss-Markov group whose whole covariance is worth decomposing."""


def formulas(rule: Rule, problem: Problem) -> Iterator[Formula]:
    """Yield exact errors where they are known, and otherwise bounds."""
    if problem.truth is None or len(problem.classes) > MAX_CLASSES:
        return
    laws, size = problem.truth.groups, problem.truth.group_size
    if isinstance(rule, Optimal):
        losses = _losses(laws, size, problem.priors)
        if losses is not None:
            yield from _from_losses(problem, laws, losses)
        elif len(laws) == 2:
            yield from _student_bounds(laws[0], laws[1], size, problem.priors[0])
    elif isinstance(rule, Vote) and isinstance(rule.row_rule, Optimal) and len(laws) == 2:
        losses = _losses(laws, 1, problem.priors if rule.use_priors else (0.5, 0.5))
        if losses is not None and all(getattr(law, "independent", False) for law in laws):
            errors = [majority_error(error, size) for error in losses.sum(axis=1)]
            yield from by_class(problem, "exact", errors)


def _losses(laws: Sequence[Any], size: int, priors: Sequence[float]) -> Array | None:
    """The chance that a group of each class (rows) is likelier under each other one (columns)."""
    losses = np.zeros((len(laws), len(laws)))
    for i, j in zip(*np.nonzero(1 - np.eye(len(laws))), strict=True):
        loss = _loss(laws[i], laws[j], size, math.log(priors[i] / priors[j]))
        if loss is None:
            return None
        losses[i, j] = loss
    return losses


def _loss(own: object, other: object, size: int, log_odds: float) -> float | None:
    if isinstance(own, Normal) and isinstance(other, Normal):
        return _normal_loss(own.frame, other.frame, size, log_odds)
    if isinstance(own, Wishart) and isinstance(other, Wishart) and own.df == other.df:
        return _normal_loss(own.frame, other.frame, size * own.df, log_odds)
    if isinstance(own, GaussMarkov) and isinstance(other, GaussMarkov):
        if np.array_equal(own.step, other.step) and own.innovations.is_like(other.innovations):
            gap = own.innovations.centre - other.innovations.centre
            return linear_error(own.separation(gap, size), log_odds)
        if size * len(own.step) <= MAX_JOINT:
            return _normal_loss(own.joint(size), other.joint(size), 1, log_odds)
    if isinstance(own, StudentT) and _is_moved(other, own) and (own.shared_scale or size == 1):
        from grpcls.theory.student_errors import shared_scale_error

        distance = own.frame.distance_to(other.frame)
        return shared_scale_error(distance, own.df, own.frame.dim, size, log_odds)
    return None


def _normal_loss(own: Frame, other: Frame, size: float, log_odds: float) -> float:
    return quadratic_error(own.centre - other.centre, own.shape, other.shape, size, log_odds)


def _is_moved(other: object, own: StudentT) -> TypeGuard[StudentT]:
    """Tell whether two laws differ in their centres alone."""
    return (
        isinstance(other, StudentT)
        and (own.df, own.shared_scale) == (other.df, other.shared_scale)
        and own.frame.is_like(other.frame)
    )


def _from_losses(problem: Problem, laws: Sequence[Any], losses: Array) -> Iterator[Formula]:
    """A group is misnamed if it loses to any rival: at least the largest loss, at most the sum."""
    if len(laws) == 2:
        yield from by_class(problem, "exact", losses.sum(axis=1).tolist())
    elif (places := _places_on_a_line(laws)) is not None:
        # Then the losses to one side are nested events.
        left = places < places[:, None]
        errors = (losses * left).max(axis=1) + (losses * ~left).max(axis=1)
        yield from by_class(problem, "exact", np.minimum(errors, 1).tolist())
    else:
        yield from by_class(problem, "lower", losses.max(axis=1).tolist())
        yield from by_class(problem, "upper", np.minimum(losses.sum(axis=1), 1).tolist())


def _places_on_a_line(laws: Sequence[Any]) -> Array | None:
    """Order normal classes with one covariance whose means are distinct and on a line."""
    if not all(isinstance(law, Normal) and law.frame.is_like(laws[0].frame) for law in laws):
        return None
    gaps = laws[0].frame.shape.whiten(np.array([law.centre - laws[0].centre for law in laws]))
    places: Array = gaps @ gaps[1]
    on_line = np.linalg.matrix_rank(gaps, rtol=1e-12) == 1
    return places if on_line and len(set(places)) == len(laws) else None


def _student_bounds(own: object, other: object, size: int, prior: float) -> Iterator[Formula]:
    if isinstance(own, StudentT) and _is_moved(other, own):
        from grpcls.theory.student_errors import bounds

        found = bounds(own.frame.distance_to(other.frame), own.df, own.frame.dim, size, prior)
        yield Formula(TOTAL, "lower", max(found.overlap_lower, found.known_scales))
        yield Formula(TOTAL, "upper", min(found.overlap_upper, found.vote, prior, 1 - prior))
