"""A spec: read, changed by overrides, and expanded into a grid of checked cells."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from grpcls.core.errors import InputError, NotWholeError, inside, unknown
from grpcls.core.limits import MAX_CELLS
from grpcls.core.results import Layout, Point
from grpcls.core.settings import as_mapping, build_from, convert, settings_of
from grpcls.runner.bundled import find_spec
from grpcls.runner.jobs import Budget
from grpcls.runner.loader import Document, read_document
from grpcls.runner.sweep import Variable, references, substitute
from grpcls.studies import STUDIES
from grpcls.studies.protocols import Experiment, Skipped, Study

SpecSource = str | Path | Mapping[str, Any] | None

RESERVED = ("rule", "class", "method", "error", "value", "low", "high", "trials")
"""Columns of the results, which a swept variable cannot be named after."""


@dataclass(frozen=True)
class Header:
    """The keys that belong to a spec as a whole."""

    title: str = ""
    description: str = ""
    sweep: Mapping[str, Any] | None = None
    figure: Layout = field(default_factory=Layout)


class GridCell(NamedTuple):
    """One point of the grid, checked and ready to run."""

    point: Point
    values: Mapping[str, Any]
    """What the labels in ``point`` stand for."""
    budget: Budget
    study: Study
    experiments: Sequence[Experiment]
    skipped: Sequence[Skipped]


@dataclass(frozen=True)
class Spec:
    """A spec as written, before its variables take values."""

    document: Document
    header: Header
    body: Mapping[str, Any]
    variables: Mapping[str, Variable]
    path: Path | None
    overrides: Mapping[str, Any]

    @classmethod
    def load(
        cls, source: SpecSource, overrides: Mapping[str, Any] | None = None, **keys: Any
    ) -> Self:
        """Read a path, a bundled name or a mapping.

        ``overrides`` replace values by dotted key, and so do those ``keys`` that are not None.
        """
        changes = {**(overrides or {}), **{key: keys[key] for key in keys if keys[key] is not None}}
        if isinstance(source, Mapping):
            return cls._parse(Document(source, "spec"), None, changes)
        path = find_spec(source)
        return cls._parse(read_document(path), path, changes)

    def changed(self, overrides: Mapping[str, Any]) -> Self:
        """Return the spec with further overrides, and no layout for figures."""
        return self._parse(self.document, self.path, {**overrides, "figure": {}})

    @classmethod
    def _parse(cls, document: Document, path: Path | None, overrides: Mapping[str, Any]) -> Self:
        with document.locating():
            tree = as_mapping(document.tree)
            used = set(references(tree))
            for key, value in overrides.items():
                tree, place = _overridden(tree, key, value)
                document = document.changed(tree, place)
            if isinstance(sweep := tree.get("sweep"), Mapping):
                idle = used.difference(references(tree))  # every use was overridden
                tree["sweep"] = {name: sweep[name] for name in sweep if name not in idle}
        with document.locating():
            header = build_from(Header, tree)
            body = {key: tree[key] for key in tree if key not in settings_of(Header)}
            variables = _variables(header, body)
            for key, drawn in (("x", header.figure.x), ("panels", header.figure.panels)):
                if drawn is not None and drawn not in used | variables.keys():
                    raise unknown("variable", drawn, variables, "figure", key)
        return cls(replace(document, tree=tree), header, body, variables, path, overrides)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "experiment"

    def cells(self) -> list[GridCell]:
        """Return the grid, checked whole. An error names its file and line."""
        with self.document.locating():
            cells = self.grid()
            _refuse_unusable(cells)
        return cells

    def keys(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Return the keys of the cell in which the variables have ``values``."""
        keys: dict[str, Any] = substitute({"study": "errors", **self.body}, values)
        with inside("study"):
            keys["study"] = STUDIES[convert(keys["study"], str)]
        known = [*settings_of(Header), "study", *settings_of(Budget), *settings_of(keys["study"])]
        for key in keys:
            if key not in known:
                raise unknown("key", key, known, key)
        return keys

    def cell(self, point: Point, values: Mapping[str, Any]) -> GridCell:
        """Build and check one cell."""
        keys = self.keys(values)
        budget, study = build_from(Budget, keys), build_from(keys["study"], keys)
        planned = study.experiments()
        skipped = [item for item in planned if isinstance(item, Skipped)]
        experiments = [item for item in planned if not isinstance(item, Skipped)]
        return GridCell(point, values, budget, study, experiments, skipped)

    def points(self) -> Iterator[tuple[Point, dict[str, Any]]]:
        """Yield the labels and the values of the variables at each point of the grid."""
        axes = [variable.values.items() for variable in self.variables.values()]
        for choice in itertools.product(*axes):
            named = list(zip(self.variables, choice, strict=True))
            yield {name: pair[0] for name, pair in named}, {name: pair[1] for name, pair in named}

    def grid(self) -> list[GridCell]:
        """Build every cell. A span that feeds a count is rounded to whole numbers."""
        cells = []
        for point, values in self.points():
            try:
                cells.append(self.cell(point, values))
            except InputError as error:
                causes = set(references(_part(self.body, error.path)))
                spans = [name for name in causes & point.keys() if self.variables[name].is_span]
                if spans and isinstance(error, NotWholeError):
                    whole = {name: self.variables[name].rounded() for name in spans}
                    return replace(self, variables={**self.variables, **whole}).grid()
                if point and (cells or causes & point.keys()):
                    error.message = f"at {describe_point(point)}: {error.message}"
                raise
        return cells


def describe_point(point: Point) -> str:
    return ", ".join(f"{name}={label}" for name, label in point.items())


def _variables(header: Header, body: Mapping[str, Any]) -> dict[str, Variable]:
    """Read the sweep, and check it against the uses of its variables."""
    sweep = header.sweep or {}
    substitute(body, dict.fromkeys(sweep, 0))  # a misspelt $name comes before an unused variable
    used = set(references([body, sweep]))
    variables = {}
    for name, given in sweep.items():
        with inside("sweep", name):
            if name in RESERVED:
                raise InputError("the results have a column of this name. Rename the variable.")
            if name not in used:
                raise InputError(f"nothing uses it. Write ${name} where it belongs.")
            variables[name] = Variable.parse(given)
    if (count := math.prod(len(variable.values) for variable in variables.values())) > MAX_CELLS:
        raise InputError(f"the grid has {count:,} cells. Use {MAX_CELLS:,} at most.", "sweep")
    return variables


def _overridden(tree: dict[str, Any], key: str, value: Any) -> tuple[dict[str, Any], list[str]]:
    """Set a swept variable by its name, or any value by its dotted path."""
    sweep = tree.get("sweep")
    swept = isinstance(sweep, Mapping) and key in sweep and tree.get(key, f"${key}") == f"${key}"
    place = ["sweep", key] if swept else key.split(".")
    if swept and isinstance(value, str) and isinstance(named := tree["sweep"][key], Mapping):
        value = {value: named[value]} if value in named else value
    try:
        return _with(tree, place, value), place
    except (IndexError, ValueError):
        raise InputError(f"--set {key}: the spec has no such place. Check the key.") from None


def _with(tree: Any, place: Sequence[str], value: Any) -> Any:
    """Return a copy of ``tree`` with ``value`` at ``place``, sharing all that is unchanged."""
    if not place:
        return value
    if isinstance(tree, list | tuple):
        items = list(tree)
        items[int(place[0])] = _with(items[int(place[0])], place[1:], value)
        return items
    keys = as_mapping(tree)
    return keys | {place[0]: _with(keys.get(place[0], {}), place[1:], value)}


def _part(tree: Any, path: Sequence[str | int]) -> Any:
    """Return as much of the way down ``path`` as exists."""
    for step in path:
        if isinstance(tree, str) or not isinstance(tree, Mapping | Sequence):
            break
        try:
            tree = tree[step]  # type: ignore[index]
        except (LookupError, TypeError):
            break
    return tree


def _refuse_unusable(cells: Sequence[GridCell]) -> None:
    """Refuse a rule that is skipped in every cell."""
    for name, reason in cells[-1].skipped:
        if all(any(name == skip.name for skip in cell.skipped) for cell in cells):
            raise InputError(f'"{name}" cannot run: {reason}')
