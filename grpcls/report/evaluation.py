"""An evaluation in the terminal, and as a folder of tables, plots and a page."""

from collections.abc import Iterator

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.table import Table
from grpcls.groups.evaluation import SURE, Evaluation
from grpcls.report.blocks import Block, Fold, Heading, Picture
from grpcls.report.files import Folder
from grpcls.report.formats import to_csv
from grpcls.report.page import to_html
from grpcls.report.text import printable, to_text

TABLES = ("summary", "confusion", "sizes", "groups")
FILES = (
    *(f"{name}.csv" for name in TABLES),
    *(
        f"{name}.{kind}"
        for name in ("confusion", "sizes", "calibration")
        for kind in ("svg", "png")
    ),
    "report.html",
)
MOST_CLASSES = 20
"""Beyond this a confusion matrix cannot be read, and its largest mistakes are listed instead."""
MOST_MISTAKES = 50
NO_ANSWER = "(no answer)"


def tables_of(evaluation: Evaluation) -> dict[str, Table]:
    """Return the tables at full precision, under the names in :data:`TABLES`."""
    tables = (
        Table(evaluation.columns),
        evaluation.confusion,
        evaluation.by_size,
        evaluation.groups,
    )
    return dict(zip(TABLES, tables, strict=True))


def format_evaluation(evaluation: Evaluation) -> str:
    """Lay out the rules, the first one's confusion matrix, and the error against group size."""
    tables = (_rules(evaluation), _confusion(evaluation), _by_size(evaluation))
    parts = [*map(to_text, filter(len, tables)), *map(printable, evaluation.findings)]
    return "\n".join(parts).rstrip() + "\n"


def write_evaluation(evaluation: Evaluation, folder: Folder) -> None:
    """Write :data:`FILES`, less the plots that this evaluation has nothing for."""
    page = list(_page(evaluation))
    files: dict[str, str | bytes] = {
        f"{name}.csv": to_csv(table) for name, table in tables_of(evaluation).items()
    }
    for block in page:
        if isinstance(block, Picture):
            files |= block.files
    folder.write(files | {"report.html": to_html("Cross-validation by group", page)})


def _page(evaluation: Evaluation) -> Iterator[Block]:
    from grpcls.report import evaluation_plots as plots

    leader = evaluation["rule"][0]
    yield from (*evaluation.findings, *evaluation.notes)
    yield _rules(evaluation)
    yield "Log-loss is lower for better probabilities. The intervals count groups, not rows."
    if len(evaluation.by_size):
        yield Heading("How many observations are enough")
        yield plots.by_size(evaluation.by_size, float(np.median(evaluation.groups["size"])))
        yield _by_size(evaluation)
    yield Heading("Which classes are confused")
    if len(evaluation.classes) <= MOST_CLASSES:
        yield plots.confusion(*_matrix(evaluation), leader)
        yield Fold("The same as a table", [_confusion(evaluation)])
    else:
        yield _confusion(evaluation)
    if "probability" in evaluation.groups.columns:
        yield Heading("Whether the probabilities can be believed")
        yield plots.calibration(evaluation.groups, leader)
    if len(mistakes := _mistakes(evaluation.groups)):
        yield Heading("Groups worth a second look")
        yield mistakes


def _rules(evaluation: Evaluation) -> Table:
    rows = [
        (
            row["rule"],
            _percent(row["accuracy"]),
            f"{_percent(row['low'])} to {_percent(row['high'])}",
            "" if row["log_loss"] is None else f"{row['log_loss']:.3f}",
            f"{row['sure_wrong']:,} of {row['sure']:,}" if row["sure"] else "",
        )
        for row in evaluation
    ]
    rows[-1] = (f"{rows[-1][0]} baseline", *rows[-1][1:])
    heads = ("rule", "accuracy", "95% interval", "log-loss", f"wrong above {SURE}")
    return Table.from_rows(heads, rows, evaluation.title)


def _matrix(evaluation: Evaluation) -> tuple[Array, list[str]]:
    """Return the first rule's counts ``(classes, answers)``, and the names of the answers."""
    places = {name: place for place, name in enumerate([*evaluation.classes, None])}
    counts = np.zeros((len(places) - 1, len(places)), dtype=int)
    for row in evaluation.confusion:
        if row["rule"] == evaluation["rule"][0]:
            counts[places[row["label"]], places[row["predicted"]]] = row["groups"]
    if counts[:, -1].any():
        return counts, [*evaluation.classes, NO_ANSWER]
    return counts[:, :-1], list(evaluation.classes)


def _confusion(evaluation: Evaluation) -> Table:
    (counts, answers), leader = _matrix(evaluation), evaluation["rule"][0]
    if len(counts) <= MOST_CLASSES:
        rows = ([name, *row] for name, row in zip(answers, counts.tolist(), strict=False))
        title = f"Confusion matrix of {leader}: true classes down, answers across"
        return Table.from_rows(["", *answers], rows, title)
    np.fill_diagonal(counts, 0)
    cells = np.argwhere(counts)[np.argsort(-counts[counts > 0], kind="stable")[:MOST_CLASSES]]
    worst = ([answers[true], answers[said], int(counts[true, said])] for true, said in cells)
    title = f"The most frequent confusions of {leader}"
    return Table.from_rows(["class", "taken for", "groups"], worst, title)


def _by_size(evaluation: Evaluation) -> Table:
    table = evaluation.by_size
    columns = {"size": [f"{size:,}" if size else "whole" for size in dict.fromkeys(table["size"])]}
    for rule, error in zip(table["rule"], table["error"], strict=True):
        columns.setdefault(rule, []).append(_percent(error))
    return Table(columns, "Error when held-out groups are cut to a size")


def _mistakes(groups: Table) -> Table:
    """List the groups that got another class than their label, the surest first."""
    wrong = [row for row in groups if row["predicted"] not in (row["label"], None)]
    wrong.sort(key=lambda row: -row.get("probability", 0))
    names = [name for name in groups.columns if not name.startswith("p_")]
    rows = ([row[name] for name in names] for row in wrong[:MOST_MISTAKES])
    title = f"Wrong answers, the surest first ({min(len(wrong), MOST_MISTAKES)} of {len(wrong):,})"
    return Table.from_rows(names, rows, title)


def _percent(share: float) -> str:
    return f"{share:.1%}"
