"""The obvious pandas and SciPy scripts for the surveyed files. Each returns its answers."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import spatial, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from benchmarks.survey.plain import RANK_RULES, fit_normal, fit_student, lagged_density
from grpcls.theory.chains import subclass_mask
from grpcls.theory.esm import SUBCLASSES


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


def vote(path: Path) -> np.ndarray:
    train, new = _split(path)
    logs = [fit_normal(rows.to_numpy()).logpdf(new) for _, rows in train.groupby(level="label")]
    votes = pd.get_dummies(pd.Series(np.argmax(logs, axis=0), new.index))
    return _best(votes)


def autoregression(path: Path) -> np.ndarray:
    train, new = (
        pd.concat([rows.groupby(level="group").shift(), rows], axis=1).dropna()
        for rows in _split(path)
    )
    logs = [lagged_density(rows.to_numpy(), new.to_numpy()) for _, rows in train.groupby("label")]
    return _best(pd.DataFrame(np.transpose(logs), new.index))


def chi_square(path: Path) -> np.ndarray:
    def fit(rows: pd.DataFrame):
        return stats.gamma(*stats.gamma.fit(rows, floc=0))

    train, new = (rows["x1"] for rows in _split(path))
    logs = {label: fit(rows).logpdf(new) for label, rows in train.groupby(level="label")}
    return _best(pd.DataFrame(logs, new.index))


def student_t(path: Path) -> np.ndarray:
    return _summed(path, lambda rows: fit_student(rows.to_numpy()))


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


def discriminant(path: Path) -> np.ndarray:
    steps = _steps(path)
    counts = steps.groupby(["group", "label"], dropna=False)["offset"].value_counts().unstack()
    shares = counts.fillna(0).div(counts.sum(axis=1), axis=0)
    labels = shares.index.get_level_values("label")
    fitted = LinearDiscriminantAnalysis().fit(shares[labels.notna()], labels.dropna())
    return fitted.predict(shares[labels.isna()])


def subclass(path: Path) -> np.ndarray:
    """Only rule subclasses out, and leave the choice among the rest unmade."""
    steps = _steps(path).query("label.isna()")
    masks = np.array([subclass_mask(name, 5) for name in SUBCLASSES])
    allowed = masks[:, steps["state"] + steps["offset"], steps["state"]].T
    return pd.DataFrame(allowed, steps["group"]).groupby("group").all().to_numpy().argmax(axis=1)


def _steps(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path)
    table["offset"] = -table.groupby("group")["state"].diff()
    return table.dropna(subset="offset").astype({"offset": int})


def homogeneity(test: Callable[[np.ndarray], float], path: Path) -> list[float]:
    return [
        test(rows["x"].to_numpy().reshape(rows["object"].nunique(), -1))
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
    return _best(pd.DataFrame(logs, new.index))


def _best(logs: pd.DataFrame) -> np.ndarray:
    return logs.groupby(level="group").sum().to_numpy().argmax(axis=1)


FOR_RULES = {
    "mean": mean,
    **dict.fromkeys(RANK_RULES, ranks),
    "normal-plugin": normal,
    "normal-unbiased": normal,
    "normal-bayes": normal,
    "vote": vote,
    "student-t": student_t,
    "gauss-markov": autoregression,
    "wishart": chi_square,
    "markov-chain": chain,
    "markov-lda": discriminant,
    "markov-subclass": subclass,
}
