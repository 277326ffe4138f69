"""The obvious pandas and SciPy scripts for the surveyed tables. Each returns its answers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import spatial, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from benchmarks.survey.plain import RANK_RULES, fit_normal, fit_student, lagged_density
from grpcls.theory.chains import subclass_mask
from grpcls.theory.esm import SUBCLASSES


class Arrays(NamedTuple):
    """A table as scikit-learn takes it."""

    rows: np.ndarray
    labels: np.ndarray
    groups: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Arrays":
        rows = np.ascontiguousarray(table.iloc[:, 2:])
        return cls(rows, table["label"].to_numpy(), table["group"].to_numpy())


def mean(table: pd.DataFrame) -> np.ndarray:
    train, new = _split(table)
    centres = train.groupby(level="label").mean()
    return spatial.distance.cdist(new.groupby(level="group").mean(), centres).argmin(axis=1)


def ranks(table: pd.DataFrame) -> np.ndarray:
    train, new = _split(table)
    distances = []
    for _, rows in train.groupby(level="label"):
        shares = {x: np.searchsorted(np.sort(rows[x]), new[x]) / len(rows) for x in new}
        whitney = pd.DataFrame(shares, new.index).groupby(level="group").mean()
        distances.append(((whitney - 0.5) ** 2).sum(axis=1))
    return np.argmin(distances, axis=0)


def normal(table: pd.DataFrame) -> np.ndarray:
    return _summed(table, lambda rows: stats.multivariate_normal(rows.mean(), rows.cov()))


def vote(table: pd.DataFrame) -> np.ndarray:
    train, new = _split(table)
    logs = [fit_normal(rows.to_numpy()).logpdf(new) for _, rows in train.groupby(level="label")]
    votes = pd.get_dummies(pd.Series(np.argmax(logs, axis=0), new.index))
    return _best(votes)


def autoregression(table: pd.DataFrame) -> np.ndarray:
    train, new = (
        pd.concat([rows.groupby(level="group").shift(), rows], axis=1).dropna()
        for rows in _split(table)
    )
    logs = [lagged_density(rows.to_numpy(), new.to_numpy()) for _, rows in train.groupby("label")]
    return _best(pd.DataFrame(np.transpose(logs), new.index))


def chi_square(table: pd.DataFrame) -> np.ndarray:
    def fit(rows: pd.DataFrame):
        return stats.gamma(*stats.gamma.fit(rows, floc=0))

    train, new = (rows["x1"] for rows in _split(table))
    logs = {label: fit(rows).logpdf(new) for label, rows in train.groupby(level="label")}
    return _best(pd.DataFrame(logs, new.index))


def student_t(table: pd.DataFrame) -> np.ndarray:
    return _summed(table, lambda rows: fit_student(rows.to_numpy()))


def random_effects(table: pd.DataFrame) -> np.ndarray:
    """Add the densities of a group's mean and of its rows about that mean."""
    train, new = _split(table)
    groups = new.groupby(level="group", sort=False)
    means, sizes, residuals = groups.mean(), groups.size(), new - groups.transform("mean")
    logs = []
    for _, rows in train.groupby(level="label"):
        own = rows.groupby(level="group")
        within, between = (rows - own.transform("mean")).cov(), own.mean().cov()
        scatter = pd.Series(stats.multivariate_normal(cov=within).logpdf(residuals), new.index)
        logs.append(scatter.groupby(level="group", sort=False).sum().to_numpy(copy=True))
        centre = rows.mean()
        for size, at in sizes.groupby(sizes).indices.items():
            law = stats.multivariate_normal(centre, between + within / size)
            logs[-1][at] += law.logpdf(means.iloc[at])
    return np.argmax(logs, axis=0)


def estimator(known: Arrays, new: Arrays) -> np.ndarray:
    fitted = QuadraticDiscriminantAnalysis().fit(known.rows, known.labels)
    logs = pd.DataFrame(fitted.predict_log_proba(new.rows))
    return fitted.classes_[logs.groupby(new.groups).sum().to_numpy().argmax(axis=1)]


def chain(table: pd.DataFrame) -> np.ndarray:
    states, names = pd.factorize(table["state"])
    labels, classes = pd.factorize(table["label"])
    groups, _ = pd.factorize(table["group"])
    steps = np.flatnonzero(groups[1:] == groups[:-1])
    known, new = steps[labels[steps] >= 0], steps[labels[steps] < 0]
    counts = np.ones((len(names), len(names), len(classes)))
    np.add.at(counts, (states[known], states[known + 1], labels[known]), 1)
    logs = np.log(counts / counts.sum(axis=1, keepdims=True))[states[new], states[new + 1]]
    return pd.DataFrame(logs).groupby(groups[new]).sum().to_numpy().argmax(axis=1)


def discriminant(table: pd.DataFrame) -> np.ndarray:
    steps = _steps(table)
    counts = steps.groupby(["group", "label"], dropna=False)["offset"].value_counts().unstack()
    shares = counts.fillna(0).div(counts.sum(axis=1), axis=0)
    labels = shares.index.get_level_values("label")
    fitted = LinearDiscriminantAnalysis().fit(shares[labels.notna()], labels.dropna())
    return fitted.predict(shares[labels.isna()])


def subclass(table: pd.DataFrame) -> np.ndarray:
    """Only rule subclasses out, and leave the choice among the rest unmade."""
    steps = _steps(table).query("label.isna()")
    masks = np.array([subclass_mask(name, 5) for name in SUBCLASSES])
    allowed = masks[:, steps["state"] + steps["offset"], steps["state"]].T
    return pd.DataFrame(allowed, steps["group"]).groupby("group").all().to_numpy().argmax(axis=1)


def _steps(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(offset=-table.groupby("group")["state"].diff())
    return table.dropna(subset="offset").astype({"offset": int})


def homogeneity(test: Callable[[np.ndarray], float], table: pd.DataFrame) -> list[float]:
    return [
        test(rows["x"].to_numpy().reshape(rows["object"].nunique(), -1))
        for _, rows in table.groupby("group")
    ]


def _split(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    known = table["label"].notna().to_numpy()
    table = table.set_index(["group", "label"])
    return table[known], table[~known]


def _summed(table: pd.DataFrame, fit) -> np.ndarray:
    train, new = _split(table)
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
    "random-effects": random_effects,
    "gauss-markov": autoregression,
    "wishart": chi_square,
    "markov-chain": chain,
    "markov-lda": discriminant,
    "markov-subclass": subclass,
}
