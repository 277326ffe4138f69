import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import grpcls
from grpcls.theory.chains import subclass_mask
from grpcls.theory.esm import SUBCLASSES


def run(study, trials=None, **keys):
    spec = {"study": study, "n": 5, "D": 0.05, "seed": 1, **keys}
    results = grpcls.simulate(spec, trials=trials, workers=1)
    return {(row.quantity.name, row.series, row.part): row for _, row in results.rows}


def assert_agrees(row, values):
    """Allow 4 standard errors of the difference between a study's mean and that of ``values``."""
    errors = (row.high - row.low) / 3.92, np.std(values) / np.sqrt(len(values))
    assert row.value == pytest.approx(np.mean(values), abs=4 * np.hypot(*errors))


def plain_matrices(rng, subclass, count):
    """Cut each row's 20 units at distinct random places."""
    matrices = np.zeros((count, 5, 5))
    for row, allowed in enumerate(subclass_mask(subclass, 5)):
        cuts = np.sort(1 + rng.random((count, 19)).argsort()[:, : allowed.sum() - 1])
        matrices[:, row, allowed] = np.diff(cuts, prepend=0, append=20) / 20
    return matrices


def plain_shares(rng, matrices, size):
    ends, every = matrices.cumsum(axis=-1), np.arange(len(matrices))
    path = [rng.integers(5, size=len(matrices))]
    for _ in range(size - 1):
        path.append(np.argmax(rng.random((len(every), 1)) < ends[every, path[-1]], axis=1))
    return np.mean(-np.diff(path, axis=0)[..., None] == [-1, 0, 1], axis=0)


def test_the_experiment_agrees_with_a_plain_one():
    rng, labels = np.random.default_rng(1), np.repeat(range(4), 30)
    matrices = [plain_matrices(rng, name, 100 * 10).repeat(3, axis=0) for name in SUBCLASSES]
    tables = np.hstack([plain_shares(rng, own, 50).reshape(100, 30, 3) for own in matrices])
    correct = [LinearDiscriminantAnalysis().fit(x, labels).score(x, labels) for x in tables]
    lambdas = [
        np.linalg.det(29 * sum(np.cov(part.T) for part in np.split(x, 4)))
        / np.linalg.det(119 * np.cov(x.T))
        for x in tables
    ]
    found = run("markov-experiment", 400, matrices=10, sequences=3, length=50)
    assert_agrees(found["accuracy", "markov-lda", "total"], correct)
    assert_agrees(found["wilks", "Wilks' lambda", "total"], lambdas)


def test_bands_that_cover_every_length_hold_every_sequence():
    found = run("markov-experiment", 5, bands=[[1, 400], [401, 602]], draw="normalised")
    for name in SUBCLASSES:
        shares = [found["bands", band, name].value for band in ("1-400", "401-602")]
        assert sum(shares) == pytest.approx(1)


def test_the_tolerance_study_agrees_with_a_plain_one():
    rng = np.random.default_rng(1)
    matrices = plain_matrices(rng, "block-right", 4000)
    observed, stays = plain_shares(rng, matrices, 200)[:, 1], matrices.diagonal(0, 1, 2)
    stationary = np.linalg.matrix_power(matrices, 2**16)[:, 0]
    found = run("markov-tolerance", 4000, length=200)
    for name, target in {"F": stays.mean(axis=1), "L": np.sum(stationary * stays, axis=1)}.items():
        row = found["attained", f"f_0 near {name}_0", "block-right"]
        assert_agrees(row, abs(observed - target) <= 0.04)
    assert ("attained", "f_0 near L_0", "block-left") not in found


def test_the_bound_study_gives_what_bound_gives():
    found, expected = run("markov-bound", n=6, details=True), grpcls.bound(6, 0.05)
    assert found["lengths", "paper", "total"].value == 555
    assert found["lengths", "guaranteed", "total"].value == 298
    for row in expected.margins:
        pair = f"{row['subclass']} / {row['rival']}"
        assert found["margins", pair, str(row["k"])].value == row["margin"]


@pytest.mark.parametrize(
    ("study", "keys", "message"),
    [
        ("markov-bound", {"D": 1e-6}, "past the limit"),
        ("markov-tolerance", {"features": [5]}, "Use -4 to 4"),
        ("markov-experiment", {"matrices": 10**8}, "a trial is limited"),
    ],
)
def test_impossible_studies_are_refused(study, keys, message):
    with pytest.raises(grpcls.InputError, match=message):
        run(study, 10, **keys)
