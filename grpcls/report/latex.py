"""Tables as LaTeX, for the ``booktabs`` package."""

import re
from collections.abc import Iterable, Sequence

from grpcls.report.blocks import Box, Grid
from grpcls.report.text import printable

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"${character}$" for character in "<>|"}
    | {character: f"{{{character}}}" for character in "[*"}  # the line break before takes these
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"±": r"$\pm$", "†": r"\dag{}", "–": "--"}
)
_HEADING = r"\addlinespace\multicolumn{%d}{l}{\emph{%s}} \\"
_STACK = r"\begin{tabular}[t]{@{}r@{}}%s\\[-0.6ex]\scriptsize %s\end{tabular}"
_EXPONENT = re.compile(r"(?<=\d)e\+?(-?)0*(\d+)")
_MINUS = re.compile(r"(?<![^ (])-(?=\d)")


def to_latex(grids: Iterable[Grid]) -> str:
    """Return one ``table`` environment for each grid."""
    return "\n".join(["% Needs \\usepackage{booktabs}.", *map(_table, grids)])


def _table(grid: Grid) -> str:
    def line(row: Sequence[Box] | str) -> str:
        if isinstance(row, str):
            return _HEADING % (len(grid.heads), _escape(row))
        return " & ".join(map(_box, row, grid.numeric)) + r" \\"

    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{_escape(f'{grid.caption}. {grid.footnote}'.strip())}}}",
        rf"\begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in grid.numeric)}}}",
        r"\toprule",
        " & ".join(_box(head, numeric=False) for head in grid.heads) + r" \\",
        r"\midrule",
        *map(line, grid.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _box(box: Box, numeric: bool) -> str:
    """Set a cell. An interval goes under its value, so that the table fits a page."""
    text, detail = _escape(box.text), _escape(box.detail)
    if not numeric:
        return rf"{text} {{\scriptsize {detail}}}" if detail else text
    text, detail = _number(text), _number(detail)
    return _STACK % (text, detail) if detail else text


def _number(text: str) -> str:
    return _EXPONENT.sub(r"${\\cdot}10^{\1\2}$", _MINUS.sub("$-$", text))


def _escape(text: str) -> str:
    return printable(text).translate(_SPECIAL)
