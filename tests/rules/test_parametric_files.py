"""The parametric rules on files, through the commands."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from polars import DataFrame

import grpcls

UNITS = [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e9), (np.array([1e-12, 1, 1e12]), 0)]
ON_VECTORS = ["normal-bayes", "normal-plugin", "normal-unbiased", "vote", "student-t"]
MATRICES = np.array([[2, 0.5, 1], [3, 1, 2], [1, 0, 1]])


def table(*groups):
    """Lay out groups given as (label, rows)."""
    rows = [
        (f"g{index}", label, *row)
        for index, (label, group) in enumerate(groups)
        for row in np.asarray(group, dtype=float).tolist()
    ]
    names = ["group", "label", *(f"x{index}" for index in range(1, len(rows[0]) - 1))]
    return DataFrame(rows, names, orient="row", infer_schema_length=None)


def samples(*sizes, seed=1):
    rng = np.random.default_rng(seed)
    return [rng.normal(index % 2, size=(size, 3)) for index, size in enumerate(sizes)]


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def classify(cli):
    def run(rule, *groups, options=()):
        table(*groups).write_csv("data.csv")
        words = [f"--option={option}" for option in options]
        return cli("classify", "data.csv", "--rule", rule, "--format", "csv", *words)

    return run


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("normal-plugin", {}),
        ("normal-unbiased", {"covariance": "common"}),
        ("normal-bayes", {}),
        ("normal-bayes", {"cov": 2}),
        ("normal-bayes", {"prior": "conjugate"}),
        ("student-t", {"df": 4, "shared_scale": True}),
    ],
)
@given(sizes=st.lists(st.integers(1, 9), min_size=3, max_size=5))
def test_summaries_give_what_their_rows_give(rule, options, sizes):
    labels = ["a", "b", "a", "b", None, None, None]
    groups = list(zip(labels, samples(20, 15, *sizes), strict=False))
    summaries = []
    for index, (label, rows) in enumerate(groups):
        cov = np.cov(rows.T) if len(rows) > 1 else np.zeros((3, 3))
        summaries.append(
            {"group": f"g{index}", "label": label, "count": len(rows)}
            | {f"mean_x{i}": mean for i, mean in enumerate(rows.mean(axis=0))}
            | {f"cov_x{i}_x{j}": cov[i, j] for i in range(3) for j in range(i, 3)}
        )
    raw, summarised = (
        grpcls.classify(data, rule=rule, options=options)
        for data in (table(*groups), DataFrame(summaries))
    )
    assert raw["size"] == summarised["size"] == sizes[2:]
    assert_allclose(summarised["p_a"], raw["p_a"], rtol=1e-9, equal_nan=False)


@pytest.mark.parametrize("rule", [*ON_VECTORS, "gauss-markov"])
@pytest.mark.parametrize(
    ("rows", "mixing", "message"),
    [
        (3, np.eye(3), 'class "a" has '),
        (30, np.diag([1, 0, 1]), 'column "x2" is constant in class "a"'),
        (30, [[1, 0, 0.3], [0, 1, 0], [0, 0, 0]], 'columns "x1", "x3" are collinear in class "a"'),
    ],
)
def test_degenerate_training_is_refused_in_any_units(classify, rule, rows, mixing, message):
    first, second, new = samples(rows, 30, 4)
    groups = [("a", first @ mixing + 0.1), ("b", second), (None, new)]
    for unit, offset in UNITS:
        result = classify(rule, *((label, part * unit + offset) for label, part in groups))
        assert result.exit_code == 2
        assert message in result.stderr
        assert "use --" in result.stderr


def test_the_cure_for_too_few_rows_works(classify):
    groups = list(zip(["a", "b", None], samples(1, 30, 4), strict=True))
    assert "--option covariance=common" in classify("normal-bayes", *groups).stderr
    for option in ("covariance=common", "prior=conjugate", "cov=[[2,1,0],[1,2,0],[0,0,1]]"):
        assert classify("normal-bayes", *groups, options=[option]).exit_code == 0


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(("label", "owner"), [("b", 'class "b"'), (None, "a group to classify")])
@pytest.mark.parametrize("faulty", [[1, 2, 1], [1, 1, 1], [-1, 0, -1]])
def test_a_matrix_that_is_not_definite_is_refused(classify, unit, label, owner, faulty):
    groups = [("a", MATRICES), ("b", 2 * MATRICES), (None, MATRICES), (label, np.array([faulty]))]
    result = classify("wishart", *((name, rows * unit) for name, rows in groups))
    assert result.exit_code == 2
    assert f"{owner} has a matrix that is not positive definite" in result.stderr
    assert f"x3={faulty[2] * unit:.12g}" in result.stderr


def test_whole_matrices_give_what_their_triangles_give(classify):
    groups = [("a", MATRICES), ("b", 2 * MATRICES), (None, MATRICES[:2])]
    triangles = classify("wishart", *groups)
    whole = classify("wishart", *((label, rows[:, [0, 1, 1, 2]]) for label, rows in groups))
    assert records(whole.stdout) == records(triangles.stdout) != []
    assert "upper triangle" in triangles.stderr
    lopsided = classify("wishart", *((label, rows[:, [0, 1, 0, 2]]) for label, rows in groups))
    assert "not symmetric" in lopsided.stderr


def test_a_zero_estimate_for_every_class_falls_back_and_is_flagged(classify):
    first, second, near = samples(40, 40, 2)
    groups = [("a", first), ("b", second), (None, near), (None, near + 30), (None, first[::-1])]
    result = classify("normal-unbiased", *groups)
    assert "zero for 2 of 3 groups" in result.stderr
    unbiased = records(result.stdout)
    bayes = records(classify("normal-bayes", *groups).stdout)
    assert [row["flag"] for row in unbiased] == ["", "fallback", "fallback"]
    same = [ours["p_a"] == other["p_a"] for ours, other in zip(unbiased, bayes, strict=True)]
    assert same == [False, True, True]
    abstained = records(classify("normal-unbiased", *groups, options=["fallback=abstain"]).stdout)
    assert [row["predicted"] for row in abstained] == ["a", "", ""]


@pytest.mark.parametrize(("df", "chosen"), [(3, 3), (1e6, 100)])
def test_the_t_rule_chooses_its_degrees_of_freedom(classify, df, chosen):
    first, second = np.random.default_rng(2).standard_t(df, (2, 3000, 1))
    result = classify("student-t", ("a", first), ("b", second + 1), (None, first[:3]))
    assert f"Chose {chosen} degrees of freedom" in result.stderr


def test_a_t_fit_that_collapses_is_refused(classify):
    first, second, new = samples(40, 40, 2)
    first[:35] = 0
    result = classify("student-t", ("a", first), ("b", second), (None, new), options=["df=1"])
    assert result.exit_code == 2
    assert 'class "a" has so many rows with equal' in result.stderr


@pytest.mark.parametrize(
    ("spec", "point", "rule", "optimal"),
    [
        ("bayes-wishart", ["family=chi-square", "train=200"], "wishart", 0.249),
        ("bayes-wishart", ["family=wishart", "train=200"], "wishart", 0.211),
        ("bayes-gauss-markov", ["difference=transition", "size=5"], "gauss-markov", 0.115),
        ("bayes-student", ["distance=2", "train_size=200"], "student-t", 0.069),
    ],
)
def test_generated_files_are_classified_nearly_optimally(cli, spec, point, rule, optimal):
    changes = [f"--set={change}" for change in point]
    cli("generate", spec, "--groups", 2000, "--output", "data.csv", "--truth", "key.csv", *changes)
    found = records(cli("classify", "data.csv", "--rule", rule, "--format", "csv").stdout)
    pairs = zip(found, records(Path("key.csv").read_text()), strict=True)
    error = np.mean([row["predicted"] != key["label"] for row, key in pairs])
    assert abs(error - optimal) < 0.01 + 4 * np.sqrt(optimal * (1 - optimal) / 2000)


def test_the_rules_for_vectors_load_no_heavy_library(tmp_path):
    path = tmp_path / "data.csv"
    table(*zip(["a", "b", None], samples(30, 30, 4), strict=True)).write_csv(path)
    code = (
        "import sys, grpcls\n"
        "for rule in sys.argv[2:]: grpcls.classify(sys.argv[1], rule=rule)\n"
        "print({'numba', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, path, *ON_VECTORS, "gauss-markov"]
    assert subprocess.check_output(command, text=True).strip() == "set()"
