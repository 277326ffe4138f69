"""``grpcls plan``."""

from pathlib import Path
from typing import Any

import click

from grpcls.cli.output import emit, output_options
from grpcls.cli.specs import prepare, spec_options, worker_options


@click.command()
@click.argument("spec")
@click.option(
    "--solve",
    default="group_size",
    show_default=True,
    metavar="KEY",
    help="group_size (or length), train_size, train_groups, shift, or a swept variable.",
)
@click.option("--error", default="0.01", show_default=True, metavar="P", help="The error to reach.")
@click.option("--trials", metavar="N", help="The most trials at one value.  [default: 1000 / P]")
@spec_options
@worker_options
@output_options
def command(
    spec: str, assignments: tuple[str, ...], format: str, output: Path | None, **options: Any
) -> None:
    """Find the least size or shift at which each rule reaches an error.

    An exact formula is used where there is one. Otherwise the answer is simulated, and has a 95%
    interval. If no value is enough, the error's floor is given.

    \b
    Example:
      grpcls plan ranks-figure-1 --set shift=0.8 --solve group_size --error 0.01
    """
    from grpcls.api.plan import plan

    overrides = prepare(spec, assignments, options["plugins"], output)
    emit(plan(spec, overrides=overrides, progress=True, **options), format, output)
