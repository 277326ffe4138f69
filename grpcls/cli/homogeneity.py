"""``grpcls homogeneity``."""

from pathlib import Path
from typing import Any

import click

from grpcls.cli.output import emit, output_options
from grpcls.cli.reading import object_options


@click.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(readable=False))
@output_options
@object_options
def command(data: tuple[str, ...], format: str, output: Path | None, **settings: Any) -> None:
    """Test whether the objects of a group belong to one class."""
    from grpcls.api.homogeneity import check_homogeneity

    emit(check_homogeneity(data[0] if len(data) == 1 else data, **settings), format, output, data)
