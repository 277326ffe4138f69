"""``grpcls fit``."""

from pathlib import Path
from typing import Any

import click

from grpcls.cli.arguments import TARGET
from grpcls.cli.output import note
from grpcls.cli.reading import reading_options
from grpcls.cli.training import rule_option, training_options


@click.command()
@click.option(
    "--output",
    "-o",
    required=True,
    type=TARGET,
    metavar="FILE",
    help="The file for the model.",
)
@rule_option
@training_options
@reading_options
def command(rule: str | None, output: Path, **settings: Any) -> None:
    """Learn from labelled groups, and save the model.

    classify --model then gives the same answers as training afresh. The file holds no code, but
    for most rules it holds training rows, so share it as you would the data.

    \b
    Examples:
      grpcls fit known.csv --output lots.model
      grpcls classify new.csv --model lots.model
    """
    from grpcls.api.fit import fit
    from grpcls.core.errors import InputError, listed
    from grpcls.core.ragged import Groups

    if output == Path("-"):
        raise InputError("--output: a model is not text. Name a file.")
    model = fit(output=output, rule=rule or "auto", **settings)
    for line in (*model.notes, *model.classifier.notes):
        note(line)
    groups = model.training.groups
    held = f"{len(groups.rows):,} training rows" if isinstance(groups, Groups) else "summaries only"
    note(f"Saved {model.method.name} for {listed(model.training.classes)} in {output} ({held}).")
