"""The files that a run leaves in its folder."""

from collections.abc import Iterator, Sequence
from itertools import chain

from grpcls.core.results import ERRORS, Results
from grpcls.report.blocks import Block, Code, Fold, Grid, Heading, Picture
from grpcls.report.files import Folder
from grpcls.report.formats import to_csv, to_json
from grpcls.report.grids import grids_of
from grpcls.report.latex import to_latex
from grpcls.report.markdown import to_markdown
from grpcls.report.page import to_html
from grpcls.report.view import View

RUN_FORMAT = 1
"""The version of ``run.json``."""
OPEN_ROWS = 40
"""A page folds longer tables away."""


def check_folder(folder: Folder, figures: bool = True) -> None:
    """Refuse, before a run starts, a folder that could not take its files."""
    names = [f"{ERRORS.name}.csv", "table.md", "table.tex", "report.html", "run.json"]
    folder.check(names + ["figure.svg", "figure.png"] * figures)


def write_run(results: Results, folder: Folder, figures: bool = True) -> list[Picture]:
    """Write a run's tables, figures, page and record, as docs/results.md lists them.

    Returns the figures, the main one first.
    """
    views = [View.of(results, quantity) for quantity in results.quantities]
    grids = list(chain.from_iterable(map(grids_of, views)))
    pictures = list(_pictures(results, views)) if figures else []
    record = to_json({"format": RUN_FORMAT, **results.record})
    opening = [results.description, *_remarks(results)]
    page = [*opening, *pictures, *folded(grids), Fold("Spec and versions", [Code(record)])]

    files: dict[str, str | bytes] = {
        f"{name}.csv": to_csv(table) for name, table in results.tables().items()
    }
    for picture in pictures:
        files |= picture.files
    files["table.md"] = to_markdown(results.title, [*opening, *grids])
    files["table.tex"] = to_latex(grids)
    files["report.html"] = to_html(results.title, page)
    files["run.json"] = record
    folder.write(files)
    return pictures


def folded(grids: Sequence[Grid]) -> Iterator[Block]:
    """Yield the first grid open if it is short, and the others folded under their captions."""
    for index, grid in enumerate(grids):
        is_open = index == 0 and len(grid.rows) <= OPEN_ROWS
        yield grid if is_open else Fold(f"Table: {grid.caption}", [grid._replace(caption="")])


def _pictures(results: Results, views: Sequence[View]) -> Iterator[Picture]:
    from grpcls.report.plot import draw

    for index, view in enumerate(views):
        if index == 0 or view.quantity.plotted:
            yield draw(view, results.title, f"figure-{view.quantity.name}" if index else "figure")


def _remarks(results: Results) -> Iterator[Block]:
    yield from results.notes
    if results.failures:
        yield Heading("Cells that failed")
        yield from map(Code, results.failures)
        yield Heading("Results of the others")
