"""``grpcls generate``."""

import re
from pathlib import Path
from typing import Any

import click

from grpcls.cli.arguments import TARGET
from grpcls.cli.output import emit, note
from grpcls.cli.specs import prepare, spec_options
from grpcls.core.errors import InputError

_OUR_TRUTH = re.compile(rb"group,(?:label|homogeneous,odd)\n(?:new-\d+,.*\n)+")


@click.command()
@click.argument("spec")
@click.option("--output", "-o", type=TARGET, metavar="FILE", help="The CSV or TSV file to write.")
@click.option(
    "--truth",
    type=TARGET,
    metavar="FILE",
    help="The true labels go here.  [default: NAME-truth.csv beside --output]",
)
@click.option("--groups", default="20", show_default=True, metavar="N", help="New groups to draw.")
@spec_options
def command(
    spec: str, output: Path | None, truth: Path | None, assignments: tuple[str, ...], **options: Any
) -> None:
    """Write a data file drawn from a spec, ready for classify or homogeneity.

    \b
    Example:
      grpcls generate ranks-table --set shift=0.6 --output lots.csv
    """
    from grpcls.api.generate import generate
    from grpcls.report.files import check_target

    overrides = prepare(spec, assignments, options["plugins"], output)
    if output is not None and output.suffix.lower() not in (".csv", ".tsv", ""):
        raise InputError(f"{output}: data cannot be saved as {output.suffix}. Use .csv or .tsv.")
    if truth is None and output is not None and output.suffix:
        truth = _truth_beside(output)
    if truth is not None:
        check_target(truth, [spec, *options["plugins"]])
        if output is not None and truth.resolve() == output.resolve():
            raise InputError(f"{truth}: --truth and --output are one file. Name another.")
    made = generate(spec, overrides=overrides, **options)
    emit(made.data, _format(output), output)
    if truth is not None:
        emit(made.truth, _format(truth), truth)
        note(f"The true labels are in {truth}.")


def _truth_beside(output: Path) -> Path:
    """Return the default truth file, which may replace only an earlier one."""
    path = output.with_name(f"{output.stem}-truth.csv")
    if path.is_file() and not _OUR_TRUTH.fullmatch(path.read_bytes()):
        raise InputError(f"{path}: grpcls did not make this file. Move it, or give --truth.")
    return path


def _format(path: Path | None) -> str:
    return "tsv" if path is not None and path.suffix.lower() == ".tsv" else "csv"
