"""The rule that lets each row vote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.decision import Trained, winners
from grpcls.core.protocols import ChecksTraining, Problem, Rule, Traits, adapted, traits_of
from grpcls.core.ragged import BLOCK_NUMBERS, padding_of
from grpcls.core.rows import Rows
from grpcls.core.shapes import Shape
from grpcls.rules.normal import Covariance, NormalBayes, NormalPlugin
from grpcls.rules.optimal import Optimal


@dataclass(frozen=True)
class Vote:
    """Classify each row alone, and choose the class with the most votes.

    Parameters
    ----------
    voter : {"normal-bayes", "normal-plugin", "optimal"}, optional
        The rule for one row. By default ``normal-bayes``, or ``optimal`` with no training data.
    covariance, cov
        The options of a normal voter.
    use_priors : bool
        Count the priors in every vote. That can make most votes of the rarer class wrong, and
        then a larger group only makes it surer to lose.
    """

    voter: Literal["normal-bayes", "normal-plugin", "optimal"] | None = None
    covariance: Covariance = "separate"
    cov: Shape | None = None
    use_priors: bool = False
    _rule: Rule | None = None
    _priors: tuple[float, ...] = ()

    statistic = Rows()

    @property
    def row_rule(self) -> Rule:
        """The rule that classifies one row."""
        if self._rule is not None:
            return self._rule
        if self.voter == "optimal":
            return Optimal()
        family = NormalPlugin if self.voter == "normal-plugin" else NormalBayes
        return family(self.covariance, self.cov)

    @property
    def traits(self) -> Traits:
        return replace(traits_of(self.row_rule), likelihood=False)

    def adapt(self, problem: Problem) -> Self:
        untrained = self.voter is None and problem.truth and not problem.train_rows
        rule = adapted(Optimal() if untrained else self.row_rule, problem)
        return replace(self, _rule=rule, _priors=problem.priors if self.use_priors else ())

    def check_model(self, model: Trained, problem: Problem) -> None:
        if isinstance(model.rule, ChecksTraining):
            model.rule.check(model.train, problem)

    def fit(self, train: Sequence[Array]) -> Trained:
        rule = self.row_rule
        return Trained(rule, [rule.statistic.reduce(rows) for rows in train])

    def score(self, model: Trained, rows: Array) -> Array:
        blocks = np.array_split(rows, min(rows.shape[-2], 1 + rows.size // BLOCK_NUMBERS), axis=-2)
        return np.asarray(sum(self._votes(model, block) for block in blocks))

    def _votes(self, model: Trained, rows: Array) -> Array:
        padding = padding_of(rows)
        rows = rows if padding is None else np.nan_to_num(rows)
        singly = model.rule.statistic.reduce(np.moveaxis(rows, -2, 0)[..., None, :])
        best = winners(model.score(singly, self._priors).values)
        # A tied row splits its vote, and a row with no winner spoils the count.
        shares = np.einsum("...c->...", best, dtype=float)
        shares[shares == 0] = np.nan
        if padding is not None:
            shares[padding.T] = np.inf
        return np.asarray(np.einsum("k...c,k...->...c", best, 1 / shares))
