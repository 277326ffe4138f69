"""``grpcls reproduce`` from end to end, on a paper with one small spec."""

import csv
import io
from pathlib import Path

import pytest

import grpcls
from grpcls.report.files import write_file
from grpcls.rules import RULES

SPEC = """
title: Means and ranks
trials: 40000
classes: {low: {distribution: normal}, high: {distribution: normal, shift: $shift}}
train_size: 10
group_size: 10
rules: [{rule: mean, ordered: true}, rank-nearest]
compare: []
sweep: {shift: [0.5, 1]}
"""
CLAIMS = """
title: A small paper
claims:
  - claim: The mean rule errs half the time
    config: ranks-small
    select: {rule: mean}
    paper: 0.5
    reference: {equals: {method: exact}}
    expect: differs
    reason: That is guessing.
  - claim: Ranks cost little
    config: ranks-small
    select: {rule: rank-nearest}
    paper: {below: {rule: mean}, times: 1.5}
"""


@pytest.fixture(autouse=True)
def small_paper(tmp_path, monkeypatch):
    write_file(tmp_path / "configs" / "ranks-small.yaml", SPEC)
    write_file(tmp_path / "configs" / "claims" / "ranks.yaml", CLAIMS)
    monkeypatch.setattr("grpcls.runner.bundled.CONFIGS", tmp_path / "configs")
    monkeypatch.setattr("grpcls.reproduction.claims.CONFIGS", tmp_path / "configs")


@pytest.fixture
def reproduce(cli):
    return lambda *options: cli("reproduce", "ranks", "--workers", 1, *options)


def test_a_quick_run_matches_the_full_one_and_leaves_it_alone(reproduce):
    full = reproduce()
    assert full.exit_code == 0
    assert "differs  The mean rule errs half the time" in full.stdout
    folder = Path("results/papers-ranks")
    assert "That is guessing." in (folder / "report.html").read_text("utf-8")
    assert "(ranks-small/figure.png)" in (folder / "report.md").read_text("utf-8")

    quick = reproduce("--quick", "--seed", 2, "--against", folder, "--format", "csv")
    assert quick.exit_code == 0
    verdicts = [row["verdict"] for row in csv.DictReader(io.StringIO(quick.stdout))]
    assert verdicts == ["differs", "differs", "agrees", "agrees"]
    assert ",40000\n" in (folder / "ranks-small/errors.csv").read_text()
    assert ",2000\n" in Path("results/papers-ranks-quick/ranks-small/errors.csv").read_text()


@pytest.mark.parametrize("name", ["mean", "rank-nearest"])
def test_breaking_a_rule_fails_the_reproduction(reproduce, monkeypatch, name):
    score = RULES[name].score
    monkeypatch.setattr(RULES[name], "score", lambda *arguments: -score(*arguments))
    result = reproduce("--quick", "--out", "out")
    assert result.exit_code == 1
    assert "Unexpected: ranks-small" in result.stderr
    assert "The reproduction failed" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"group_size": 7}, "errors.csv at 0.5, mean, low, exact"),
        ({"rules": ["rank-nearest"]}, "missing in"),
    ],
)
def test_a_stale_stored_run_is_noticed(tmp_path, change, problem):
    stored = tmp_path / "stored"
    grpcls.simulate(
        "ranks-small", out=stored / "ranks-small", overrides=change, figures=False, workers=1
    )
    problems = grpcls.reproduce("ranks", quick=True, against=stored, workers=1).problems
    assert any(problem in text for text in problems)


def test_unusable_folders_are_refused(reproduce, cli):
    assert "no stored run" in reproduce("--against", "nowhere").stderr
    write_file("old/ranks-small/errors.csv", "mine")
    assert "replace the stored" in reproduce("--against", "old", "--out", "old").stderr
    assert "did not make" in reproduce("--out", "old").stderr
    assert 'Did you mean "ranks"' in cli("reproduce", "rank").stderr
