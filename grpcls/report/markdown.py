"""A report as GitHub's Markdown."""

import html
import re
from collections.abc import Iterable
from textwrap import indent

from grpcls.core.table import Table
from grpcls.report.blocks import Block, Code, Fold, Grid, Heading, Picture
from grpcls.report.text import padded, printable

_MARKUP = re.compile(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])|<(?![ \d])|&(?=\S)|^[#>]")


def to_markdown(title: str, blocks: Iterable[Block]) -> str:
    """Return a Markdown document. It refers to each picture by the name of its PNG file."""
    return _blocks([Heading(title, 1), *blocks]) + "\n"


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, filter(None, blocks)))


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_escape(text)}"
        case Table():
            return _grid(Grid.of(block))
        case Grid():
            return _grid(block)
        case Picture(name, _, _, caption, alt):
            return f"![{_escape(alt or caption)}]({name}.png)"
        case Code(text):
            return indent(printable(text, keep="\n"), "    ")
        case Fold(summary, blocks):
            inside = _blocks(blocks)
            return f"<details><summary>{html.escape(summary)}</summary>\n\n{inside}\n\n</details>"
    return _escape(block)


def _grid(grid: Grid) -> str:
    blanks = [""] * (len(grid.heads) - 1)
    rows = (
        [f"**{_escape(row)}**", *blanks] if isinstance(row, str) else [_escape(str(b)) for b in row]
        for row in [grid.heads, *grid.rows]
    )
    columns = []
    for texts, numeric in zip(zip(*rows, strict=True), grid.numeric, strict=True):
        head, *body = padded(texts, numeric)
        columns.append([head, "-" * max(1, len(head) - 1) + (":" if numeric else "-"), *body])
    table = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    caption = f"**{_escape(grid.caption)}**" if grid.caption else ""
    return "\n\n".join(filter(None, [caption, table, _escape(grid.footnote)]))


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(" ".join(text.split())))
