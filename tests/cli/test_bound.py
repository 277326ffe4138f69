import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import grpcls

PAPER = ("bound", "--n", 5, "--D", 0.05)
MATRIX = "0.5,0,0.5\n0.25,0.75,0\n0.05,0.05,0.9\n"


def test_the_two_lengths_are_printed_without_loading_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "grpcls", *map(str, PAPER)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Paper's length:    602" in done.stdout
    assert "Guaranteed length: 397" in done.stdout
    assert "numpy" not in done.stderr


def test_json_has_the_documented_keys(cli):
    assert json.loads(cli(*PAPER, "--format", "json").stdout) == {
        "n": 5,
        "D": 0.05,
        "confidence": 0.95,
        "paper_length": 602,
        "guaranteed_length": 397,
        "tolerance": 0.04,
        "working_set": [-1, 0, 1],
    }


def test_details_hold_the_papers_tables_in_every_format(cli):
    found = json.loads(cli(*PAPER, "--details", "--format", "json").stdout)
    assert list(found["guaranteed_by_subclass"].values()) == [397, 397, 86, 41]
    assert {"subclass": "block-right", "k": -1, "least": 0.04, "most": 0.72} in found["ranges"]
    last_stage = {row["k"]: row["margin"] for row in found["margins"] if row["stage"] == 3}
    assert last_stage == {-4: 0.01, -3: 0.02, 0: 0.05, 3: 0.02, 4: 0.01}
    assert "most,block-right,,-1,0.72" in cli(*PAPER, "--details", "--format", "csv").stdout
    text = cli(*PAPER, "--details").stdout
    assert all(part in text for part in ("Table 2", "Table 5", "0.04 - 0.72"))


def test_a_matrix_gives_n_and_d_and_the_lengths_of_its_features(cli):
    Path("matrix.csv").write_text(MATRIX)
    result = cli("bound", "--matrix", "matrix.csv", "--format", "json")
    found = json.loads(result.stdout)
    assert (found["n"], found["D"], found["paper_length"]) == (3, 0.05, 866)
    shares = {row["feature"]: row["share"] for row in found["needs"] if row["k"] == 0}
    assert shares == pytest.approx({"paper": 2.15 / 3, "limit": 5.75 / 7})  # pi = (1, 1, 5) / 7
    assert "The matrix is lower-triangular" in result.stderr


def test_a_matrix_outside_the_subclasses_is_not_promised_the_guarantee():
    needs = grpcls.bound(matrix=[[0.2, 0.4, 0.4]] * 3).needs
    assert "in no subclass" in needs.notes[-1]


def test_each_sequence_gets_the_length_that_its_own_features_need(cli):
    groups = {"half": "0011" * 200 + "0", "short": "0011_10", "lone": "4"}
    lines = [f"{name},{state.strip('_')}" for name in groups for state in groups[name]]
    Path("chains.csv").write_text("\n".join(["group,state", *lines]))
    result = cli(*PAPER, "chains.csv", "--format", "csv")
    names = ("size", "f_-1", "f_0", "needed_length", "long_enough")
    assert [
        [row[n].lower() for n in names] for row in csv.DictReader(io.StringIO(result.stdout))
    ] == [
        ["801", "0.25", "0.5", "602", "true"],
        ["6", "0.25", "0.5", "602", "false"],
        ["1", "", "", "", ""],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--n 5", "--D 0.05"),
        ("--n 5 --D 0.03", "nearest valid value is D = 1/33"),
        ("--n 5.5 --D 0.05", "whole number"),
        ("--n 5 --D 1e-6", "at least D = 0.0001"),
        ("--n 5 --D 0.05 --confidence 95", "below 1"),
        ("--matrix good.csv --n 4", "has 3 states, not 4"),
        ("--matrix good.csv good.csv", "Give one of them"),
        ("--matrix good.csv --details --format csv", "holds one table"),
        ("--matrix short.csv", "sum to 0.5"),
        ("--matrix stuck.csv", "not ergodic"),
    ],
)
def test_bad_input_is_refused_with_the_cure(cli, arguments, message):
    for name, row in {"good": "0.5,0,0.5", "short": "0.25,0,0.25", "stuck": "1,0,0"}.items():
        Path(f"{name}.csv").write_text(MATRIX.replace("0.5,0,0.5", row))
    result = cli("bound", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
