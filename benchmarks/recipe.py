"""What a careful scikit-learn user does with groups: the peer of ``auto``.

The best of several classifiers by 5-fold cross-validation over the training groups is taken, with
a temperature fitted to its out-of-fold scores. Groups are lists of ``(size, dim)`` arrays.
"""

import warnings
from functools import partial

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def recipe(train, labels, test, *, sequences=False):
    """Return the test groups' probabilities of the classes, in sorted order."""
    candidates = _for_sequences(train + test) if sequences else _for_numbers(train + test)
    _, targets = np.unique(labels, return_inverse=True)
    folds = StratifiedKFold(min(5, np.bincount(targets).min()), shuffle=True, random_state=0)
    tried = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for candidate in candidates:
            scores = np.empty((len(train), targets.max() + 1))
            try:
                for inside, outside in folds.split(targets, targets):
                    scores[outside] = candidate(inside, targets[inside], outside)
            except (np.linalg.LinAlgError, ValueError):
                continue  # QDA, on a class with too few rows
            tried.append((*_calibrate(scores, targets), candidate))
        _, temperature, best = min(tried, key=lambda each: each[0])
        scores = best(np.arange(len(train)), targets, len(train) + np.arange(len(test)))
    return np.exp(log_softmax(scores / temperature, axis=1))


def _for_numbers(groups):
    summaries = np.array([np.r_[rows.mean(axis=0), rows.std(axis=0)] for rows in groups])
    by_row = [LinearDiscriminantAnalysis(), QuadraticDiscriminantAnalysis(reg_param=1e-3)]
    by_group = [
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
        LogisticRegression(max_iter=1000),
        RandomForestClassifier(200, random_state=0),
        SVC(C=10),
    ]
    return [partial(_summed, model, groups) for model in by_row] + [
        partial(_direct, make_pipeline(StandardScaler(), model), summaries) for model in by_group
    ]


def _for_sequences(groups):
    texts = ["".join(chr(0x4E00 + int(state)) for state in rows[:, 0]) for rows in groups]
    readers = [CountVectorizer(analyzer="char", ngram_range=(1, 3))]
    if len(set(map(len, texts))) == 1:
        readers.append(CountVectorizer(analyzer=lambda text: list(enumerate(text))))
    return [
        partial(_direct, LogisticRegression(C=strength, max_iter=1000), counts)
        for counts in (reader.fit_transform(texts).astype(float) for reader in readers)
        for strength in (0.1, 1, 10)
    ]


def _direct(model, table, inside, targets, outside):
    return _scores(clone(model).fit(table[inside], targets), table[outside])


def _summed(model, groups, inside, targets, outside):
    model = make_pipeline(StandardScaler(), clone(model))
    rows = np.concatenate([groups[index] for index in inside])
    model.fit(rows, np.repeat(targets, [len(groups[index]) for index in inside]))
    sizes = np.array([len(groups[index]) for index in outside])
    each = _scores(model, np.concatenate([groups[index] for index in outside]))
    return np.add.reduceat(each - np.log(model[-1].priors_), np.cumsum(sizes) - sizes)


def _scores(model, table):
    if not hasattr(model, "decision_function"):
        return np.log(model.predict_proba(table) + 1e-3)
    scores = model.decision_function(table)
    return scores if scores.ndim == 2 else np.c_[np.zeros(len(scores)), scores]


def _calibrate(scores, targets):
    """Return the least log-loss over temperatures, and that temperature."""

    def loss(log_temperature):
        logs = log_softmax(scores / np.exp(log_temperature), axis=1)
        return -logs[np.arange(len(targets)), targets].mean()

    best = minimize_scalar(loss, bounds=(-3, 8), method="bounded")
    return best.fun, np.exp(best.x)
