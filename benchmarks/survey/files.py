"""The commands that read tables, their functions and the estimator, with every rule and test."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl

import grpcls
from benchmarks.measure import GRPCLS
from benchmarks.survey import plain, scripts
from benchmarks.survey.cases import Case, Task, Work
from benchmarks.survey.simulations import MARKOV, TWO_CLASSES
from grpcls.homogeneity import TESTS
from grpcls.rules import RULES

ROWS = 400_000
OPTIONS = {
    "wishart": {"features": ["x1"]},
    "markov-subclass": {"options": {"n": 5}},
    # These do the same job as their scripts, which choose no options.
    "markov-chain": {"options": {"order": 1, "backoff": 5, "position": False}},
    "student-t": {"options": {"df": 5}},
}
CHOOSING = ("markov-chain choosing its options", "student-t choosing its df")


class Shape(NamedTuple):
    """A table. ``sizes`` cuts a number of rows into groups, of which every other has no label."""

    sizes: Callable[[int], np.ndarray]
    rows: int = ROWS
    classes: int = 2
    dim: int = 3
    states: int = 5


def _of_size(size: int) -> Callable[[int], np.ndarray]:
    return lambda rows: np.full(rows // size, size)


def _all_different(rows: int) -> np.ndarray:
    return np.arange(2, (2 * rows) ** 0.5, dtype=int)


SHAPES = {
    "tiny groups": Shape(_of_size(2)),
    "8 huge groups": Shape(lambda rows: np.full(8, rows // 8)),
    "all sizes differ": Shape(_all_different),
    "training of 10^6": Shape(lambda rows: np.tile([rows // 40, 50], 40), rows=2 * 10**6),
    "50 classes": Shape(_of_size(10), rows=ROWS // 2, classes=50),
    "50 ragged classes": Shape(_all_different, classes=50),
    "200 features": Shape(_of_size(10), rows=40_000, dim=200),
    "100 states": Shape(_of_size(100), states=100),
}
FEW_SHAPES = ("tiny groups", "all sizes differ")
"""For the slow cases."""
READINGS = {"many groups": (5, 20), "50 objects": (50, 20), "long": (5, 8_000)}
"""Objects and rounds."""


def cases(folder: Path) -> Iterator[Case]:
    for name, shape in SHAPES.items():
        for item in ["auto", *RULES.homes, *CHOOSING]:
            if _suits(item.split()[0], shape):
                yield Case("classify()", name, item, partial(_classify, folder, name, item))
        if shape.states == 5:
            for rule in ("normal-bayes", "auto") if name in FEW_SHAPES else ("normal-bayes",):
                yield Case("frame", name, rule, partial(_frame, folder, name, rule))
                yield Case("estimator", name, rule, partial(_estimator, folder, name, rule))
    for rule, name, command in product(
        ("auto", "normal-bayes"), FEW_SHAPES, ("classify", "evaluate", "fit")
    ):
        yield Case(command, name, rule, partial(_command, folder, name, rule, command))
    for name in READINGS:
        for test in TESTS.homes:
            yield Case("check_homogeneity()", name, test, partial(_homogeneity, folder, name, test))


def _suits(rule: str, shape: Shape) -> bool:
    if shape.states > 5:
        return rule in ("auto", "markov-chain", "markov-lda")
    if rule in (*MARKOV, "wishart") and shape.dim > 3:
        return False
    return rule != "optimal" and not (rule in TWO_CLASSES and shape.classes > 2)


def _classify(folder: Path, name: str, item: str, scale: float) -> Work:
    rule = item.split()[0]
    path = _table(folder, name, scale, rule in MARKOV or SHAPES[name].states > 5)
    ours = partial(grpcls.classify, path, rule=rule, **OPTIONS.get(item, {}))
    return _work(ours, path, scripts.FOR_RULES.get(item))


def _frame(folder: Path, name: str, rule: str, scale: float) -> Work:
    path = _table(folder, name, scale, False)
    table, script = _read(path), scripts.FOR_RULES.get(rule)
    ours = partial(grpcls.classify, table, rule=rule)
    return _work(ours, path)._replace(script=script and partial(script, table))


def _estimator(folder: Path, name: str, rule: str, scale: float) -> Work:
    path = _table(folder, name, scale, False)
    table = _read(path)
    known, new = map(scripts.Arrays.of, (table.dropna(), table[table["label"].isna()]))

    def ours() -> None:
        grpcls.GroupClassifier(rule).fit(*known).predict_groups(new.rows, new.groups)

    script = None if rule == "auto" else partial(scripts.estimator, known, new)
    return _work(ours, path)._replace(script=script)


def _command(folder: Path, name: str, rule: str, command: str, scale: float) -> Work:
    path = _table(folder, name, scale, False)
    output = folder / ("model.grpcls" if command == "fit" else "answers.csv")
    return _work([*GRPCLS, command, path, "--rule", rule, "--output", output], path)


def _homogeneity(folder: Path, name: str, test: str, scale: float) -> Work:
    path = _readings(folder, name, scale)
    script = partial(scripts.homogeneity, plain.TESTS[test])
    return _work(partial(grpcls.check_homogeneity, path, test=test), path, script)


def _work(ours: Task | list[object], path: Path, script: Callable | None = None) -> Work:
    return Work(ours, partial(pl.read_csv, path), script and (lambda: script(_read(path))))


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"label": str})


@cache
def _table(folder: Path, name: str, scale: float, of_states: bool) -> Path:
    shape, rng = SHAPES[name], np.random.default_rng(1)
    sizes = shape.sizes(round(shape.rows * scale))
    groups = np.repeat(np.arange(len(sizes)), sizes)
    classes = groups // 2 % shape.classes
    if of_states:
        steps = rng.binomial(shape.states, 0.3 + 0.4 * classes / shape.classes)
        columns = {"state": np.cumsum(steps) % shape.states}
    else:
        offsets = 0.1 * classes + 0.3 * rng.normal(size=(shape.dim, len(sizes)))[:, groups]
        columns = {f"x{at + 1}": x for at, x in enumerate(rng.normal(10 + offsets))}
    path = folder / f"{name} {scale} {of_states}.csv"
    pl.DataFrame({"group": groups, "label": classes, **columns}).with_columns(
        group=pl.format("g{}", "group"),
        label=pl.when(pl.col("group") % 2 == 0).then(pl.format("c{}", "label")),
    ).write_csv(path, float_precision=6)
    return path


@cache
def _readings(folder: Path, name: str, scale: float) -> Path:
    objects, rounds = READINGS[name]
    rows = np.arange(round(ROWS * scale))
    noise = np.random.default_rng(1).normal(size=len(rows))
    columns = {"group": rows // (objects * rounds), "object": rows // rounds % objects, "x": noise}
    path = folder / f"{name} {scale}.csv"
    pl.DataFrame(columns).write_csv(path, float_precision=6)
    return path
