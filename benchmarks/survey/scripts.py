"""The obvious pandas and SciPy scripts for the surveyed files. Each returns its answers."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import spatial, stats


def mean(path: Path) -> np.ndarray:
    train, new = _split(path)
    centres = train.groupby(level="label").mean()
    return spatial.distance.cdist(new.groupby(level="group").mean(), centres).argmin(axis=1)


def ranks(path: Path) -> np.ndarray:
    train, new = _split(path)
    distances = []
    for _, rows in train.groupby(level="label"):
        shares = {x: np.searchsorted(np.sort(rows[x]), new[x]) / len(rows) for x in new}
        whitney = pd.DataFrame(shares, new.index).groupby(level="group").mean()
        distances.append(((whitney - 0.5) ** 2).sum(axis=1))
    return np.argmin(distances, axis=0)


def normal(path: Path) -> np.ndarray:
    return _summed(path, lambda rows: stats.multivariate_normal(rows.mean(), rows.cov()))


def student_t(path: Path) -> np.ndarray:
    return _summed(path, lambda rows: _fit_student(rows.to_numpy(), df=5))


def _fit_student(rows: np.ndarray, df: float):
    """Maximise the likelihood by the usual reweighting, which SciPy lacks."""
    weights, before = np.ones(len(rows)), 0
    while np.abs(before / weights - 1).max() > 1e-9:
        centre = np.average(rows, axis=0, weights=weights)
        scale = np.cov(rows.T, aweights=weights, bias=True)
        distances = np.sum((rows - centre) @ np.linalg.inv(scale) * (rows - centre), axis=1)
        weights, before = 1 / (df + distances), weights
    return stats.multivariate_t(centre, scale, df=df)


def chain(path: Path) -> np.ndarray:
    table = pd.read_csv(path)
    states, names = pd.factorize(table["state"])
    labels, classes = pd.factorize(table["label"])
    groups, _ = pd.factorize(table["group"])
    steps = np.flatnonzero(groups[1:] == groups[:-1])
    known, new = steps[labels[steps] >= 0], steps[labels[steps] < 0]
    counts = np.ones((len(names), len(names), len(classes)))
    np.add.at(counts, (states[known], states[known + 1], labels[known]), 1)
    logs = np.log(counts / counts.sum(axis=1, keepdims=True))[states[new], states[new + 1]]
    return pd.DataFrame(logs).groupby(groups[new]).sum().to_numpy().argmax(axis=1)


def friedman(path: Path) -> list[float]:
    return [
        stats.friedmanchisquare(*rows["x"].to_numpy().reshape(rows["object"].nunique(), -1)).pvalue
        for _, rows in pd.read_csv(path).groupby("group")
    ]


def _split(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    table = pd.read_csv(path, dtype={"label": str})
    known = table["label"].notna().to_numpy()
    table = table.set_index(["group", "label"])
    return table[known], table[~known]


def _summed(path: Path, fit) -> np.ndarray:
    train, new = _split(path)
    logs = {label: fit(rows).logpdf(new) for label, rows in train.groupby(level="label")}
    return pd.DataFrame(logs, new.index).groupby(level="group").sum().to_numpy().argmax(axis=1)


FOR_RULES = {
    "mean": mean,
    "rank-sum": ranks,
    "rank-nearest": ranks,
    "normal-plugin": normal,
    "normal-unbiased": normal,
    "normal-bayes": normal,
    "student-t": student_t,
    "markov-chain": chain,
}
FOR_TESTS = {"concordance": friedman}
