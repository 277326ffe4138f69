"""What every command shares in printing: results to standard output, notes to standard error."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grpcls.cli.arguments import TARGET
from grpcls.core.errors import InputError

if TYPE_CHECKING:
    from grpcls.core.table import Table

FORMATS = {".txt": "table", ".csv": "csv", ".tsv": "tsv", ".json": "json"}
"""The format that each suffix of ``--output`` implies."""
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".html", ".pdf", ".gz", ".zip")


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add ``--format`` and ``--output``: the arguments ``format: str``, ``output: Path | None``.

    An output that cannot be written is refused before the command does its work.
    """

    @click.option(
        "--format",
        type=click.Choice(list(FORMATS.values())),
        help="All but table carry full precision.  [default: by the suffix of --output, or table]",
    )
    @click.option(
        "--output",
        "-o",
        type=TARGET,
        metavar="FILE",
        help="Write the results to this file, not to standard output.",
    )
    @wraps(command)
    def settled(*arguments: Any, format: str | None, output: Path | None, **options: Any) -> Any:
        if output is None or output == Path("-"):
            return command(*arguments, format=format or "table", output=None, **options)
        from grpcls.report.files import check_target

        check_target(output)
        return command(*arguments, format=format or _format_of(output), output=output, **options)

    return settled


def emit(
    table: "Table",
    format: str = "table",
    output: Path | None = None,
    inputs: Iterable[object] = (),
    *,
    text: str | None = None,
    document: object = None,
) -> None:
    """Print or save a table, then print its notes.

    Parameters
    ----------
    inputs : iterable
        The paths that the command read, which ``output`` must not be. Other values are ignored.
    text : str, optional
        Stands for the table in the format ``table``. ``report.text.to_text`` lays out tables.
    document : optional
        Stands for the list of rows in the format ``json``.
    """
    from grpcls.report.text import to_text

    if format == "table":
        content = to_text(table) if text is None else text
    else:
        from grpcls.report.formats import to_csv, to_json

        if format == "json":
            content = to_json(table if document is None else document)
        else:
            content = to_csv(table, "\t" if format == "tsv" else ",")
    if output is None:
        show(content)
    else:
        from grpcls.report.files import write_file

        write_file(output, content, inputs)
    for line in table.notes:
        note(line)


def show(content: str) -> None:
    """Write to standard output: as plain text to a terminal, and as exact UTF-8 elsewhere."""
    from grpcls.report.text import printable

    terminal = sys.stdout.isatty()
    text = printable(content, keep="\n\t") if terminal else content
    click.echo(text.encode(sys.stdout.encoding if terminal else "utf-8", "replace"), nl=False)


def note(text: str) -> None:
    """Tell the user something on standard error."""
    from grpcls.report.text import printable

    click.echo(printable(text, keep="\n"), err=True)


def _format_of(output: Path) -> str:
    suffix = output.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{output}: results cannot be saved as {suffix}. Use .csv or .json.")
    return FORMATS.get(suffix, "table")
