import csv
import io
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grpcls
from grpcls.homogeneity import TESTS

EXAMPLES = Path(__file__).parents[2] / "examples"
FIVE = "A,B,C,D,E\n1.0,4.6,8.3,1.2,1.5\n1.4,5.2,9.0,1.7,3.9\n2.2,5.5,8.6,1.9,1.1\n"
MODELS = {"classes": {"small": "exponential", "big": {"distribution": "exponential", "mean": 6}}}
READINGS = st.lists(
    st.tuples(*(st.integers(0, most) for most in (2, 3, 7)), st.sampled_from([1, 1, 2, 3.5, 40])),
    min_size=1,
    max_size=70,
    unique_by=lambda row: row[:3],
)


def rows(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture
def five(cli):
    Path("five.csv").write_text(FIVE)
    return lambda *arguments: cli("homogeneity", "five.csv", "--format", "csv", *arguments)


def test_the_example_is_what_its_spec_gives_and_its_truth_is_found(cli):
    cli("generate", EXAMPLES / "readings.yaml", "--groups", 4, "--output", "made.csv")
    made, kept = pl.read_csv("made.csv"), pl.read_csv(EXAMPLES / "readings.csv")
    np.testing.assert_allclose(made["x1"], kept["x1"])
    found = rows(cli("homogeneity", "made.csv", "--format", "csv"))
    assert list(found[0])[:5] == ["group", "test", "statistic", "p_value", "homogeneous"]
    truth = list(csv.DictReader(Path("made-truth.csv").read_text().splitlines()))
    assert [{key: row[key] for key in truth[0]} for row in found] == truth


def test_the_two_stage_procedure(five):
    [row] = rows(five("--test", "concordance", "--classes", "low,mid,high"))
    assert (row["method"], row["partition"]) == ("exact", "low: A, D, E | mid: B | high: C")
    [row] = rows(five("--test", "concordance", "--split", "--alpha", 0.01))
    assert (row["homogeneous"], row["clusters"]) == ("true", "1")
    assert "not resolved" in five("--by", "majority", "--clusters", 3).stderr


def test_a_row_for_each_object(five):
    found = rows(five("--per-object", "--bins", 10, "--span", "0,10", "--clusters", 3))
    assert [float(row["rank_sum"]) for row in found] == [5, 12, 15, 6, 7]
    assert [row["cluster"] for row in found] == list("12311")


def test_models_give_a_posterior_and_select(five):
    Path("models.yaml").write_text(json.dumps(MODELS))
    [row] = rows(five("--models", "models.yaml", "--select", 2, "--target", "big"))
    assert (row["selected"], row["common_class"]) == ("B, C", "big")
    assert float(row["p_homogeneous"]) < 0.05


def test_a_density_bounds_the_miss(five):
    [row] = rows(five("--test", "concordance", "--density", 0.02))
    assert float(row["most_miss"]) == pytest.approx(0.1897545807)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("object,x\nA,1\nA,2\nA,4\n", "only one object"),
        ("object,x\nA,1\nB,2\nC,4\n", "only one round"),
        ("object,x\nA,1\nA,1\nB,1\nB,1\n", "are tied"),
        ("object,round,x\nA,1,1\nA,2,2\nB,3,3\nB,4,4\n", "no round has readings of two"),
    ],
)
def test_a_file_with_nothing_to_test_is_refused(text, cause, cli):
    result = cli("homogeneity", "-", input=text)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_too_few_rounds_give_no_decision(five):
    result = five("--test", "rank-sum")
    assert rows(result)[0]["homogeneous"] == ""
    assert "too few rounds ever to reject: 5 objects need at least 4" in result.stderr


def test_an_untestable_group_leaves_the_others_alone(cli):
    text = (EXAMPLES / "readings.csv").read_text()
    before = rows(cli("homogeneity", "-", "--format", "csv", input=text))
    *after, lone = rows(cli("homogeneity", "-", "--format", "csv", input=f"{text}lone,A,1,5\n"))
    assert after == before
    assert "only one object" in lone["note"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--alpha", 5], "alpha: 5 is out of range"),
        (["--test", "person"], '"pearson"'),
        (["--test", "pearson", "--on", "spread"], '"on"'),
        (["--span", "3,1"], "rising order"),
        (["--target", "lowest"], "--select"),
        (["--select", 1, "--target", "lowes"], '"lowest"'),
        (["--classes", "a,b", "--shares", "a=1"], "one for each"),
        (["--plot", "five.csv"], "replace this input"),
        (["--plot", "five.gif"], ".png"),
        (["--plot", "five.svg", "--output", "five.svg"], "one file"),
    ],
)
def test_faulty_options_are_refused(arguments, cause, five):
    result = five(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_plot_shows_names_as_text(cli):
    cli("homogeneity", "-", "--split", "--plot", "p.svg", input=FIVE.replace("A", "$x^{<b>$"))
    figure = Path("p.svg").read_text()
    assert all(text in figure for text in ("$x^{&lt;b&gt;$", "cluster 3", "threshold"))


@given(
    readings=READINGS,
    test=st.sampled_from(list(TESTS.homes)),
    by=st.sampled_from(["means", "majority"]),
    target=st.sampled_from([None, "b", "big", "lowest"]),
    per_object=st.booleans(),
)
def test_any_ragged_table_gets_a_row_for_everything(readings, test, by, target, per_object):
    frame = pl.DataFrame(readings, ["group", "object", "round", "x"], orient="row")
    found = grpcls.check_homogeneity(
        frame,
        test=test,
        split={"by": by, "drift": True},
        details=True,
        classes="a,b,c",
        select=1,
        target=target,
        models=MODELS,
        per_object=per_object,
    )
    assert len(found) == len({row[: 1 + per_object] for row in readings})
    if not per_object:
        assert all(row["homogeneous"] is not None or row["note"] for row in found)
