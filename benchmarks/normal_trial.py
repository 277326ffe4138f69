"""A simulated trial of ``normal-bayes``: two classes are trained, and a group of each is named."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import grpcls
from benchmarks.measure import Comparison, cpu_time

DIM, TRAIN_SIZE, LARGE_TRAIN_SIZE, GROUP_SIZE = 5, 50, 50_000, 10
TRIALS = 400_000
PEER_TRIALS = 300


def comparisons(data: Path | None) -> Iterator[Comparison]:
    usual, large = (
        1e6 * cpu_time(partial(_simulate, size), repeats=3) / TRIALS
        for size in (TRAIN_SIZE, LARGE_TRAIN_SIZE)
    )
    yield Comparison(
        "Normal trial: 5 features, 50 training rows, groups of 10, normal-bayes",
        "scikit-learn QDA, fitted per trial",
        usual,
        1e6 * cpu_time(_scikit_learn, repeats=3) / PEER_TRIALS,
        reach=200,
        aim=500,
        unit="µs",
    )
    yield Comparison(
        "Normal trial with 50,000 training rows",
        "itself with 50 rows",
        large,
        usual,
        reach=1 / 1.2,
        unit="µs",
    )


def _simulate(train_size: int) -> None:
    law = {"distribution": "normal", "dim": DIM}
    spec = {
        "classes": {"first": law, "second": {**law, "shift": 1}},
        "train_size": train_size,
        "group_size": GROUP_SIZE,
        "rules": ["normal-bayes"],
    }
    grpcls.simulate(spec, trials=TRIALS, workers=1)


def _scikit_learn() -> None:
    """Run the peer at its best: all rows are drawn at once, and one call scores both groups."""
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    rows = np.random.default_rng(1).standard_normal((PEER_TRIALS, 2, TRAIN_SIZE + GROUP_SIZE, DIM))
    rows[:, 1, :, 0] += 1
    labels = np.repeat([0, 1], TRAIN_SIZE)
    for trial in rows:
        train, groups = (part.reshape(-1, DIM) for part in np.split(trial, [TRAIN_SIZE], axis=1))
        model = QuadraticDiscriminantAnalysis().fit(train, labels)
        model.decision_function(groups).reshape(2, GROUP_SIZE).sum(axis=1)
