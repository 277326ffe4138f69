"""The rule for groups of scatter or covariance matrices."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.decision import by_class
from grpcls.core.errors import InputError, listed
from grpcls.core.linalg import Definite, asymmetric
from grpcls.core.matrices import MatrixSum, Totals, triangle_side, unpack
from grpcls.core.protocols import Problem, Traits
from grpcls.core.ragged import padding_of, starts_of
from grpcls.core.settings import Positive
from grpcls.core.shapes import require_df
from grpcls.rules.covariance import Fallback
from grpcls.rules.requirements import option, require_larger, true_value
from grpcls.theory.densities import BAYES, UNBIASED, where_unbiased
from grpcls.theory.wishart_densities import given_scale, given_total, likeliest_df


@dataclass(frozen=True)
class CheckedSum(MatrixSum):
    """The sum of a file's matrices, which are checked as they are read."""

    columns: tuple[str, ...]
    full: bool
    """A row holds every entry, not only the upper triangle."""

    def reduce(self, rows: Array) -> Totals:
        if (padding := padding_of(rows)) is None:
            return Totals(rows.shape[-2], self.read(rows, "a group to classify").sum(axis=-3))
        matrices, sizes = self.read(rows[~padding], "a group to classify"), (~padding).sum(axis=-1)
        return Totals(sizes, np.add.reduceat(matrices, starts_of(sizes)))

    def read(self, rows: Array, owner: str) -> Array:
        """Return the matrices, or refuse the first that is not symmetric and positive definite."""
        matrices = _as_squares(rows) if self.full else unpack(rows)
        for fault, faulty in (
            ("symmetric", asymmetric(matrices)),
            ("positive definite", np.isnan(Definite(matrices).log_det)),
        ):
            if faulty.any():
                cells = map("{}={:.12g}".format, self.columns, rows[faulty][0])
                raise InputError(
                    f"{owner} has a matrix that is not {fault}, in the row with "
                    f"{listed(cells)}. Mend or remove that row, "
                    "or list the matrix's columns row by row with --features."
                )
        return matrices


@dataclass(frozen=True)
class WishartRule:
    """Score a group of matrices by an estimate of their joint Wishart density.

    A row holds one matrix. With one column it is a chi-square variable, such as a sample variance.
    Scores leave out the term that all classes share.

    Parameters
    ----------
    estimator : {"bayes", "plugin", "unbiased"}
        The Bayes estimate has the prior ``|scale|^(-(side + 1) / 2)``.
    df : float, optional
        The degrees of freedom of one matrix. By default the true ones in a spec, and the likeliest
        for the training matrices of a file.
    fallback : {"bayes", "abstain"}
        What the unbiased estimator does when it is zero for every class.
    """

    estimator: Literal["bayes", "plugin", "unbiased"] = "bayes"
    df: Positive | None = None
    fallback: Fallback = "bayes"
    _reader: CheckedSum | None = None

    @property
    def statistic(self) -> MatrixSum:
        return self._reader or MatrixSum(self.df)

    @property
    def traits(self) -> Traits:
        falls_back = self.estimator == "unbiased" and self.fallback == "bayes"
        spare = replace(self, estimator="bayes") if falls_back else None
        return Traits(likelihood=True, takes_padding=True, fallback=spare)

    def adapt(self, problem: Problem) -> Self:
        if self.estimator == "unbiased":
            require_larger(problem, problem.train_rows)
        side, full = _layout(problem)
        if problem.truth:
            df, reader = self.df or true_value(problem, "df"), None
        else:
            reader = CheckedSum(self.df, problem.features, full)
            classes = [
                reader.read(groups.rows, f'class "{name}"')
                for name, groups in zip(problem.classes, problem.training, strict=False)
            ]
            df = self.df or _estimate_df(classes, problem)
        require_df(df, side)
        return replace(self, df=df, _reader=reader)

    def explain(self, model: object, problem: Problem) -> list[str]:
        assert self._reader is not None
        notes = []
        if len(problem.features) > 1:
            part = "the entries" if self._reader.full else "the upper triangle"
            notes.append(f"Read {listed(problem.features)} as {part} of a matrix, row by row.")
        if self._reader.df is None:
            notes.append(
                f"Estimated {self.df:.4g} degrees of freedom for a matrix. "
                "If you know them, give --option df=NUMBER."
            )
        return notes

    def fit(self, train: Sequence[Totals]) -> list[tuple[Definite, int]]:
        assert self.df is not None
        plugin = self.estimator == "plugin"
        return [
            (Definite(total / (size * self.df) if plugin else total), size) for size, total in train
        ]

    def score(self, model: Sequence[tuple[Definite, int]], group: Totals) -> Array:
        df = self.df
        assert df is not None
        if self.estimator == "plugin":
            return by_class([given_scale(group, scale, df) for scale, _ in model])

        def estimate(sign: int) -> Array:
            return by_class([given_total(group, *part, df, sign) for part in model])

        if self.estimator == "bayes":
            return estimate(BAYES)
        largest = min(size for _, size in model) - 1
        return where_unbiased(group.size, largest, lambda: estimate(UNBIASED))


def _layout(problem: Problem) -> tuple[int, bool]:
    """Return the matrices' side, and whether a row holds all their entries."""
    count = len(problem.features)
    triangle, side = triangle_side(count), math.isqrt(count)
    # 36 columns could be either, and then the data decide.
    if side**2 == count > 1 and not problem.truth:
        squares = (_as_squares(groups.rows) for groups in problem.training)
        if triangle is None or not any(asymmetric(stack).all() for stack in squares):
            return side, True
    if triangle is None:
        cure = "Use wishart classes." if problem.truth else "Name its columns with --features."
        raise InputError(
            f"the {count} columns {listed(problem.features)} hold neither the upper triangle of a "
            f"matrix (1, 3, 6, 10, ... columns) nor all of it (4, 9, 16, ...). {cure}"
        )
    return triangle, False


def _as_squares(rows: Array) -> Array:
    side = math.isqrt(rows.shape[-1])
    return rows.reshape(*rows.shape[:-1], side, side)


def _estimate_df(classes: Sequence[Array], problem: Problem) -> float:
    gaps = [Definite(stack.mean(axis=0)).log_det - Definite(stack).log_det for stack in classes]
    if not gaps or np.concatenate(gaps).mean() < 1e-9:
        raise InputError(
            "no class has two different matrices, so their degrees of freedom cannot be "
            f"estimated. Give them, as in {option(problem, 'df', '10')}."
        )
    sizes = [len(stack) for stack in classes]
    return likeliest_df(sizes, float(np.concatenate(gaps).sum()), classes[0].shape[-1])
