"""``grpcls classify``."""

from pathlib import Path
from typing import Any

import click

from grpcls.cli.arguments import SOURCE
from grpcls.cli.evaluate import emit_evaluation
from grpcls.cli.output import emit, output_options
from grpcls.cli.reading import reading_options
from grpcls.cli.training import rule_option, training_options


@click.command()
@click.option("--train", type=SOURCE, metavar="FILE", help="Learn from this table, not from DATA.")
@click.option("--model", type=SOURCE, metavar="FILE", help="Use a model that grpcls fit saved.")
@rule_option
@training_options
@click.option(
    "--min-probability",
    default="0",
    metavar="P",
    help="Flag a group as unsure if its best class is less probable than this.",
)
@output_options
@reading_options
def command(format: str, output: Path | None, **settings: Any) -> None:
    """Name the class of each unlabelled group.

    DATA is a CSV, TSV, xlsx or Parquet file, a folder of them, or - for standard input. It has one
    row per observation, and its labelled groups train. If all have labels, they are evaluated.

    \b
      group,label,x1,x2
      lot1,good,1.25,-0.5
      lot7,,2.5,0.75

    \b
    Examples:
      grpcls classify lots.csv
      grpcls classify new.csv --train known.csv --group lot -o answers.csv
      grpcls classify lots.csv --rule normal-bayes --option covariance=common
    """
    from grpcls.api.classify import classify

    table = classify(**settings)
    if "accuracy" in table.columns:
        emit_evaluation(table, format, output)  # type: ignore[arg-type]
    else:
        emit(table, format, output)
