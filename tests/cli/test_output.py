import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from grpcls import InputError
from grpcls.cli.output import emit, output_options
from grpcls.core.table import Table


@click.command()
@output_options
def command(format, output):
    emit(Table({"name": ["я"], "third": [1 / 3]}, notes=("a note",)), format, output)


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def test_results_and_notes_go_their_own_ways():
    result = run("--format", "csv")
    assert (result.stdout, result.stderr) == ("name,third\nя,0.3333333333333333\n", "a note\n")


@pytest.mark.parametrize(
    ("name", "options", "start"),
    [
        ("a.csv", [], "name,third"),
        ("a.TSV", [], "name\tthird"),
        ("a.json", [], '[\n{"name": "я"'),
        ("a", [], "name    third"),
        ("a.csv", ["--format", "json"], "["),
    ],
)
def test_the_suffix_chooses_the_format_unless_one_is_given(tmp_path, name, options, start):
    assert run("--output", tmp_path / name, *options).stdout == ""
    assert (tmp_path / name).read_text("utf-8").startswith(start)


def test_a_suffix_that_would_mislead_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"Use \.csv"):
        run("--output", tmp_path / "a.xlsx")


def test_printing_loads_no_heavy_library():
    code = (
        "import sys; from grpcls.cli.output import emit; from grpcls.core.table import Table\n"
        "import grpcls.report.files\n"
        "for kind in ('table', 'csv', 'json'): emit(Table({'a': [1]}), kind)\n"
        "assert not {'numpy', 'rich', 'matplotlib'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""
