"""``grpcls classify`` on a large and on a small CSV file, as whole processes."""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import GRPCLS, Comparison, Usage, process_usage

FEATURES, CLASSES, GROUP_SIZE = 10, 3, 20
PEER = "pandas, QDA and groupby"


def comparisons(data: Path | None) -> Iterator[Comparison]:
    work = "classify --rule normal-bayes: 1,000,000 rows, 10 features, 50,000 groups"
    ours, theirs = _usages(1_000_000, repeats=3)
    yield Comparison(work, PEER, ours.seconds, theirs.seconds, reach=2.5, aim=4)
    yield Comparison(
        "The same: peak memory", PEER, ours.megabytes, theirs.megabytes, reach=1, unit="MB"
    )
    ours, theirs = _usages(4_000, repeats=5)
    yield Comparison("The same on 4,000 rows", PEER, ours.seconds, theirs.seconds, reach=2, aim=4)


def _usages(rows: int, repeats: int) -> tuple[Usage, Usage]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "lots.csv")
        with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts at its parent's
            pool.submit(write_lots, path, rows).result()
        ours = [*GRPCLS, "classify", path, "--rule", "normal-bayes", "--format", "csv"]
        theirs = [sys.executable, Path(__file__).with_name("pandas_qda.py"), path]
        return process_usage(ours, repeats), process_usage(theirs, repeats)


def write_lots(path: Path, rows: int) -> None:
    """Write normal rows to six decimals. Every other group has no label."""
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(1)
    groups = np.arange(rows) // GROUP_SIZE
    classes = groups // 2 % CLASSES
    values = rng.normal(0.2 * classes, 1 + 0.1 * classes, (FEATURES, rows))
    table = pl.DataFrame({"group": groups, "label": classes})
    table.with_columns(
        group=pl.format("lot{}", "group"),
        label=pl.when(pl.col("group") % 2 == 0).then(pl.format("class{}", "label")),
        **{f"x{at + 1}": column for at, column in enumerate(values)},
    ).write_csv(path, float_precision=6)
