"""The concordance test on a batch of groups, and ``grpcls homogeneity`` on a file of many."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy import stats

from benchmarks.measure import GRPCLS, Comparison, cpu_time, process_usage
from grpcls.homogeneity.concordance import Concordance
from grpcls.homogeneity.verdict import examine

GROUPS, OBJECTS, ROUNDS = 10_000, 5, 20
SCRIPT = """
import sys
import pandas as pd
from scipy import stats

wide = pd.read_csv(sys.argv[1]).pivot(index=["group", "round"], columns="object", values="x")
groups = wide.index.levels[0]
readings = wide.to_numpy().reshape(len(groups), -1, wide.shape[1])
found = stats.friedmanchisquare(*readings.transpose(2, 0, 1), axis=-1)
pd.DataFrame({"group": groups, "p_value": found.pvalue}).to_csv(sys.stdout)
"""


def comparisons(data: Path | None) -> Iterator[Comparison]:
    readings = np.random.default_rng(1).normal(size=(GROUPS, OBJECTS, ROUNDS))
    ours = cpu_time(lambda: examine(Concordance(), readings[..., None], 0.05))
    theirs = cpu_time(lambda: stats.friedmanchisquare(*readings.swapaxes(0, 1), axis=-1))
    yield Comparison(
        f"Concordance test: {OBJECTS} objects, {ROUNDS} rounds",
        "batched scipy.stats.friedmanchisquare",
        1e6 * ours / GROUPS,
        1e6 * theirs / GROUPS,
        reach=3,
        aim=6,
        unit="µs",
    )
    with TemporaryDirectory() as folder:
        path = Path(folder) / "readings.csv"
        keys = np.indices(readings.shape).reshape(3, -1)
        columns = dict(zip(("group", "object", "round"), keys, strict=True))
        pl.DataFrame(columns | {"x": readings.ravel()}).write_csv(path)
        yield Comparison(
            f"grpcls homogeneity --test concordance, {GROUPS:,} such groups in a file",
            "pandas and batched friedmanchisquare",
            process_usage(
                [*GRPCLS, "homogeneity", path, "--test=concordance", "--format=csv"]
            ).seconds,
            process_usage([sys.executable, "-c", SCRIPT, path]).seconds,
        )
