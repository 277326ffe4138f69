"""A report as one HTML page, which loads nothing and runs nothing."""

import html
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from grpcls.core.table import Table
from grpcls.report.blocks import Block, Box, Code, Fold, Grid, Heading, Picture
from grpcls.report.text import printable

_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
{body}
</body>
</html>
"""
_SHORT = 22
"""Letters in a cell beyond which its detail starts a new line."""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def to_html(title: str, blocks: Iterable[Block], contents: bool = False) -> str:
    """Return a self-contained page. With ``contents``, links to its main headings come first.

    Examples
    --------
    >>> page = to_html("Lots", ["A paragraph.", Heading("Counts"), Table({"lot": ["a", "b"]})])
    """
    blocks = list(blocks)
    body = _blocks(blocks)
    if contents:
        main = (block for block in blocks if isinstance(block, Heading) and block.level == 2)
        links = (f'<a href="#{_anchor(text)}">{_escape(text)}</a>' for text, _ in main)
        body = f"<nav>{' '.join(links)}</nav>\n{body}"
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return _PAGE.format(title=_escape(title), policy=_POLICY, style=style, body=body)


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_block, filter(None, blocks)))


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f'<h{level} id="{_anchor(text)}">{_escape(text)}</h{level}>'
        case Table():
            return _grid(Grid.of(block))
        case Grid():
            return _grid(block)
        case Picture(_, svg, _, caption, alt):
            source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
            image = f'<img alt="{_escape(alt or caption)}" src="{source}">'
            return f"<figure>{image}{_tag('figcaption', caption)}</figure>"
        case Code(text):
            return _tag("pre", text)
        case Fold(summary, blocks):
            return f"<details>{_tag('summary', summary)}\n{_blocks(blocks)}\n</details>"
    return _tag("p", block)


def _grid(grid: Grid) -> str:
    def line(row: Iterable[Box] | str, tag: str = "td") -> str:
        if isinstance(row, str):
            return f'<tr><th colspan="{len(grid.heads)}">{_escape(row)}</th></tr>\n'
        cells = (_box(tag, *pair) for pair in zip(row, grid.numeric, strict=True))
        return f"<tr>{''.join(cells)}</tr>\n"

    footnote = f'<p class="footnote">{_escape(grid.footnote)}</p>' if grid.footnote else ""
    return (
        f"<figure>{_tag('figcaption', grid.caption)}<table>\n"
        f"<thead>{line(grid.heads, 'th')}</thead>\n"
        f"<tbody>{''.join(map(line, grid.rows))}</tbody>\n"
        f"</table>{footnote}</figure>"
    )


def _box(tag: str, box: Box, numeric: bool) -> str:
    kinds = f"{'number' if numeric else ''} {box.tone}".strip()
    opening = f'{tag} class="{kinds}"' if kinds else tag
    gap = "<br>" if len(box.text) + len(box.detail) > _SHORT and box.detail else " "
    content = f"{_escape(box.text)}{gap}{_tag('small', box.detail)}".strip()
    return f"<{opening}>{content}</{tag}>"


def _tag(tag: str, text: str) -> str:
    return f"<{tag}>{_escape(text)}</{tag}>" if text else ""


def _anchor(text: str) -> str:
    return _escape("-".join(text.lower().split()))


def _escape(text: str) -> str:
    return html.escape(printable(text, keep="\n"))
