"""``grpcls evaluate``."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grpcls.cli.arguments import TARGET
from grpcls.cli.output import emit, note, output_options
from grpcls.cli.reading import reading_options
from grpcls.cli.training import training_options

if TYPE_CHECKING:
    from grpcls.groups.evaluation import Evaluation


@click.command()
@click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="NAMES",
    help="The rules to compare. Repeatable.  [default: auto and the plain rules that suit DATA]",
)
@training_options
@click.option("--folds", default="5", metavar="N", help="The number of folds.  [default: 5]")
@click.option(
    "--sizes",
    metavar="SIZES",
    help="Cut held-out groups to these sizes, or none.  [default: 1,2,3,5,10,... to the median]",
)
@click.option("--seed", default="0", metavar="N", help="Draw other folds and cuts.")
@click.option(
    "--out",
    type=TARGET,
    metavar="DIR",
    help="Also write the tables, the plots and report.html to this folder.",
)
@click.option(
    "--table",
    type=click.Choice(["summary", "confusion", "sizes", "groups"]),
    help="Print only this table.  [default: all in table and json, summary in csv]",
)
@output_options
@reading_options
def command(
    rules: tuple[str, ...], table: str | None, format: str, output: Path | None, **settings: Any
) -> None:
    """Measure accuracy on labelled groups, by cross-validation.

    Each group is classified by a rule that never saw any of its rows. Held-out groups are also cut
    short, to show how many observations are enough.

    \b
    Examples:
      grpcls evaluate lots.csv
      grpcls evaluate lots.csv --rule auto,rank-sum --out evaluation
      grpcls evaluate lots.csv --table groups -o held-out.csv
    """
    from grpcls.api.evaluate import evaluate

    emit_evaluation(evaluate(rule=",".join(rules), **settings), format, output, table)
    if settings["out"]:
        note(f"Tables, plots and report.html are in {settings['out']}.")


def emit_evaluation(
    evaluation: "Evaluation", format: str, output: Path | None, only: str | None = None
) -> None:
    """Print or save an evaluation, or ``only`` one of its tables."""
    from grpcls.report.evaluation import format_evaluation, tables_of

    tables = tables_of(evaluation)
    if only:
        emit(replace(tables[only], notes=evaluation.notes), format, output)
    else:
        emit(evaluation, format, output, text=format_evaluation(evaluation), document=tables)
