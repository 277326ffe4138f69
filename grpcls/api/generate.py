"""Draw a data file from a spec."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_TRIAL_NUMBERS
from grpcls.core.protocols import Truth
from grpcls.core.settings import build_from, convert_at
from grpcls.core.table import Cell, Table
from grpcls.runner.jobs import Budget
from grpcls.runner.keys import content_key, stream
from grpcls.runner.plugins import plugged
from grpcls.runner.spec import Spec, SpecSource, describe_point
from grpcls.studies.design import Design, Size

Columns = Mapping[str, Sequence[Cell]]


class Generated(NamedTuple):
    """A data file's table, and the truth that it hides."""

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

    A homogeneity spec gives the readings of ``groups`` groups instead, half of them mixed.

    The spec needs no rules or tests. If it has a sweep, the first point is used. The other
    parameters are those of :func:`grpcls.simulate`.
    """
    count: int = convert_at("--groups", groups, Size)
    loaded = Spec.load(spec, overrides, seed=seed)
    point, values = next(loaded.points())
    with plugged(plugins), loaded.document.locating():
        keys = loaded.keys(values)
        budget = build_from(Budget, keys)
        if "majority" in keys:
            data, truth = _readings(keys, count, budget.seed)
        elif "group_size" in keys:
            data, truth = _classified(build_from(Design, keys), count, budget.seed)
        else:
            raise InputError(
                "only a spec with classes and a group_size, or with a majority, can be drawn from."
            )
    notes = loaded.document.notes
    if point:
        notes += (f"Drawn at {describe_point(point)}; --set chooses another point.",)
    return Generated(Table(data, notes=notes), Table(truth))


def _check_size(numbers: int) -> None:
    if numbers > MAX_TRIAL_NUMBERS:
        raise InputError(
            f"the file would hold {numbers:,} numbers, and the limit is {MAX_TRIAL_NUMBERS:,}. "
            "Ask for fewer --groups, or smaller sizes."
        )


def _readings(keys: Mapping[str, Any], count: int, seed: int) -> tuple[Columns, Columns]:
    """Draw pure and mixed groups in random order, with the odd objects in random places."""
    from grpcls.studies.homogeneity import Mixture

    scene = build_from(Mixture, keys)
    _check_size(count * scene.objects * scene.rounds * scene.dim)
    rng = stream(seed, content_key(scene)[0], 0, "generate")
    mixed = rng.permutation(count) < count / 2
    drawn = np.empty((count, scene.objects, scene.rounds, scene.dim))
    for chosen, members in ((~mixed, scene.pure), (mixed, scene.mixed)):
        if chosen.any():
            drawn[chosen] = scene.draw(rng, int(chosen.sum()), members)
    places = rng.permuted(np.tile(np.arange(scene.objects), (count, 1)), axis=-1)
    odd = mixed[:, None] & (places >= scene.objects - scene.odd_objects)
    values = drawn[np.arange(count)[:, None], places].reshape(-1, scene.dim)
    names = np.array(_numbered("new", count), dtype=object)
    objects = np.array(_numbered("object", scene.objects), dtype=object)
    group, item, turn = np.indices(drawn.shape[:3]).reshape(3, -1)
    columns = {"group": names[group], "object": objects[item], "round": turn + 1}
    columns |= {f"x{index + 1}": column for index, column in enumerate(values.T)}
    truth = {
        "group": names.tolist(),
        "homogeneous": (~mixed).tolist(),
        "odd": [", ".join(objects[marks]) or None for marks in odd],
    }
    return {name: column.tolist() for name, column in columns.items()}, truth


def _classified(design: Design, count: int, seed: int) -> tuple[Columns, Columns]:
    """Draw training groups, followed by unlabelled ones."""
    problem = design.problem
    assert problem.truth is not None
    _check_size((sum(problem.train_rows) + count * design.group_size) * len(problem.features))
    rng = stream(seed, content_key(problem.truth)[0], 0, "generate")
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
    truth = {"group": names[-count:], "label": [problem.classes[index] for index in chosen]}
    return columns, truth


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
