"""Draw a data file from a spec."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, inside
from grpcls.core.limits import MAX_TRIAL_NUMBERS
from grpcls.core.protocols import Truth
from grpcls.core.settings import build_from, convert
from grpcls.core.table import Cell, Table
from grpcls.runner.jobs import Budget
from grpcls.runner.keys import content_key, stream
from grpcls.runner.plugins import plugged
from grpcls.runner.spec import Spec, SpecSource, describe_point
from grpcls.studies.design import Design, Size


class Generated(NamedTuple):
    """Training groups followed by unlabelled ones, and the true labels of the latter."""

    data: Table
    truth: Table


def generate(
    spec: SpecSource,
    groups: int | str = 20,
    *,
    seed: int | str | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins: Iterable[str | Path] = (),
) -> Generated:
    """Draw a spec's training data once, and ``groups`` groups whose classes follow its priors.

    The spec needs no rules. If it has a sweep, the first point is used. The other parameters are
    those of :func:`grpcls.simulate`.
    """
    with inside("--groups"):
        count: int = convert(groups, Size)
    loaded = Spec.load(spec, overrides, seed=seed)
    point, values = next(loaded.points())
    with plugged(plugins), loaded.document.locating():
        keys = loaded.keys(values)
        if "group_size" not in keys:
            raise InputError("only a spec with classes and a group_size can be drawn from.")
        design, budget = build_from(Design, keys), build_from(Budget, keys)
        problem = design.problem
    assert problem.truth is not None
    numbers = (sum(problem.train_rows) + count * design.group_size) * len(problem.features)
    if numbers > MAX_TRIAL_NUMBERS:
        raise InputError(
            f"the file would hold {numbers:,} numbers, and the limit is {MAX_TRIAL_NUMBERS:,}. "
            "Ask for fewer --groups, or smaller sizes."
        )
    rng = stream(budget.seed, content_key(problem.truth)[0], 0, "generate")
    chosen = rng.choice(len(problem.classes), count, p=problem.priors)
    training = list(_training(problem.truth, rng))
    new = _new_groups(problem.truth, chosen, rng)

    labels: list[Cell] = [problem.classes[index] for index, _ in training] + [None] * count
    names = _numbered("train", len(training)) + _numbered("new", count)
    parts = [rows for _, rows in training] + new
    owners = np.repeat(np.arange(len(parts)), [len(rows) for rows in parts]).tolist()
    columns = {
        "group": [names[owner] for owner in owners],
        "label": [labels[owner] for owner in owners],
        **dict(zip(problem.features, np.concatenate(parts).T.tolist(), strict=True)),
    }
    notes = (f"Drawn at {describe_point(point)}; --set chooses another point.",) if point else ()
    truth = {"group": names[-count:], "label": [problem.classes[index] for index in chosen]}
    return Generated(Table(columns, notes=notes), Table(truth))


def _training(truth: Truth, rng: np.random.Generator) -> Iterator[tuple[int, Array]]:
    for index, size in enumerate(truth.train_sizes):
        for rows in truth.train[index].sample(rng, truth.train_groups, size):
            yield index, rows


def _new_groups(truth: Truth, classes: Array, rng: np.random.Generator) -> list[Array]:
    present, counts = np.unique(classes, return_counts=True)
    drawn = {
        index: iter(truth.groups[index].sample(rng, count, truth.group_size))
        for index, count in zip(present.tolist(), counts.tolist(), strict=True)
    }
    return [next(drawn[index]) for index in classes.tolist()]


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}-{number + 1:0{len(str(count))}}" for number in range(count)]
