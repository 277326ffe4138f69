"""What the rules that estimate a covariance need of a problem, and the cures that they offer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from grpcls.core.degeneracy import degeneracy
from grpcls.core.errors import InputError, TooSmallError, counted
from grpcls.core.moments import Moments
from grpcls.core.protocols import Problem


def option(problem: Problem, key: str, value: str) -> str:
    """Spell an option as the user would type it: in a spec, or after a command."""
    return f'"{key}: {value}"' if problem.truth else f"--option {key}={value}"


def true_values(problem: Problem, key: str) -> list[Any]:
    """Return ``key`` of each class of a spec, contamination aside; None where it has none."""
    laws = problem.truth.train if problem.truth else (None,) * len(problem.classes)
    return [getattr(getattr(law, "base", law), key, None) for law in laws]


def true_value(problem: Problem, key: str) -> float:
    """Return the value of ``key`` that all the classes of a spec have."""
    values = set(true_values(problem, key))
    if len(values) != 1 or (value := values.pop()) is None:
        raise InputError(f'the classes have no "{key}" in common. Give the rule its own "{key}".')
    return float(value)


def require_rows(problem: Problem, sizes: Sequence[int], common: bool, spare: int = 0) -> None:
    """Refuse training sizes that leave a scatter fewer than ``dim + spare`` degrees of freedom."""
    dim = len(problem.features)
    features = counted(dim, "feature")
    pooled_need = dim + spare + len(sizes)
    if common and sum(sizes) < pooled_need:
        raise TooSmallError(
            f"the classes have {counted(sum(sizes), 'training row')} in all for {features}; "
            f"this rule needs {pooled_need}. Add rows or {last_resort(problem)}."
        )
    for name, size in zip(problem.classes, sizes, strict=False):
        if not common and size <= dim + spare:
            enough = sum(sizes) >= pooled_need
            cure = f"use {option(problem, 'covariance', 'common')}" if enough else None
            raise TooSmallError(
                f'class "{name}" has {counted(size, "training row")} for {features}; this rule '
                f"needs {dim + spare + 1}. Add rows or {cure or last_resort(problem)}."
            )


def require_larger(problem: Problem, sizes: Sequence[int]) -> int:
    """Refuse samples that a group could not be part of. Return the least size of a group."""
    group_size = problem.truth.group_size if problem.truth else 1
    for name, size in zip(problem.classes, sizes, strict=False):
        if size <= group_size:
            raise TooSmallError(
                f'class "{name}" has {counted(size, "training row")}, and an unbiased estimate '
                f"needs more than a group's {group_size}. Add rows or use the Bayes estimate."
            )
    return group_size


def require_full_rank(problem: Problem, train: Sequence[Moments], common: bool) -> None:
    """Refuse training data with a constant or collinear column."""
    level = np.max([np.abs(part.mean) for part in train], axis=0)
    scatter: Any = sum(part.scatter for part in train)
    pooled = degeneracy(scatter, sum(part.size for part in train), level, problem.features)
    leave_out = "Choose other columns with --features, or "
    if common and pooled:
        raise InputError(f"{pooled} within every class. {leave_out}{last_resort(problem)}.")
    for name, part in zip(problem.classes, () if common else train, strict=False):
        if fault := degeneracy(part.scatter, part.size, np.abs(part.mean), problem.features):
            cure = last_resort(problem) if pooled else "use --option covariance=common"
            raise InputError(f'{fault} in class "{name}". {leave_out}{cure}.')


def last_resort(problem: Problem) -> str:
    """Name a rule that takes any training data."""
    if problem.truth:
        return 'use normal-bayes with "prior: conjugate"'
    return "use --rule auto"
