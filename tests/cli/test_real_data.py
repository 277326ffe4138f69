"""classify, evaluate and fit, as a user runs them."""

import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from grpcls.report.evaluation import FILES

BAYES = ("--rule", "normal-bayes")


@pytest.fixture(autouse=True)
def files(cli, lots):
    known, new = lots(12, shift=1), lots(4, [8, 1, 3, 8], shift=1, seed=1)
    known.to_csv("known.csv", index=False)
    new.drop(columns="label").to_csv("new.csv", index=False)
    pd.concat([new.assign(label=None), known]).to_csv("both.csv", index=False)
    known.drop(columns="group").to_csv("samples.csv", index=False)


def read(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


def test_ragged_interleaved_groups_get_the_textbook_posterior(cli):
    pd.read_csv("both.csv").sample(frac=1, random_state=1).to_csv("mixed.csv", index=False)
    options = ("--rule", "normal-plugin", "--priors", "a=1/4,b=0.75", "--format", "csv")
    answers = read(cli("classify", "mixed.csv", *options)).set_index("group")
    assert list(answers) == ["size", "predicted", "probability", "p_a", "p_b", "flag"]
    classes = [rows[["x0", "x1"]] for _, rows in pd.read_csv("known.csv").groupby("label")]
    laws = [stats.multivariate_normal(rows.mean(), rows.cov(ddof=0)) for rows in classes]
    for name, rows in pd.read_csv("new.csv").groupby("group"):
        logs = [np.sum(law.logpdf(rows[["x0", "x1"]])) for law in laws] + np.log([0.25, 0.75])
        assert answers.p_a[name] == pytest.approx(special.softmax(logs)[0])


def test_one_file_two_files_and_a_model_agree(cli):
    expected = cli("classify", "both.csv", *BAYES).stdout
    assert "g1-3" in expected
    assert cli("classify", "new.csv", "--train", "known.csv", *BAYES).stdout == expected
    assert "summaries only" in cli("fit", "both.csv", "-o", "m", *BAYES).stderr
    assert cli("classify", "new.csv", "--model", "m").stdout == expected


def test_a_model_remembers_what_the_columns_mean(cli):
    for name in "known.csv", "new.csv":
        rows = pd.read_csv(name).rename(columns={"group": "lot"})
        rows.assign(at=-rows.index).to_csv(f"lot-{name}", index=False)
    options = ("--rule", "gauss-markov", "--group", "lot", "--order", "at")
    cli("fit", "lot-known.csv", "-o", "m", *options)
    expected = cli("classify", "lot-new.csv", "--train", "lot-known.csv", *options).stdout
    assert cli("classify", "lot-new.csv", "--model", "m").stdout == expected != ""
    assert "remembers its --group, --order" in cli("classify", "new.csv", "--model", "m").stderr


def test_a_fully_labelled_file_is_evaluated(cli):
    result = cli("classify", "known.csv", *BAYES)
    assert result.stdout == cli("evaluate", "known.csv", *BAYES).stdout
    assert "cross-validated instead" in result.stderr
    for part in "95% interval", "majority baseline", "Confusion matrix", "cut to a size":
        assert part in result.stdout


def test_evaluate_gives_each_table_and_each_rule_its_own_options(cli):
    options = ("known.csv", "--rule", "mean,normal-bayes", "--option", "covariance=common")
    whole = json.loads(cli("evaluate", *options, "--format", "json").stdout)
    assert [row["rule"] for row in whole["summary"]] == ["mean", "normal-bayes", "majority"]
    for name, rows in whole.items():
        assert len(read(cli("evaluate", *options, "--table", name, "--format", "csv"))) == len(rows)


def test_the_report_has_its_files_and_keeps_labels_as_text(cli):
    rows = pd.read_csv("known.csv").replace({"a": "<script>$x^$", "b": "=1+1"})
    rows.to_csv("odd.csv", index=False)
    assert cli("evaluate", "odd.csv", *BAYES, "--out", "report").exit_code == 0
    assert {path.name for path in Path("report").glob("[!.]*")} == set(FILES)
    page = Path("report/report.html").read_text(encoding="utf-8")
    assert (page.count("<img"), "<script" in page) == (3, False)
    assert "'=1+1" in Path("report/confusion.csv").read_text(encoding="utf-8")


def test_many_classes_list_their_worst_confusions(cli, lots):
    lots(75, shift=0.3, classes="abcdefghijklmnopqrstuvwxy").to_csv("many.csv", index=False)
    assert "most frequent confusions" in cli("evaluate", "many.csv", "--rule", "mean").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("classify new.csv", "no group has a label"),
        ("classify samples.csv", "Leave some labels empty"),
        ("classify both.csv --rule normal-bayse", 'Did you mean "normal-bayes"'),
        ("classify both.csv --option a=1", "auto takes no options"),
        ("classify both.csv --priors a=0.5,c=0.5", 'unknown class "c"'),
        ("classify both.csv --priors a=0.5,b=0.6", "add to 1.1"),
        ("classify both.csv --priors a=0.5,a=0.5", "twice"),
        ("classify both.csv --priors even", "cannot read"),
        ("classify both.csv --rule mean --priors equal", "takes no priors"),
        ("classify both.csv --rule mean --min-probability 0.9", "no probabilities"),
        ("classify both.csv --min-probability 90", "at most 1"),
        ("classify new.csv --train known.csv -o known.csv", "replace this input"),
        ("classify new.csv --model known.csv", "not a grpcls model"),
        ("classify new.csv --model m --rule mean", "Remove --rule"),
        ("evaluate samples.csv", "two groups each"),
        ("evaluate known.csv --folds 1", "at least 2"),
        ("evaluate known.csv --sizes 1.5", "whole number"),
        ("evaluate known.csv --option covariance=common", "Name one with --rule"),
        ("evaluate known.csv --rule mean --option covariance=common", "unknown key"),
        ("fit known.csv -o known.csv", "replace this input"),
        ("fit known.csv -o m --rule markov-subclass", "learns nothing"),
    ],
)
def test_bad_input_gets_one_message(cli, line, message):
    result = cli(*line.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_a_normal_rule_loads_no_heavy_library():
    script = (
        "import sys, grpcls; grpcls.classify('both.csv', rule='normal-bayes');"
        "print(*{'sklearn', 'numba', 'scipy.stats', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
