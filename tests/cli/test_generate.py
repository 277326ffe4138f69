from pathlib import Path

import pytest


def test_classify_recovers_the_truth_of_a_generated_file(cli):
    arguments = ("generate", "ranks-table", "--set", "shift=2", "--output", "lots.csv")
    assert cli(*arguments).exit_code == 0
    first = Path("lots.csv").read_bytes()
    assert cli(*arguments).exit_code == 0
    assert Path("lots.csv").read_bytes() == first
    answers = cli("classify", "lots.csv", "--rule", "rank-nearest", "--format", "csv").stdout
    found = [",".join(line.split(",")[:3:2]) for line in answers.splitlines()[1:]]
    assert found == Path("lots-truth.csv").read_text().splitlines()[1:]
    assert len({line.split(",")[1] for line in found}) == 2


def test_a_truth_file_of_the_users_own_is_kept(cli):
    Path("lots-truth.csv").write_text("group,label\nlot1,good\n")
    result = cli("generate", "ranks-table", "--output", "lots.csv")
    assert (result.exit_code, Path("lots.csv").exists()) == (2, False)
    assert "lot1" in Path("lots-truth.csv").read_text()


@pytest.mark.parametrize("command", ["generate", "simulate", "plan"])
def test_the_spec_is_never_overwritten(cli, command):
    Path("spec.csv").write_text("title: mine\n")
    result = cli(command, "spec.csv", "--output", "spec.csv")
    assert (result.exit_code, Path("spec.csv").read_text()) == (2, "title: mine\n")
    assert "replace this input" in result.stderr
