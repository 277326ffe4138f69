from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix, log_loss

import grpcls
from grpcls.core.rows import Rows

COMMON = {"rule": "normal-bayes", "options": {"covariance": "common"}}


@dataclass(frozen=True)
class NearestRow:
    """Perfect on any group of which it has seen a row."""

    statistic = Rows()

    def fit(self, train):
        return train

    def score(self, model, rows):
        gaps = [np.abs(rows[:, :1] - known).sum(axis=-1).min(axis=-1) for known in model]
        return -np.stack(gaps, axis=-1)


def test_no_row_of_a_held_out_group_trains(lots):
    result = grpcls.evaluate(lots(200, 4, shift=0, quirk=1000), rule=NearestRow, sizes=[2])
    assert result["accuracy"][0] == pytest.approx(0.5, abs=4 * 0.04)  # four standard errors
    assert result.by_size["error"][0] == pytest.approx(0.5, abs=4 * 0.04)
    assert "not clearly better" in result.findings[0]


def test_leaving_one_out_matches_classify(lots):
    rows = lots(8, shift=0.5)
    result = grpcls.evaluate(rows, folds=99, sizes=[], priors="equal", **COMMON)
    for row in result.groups:
        own = rows.group == row["group"]
        alone = grpcls.classify(rows[own], train=rows[~own], priors="equal", **COMMON)
        assert row["p_a"] == pytest.approx(alone["p_a"][0])


def test_the_figures_match_scikit_learn_and_scipy(lots):
    result = grpcls.evaluate(lots(45, shift=0.6, classes="abb"), sizes="none", **COMMON)
    groups, (ours, majority) = result.groups.to_pandas(), result
    right = int((groups.label == groups.predicted).sum())
    assert ours["accuracy"] == pytest.approx(right / 45)
    interval = stats.binomtest(right, 45).proportion_ci(method="wilson")
    assert (ours["low"], ours["high"]) == pytest.approx(interval)
    assert ours["log_loss"] == pytest.approx(log_loss(groups.label, groups[["p_a", "p_b"]]))
    assert ours["sure"] == (groups.probability > 0.99).sum()
    assert ours["baseline"] == majority["accuracy"] == pytest.approx(2 / 3)
    counts = confusion_matrix(groups.label, groups.predicted)
    assert result.confusion["groups"] == counts[counts > 0].tolist()


def test_error_against_size_follows_the_law_of_real_groups(lots):
    result = grpcls.evaluate(lots(1500, 120, 1, shift=2, quirk=1), rule="mean")
    assert result.by_size["size"] == [1, 2, 3, 5, 10, 20, 50, 100, None]
    for row in result.by_size:
        expected = stats.norm.sf(1 / np.sqrt(1 + 1 / (row["size"] or 120)))
        assert row["error"] == pytest.approx(expected, abs=4 * 0.01)  # four standard errors
    assert any(
        f"stops falling at a size of about {size}:" in result.findings[0] for size in (10, 20)
    )


def test_the_order_of_groups_does_not_matter_and_the_seed_does(lots):
    rows = lots(30, shift=0.5)
    backward = rows.sort_values("group", ascending=False, kind="stable")
    first, second = (grpcls.evaluate(each, **COMMON) for each in (rows, backward))
    assert first["log_loss"] == pytest.approx(second["log_loss"])
    assert first.by_size["error"] == pytest.approx(second.by_size["error"])
    assert grpcls.evaluate(rows, seed=1, **COMMON)["log_loss"] != pytest.approx(first["log_loss"])


def test_by_default_auto_stands_beside_the_rules_that_can_answer(lots):
    result = grpcls.evaluate(lots(12, 3, 20, shift=3), folds=2, sizes=[])
    assert result["rule"] == ["auto", "random-effects", "majority"]
    assert result["accuracy"][0] == 1
    assert "Left out normal-bayes" in result.notes[0]


def test_a_lone_group_only_trains_and_unlabelled_ones_are_passed_over(lots):
    others = lots(2, seed=1, shift=-9).assign(label=[None] * 8 + ["c"] * 8)
    result = grpcls.evaluate(pd.concat([others, lots(10, shift=4)]), rule="mean")
    assert result.groups["group"] == [f"g0-{index}" for index in range(10)]
    assert result["accuracy"][0] == 1
    assert '"c" always trained' in result.notes[0]


def test_a_tie_counts_as_a_fair_draw(lots):
    result = grpcls.evaluate(lots(10, dim=1).assign(x0=1.0), rule="rank-nearest")
    assert result["accuracy"][0] == 0.5
    assert set(result.confusion["predicted"]) == {None}
