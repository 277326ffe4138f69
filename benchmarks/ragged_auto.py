"""``auto`` where it must also learn from pieces, for short groups, which the recipe does not."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import grpcls
from benchmarks.measure import Comparison, cpu_time
from benchmarks.recipe import recipe

SIZES = np.arange(2, 895)


def comparisons(data: Path | None) -> Iterator[Comparison]:
    rng = np.random.default_rng(1)
    classes = np.arange(len(SIZES)) // 2 % 2
    groups = [
        rng.normal(rng.normal(0.1 * label, 0.3, 3), 1, (size, 3))
        for label, size in zip(classes, SIZES, strict=True)
    ]
    owners = np.repeat(np.arange(len(SIZES)), SIZES)
    table = dict(zip("xyz", np.concatenate(groups).T, strict=True))
    table |= {"group": owners, "label": np.where(owners % 2, np.nan, classes[owners])}
    yield Comparison(
        "classify with auto: groups of 2 to 894 rows",
        "the scikit-learn recipe",
        cpu_time(lambda: grpcls.classify(table), repeats=1),
        cpu_time(lambda: recipe(groups[::2], classes[::2], groups[1::2]), repeats=1),
    )
