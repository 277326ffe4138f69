"""Run every cell of a spec and collect the results."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grpcls.core.results import Point, Results, Row
from grpcls.core.settings import convert, is_list, is_number
from grpcls.runner.chunks import describe_failure
from grpcls.runner.jobs import Job
from grpcls.runner.keys import versions
from grpcls.runner.ledger import Ledger
from grpcls.runner.schedule import run_jobs
from grpcls.runner.spec import GridCell, Spec, describe_point
from grpcls.runner.workers import Workers


def run_cells(
    spec: Spec,
    cells: Sequence[GridCell],
    ledger: Ledger,
    workers: Workers,
    *,
    progress: bool = False,
    command: Sequence[str] = (),
) -> Results:
    """Run what the ledger lacks. ``command`` is how a user would run the whole spec again."""
    jobs = [[Job(item, cell.budget, ledger) for item in cell.experiments] for cell in cells]
    every_job = [job for own in jobs for job in own]
    run_jobs(every_job, workers, spec.name if progress else None)
    rows: list[tuple[Point, Row]] = []
    failures = []
    for cell, own in zip(cells, jobs, strict=True):
        errors = {name: error for job in own for name, error in job.failures.items()}
        totals = {name: total for job in own for name, total in job.totals.items()}
        try:
            rows.extend((cell.point, row) for row in cell.study.rows(totals))
        except Exception as error:
            errors = errors or {"its formulas": describe_failure(error)}
        if errors:
            failures.append(_failure(cell.point, errors, command))
    return Results(
        name=spec.name,
        title=spec.header.title or spec.name,
        variables=tuple(spec.variables),
        rows=tuple(rows),
        layout=spec.header.figure,
        description=spec.header.description,
        notes=(*spec.document.notes, *_notes(cells, rows)),
        failures=tuple(failures),
        record=_record(spec, cells),
    )


def _failure(point: Point, errors: Mapping[str, str], command: Sequence[str]) -> str:
    """Say what failed in a cell, and give the command that runs that cell alone."""
    culprits: dict[str, str] = {}
    for name, error in errors.items():
        culprits.setdefault(error, name)  # a difference fails whenever one of its rules does
    causes = "; ".join(f"{name} raised {error}" for error, name in culprits.items())
    settings = [word for name, label in point.items() for word in ("--set", f"{name}={label}")]
    replay = shlex.join([*command, *settings, "--workers", "1", "--out", "replay"])
    return f"{describe_point(point) or 'The cell'}: {causes}. To replay it: {replay}"


def _notes(cells: Sequence[GridCell], rows: Sequence[tuple[Point, Row]]) -> Iterator[str]:
    skips = [(cell.point, skip) for cell in cells for skip in cell.skipped]
    for name, count in Counter(skip.name for _, skip in skips).items():
        point, reason = next((point, skip.reason) for point, skip in skips if skip.name == name)
        yield (
            f'"{name}" is left out of {count:,} of {len(cells):,} cells. '
            f"At {describe_point(point)}: {reason}"
        )
    if failing := {row.series: None for _, row in rows if row.part == "failed"}:
        yield (
            f"{', '.join(failing)} named no class for some groups. These count as errors, "
            "and the table of events gives their share."
        )


def _record(spec: Spec, cells: Sequence[GridCell]) -> dict[str, Any]:
    """Return the spec with its overrides and defaults, in a form that runs again as it stands."""
    budget = cells[0].budget
    resolved = {"seed": budget.seed, "trials": budget.cap, **spec.document.tree}
    return {"spec": _plain(resolved), "seed": budget.seed, "versions": versions()}


def _plain(tree: Any) -> Any:
    """Turn text into a number where that loses nothing, and objects into text."""
    if isinstance(tree, Mapping):
        return {str(key): _plain(item) for key, item in tree.items()}
    if is_list(tree):
        return [_plain(item) for item in tree]
    if isinstance(tree, float):
        return float(tree)
    if is_number(tree) and str(tree).lstrip("-").replace(".", "", 1).isdigit():
        number = convert(tree, float if "." in str(tree) else int)
        return number if str(number) == str(tree) else tree
    return tree if tree is None or isinstance(tree, bool) else str(tree)
