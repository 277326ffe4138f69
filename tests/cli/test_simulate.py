import json
import subprocess
import sys
from pathlib import Path

import pytest

from grpcls.cli.main import COMMANDS


def test_with_no_arguments_it_prints_the_papers_table_and_writes_its_files(cli):
    result = cli("simulate", "--trials", "1e3")
    assert result.exit_code == 0
    assert "scores-nearest" in result.stdout
    folder = Path("results/ranks-table")
    names = {"errors.csv", "table.md", "figure.svg", "figure.png", "report.html", "run.json"}
    assert names <= {path.name for path in folder.iterdir()}
    errors = (folder / "errors.csv").read_text()
    assert errors.startswith("shift,rule,class,method,error,low,high,trials\n0.2,mean,low,simul")

    Path("again.yaml").write_text(json.dumps(json.loads((folder / "run.json").read_text())["spec"]))
    assert cli("simulate", "again.yaml", "--no-figures", "--format", "csv").stdout == errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.yaml"], "no such file"),
        (["rank-table"], 'Did you mean "ranks-table"'),
        (["--trials", "0"], "at least 1"),
        (["--workers", "0"], "out of range"),
        (["--set", "shift"], "KEY=VALUE"),
        (["--set", "grup_size=3"], 'Did you mean "group_size"'),
        (["--plugin", "nowhere.py"], "--plugin nowhere.py"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_writes_nothing(cli, arguments, message):
    result = cli("simulate", *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_an_example(cli, command):
    assert f"grpcls {command} " in cli(command, "--help").stdout.partition("Example")[2]


def test_help_imports_no_heavy_library():
    code = "import sys; from grpcls.cli.main import main; main(['--help'], standalone_mode=False)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"{code}; print(*sys.modules)"], text=True
    )
    assert {"numpy", "rich", "yaml", "polars"}.isdisjoint(loaded.split())


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "grpcls", "generate", "ranks-table", "--groups", "500"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
