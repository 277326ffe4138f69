"""``grpcls simulate``."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from grpcls.cli.arguments import TARGET
from grpcls.cli.output import emit, note, output_options
from grpcls.cli.specs import prepare, spec_options, worker_options


@click.command()
@click.argument("spec", required=False)
@click.option(
    "--out",
    type=TARGET,
    metavar="DIR",
    help="The folder for tables and figures; a rerun resumes there.  [default: results/NAME]",
)
@click.option("--trials", metavar="N", help="Replace the spec's number of trials, as in 1e6.")
@spec_options
@worker_options
@click.option("--figures/--no-figures", default=True, help="Draw figures.  [default: yes]")
@click.option("--list", "list_specs", is_flag=True, help="List the bundled specs.")
@output_options
def command(
    spec: str | None,
    out: Path | None,
    assignments: tuple[str, ...],
    list_specs: bool,
    format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Measure how often rules err, by simulation and by formula.

    SPEC is a YAML file or the name of a bundled spec; by default, the rank paper's table.

    \b
    Examples:
      grpcls simulate
      grpcls simulate ranks-heavy-tails --trials 1e5 --set group_size=50
      grpcls simulate my-experiment.yaml --out results/mine
    """
    from grpcls.runner.bundled import catalogue, find_spec

    if list_specs:
        emit(catalogue(), format, output)
        return

    from grpcls.api.simulate import simulate
    from grpcls.report.terminal import format_results

    overrides = prepare(spec, assignments, options["plugins"], output)
    out = out or Path("results", find_spec(spec).stem)
    results = simulate(spec, out=out, overrides=overrides, progress=True, **options)
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else 80
    text = format_results(results, columns) if format == "table" else None
    emit(results.table(), format, output, text=text)
    for line in (*results.notes, *(f"Failed: {failure}" for failure in results.failures)):
        note(line)
    note(f"Tables and report are in {out}.")
    if results.failures:
        raise click.exceptions.Exit(1)
