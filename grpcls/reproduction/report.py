"""The report of a reproduction: for a browser, for a repository's page and for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill

from grpcls.core.table import Table
from grpcls.report.blocks import Block, Box, Code, Fold, Grid, Heading
from grpcls.report.estimates import estimate
from grpcls.report.files import Folder
from grpcls.report.formats import to_csv
from grpcls.report.grids import grids_of
from grpcls.report.markdown import to_markdown
from grpcls.report.page import to_html
from grpcls.report.text import to_text
from grpcls.report.view import View
from grpcls.reproduction.rerun import QUICK_DIVISOR, Reproduction, Rerun
from grpcls.reproduction.verdicts import Comparison, Finding

FILES = ("report.html", "report.md", "claims.csv")
TITLE = "The papers, reproduced"
MOST_ROWS = 60
"""Rows of a table in the report. The CSV files hold the rest."""

_KEY = (
    'A claim "agrees" if all our numbers are compatible with the paper\'s, given the rounding and '
    'sampling error of both, and "differs" if one is not. "Lost" means that the paper\'s value has '
    'not survived, and "added" that the check is ours. A reference is an independent value that '
    "ours must meet. A formula check compares a simulated value with its exact value or a bound. "
    "Our intervals are 95% ones."
)
_TABLES = "Tables"
_IS_NUMERIC = {
    "Claim": False,
    "Where": False,
    "Paper": True,
    "Ours": True,
    "Reference": True,
    "Verdict": False,
}
_TONES = {"agrees": "good", "differs": "notable"}


def write_report(reproduction: Reproduction, folder: Folder) -> None:
    """Write :data:`FILES`. The Markdown leaves figures and tables to the specs' folders."""
    blocks = list(_blocks(reproduction))
    brief = [
        block for block in blocks if not (isinstance(block, Fold) and block.summary == _TABLES)
    ]
    contents = to_html(TITLE, blocks, contents=True), to_markdown(TITLE, brief)
    folder.write(dict(zip(FILES, (*contents, to_csv(reproduction.table())), strict=True)))


def summary_text(reproduction: Reproduction) -> str:
    """List the verdicts, then count them, in 80 columns."""
    lines = []
    for name, paper in reproduction.papers.items():
        lines.append(fill(paper.title, 80))
        for finding in reproduction.findings(name):
            verdict = "UNEXPECTED" if finding.problem else finding.verdict
            first = f"  {verdict:<8} "
            lines.append(
                fill(finding.claim.claim, 80, initial_indent=first, subsequent_indent=" " * 11)
            )
        lines.append("")
    return "\n".join([*lines, to_text(reproduction.summary()), _outcome(reproduction), ""])


def _outcome(reproduction: Reproduction) -> str:
    if count := len(reproduction.problems):
        return f"The reproduction failed. Unexpected findings: {count:,}."
    stored = sum(run.stored.compared for runs in reproduction.reruns.values() for run in runs)
    matched = f" All {stored:,} numbers match the stored run." if stored else ""
    return f"Every verdict is the expected one.{matched}"


def _blocks(reproduction: Reproduction) -> Iterator[Block]:
    quick = f" This is a quick run, with 1/{QUICK_DIVISOR} of the trials."
    yield _outcome(reproduction) + quick * reproduction.settings.quick
    yield Code("\n".join(reproduction.problems)) if reproduction.problems else ""
    yield Grid.of(reproduction.summary())._replace(footnote=_KEY)
    for name, paper in reproduction.papers.items():
        yield Heading(paper.title)
        yield paper.source
        errata = [
            (finding.claim.claim, run.results.title)
            for run in reproduction.reruns[name]
            for finding in run.findings
            if finding.verdict == "differs"
        ]
        if errata:
            yield Table.from_rows(("Claim", "Section"), errata, title="Where we differ")
        for run in reproduction.reruns[name]:
            yield from _section(run)


def _section(run: Rerun) -> Iterator[Block]:
    results = run.results
    yield Heading(results.title, 3)
    yield f"{results.description} (Spec and folder: {results.name}.)"
    for picture in run.pictures[:1]:
        yield picture._replace(name=f"{results.name}/{picture.name}")
    if run.findings:
        yield _verdicts(run.findings)
    if details := [_details(each) for each in run.findings if len(each.comparisons) > 1]:
        yield Fold("All numbers compared", details)
    views = (View.of(results, quantity) for quantity in results.quantities)
    grids = [grids_of(view, MOST_ROWS)[0] for view in views]
    yield Fold(_TABLES, [*results.notes, *grids])


def _verdicts(findings: Sequence[Finding]) -> Grid:
    """Give each claim a row, with the most telling of its comparisons."""
    rows = []
    for finding in findings:
        row = {"Claim": Box(finding.claim.claim, finding.claim.reason)}
        if example := finding.example:
            row |= _compared(example)
        if (count := len(finding.comparisons)) > 1:
            row["Where"] = row["Where"]._replace(detail=f"(1 of {count:,})")
        row["Verdict"] = Box(finding.verdict, tone=_TONES.get(finding.verdict, ""))
        if finding.problem:
            row["Verdict"] = Box(finding.verdict, "unexpected", "bad")
        rows.append(row)
    return _grid(rows)


def _details(finding: Finding) -> Grid:
    """Give each of a claim's comparisons a row."""
    grid = _grid(list(map(_compared, finding.comparisons[:MOST_ROWS])))
    cut = "These are the first rows; claims.csv has all." * (len(finding.comparisons) > MOST_ROWS)
    return grid._replace(caption=finding.claim.claim, footnote=cut)


def _compared(comparison: Comparison) -> dict[str, Box]:
    row = {"Where": Box(comparison.found.where), "Ours": estimate(comparison.found.row)}
    if comparison.paper:
        verdict = "differs" if comparison.differs else "agrees"
        row |= {"Paper": comparison.paper.words, "Verdict": Box(verdict, tone=_TONES[verdict])}
    if comparison.reference:
        row["Reference"] = comparison.reference.words
    if not comparison.meets_reference:
        row["Verdict"] = Box("misses the reference", tone="bad")
    return row


def _grid(rows: Sequence[Mapping[str, Box]]) -> Grid:
    """Lay rows out under those heads that any of them has."""
    heads = [head for head in _IS_NUMERIC if any(head in row for row in rows)]
    boxes = [[row.get(head, Box()) for head in heads] for row in rows]
    return Grid(list(map(Box, heads)), boxes, [_IS_NUMERIC[head] for head in heads])
