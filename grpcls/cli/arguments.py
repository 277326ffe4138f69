"""The kinds of argument that several commands take."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

SOURCE = click.Path(readable=False)
"""A path as typed, where ``-`` may be a stream. Its reader says what is wrong with it."""
TARGET = click.Path(path_type=Path, readable=False)

plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="FILE|MODULE",
    help="Import your own code, so that module:Class may name its classes. Repeatable.",
)


def assigned(typed: Sequence[str]) -> dict[str, Any]:
    """Parse ``KEY=VALUE`` pairs. With none, YAML is not even imported."""
    if not typed:
        return {}
    from grpcls.runner.loader import read_assignments

    return read_assignments(typed)
