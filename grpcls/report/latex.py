"""Tables as LaTeX."""

import re
from collections.abc import Iterable, Sequence

from grpcls.report.blocks import Box, Grid
from grpcls.report.text import printable

PAGE_ROWS = 24
"""A longer table may break across pages."""

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"${character}$" for character in "<>|"}
    | {character: f"{{{character}}}" for character in "[*"}  # the line break before takes these
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"±": r"$\pm$", "†": r"\dag{}", "–": "--", "²": "$^2$", "≤": r"$\le$", "≥": r"$\ge$"}
)
_HEADING = r"\addlinespace\multicolumn{%d}{l}{\emph{%s}} \\"
_OPENING = r"""% Needs \usepackage{booktabs,longtable}.
\providecommand{\stacked}[2]{\begin{tabular}[t]{@{}r@{}}#1\\[-0.6ex]\scriptsize#2\end{tabular}}
"""
_SHORT = r"""\begin{table}
\centering\small
\caption{%(caption)s}\smallskip
\begin{tabular}{%(columns)s}
\toprule
%(heads)s
\midrule
%(rows)s
\bottomrule
\end{tabular}
\end{table}
"""
_LONG = r"""{\small
\begin{longtable}{%(columns)s}
\caption{%(caption)s} \\
\toprule
%(heads)s
\midrule\endhead
%(rows)s
\bottomrule
\end{longtable}}
"""
_EXPONENT = re.compile(r"(?<=\d)e\+?(-?)0*(\d+)")
_MINUS = re.compile(r"(?<![^ (])-(?=\d)")


def to_latex(grids: Iterable[Grid]) -> str:
    """Return one table for each grid."""
    return "\n".join([_OPENING, *map(_table, grids)])


def _table(grid: Grid) -> str:
    def line(row: Sequence[Box] | str) -> str:
        if isinstance(row, str):
            return _HEADING % (len(grid.heads), _escape(row))
        return " & ".join(map(_box, row, grid.numeric)) + r" \\"

    return (_SHORT if len(grid.rows) <= PAGE_ROWS else _LONG) % {
        "caption": _escape(f"{grid.caption}. {grid.footnote}".strip()),
        "columns": "".join("r" if numeric else "l" for numeric in grid.numeric),
        "heads": " & ".join(_box(head, numeric=False) for head in grid.heads) + r" \\",
        "rows": "\n".join(map(line, grid.rows)),
    }


def _box(box: Box, numeric: bool) -> str:
    """Set a cell. An interval goes under its value, so that the table fits a page."""
    text, detail = _escape(box.text), _escape(box.detail)
    if not numeric:
        return rf"{text} {{\scriptsize {detail}}}" if detail else text
    text, detail = _number(text), _number(detail)
    return rf"\stacked{{{text}}}{{{detail}}}" if detail else text


def _number(text: str) -> str:
    return _EXPONENT.sub(r"${\\cdot}10^{\1\2}$", _MINUS.sub("$-$", text))


def _escape(text: str) -> str:
    return printable(text).translate(_SPECIAL)
