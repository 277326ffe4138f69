"""``grpcls bound``."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grpcls.cli.arguments import SOURCE
from grpcls.cli.output import emit, output_options
from grpcls.cli.reading import reading_options
from grpcls.core.errors import InputError

if TYPE_CHECKING:
    from grpcls.api.bound import Bound
    from grpcls.core.table import Table


@click.command()
@click.argument("data", nargs=-1, type=SOURCE)
@click.option("--n", "states", metavar="N", help="The number of states, at least 3.")
@click.option("--D", "discreteness", metavar="D", help="Entries are multiples of this: 0.05, 1/30.")
@click.option("--confidence", default="0.95", show_default=True, metavar="P", help="The promise.")
@click.option("--details", is_flag=True, help="Add the ranges, margins and each subclass's length.")
@click.option("--matrix", type=SOURCE, help="Add what this matrix needs.")
@click.option("--states", "names", metavar="A,B,C", help="DATA's states in order, if not 0..n-1.")
@output_options
@reading_options
def command(
    data: tuple[str, ...],
    details: bool,
    names: str | None,
    format: str,
    output: Path | None,
    **settings: Any,
) -> None:
    """Find the sequence length that names a Markov subclass.

    The subclasses are lower-triangular, upper-triangular, block-right and block-left. Given DATA,
    a table of state sequences, it also finds the length that each of them needs.

    \b
    Examples:
      grpcls bound --n 5 --D 0.05
      grpcls bound --n 6 --D 1/30 --confidence 0.99 --details
      grpcls bound --matrix chain.csv
      grpcls bound chains.csv --n 5 --D 0.05
    """
    from grpcls.api.bound import bound

    found = bound(
        data=data or None,
        state_names=[name.strip() for name in names.split(",")] if names else (),
        **settings,
    )
    if details and found.needs and format in ("csv", "tsv"):
        raise InputError(f"{format} holds one table. Leave out --details, or use --format json.")
    emit(
        found.needs or _one_table(found, details and format in ("csv", "tsv")),
        format,
        output,
        [*data, settings["matrix"]],
        text="\n".join(_sections(found, details)) if format == "table" else None,
        document=_document(found, details) if format == "json" else None,
    )


def _summary(found: "Bound") -> dict[str, Any]:
    names = ("confidence", "paper_length", "guaranteed_length", "tolerance", "working_set")
    given = {"n": found.states, "D": float(found.discreteness)}
    return given | {name: getattr(found, name) for name in names}


def _document(found: "Bound", details: bool) -> dict[str, Any]:
    names = ["guaranteed_by_subclass", "ranges", "margins"] if details else []
    if found.needs:
        names.append("needs")
    return _summary(found) | {name: getattr(found, name) for name in names}


def _one_table(found: "Bound", details: bool) -> "Table":
    """Return the summary as one row or, with the details, everything as one value to a row."""
    from grpcls.core.table import Table

    summary = _summary(found) | {"working_set": ", ".join(f"f_{k}" for k in found.working_set)}
    if not details:
        return Table.from_rows(list(summary), [list(summary.values())])
    rows: list[tuple[Any, ...]] = [(name, None, None, None, v) for name, v in summary.items()]
    for name, length in found.guaranteed_by_subclass.items():
        rows.append(("guaranteed_length", name, None, None, length))
    for row in found.ranges:
        rows += [(end, row["subclass"], None, row["k"], row[end]) for end in ("least", "most")]
    for row in found.margins:
        rows.append(("margin", row["subclass"], row["rival"], row["k"], row["margin"]))
    return Table.from_rows(("quantity", "subclass", "rival", "k", "value"), rows)


def _sections(found: "Bound", details: bool) -> Iterator[str]:
    from grpcls.report.text import to_text
    from grpcls.theory.esm import spell

    confidence = f"{100 * found.confidence:.12g}%"
    yield (
        f"n = {found.states}, D = {spell(found.discreteness)}: tolerance {found.tolerance:.5g} "
        f"on the features k = {', '.join(map(str, found.working_set))}\n\n"
        f"Paper's length:    {found.paper_length}\n"
        f"  Puts a feature within the tolerance {confidence} of the time only if transitions are "
        "independent.\n"
        f"Guaranteed length: {found.guaranteed_length}\n"
        f"  Lets markov-subclass name the subclass at least {confidence} of the time, for every "
        "matrix and start.\n"
    )
    if details:
        yield from map(to_text, _paper_tables(found))
    if found.needs:
        yield to_text(found.needs)


def _paper_tables(found: "Bound") -> Iterator["Table"]:
    """Lay out tables 2-5, with one row for each feature, and the length for each subclass."""
    from grpcls.core.table import Table
    from grpcls.theory.esm import offsets

    features = offsets(found.states)
    ranges: dict[str, list[Any]] = {"k": list(features)}
    for row in found.ranges:
        span = f"{row['least']:.4g} - {row['most']:.4g}" if row["most"] else "0"
        ranges.setdefault(row["subclass"], []).append(span)
    yield Table(ranges, "Table 2. The range of each feature")

    stages: dict[tuple[int, str], dict[str, dict[int, float]]] = {}
    for row in found.margins:
        rivals = stages.setdefault((row["stage"], row["subclass"]), {})
        rivals.setdefault(row["rival"], {})[row["k"]] = row["margin"]
    for (stage, subclass), rivals in stages.items():
        columns: dict[str, list[Any]] = {"k": [*features, "largest"]}
        for rival, margins in rivals.items():
            columns[rival] = [*map(margins.get, features), max(margins.values())]
        yield Table(columns, f"Table {stage + 2}. Stage {stage}: margins that set {subclass} apart")

    lengths = found.guaranteed_by_subclass.items()
    yield Table.from_rows(("subclass", "length"), lengths, "The guaranteed length of each subclass")
