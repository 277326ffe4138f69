"""What every registered rule and distribution must do. A new name needs at most one entry here."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import grpcls
from grpcls.core import ragged
from grpcls.core.moments import MeanAndScatter
from grpcls.core.protocols import HasDensity
from grpcls.distributions import DISTRIBUTIONS
from grpcls.distributions.parse import parse_distribution
from grpcls.rules import RULES
from grpcls.rules.normal import NormalBayes

FLIP, STAY = [[0.1, 0.9], [0.9, 0.1]], [[0.9, 0.1], [0.1, 0.9]]
NEEDED_KEYS = {
    "student-t": {"df": 5},
    "gauss-markov": {"transition": 0.5},
    "wishart": {"df": 4, "dim": 2},
    "chi-square": {"df": 3},
    "markov": {"matrix": FLIP},
    "automaton": {"probabilities": [0.9, 0.1], "table": [[1, 0], [0, 1]]},
    "esm": {"subclass": "block-left", "n": 5, "D": 0.05},
}
SUBCLASSES = {
    name: {"distribution": "esm", **NEEDED_KEYS["esm"], "subclass": name}
    for name in ("lower-triangular", "block-left")
}
SHIFTED = {
    "a": {"distribution": "normal", "dim": 2},
    "b": {"distribution": "normal", "dim": 2, "shift": 2.5},
}
CLASSES = {
    "wishart": {
        "a": {"distribution": "chi-square", "df": 3},
        "b": {"distribution": "chi-square", "df": 3, "scale": 5},
    },
    "markov-chain": {
        "a": {"distribution": "markov", "matrix": FLIP},
        "b": {"distribution": "markov", "matrix": STAY},
    },
    "markov-lda": SUBCLASSES,
    "markov-subclass": SUBCLASSES,
}
OPTIONS = {"student-t": {"df": 5}, "wishart": {"df": 3}, "markov-subclass": {"n": 5}}


def spec_for(rule):
    return {
        "classes": CLASSES.get(rule, SHIFTED),
        "train_groups": 20,
        "train_size": 60,
        "group_size": 60,
        "rules": [{"rule": rule, **OPTIONS.get(rule, {})}],
    }


@pytest.mark.parametrize("rule", RULES.homes)
def test_a_rule_tells_distant_classes_apart_in_simulation(rule):
    results = grpcls.simulate(spec_for(rule), trials=100, workers=1)
    assert not results.failures
    total = next(row for _, row in results.rows if row[1:3] == ("total", "simulated"))
    assert total.high < 0.25


@pytest.mark.parametrize("rule", [name for name in RULES.homes if name != "optimal"])
def test_on_a_table_a_rule_answers_each_group_by_itself_whatever_the_order(rule):
    def classify(frame):
        answers = grpcls.classify(frame, rule=rule, options=OPTIONS.get(rule)).to_pandas()
        return answers.set_index("group").sort_index()

    data, truth = grpcls.generate(spec_for(rule), groups=12)
    frame = data.to_pandas().drop(index=len(data) - 1)  # the last group is then shorter
    answers = classify(frame)
    assert np.mean(answers["predicted"] == truth["label"]) > 0.8

    fewer = frame[~frame["group"].isin(truth["group"][2:-1])]
    others = classify(fewer.sort_values(["label", "group"], ascending=False, kind="stable"))
    same = answers.loc[others.index]
    assert_array_equal(others["predicted"], same["predicted"])
    if "probability" in answers:
        assert_allclose(others["probability"], same["probability"])
        assert_allclose(answers.filter(like="p_").sum(axis=1), 1)


WIDE = {name: law | {"dim": 20} for name, law in SHIFTED.items()}


@pytest.mark.parametrize(
    ("rule", "options", "changes"),
    [
        *((name, {}, {}) for name in RULES.homes if name != "optimal"),
        *(
            (name, {}, {"classes": WIDE, "train_size": 9, "group_size": 9})
            for name in ("normal-bayes", "normal-plugin", "random-effects", "gauss-markov")
        ),
        ("normal-unbiased", {}, {"train_groups": 2, "train_size": 30}),
        ("normal-unbiased", {"cov": 1}, {"train_groups": 2, "train_size": 30}),
        ("wishart", {"estimator": "unbiased"}, {"train_groups": 2, "train_size": 30}),
        ("gauss-markov", {"estimator": "plugin"}, {}),
    ],
)
def test_padding_groups_to_one_size_changes_no_answer(rule, options, changes, monkeypatch):
    def classify():
        chosen = OPTIONS.get(rule, {}) | options
        return grpcls.classify(frame, rule=rule, options=chosen).to_pandas()

    spec = spec_for(rule) | changes
    frame = grpcls.generate(spec, groups=60).data.to_pandas()
    groups = frame.groupby("group")
    frame = frame[groups.cumcount() <= (7 * groups.ngroup()) % spec["group_size"]]
    padded = classify()
    monkeypatch.setattr(ragged, "MOST_PADDING", 0)
    plain = classify()
    assert plain["size"].nunique() == spec["group_size"]
    assert_frame_equal(padded, plain, rtol=1e-7, atol=0)


def test_a_users_subclass_meets_no_padding():
    seen = []

    class Watching(MeanAndScatter):
        def reduce(self, rows):
            seen.append(rows.shape[-2])
            assert not np.isnan(rows).any()
            return super().reduce(rows)

    class Mine(NormalBayes):
        statistic = Watching()

    groups = np.repeat(range(6), range(2, 8))
    labels = np.array(["a", "a", "b", "b", None, None])[groups]
    noise = np.random.default_rng(1).normal(size=len(groups))
    grpcls.classify({"group": groups, "label": labels.tolist(), "x": noise}, rule=Mine())
    assert seen == [2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize("name", DISTRIBUTIONS.homes)
def test_a_distribution_draws_from_its_generator_alone_and_travels(name):
    law = parse_distribution({"distribution": name, **NEEDED_KEYS.get(name, {})})
    rows = law.sample(np.random.default_rng(1), 3, 20)
    assert rows.shape[:2] == (3, 20)
    assert_array_equal(
        pickle.loads(pickle.dumps(law)).sample(np.random.default_rng(1), 3, 20), rows
    )
    assert not np.array_equal(law.sample(np.random.default_rng(2), 3, 20), rows)
    if isinstance(law, HasDensity):
        assert_allclose(law.log_density(rows), [law.log_density(group) for group in rows])
        assert np.isfinite(law.log_density(rows)).all()
