from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import grpcls
from grpcls import GroupClassifier

FEATURES = ["x0", "x1"]


@pytest.fixture
def rows(lots):
    """Groups that are easy as wholes, and hard row by row."""
    return lots(30, 25, shift=1, quirk=0.05)


@pytest.mark.filterwarnings("ignore:No groups were given")
@pytest.mark.parametrize("rule", ["auto", "random-effects"])
def test_check_estimator(rule, monkeypatch):
    monkeypatch.setattr("grpcls.groups.auto.tabular.TREES", 2)  # for speed alone
    results = check_estimator(GroupClassifier(rule), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


def test_it_answers_as_classify_does_for_frames_with_text_and_gaps(lots):
    train, new = (
        each.assign(shift=np.resize(["day", "night", "day"], len(each))).sample(
            frac=1, random_state=0
        )
        for each in (lots(), lots(6, seed=1))
    )
    train.loc[5, "x0"] = np.nan
    model = GroupClassifier(group_column="group").fit(train.drop(columns="label"), train.label)
    expected = grpcls.classify(new, train=train)
    assert model.predict_groups(new.drop(columns="label")).columns == expected.columns
    by_group = dict(zip(expected["group"], expected["p_b"], strict=True))
    assert_allclose(model.predict_proba(new.drop(columns="label"))[:, 1], new.group.map(by_group))


def test_arrays_and_polars_frames_agree_and_labels_keep_their_type(rows):
    y, values = np.where(rows.label == "a", 10, 9), rows[FEATURES].to_numpy()
    inputs = [
        (values, None, rows.group),
        (rows[["group", *FEATURES]].to_numpy(), 0, None),
        (
            pl.DataFrame({"lot": list(rows.group), "u": values[:, 0], "v": values[:, 1]}),
            "lot",
            None,
        ),
    ]
    for data, column, groups in inputs:
        model = GroupClassifier("normal-bayes", group_column=column).fit(data, y, groups)
        assert model.predict_groups(data, groups)["predicted"] == [10, 9] * 15
        assert_array_equal(model.classes_[model.predict_proba(data, groups).argmax(axis=1)], y)


def test_a_search_by_group_column_scores_whole_groups(rows):
    data, grid = rows.drop(columns="label"), {"rule": ["mean", "normal-bayes"]}
    search = GridSearchCV(GroupClassifier(group_column="group"), grid, cv=GroupKFold(3))
    assert search.fit(data, rows.label, groups=rows.group).best_score_ == 1
    held = cross_val_predict(
        search.best_estimator_, data, rows.label, groups=rows.group, cv=GroupKFold(3)
    )
    assert_array_equal(held, rows.label)


def test_routing_carries_groups_through_a_pipeline_and_a_search(rows):
    pipeline = make_pipeline(StandardScaler(), GroupClassifier("mean"))
    grid = {"groupclassifier__rule": ["mean", "normal-bayes"]}
    with sklearn.config_context(enable_metadata_routing=True):
        search = GridSearchCV(pipeline, grid, cv=GroupKFold(3), error_score="raise")
        assert search.fit(rows[FEATURES], rows.label, groups=rows.group).best_score_ == 1


def test_groups_are_never_dropped_in_silence(rows):
    with pytest.warns(UserWarning, match="each row is a group"):
        GroupClassifier("mean").fit(rows[FEATURES], rows.label)
    model = GroupClassifier("mean").fit(rows[FEATURES], rows.label, rows.group)
    with pytest.raises(ValueError, match="fit had groups"):
        model.predict(rows[FEATURES])
    assert not hasattr(model, "predict_proba")


@pytest.mark.parametrize(
    ("column", "groups", "message"),
    [
        (None, np.arange(750) // 50, "y differs within"),
        (None, np.arange(7), "750 rows and groups has 7"),
        (None, np.r_[np.nan, np.arange(749)], "row 0 .* has no group"),
        (None, pd.Series(["a", None] * 375, dtype="string"), "row 1 .* has no group"),
        ("x2", None, "unknown group_column"),
        (5, None, "X has 2 columns"),
        ("x0", np.arange(750) // 25, "disagree"),
    ],
)
def test_bad_groups_are_refused(rows, column, groups, message):
    with pytest.raises(ValueError, match=message):
        GroupClassifier("mean", group_column=column).fit(rows[FEATURES], rows.label, groups)


@pytest.mark.parametrize("kind", [list, partial(np.array, dtype=object), pd.Series])
@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_a_missing_class_is_refused(kind, gap):
    with pytest.raises(ValueError, match=r"row 2 .* has no class"):
        GroupClassifier("mean").fit([[0], [1], [2]], kind(["a", "b", gap]), groups=[1, 2, 3])


@pytest.mark.parametrize("ids", [[1, 1.0, "b", "b"], [1, "b", 1.0, "b"]])
def test_equal_ids_are_one_group_wherever_they_stand(ids):
    rows = np.c_[:4]
    model = GroupClassifier("mean").fit(rows, list("aabb"), groups=range(4))
    assert model.predict_groups(rows, np.array(ids, dtype=object))["size"] == [2, 2]
