"""What the commands that read a spec share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="FILE|MODULE",
    help="Import your own code, so that module:Class may name its classes. Repeatable.",
)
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
    from grpcls.runner.loader import read_assignments

    if output is not None:
        check_target(output, [find_spec(spec), *plugins])
    return read_assignments(assignments)
