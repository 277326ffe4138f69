"""How many observations are enough?"""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from grpcls.core.errors import InputError, inside, unknown
from grpcls.core.progress import progress_bar
from grpcls.core.results import Point
from grpcls.core.settings import Level, convert_at
from grpcls.core.table import Cell, Table
from grpcls.runner.ledger import open_ledger
from grpcls.runner.planning import Answer, Planner
from grpcls.runner.plugins import plugged
from grpcls.runner.spec import GridCell, Spec, SpecSource, describe_point
from grpcls.runner.sweep import substitute
from grpcls.runner.workers import open_workers
from grpcls.studies.errors import Formulas

_SIZES = ("group_size", "train_size", "train_groups")
_UNKNOWN = "_unknown"


def plan(
    spec: SpecSource,
    solve: str = "group_size",
    error: float | str = 0.01,
    *,
    trials: int | str | None = None,
    seed: int | str | None = None,
    overrides: Mapping[str, Any] | None = None,
    workers: int | Executor | None = None,
    cluster: str | None = None,
    plugins: Iterable[str | Path] = (),
    progress: bool = False,
) -> Table:
    """Find the least value of one key at which each rule's total error is at most ``error``.

    Parameters
    ----------
    spec : path, name or mapping
        As for :func:`grpcls.simulate`, like the parameters not described here.
    solve : str
        ``group_size`` (or ``length``), ``train_size``, ``train_groups``, ``shift``, a swept
        variable or a dotted key. The error must fall as it grows.
    error : float
        The total error to reach.
    trials : int, optional
        The most trials at one value; by default 1000 / ``error``. The spec's own is not used.

    Returns
    -------
    Table
        For each rule, at each point of the other swept variables: the value, its 95% interval if
        it was simulated, and the error there. Where no value is enough the value is empty, and
        ``floor`` is the error at the largest value tried.
    """
    target = convert_at("--error", error, Level)
    most = convert_at("--trials", trials, int | None)
    loaded, variable = _with_unknown(Spec.load(spec, overrides, seed=seed), solve)
    rows, notes = [], list(loaded.document.notes)
    with plugged(plugins), open_workers(workers, cluster) as pool, open_ledger(None) as ledger:
        with loaded.document.locating():
            questions = list(_questions(loaded, variable))
        for point, name, cell_at in progress_bar(questions, shown=progress):
            with loaded.document.locating(), inside(name):
                answer = Planner(cell_at, target, most, ledger, pool).solve()
            rows.append([*point.values(), name, answer.error.method, *_cells(answer)])
            if answer.value is None:
                notes.append(_floor_note(point, name, solve, target, answer))
    others = [name for name in loaded.variables if name != variable]
    columns = [*others, "rule", "method", solve, "low", "high", "error", "floor"]
    title = f"The least {solve} for a total error of {target:g}"
    return Table.from_rows(columns, rows, title, tuple(notes))


def _with_unknown(spec: Spec, key: str) -> tuple[Spec, str]:
    """Return the spec with ``key`` as a swept variable of one value, and that variable's name."""
    if key in spec.variables:
        first = next(iter(spec.variables[key].values.values()))
        return spec.changed({f"sweep.{key}": [first]}), key
    classes = spec.body.get("classes")
    if key == "shift" and isinstance(classes, Mapping) and classes:
        shifted = [name for name, law in classes.items() if isinstance(law, Mapping) and key in law]
        key = f"classes.{(shifted or list(classes))[-1]}.shift"
    elif key == "length":
        key = "group_size"
    elif key not in _SIZES and not key.startswith("classes."):
        raise unknown("key", key, [*_SIZES, "length", "shift", *spec.variables], "--solve")
    return spec.changed({key: f"${_UNKNOWN}", f"sweep.{_UNKNOWN}": [1]}), _UNKNOWN


def _questions(spec: Spec, variable: str) -> Iterator[tuple[Point, str, "partial[GridCell]"]]:
    """Yield each rule at each point, with the function that builds its cell for a value."""
    for point, values, _, study, *_ in spec.grid():
        if not isinstance(study, Formulas):
            raise InputError("only the errors of rules can be planned. Use study: errors.", "study")
        others = {name: label for name, label in point.items() if name != variable}
        entries = spec.body["rules"]
        entries = substitute(entries, values) if isinstance(entries, str) else entries
        for (name, _), entry in zip(study.rules, entries, strict=True):
            body = {key: item for key, item in spec.body.items() if key != "compare"}
            alone = replace(spec, body=body | {"rules": [entry]})
            yield others, name, partial(_cell_at, alone, values, variable)


def _cell_at(spec: Spec, values: Mapping[str, Any], variable: str, value: float) -> GridCell:
    return spec.cell({}, {**values, variable: value})


def _cells(answer: Answer) -> list[Cell]:
    if answer.value is None:
        return [None, None, None, None, answer.error.value]
    return [answer.value, answer.low, answer.high, answer.error.value, None]


def _floor_note(point: Point, name: str, key: str, target: float, answer: Answer) -> str:
    row = answer.error
    interval = "" if row.low is None else f" (95% interval {row.low:.3g} to {row.high:.3g})"
    where = f" at {describe_point(point)}" if point else ""
    return (
        f"{name}{where}: no {key} is enough for {target:g}. At {answer.tried:,.0f}, the largest "
        f"tried, the error is at a floor of {row.value:.3g}{interval}."
    )
