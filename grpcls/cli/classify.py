"""``grpcls classify``."""

from pathlib import Path
from typing import Any

import click

from grpcls.cli.output import emit, output_options
from grpcls.cli.reading import reading_options
from grpcls.cli.training import training_options


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--train", type=click.Path(readable=False), help="Learn from this table, not DATA.")
@click.option("--rule", default="auto", metavar="NAME", help="The rule.  [default: auto]")
@training_options
@output_options
@reading_options
def command(data: tuple[str, ...], format: str, output: Path | None, **settings: Any) -> None:
    """Name the class of each unlabelled group."""
    from grpcls.api.classify import classify

    table = classify(data[0] if len(data) == 1 else data, **settings)
    emit(table, format, output, [*data, settings["train"]])
