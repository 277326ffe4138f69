"""What the commands that read a spec share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from grpcls.cli.arguments import Command, assigned, plugin_option

workers_option = click.option("--workers", type=int, help="Processes.  [default: all cores]")


def spec_options(command: Command) -> Command:
    """Add ``--seed``, ``--set`` and ``--plugin``: ``seed``, ``assignments`` and ``plugins``."""
    seed = click.option("--seed", metavar="N", help="Replace the spec's seed.")
    assignments = click.option(
        "--set",
        "assignments",
        multiple=True,
        metavar="KEY=VALUE",
        help="Replace a swept variable or any value, as in classes.high.sd=2. Repeatable.",
    )
    return seed(assignments(plugin_option(command)))


def worker_options(command: Command) -> Command:
    """Add ``--workers`` and ``--cluster``."""
    cluster = click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
    return workers_option(cluster(command))


def prepare(
    spec: str | None, assignments: Sequence[str], plugins: Sequence[str], output: Path | None
) -> dict[str, Any]:
    """Refuse an output that would replace an input, and return the overrides of ``--set``."""
    from grpcls.report.files import check_target
    from grpcls.runner.bundled import find_spec

    if output is not None:
        check_target(output, [find_spec(spec), *plugins])
    return assigned(assignments)
