"""The report of a reproduction: for a browser, for a repository's page and for a terminal."""

from collections.abc import Iterator, Sequence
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
    'not survived, and "added" that the check is ours. A formula check compares a simulated value '
    "with its exact value or a bound. Our intervals are 95% ones."
)
_TABLES = "Tables"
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
    for finding in run.findings:
        if len(finding.comparisons) > 1:
            yield Fold(f"Compared: {finding.claim.claim}", [_details(finding)])
    views = (View.of(results, quantity) for quantity in results.quantities)
    grids = [grids_of(view, MOST_ROWS)[0] for view in views]
    yield Fold(_TABLES, [*results.notes, *grids])


def _verdicts(findings: Sequence[Finding]) -> Grid:
    """Give each claim a row, with one of its comparisons."""
    rows = []
    for finding in findings:
        claim, example, count = finding.claim, finding.example, len(finding.comparisons)
        boxes = [Box()] * 3
        if example:
            where = Box(example.found.where, f"(1 of {count:,})" if count > 1 else "")
            boxes = [where, _published(example, finding), estimate(example.found.row)]
        verdict = Box(finding.verdict, tone=_TONES.get(finding.verdict, ""))
        if finding.problem:
            verdict = Box(finding.verdict, "unexpected", "bad")
        rows.append([Box(claim.claim, claim.reason), *boxes, verdict])
    heads = ["Claim", "Where", "Paper", "Ours", "Verdict"]
    return Grid(list(map(Box, heads)), rows, [head == "Ours" for head in heads])


def _published(comparison: Comparison, finding: Finding) -> Box:
    if comparison.paper:
        return comparison.paper.words
    reference = f"reference: {comparison.reference.words}" if comparison.reference else ""
    return Box("lost" if finding.verdict == "lost" else "–", reference)


def _details(finding: Finding) -> Grid:
    """Give each of a claim's comparisons a row, leaving out columns that would be empty."""
    shown = finding.comparisons[:MOST_ROWS]
    columns = {
        "Where": [Box(each.found.where) for each in shown],
        "Paper": [each.paper.words if each.paper else Box() for each in shown],
        "Ours": [estimate(each.found.row) for each in shown],
        "Reference": [each.reference.words if each.reference else Box() for each in shown],
        "Verdict": list(map(_mark, shown)),
    }
    columns = {head: boxes for head, boxes in columns.items() if any(map(str, boxes))}
    rows = list(zip(*columns.values(), strict=True))
    numeric = [head not in ("Where", "Verdict") for head in columns]
    cut = "These are the first rows; claims.csv has all." * (len(finding.comparisons) > len(shown))
    return Grid(list(map(Box, columns)), rows, numeric, footnote=cut)


def _mark(comparison: Comparison) -> Box:
    if not comparison.meets_reference:
        return Box("misses the reference", tone="bad")
    verdict = "differs" if comparison.differs else "agrees"
    return Box(verdict, tone=_TONES[verdict]) if comparison.paper else Box()
