"""``auto`` against the scikit-learn recipe on public data: accuracy, log-loss and time.

    python -m benchmarks.real_data FOLDER

Each folder within FOLDER has ``train.csv``, ``test.csv`` and ``truth.csv`` (``group,label``).
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import grpcls
from benchmarks.measure import Comparison, cpu_time
from benchmarks.recipe import recipe
from grpcls.core.table import Table
from grpcls.report.text import to_text

SURE = 0.99
LEAST_LOSS = 0.01
"""In a ratio, losses below this count as equal: both sides were right and sure throughout."""


def comparisons(data: Path | None) -> Iterator[Comparison]:
    for folder in _folders(data) if data else ():
        yield Comparison(
            f"classify with auto: {folder.name}",
            "the scikit-learn recipe",
            cpu_time(lambda folder=folder: _by_auto(folder), repeats=1),
            cpu_time(lambda folder=folder: _by_recipe(folder), repeats=1),
            reach=1 / 1.5,
            aim=2,
        )


def accuracy(data: Path) -> Table:
    """Score both on each test file, and on all: mean accuracy, geometric mean of the ratios."""
    rows = []
    for folder in _folders(data):
        truth = _read(folder / "truth.csv").set_index("group")["label"]
        ours, theirs = (_scored(way(folder), truth) for way in (_by_auto, _by_recipe))
        ratio = max(ours[1], LEAST_LOSS) / max(theirs[1], LEAST_LOSS)
        rows.append([folder.name, ours[0], theirs[0], ours[1], theirs[1], ratio, *ours[2:]])
    columns = np.array([row[1:] for row in rows], dtype=float).T
    ratio, counts = np.exp(np.log(columns[4]).mean()), columns[5:].sum(axis=1)
    rows.append(["all", *columns[:2].mean(axis=1), None, None, ratio, *counts])
    names = ("data", "accuracy", "recipe's accuracy", "log-loss", "recipe's log-loss", "ratio")
    return Table.from_rows([*names, f"above {SURE}", "of those, wrong"], rows)


def strangers(folder: Path) -> Table:
    """Leave each class out of training in turn, and count the flags on the test groups."""
    train, test = _read(folder / "train.csv"), _read(folder / "test.csv")
    truth = _read(folder / "truth.csv").set_index("group")["label"]
    rows = []
    for label in sorted(truth.unique()):
        answers = grpcls.classify(test, train=train[train["label"] != label]).to_pandas()
        flagged = (answers["flag"] == "unlike-any-class").to_numpy()
        is_new = truth[answers["group"]].to_numpy() == label
        rows.append([label, flagged[is_new].mean(), flagged[~is_new].mean()])
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0)])
    return Table.from_rows(("left out", "its groups flagged", "others flagged"), rows)


def _folders(data: Path) -> list[Path]:
    return sorted(path.parent for path in data.glob("*/truth.csv"))


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"group": str, "label": str}, keep_default_na=False)


def _by_auto(folder: Path) -> pd.DataFrame:
    answers = grpcls.classify(folder / "test.csv", train=folder / "train.csv").to_pandas()
    return answers.set_index("group").filter(regex="^p_").rename(columns=lambda name: name[2:])


def _by_recipe(folder: Path) -> pd.DataFrame:
    table = pd.concat([_read(folder / "train.csv"), _read(folder / "test.csv")], keys=[0, 1])
    values = table.drop(columns=["group", "label"])
    sequences = list(values) == ["state"]
    rows = values["state"].factorize()[0][:, None] if sequences else values.to_numpy(float)
    parts = {0: {}, 1: {}}
    for (part, name), index in table.groupby(
        [table.index.get_level_values(0), "group"]
    ).indices.items():
        parts[part][name] = rows[index]
    labels = table.loc[0].groupby("group")["label"].first()[list(parts[0])]
    train, test = (list(part.values()) for part in parts.values())
    chances = recipe(train, labels.to_numpy(str), test, sequences=sequences)
    return pd.DataFrame(chances, list(parts[1]), sorted(labels.unique()))


def _scored(chances: pd.DataFrame, truth: pd.Series) -> tuple[float, float, int, int]:
    """Return accuracy, log-loss, and the numbers of sure answers and of wrong ones among them."""
    table, own = chances.loc[truth.index].to_numpy(), chances.columns.get_indexer(truth)
    right, sure = table.argmax(axis=1) == own, table.max(axis=1) > SURE
    loss = -np.log(np.maximum(table[np.arange(len(own)), own], 1e-15)).mean()
    return right.mean(), loss, int(sure.sum()), int(np.sum(sure & ~right))


if __name__ == "__main__":
    root = Path(sys.argv[1])
    print(to_text(accuracy(root)))
    print(to_text(strangers(root / "japanese_vowels")))
