"""The rule for classes with heavy tails."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.decision import by_class
from grpcls.core.errors import InputError
from grpcls.core.linalg import Definite
from grpcls.core.moments import MeanAndScatter
from grpcls.core.protocols import Problem, Statistic, Traits
from grpcls.core.rows import Rows
from grpcls.core.settings import Range
from grpcls.rules.covariance import Family, families, sharing
from grpcls.rules.requirements import (
    last_resort,
    option,
    require_full_rank,
    require_rows,
    true_value,
)
from grpcls.theory.densities import Centre
from grpcls.theory.student_densities import independent_rows, two_scales
from grpcls.theory.student_fit import TOLERANCE, fit_student

DF_CHOICES = (100.0, 30.0, 15.0, 8.0, 5.0, 3.0, 2.0, 1.0)
CHOICE_ROWS = 5000
"""The rows of a class, evenly spaced, that are enough to choose among them."""
CHOICE_TOLERANCE = 3e-2
"""A rough fit has nearly the best likelihood."""


@dataclass(frozen=True)
class StudentTRule:
    """Score a group by an estimate of its Student T density.

    Parameters
    ----------
    df : float, optional
        Degrees of freedom. By default the true ones in a spec and, for independent rows in a
        file, the likeliest of ``DF_CHOICES``.
    shared_scale : bool, optional
        False: rows are independent, and the maximum-likelihood fit is put in place of the truth.
        True: a group has one random scale and a class's training rows another, and the score is
        the predictive density. By default as the classes of a spec are, and False in a file.
    covariance : {"separate", "common"}
        Whether the classes share their scale matrix.
    """

    df: Annotated[float, Range(1, 10**6)] | None = None
    shared_scale: bool | None = None
    covariance: Literal["separate", "common"] = "separate"
    _chose_df: bool = False

    @property
    def traits(self) -> Traits:
        return Traits(likelihood=True, takes_padding=not self.shared_scale)

    @property
    def statistic(self) -> Statistic[Any]:
        return MeanAndScatter() if self.shared_scale else Rows()

    @property
    def _common(self) -> bool:
        return self.covariance == "common"

    def adapt(self, problem: Problem) -> Self:
        shared = self.shared_scale
        if shared is None:
            laws = problem.truth.train if problem.truth else ()
            shared = any(getattr(law, "shared_scale", False) for law in laws)
        rule = replace(self, shared_scale=shared)
        require_rows(problem, problem.train_rows, self._common, spare=0 if shared else 1)
        if self.df is not None:
            return rule
        if problem.truth:
            return replace(rule, df=max(1.0, true_value(problem, "df")))
        if shared or not problem.training:
            raise InputError(f'"df" is missing. Give it, as in {option(problem, "df", "5")}.')
        samples = [groups.rows for groups in problem.training]
        return replace(rule, df=rule._likeliest_df(samples), _chose_df=True)

    def check(self, train: Sequence[Any], problem: Problem) -> None:
        moments = train if self.shared_scale else [MeanAndScatter().reduce(rows) for rows in train]
        require_full_rank(problem, moments, self._common)

    def check_model(self, model: Sequence[Family], problem: Problem) -> None:
        for name, family in zip(problem.classes, model, strict=False):
            if np.isnan(family.matrix.log_det):
                owner = "the classes have" if self._common else f'class "{name}" has'
                raise InputError(
                    f"{owner} so many rows with equal or collinear values that the T fit "
                    f"collapses onto them. Raise --option df, or {last_resort(problem)}."
                )

    def explain(self, model: object, problem: Problem) -> list[str]:
        note = f"Chose {self.df:g} degrees of freedom by likelihood. --option df=NUMBER sets them."
        return [note] if self._chose_df else []

    def fit(self, train: Sequence[Any], tolerance: float = TOLERANCE) -> list[Family]:
        assert self.df is not None
        if self.shared_scale:
            return families(train, self._common)
        fits = (fit_student(part, self.df, tolerance) for part in sharing(train, self._common))
        return [Family(Definite(scale), np.inf, tuple(map(Centre, means))) for means, scale in fits]

    def score(self, model: Sequence[Family], group: Any) -> Array:
        assert self.df is not None
        return by_class(
            [
                two_scales(group, matrix, matrix_df, centre, self.df)
                if self.shared_scale
                else independent_rows(group, centre.mean, matrix, self.df)
                for matrix, matrix_df, centres in model
                for centre in centres
            ]
        )

    def _likeliest_df(self, samples: Sequence[Array]) -> float:
        """Make the tails heavier for as long as the likelihood of the training rows rises."""
        thinned = [
            rows[:: max(1, len(rows) // max(CHOICE_ROWS, 20 * rows.shape[1]))] for rows in samples
        ]
        best, record = DF_CHOICES[0], -np.inf
        for df in DF_CHOICES:
            model = replace(self, df=df).fit(thinned, CHOICE_TOLERANCE)
            fits = [(centre.mean, scale) for scale, _, centres in model for centre in centres]
            likelihood = sum(
                float(independent_rows(rows, *fit, df))
                for rows, fit in zip(thinned, fits, strict=True)
            )
            if not likelihood > record:
                break
            best, record = df, likelihood
        return best
