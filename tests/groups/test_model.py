import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import grpcls
from grpcls.groups.model import Model

GOLDEN = Path(__file__).with_name("golden")


def rewritten(folder, name="auto", header=(), **arrays):
    """Save a golden model again, with some keys of its header or some arrays replaced."""
    with np.load(GOLDEN / f"{name}-format-1.model") as archive:
        parts = dict(archive)
    text = json.dumps(json.loads(parts["header"].tobytes()) | dict(header))
    changed = {key: change(parts.get(key)) for key, change in arrays.items()}
    np.savez(
        folder / "m.npz", **parts | {"header": np.frombuffer(text.encode(), np.uint8)} | changed
    )
    return folder / "m.npz"


@pytest.mark.parametrize(("name", "tolerance"), [("auto", 0.03), ("normal-bayes", 1e-9)])
def test_files_of_format_1_keep_opening(name, tolerance):
    """Never write these files again. Forests may differ a little between library versions."""
    answers = grpcls.classify(GOLDEN / "new.csv", model=GOLDEN / f"{name}-format-1.model")
    expected = pd.read_csv(GOLDEN / f"{name}-answers.csv")
    assert answers["predicted"] == expected.predicted.tolist()
    assert_allclose(answers["probability"], expected.probability, atol=tolerance)


@pytest.mark.parametrize(
    "settings",
    [
        {"priors": "a=0.7,b=0.3"},
        {"rule": "normal-bayes", "options": {"covariance": "common"}},
        {"rule": "random-effects"},
        {"rule": "gauss-markov"},
        {"rule": "rank-sum"},
    ],
)
def test_a_model_answers_as_fresh_training_does(lots, tmp_path, settings):
    train, new = lots(15, shift=1), lots(4, [8, 2, 8, 9], seed=1)
    train.loc[3, "x0"] = np.nan
    grpcls.fit(train, tmp_path / "m", **settings)
    saved = grpcls.classify(new[["x1", "group", "x0"]].assign(extra=1), model=tmp_path / "m")
    assert saved.columns == grpcls.classify(new, train=train, **settings).columns


def test_a_model_of_sequences_matches_states_by_name(tmp_path):
    train = {
        "group": [1] * 9 + [2] * 9,
        "label": ["p"] * 9 + ["q"] * 9,
        "state": [*"abcabcabc", *"cdcdcdcdc"],
    }
    grpcls.fit(train, tmp_path / "m", rule="markov-chain")
    assert grpcls.classify({"state": [*"dcdc"]}, model=tmp_path / "m")["predicted"] == ["q"]


def test_a_normal_model_holds_no_rows_and_is_always_the_same_bytes(lots):
    small, large = (grpcls.fit(lots(size=size), rule="normal-bayes") for size in (4, 400))
    assert len(large.to_bytes()) < 1.2 * len(small.to_bytes())
    assert small.to_bytes() == grpcls.fit(lots(size=4), rule="normal-bayes").to_bytes()


def test_a_calibration_of_another_revision_is_made_afresh(tmp_path):
    path = rewritten(tmp_path, header={"revision": 0, "calibration": {"old": 1}})
    answers = grpcls.classify(GOLDEN / "new.csv", model=path)
    assert "calibrated afresh" in answers.notes[0]
    assert answers["predicted"] == pd.read_csv(GOLDEN / "auto-answers.csv").predicted.tolist()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"header": {"format": 2}}, "has format 2.*Upgrade"),
        ({"header": {"classes": ["a", "a"]}}, "damaged"),
        ({"header": {"priors": [1.5, -0.5]}}, "priors"),
        ({"header": {"reading": {"sheet": "1"}}}, "damaged"),
        ({"header": {"calibration": {"limit": 1}}}, "damaged"),
        ({"header": {"rule": "os:system"}}, "a name alone never runs"),
        ({"header": {"features": [{"name": "x0", "levels": ["u"]}, {"name": "x1"}]}}, "unknown"),
        ({"rows": lambda rows: rows[1:]}, "rows has the wrong shape"),
        ({"rows": lambda rows: rows * np.inf}, "infinite"),
        ({"rows": lambda rows: rows.astype(object)}, "not a grpcls model"),
        ({"targets": lambda targets: targets + 1}, "targets"),
        ({"extra": lambda _: np.ones(1)}, "wrong arrays"),
        ({"name": "normal-bayes", "scatters": lambda scatters: -scatters}, "negative"),
    ],
)
def test_a_changed_file_is_refused(tmp_path, changes, message):
    with pytest.raises(grpcls.InputError, match=message):
        Model.open(rewritten(tmp_path, **changes))


@given(st.data())
def test_a_damaged_byte_is_refused_or_harmless(tmp_path_factory, data):
    golden, path = GOLDEN / "normal-bayes-format-1.model", tmp_path_factory.getbasetemp() / "m"
    content = bytearray(golden.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content)
    try:
        model = Model.open(path)
    except grpcls.InputError:
        return
    assert model.to_bytes() == Model.open(golden).to_bytes()
