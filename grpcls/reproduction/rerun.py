"""Rerunning the papers' specs, and what comes of it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from grpcls.core.results import Results
from grpcls.core.settings import convert
from grpcls.core.table import Cell, Table
from grpcls.report.blocks import Picture
from grpcls.report.files import Folder
from grpcls.report.run import write_run
from grpcls.reproduction.checks import Check, check_formulas, check_stored
from grpcls.reproduction.claims import Claim, Paper
from grpcls.reproduction.selection import Finder
from grpcls.reproduction.verdicts import Finding, judge
from grpcls.runner.jobs import Budget
from grpcls.runner.ledger import open_ledger
from grpcls.runner.loader import read_document
from grpcls.runner.run import run_cells
from grpcls.runner.spec import Spec
from grpcls.runner.workers import open_workers

QUICK_DIVISOR = 20
LEAST_QUICK_TRIALS = 10
MOST_MISSES = 3
"""Misses of one check that are spelt out."""


class Rerun(NamedTuple):
    """One spec's results, and all that was checked on them."""

    results: Results
    pictures: Sequence[Picture]
    findings: Sequence[Finding]
    formulas: Check
    stored: Check

    @property
    def problems(self) -> Iterator[str]:
        yield from self.results.failures
        yield from (
            f'"{each.claim.claim}": {each.problem}' for each in self.findings if each.problem
        )
        for check in (self.formulas, self.stored):
            yield from check.misses[:MOST_MISSES]
            if (more := len(check.misses) - MOST_MISSES) > 0:
                yield f"{more:,} more of {check.compared:,} such comparisons fail."


@dataclass(frozen=True)
class Settings:
    """How the specs are rerun. ``out`` and ``against`` hold one folder for each."""

    quick: bool = False
    seed: int | None = None
    out: Path | None = None
    against: Path | None = None


def rerun(path: Path, claims: Sequence[Claim], settings: Settings) -> Rerun:
    """Run one spec afresh in this process, write its folder, and check its results."""
    changes = dict(_changes(path, settings))
    spec = Spec.load(path, changes)
    command = ["grpcls", "simulate", spec.name, *(f"--{key}={changes[key]}" for key in changes)]
    with open_workers(1) as workers, open_ledger(None) as ledger:
        results = run_cells(spec, spec.cells(), ledger, workers, command=command)
    stored = check_stored(results, settings.against / spec.name) if settings.against else Check()
    pictures = write_run(results, Folder(settings.out / spec.name)) if settings.out else []
    finder = Finder(results)
    findings = [judge(claim, finder) for claim in claims if claim.config == spec.name]
    return Rerun(results, pictures, findings, check_formulas(finder), stored)


def _changes(path: Path, settings: Settings) -> Iterator[tuple[str, int]]:
    if settings.seed is not None:
        yield "seed", settings.seed
    if settings.quick:
        trials = convert(read_document(path).tree.get("trials", Budget().cap), int)
        yield "trials", min(trials, max(LEAST_QUICK_TRIALS, trials // QUICK_DIVISOR))


@dataclass(frozen=True)
class Reproduction:
    """The verdicts on the papers' claims, with the results behind them."""

    settings: Settings
    papers: Mapping[str, Paper] = field(repr=False)
    reruns: Mapping[str, Sequence[Rerun]] = field(repr=False)
    """By paper."""

    @property
    def problems(self) -> list[str]:
        """All that is unexpected. The reproduction succeeds if there is nothing."""
        every = (run for runs in self.reruns.values() for run in runs)
        return [f"{run.results.name}: {problem}" for run in every for problem in run.problems]

    def findings(self, paper: str) -> list[Finding]:
        """Return the verdict on each of a paper's claims."""
        return [finding for run in self.reruns[paper] for finding in run.findings]

    def summary(self) -> Table:
        """Count each paper's verdicts and checks."""
        verdicts = ("agrees", "differs", "lost", "added")
        rows: list[Sequence[Cell]] = []
        for paper, runs in self.reruns.items():
            counts = Counter(finding.verdict for finding in self.findings(paper))
            formulas = sum(run.formulas.compared for run in runs)
            problems = sum(len(list(run.problems)) for run in runs)
            rows.append((paper, *map(counts.__getitem__, verdicts), formulas, problems))
        return Table.from_rows(("paper", *verdicts, "formula checks", "unexpected"), rows)

    def table(self) -> Table:
        """Return the rows of ``claims.csv``: one for each number compared."""
        names = (
            "paper config claim verdict expected where published reference ours low high differs"
        )
        rows = (
            row for paper in self.papers for f in self.findings(paper) for row in _rows(paper, f)
        )
        return Table.from_rows(names.split(), rows)


def _rows(paper: str, finding: Finding) -> Iterator[tuple[Cell, ...]]:
    claim = finding.claim
    head = (paper, claim.config, claim.claim, finding.verdict, claim.expected)
    for each in finding.comparisons:
        stated = (str(side.words) if side else None for side in (each.paper, each.reference))
        row = each.found.row
        yield (*head, each.found.where, *stated, row.value, row.low, row.high, each.differs)
    if not finding.comparisons:
        yield (*head, *[None] * 7)
