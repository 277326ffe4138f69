"""Results laid out as a paper would print them: rules down the side, swept values across."""

from collections.abc import Iterator, Sequence

from grpcls.core.errors import counted
from grpcls.core.results import TOTAL, Row
from grpcls.core.table import Cell
from grpcls.report.blocks import Box, Grid
from grpcls.report.estimates import CAPPED, estimate, is_bound
from grpcls.report.text import shown
from grpcls.report.view import METHOD_WORDS, Dimension, Entry, View, describe, grouped

MOST_ACROSS = 8
"""A sweep with more values runs down the page."""
MOST_IN_A_BOX = 2
"""Classes whose values stand side by side in one cell."""
_MISSING = "–"


def grids_of(view: View, most_rows: int = 200) -> list[Grid]:
    """Lay out a quantity: its main parts with their intervals, then any others, such as classes.

    A grid is cut short at ``most_rows``, and its footnote then names the file that has them all.
    """
    label, main = view.quantity.label, view.main_parts
    if not view.sweeps:
        return [_grid(view, label, most_rows)]
    is_named = len(main) == 1 and view.part.values != [TOTAL]
    caption = f"{label}, {shown(main[0])}" if is_named else label
    grids = [_grid(view.only(main), caption, most_rows)]
    if others := [part for part in view.part.values if part not in main]:
        joined = 1 < len(others) <= MOST_IN_A_BOX
        caption = f"{label}, by {view.part.label}"
        if joined or len(others) == 1:
            caption += f": {'/'.join(map(shown, others))}"
        grids.append(_grid(view.only(others), caption, most_rows, joined))
    return grids


def _grid(view: View, caption: str, most_rows: int, joined: bool = False) -> Grid:
    across, *outer = view.sweeps or [view.part]
    down = [view.series]
    if across.swept and len(view.part.values) > 1 and not joined:
        down.append(view.part)
    methods = {row.method for _, row in view.entries}
    if method := view.sole_formula:
        caption += f" ({METHOD_WORDS[method]})"
    lines = list(_lines(view.entries, down, len(methods) > 1))
    names = [name for name, _ in lines]
    values = [Box(shown(value)) for value in across.values]
    turned = len(values) > MOST_ACROSS and _breadth(names) < _breadth(values)

    parts = view.part.values if joined else []
    rows: list[Sequence[Box] | str] = []
    used: list[Row] = []
    for place, entries in grouped(view.entries, outer).items():
        if len(rows) > most_rows:
            break
        rows += [describe(outer, place)] if outer else []
        own = {
            name: grouped(line, [across]) for name, line in _lines(entries, down, len(methods) > 1)
        }
        boxes = {
            name: [_box(own.get(name, {}).get((value,), []), parts) for value in across.values]
            for name in (names if turned else own)
        }
        if turned:
            rows += zip(values, *boxes.values(), strict=True)
        else:
            rows += ([name, *line] for name, line in boxes.items())
        used += (row for _, row in entries)

    footnote = _footnote(used, joined)
    if len(rows) > most_rows:
        footnote = f"These are the first rows; {view.quantity.name}.csv has all. {footnote}"
    heads = [Box(across.label), *(names if turned else values)]
    numeric = [False] + [True] * (len(heads) - 1)
    return Grid(heads, rows[:most_rows], numeric, caption, footnote.strip())


def _breadth(heads: Sequence[Box]) -> int:
    """Estimate the letters that columns of numbers take under these heads."""
    return sum(max(len(head.text), 10) for head in heads)


def _lines(
    entries: Sequence[Entry], down: Sequence[Dimension], name_methods: bool
) -> Iterator[tuple[Box, list[Entry]]]:
    """Yield each line's name and entries. A simulation comes first, then its formulas."""
    for key, own in grouped(entries, down).items():
        for method, words in METHOD_WORDS.items():
            if line := [entry for entry in own if entry[1].method == method]:
                detail = words if name_methods and method != "simulated" else ""
                yield Box(describe(down, key), detail), line


def _box(entries: Sequence[Entry], parts: Sequence[Cell]) -> Box:
    """Write one value with its interval, or those of several ``parts`` side by side."""
    if not (entries and parts):
        return estimate(entries[0][1]) if entries else Box(_MISSING)
    texts: dict[Cell, str] = {row.part: estimate(row).text for _, row in entries}
    return Box("/".join(texts.get(part, _MISSING) for part in parts))


def _footnote(rows: Sequence[Row], joined: bool) -> str:
    sentences = []
    trials = sorted({row.trials for row in rows if row.trials})
    if trials and not joined:
        least = f"{trials[0]:,} to " if len(trials) > 1 else ""
        intervals = ", with 95% intervals" if any(row.low is not None for row in rows) else ""
        sentences.append(f"Simulated in {least}{counted(trials[-1], 'trial')}{intervals}.")
    if any(map(is_bound, rows)):
        sentences.append("Where none was seen, < marks the upper bound.")
    if any(row.capped for row in rows):
        sentences.append(f"{CAPPED} The cap on trials came before the precision.")
    return " ".join(sentences)
