"""How often the 95% intervals hold an exact error. Run ``python -m benchmarks.coverage``."""

import polars as pl

import grpcls

SEEDS = 10_000
CLASSES = {"a": "normal", "b": {"distribution": "normal", "shift": 0.7}}
CELLS = {
    "`optimal`, error 0.013": {"rules": ["optimal"], "group_size": 40, "trials": 8_000},
    "`optimal`, priors 0.2 and 0.8": {"rules": ["optimal"], "priors": [0.2, 0.8], "trials": 3_000},
    "`mean`, 5 training rows": {"rules": ["mean"], "train_size": 5},
    "`mean`, 1 training row": {"rules": [{"rule": "mean", "ordered": True}], "train_size": 1},
    "`mean`, 5 rows, 10 groups a trial": {"rules": ["mean"], "train_size": 5, "test_groups": 10},
}


def coverage(keys: dict[str, object]) -> list[str]:
    """Return the share of seeds covered, for the first class and for the total."""
    spec = {"classes": CLASSES, "group_size": 10, "trials": 1_000, "seed": "$run", **keys}
    table = grpcls.simulate(spec | {"sweep": {"run": range(SEEDS)}}).table().to_polars()
    exact = table.filter(method="exact", run=0).select("class", exact="error")
    rows = table.filter(method="simulated").join(exact, on="class")
    rows = rows.with_columns(held=pl.col("exact").is_between("low", "high"))
    return [f"{rows.filter(pl.col('class') == part)['held'].mean():.1%}" for part in ("a", "total")]


if __name__ == "__main__":
    print("| Cell | Fixed: a class | `total` | `precision: 0.04`: a class | `total` |")
    print("|---|--:|--:|--:|--:|")
    for name, keys in CELLS.items():
        shares = coverage(keys) + coverage(keys | {"precision": 0.04, "trials": 10**7})
        print(f"| {' | '.join([name, *shares])} |", flush=True)
