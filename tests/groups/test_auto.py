import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import grpcls


def table(labels, *groups):
    parts = [pd.DataFrame(np.array(rows)).add_prefix("x") for rows in groups]
    pairs = enumerate(zip(parts, labels, strict=True))
    return pd.concat([part.assign(group=f"g{at}", label=label) for at, (part, label) in pairs])


def chances(answers, new):
    """Return each group's probability of its own class."""
    labels = new.groupby("group").label.first()
    return np.array([row[f"p_{labels[row['group']]}"] for row in answers])


@pytest.fixture(scope="module")
def model(lots):
    return grpcls.fit(lots(60, 12, shift=1, quirk=0.7))


def test_probabilities_can_be_believed_where_the_plain_rule_is_too_sure(lots, model):
    new = lots(600, 12, shift=1, quirk=0.7, seed=1)
    ours = chances(grpcls.classify(new, model=model), new)
    train = lots(60, 12, shift=1, quirk=0.7)
    plain = chances(grpcls.classify(new, train=train, rule="normal-bayes"), new)
    assert np.sum(plain < 0.01) > 10
    assert np.sum(ours < 0.01) <= 1
    assert -np.log(ours).mean() < 0.49  # the best possible is 0.39, with a standard error of 0.025


@pytest.mark.parametrize("size", [1, 3, 300])
def test_probabilities_hold_for_groups_of_other_sizes(lots, model, size):
    new = lots(300, size, shift=1, quirk=0.7, seed=2)
    own = chances(grpcls.classify(new, model=model), new)
    stated, right = np.maximum(own, 1 - own).mean(), np.mean(own > 0.5)
    assert right > 0.62
    assert stated == pytest.approx(right, abs=4 * 0.025)  # four standard errors


def test_an_answer_does_not_depend_on_the_other_groups(lots, model):
    new = lots(4, [12, 3, 300, 11], seed=3)
    together = grpcls.classify(new, model=model)["p_a"]
    alone = [grpcls.classify(rows, model=model)["p_a"][0] for _, rows in new.groupby("group")]
    assert_allclose(alone, together, rtol=1e-9)


def test_units_names_and_the_order_of_groups_do_not_matter(lots):
    train, new = lots(shift=1), lots(6, shift=1, seed=1)
    expected = grpcls.classify(new, train=train)["p_a"]

    def changed(rows):
        return rows.assign(x0=rows.x0 * 1e-6, x1=rows.x1 + 1e9, group="lot " + rows.group)

    train = train.sort_values("group", ascending=False, kind="stable")
    train["label"] = train.label.map({"a": "z", "b": "y"})
    assert_allclose(grpcls.classify(changed(new), train=changed(train))["p_z"], expected, rtol=1e-3)


def test_strange_groups_are_flagged_and_familiar_ones_seldom(lots, model):
    new = lots(400, 12, shift=1, quirk=0.7, seed=4)
    assert np.mean(np.array(grpcls.classify(new, model=model)["flag"]) != "") < 0.04
    strange = new[:120].assign(x0=new.x0 + 8, x1=new.x1 - 8)
    assert set(grpcls.classify(strange, model=model)["flag"]) == {"unlike-any-class"}


def test_unsure_marks_exactly_the_groups_below_the_threshold(lots, model):
    answers = grpcls.classify(lots(40, 12, shift=1, seed=5), model=model, min_probability=0.8)
    assert {(row["probability"] < 0.8, row["flag"]) for row in answers} == {
        (True, "unsure"),
        (False, ""),
    }


def test_labels_that_mean_nothing_give_the_priors(lots):
    new = lots(30, shift=0, seed=9)
    runs = [grpcls.classify(new, train=lots(60, shift=0, classes="aab", seed=s)) for s in range(4)]
    assert np.mean([np.abs(np.array(answers["p_a"]) - 2 / 3) for answers in runs]) < 0.05
    assert sum("not show that it beats chance" in " ".join(each.notes) for each in runs) >= 3


def test_priors_move_the_probabilities(lots, model):
    new, train = lots(6, 12, shift=1, seed=6), lots(60, 12, shift=1, quirk=0.7)
    leaning = grpcls.classify(new, train=train, priors={"a": 0.9, "b": 0.1})["p_a"]
    assert np.all(np.array(leaning) > grpcls.classify(new, model=model)["p_a"])


def test_awkward_columns_and_a_rare_class_are_all_taken(lots):
    rows = lots(50, np.resize([5, 9, 1, 6, 7], 50), shift=3)
    rng = np.random.default_rng(1)
    rows = rows.assign(
        x0=np.exp(2 * rows.x0),
        x1=rows.x1.mask(rng.random(len(rows)) < 0.3),
        same=7.0,
        lone=(rows.group == "g0-3").astype(int),
        colour=rng.choice(["red", "green", "blue"], len(rows)),
    )
    asked = rows.group.isin(["g0-40", "g0-41", "g0-43"])
    rows.loc[rows.group == "g0-0", "label"] = "rare"
    rows.loc[rows.group == "g0-40", "colour"] = "mauve"
    rows.loc[rows.group == "g0-43", "x0":] = None
    answers = grpcls.classify(rows.assign(label=rows.label.mask(asked)))
    assert answers["predicted"] == ["a", "b", None]
    assert answers["flag"][2] == "no-data"
    for said in ('left out "same"', '"colour" as categories', '"x0" with skew', '"rare"', "mauve"):
        assert said in " ".join(answers.notes)


@pytest.mark.parametrize(("count", "size", "dim"), [(12, 2, 120), (40, 1, 3), (4, 10, 2)])
def test_wide_tables_single_rows_and_few_groups(lots, count, size, dim):
    new = lots(4, size, dim, shift=4, seed=1)
    assert grpcls.classify(new, train=lots(count, size, dim, shift=4))["predicted"] == list("abab")


def test_spread_alone_and_order_alone_tell_classes_apart(lots):
    rows = lots(40, 30, 1, shift=0, quirk=0)
    wider = rows.x0 * np.where(rows.label == "b", 3, 1)
    rising = rows.x0.where(rows.label == "a", rows.groupby("group").x0.transform(np.sort))
    for changed in rows.assign(x0=wider), rows.assign(x0=rising):
        assert grpcls.classify(changed[900:], train=changed[:900])["predicted"] == list("ab" * 5)


@pytest.mark.parametrize(
    ("first", "second", "group"),
    [
        ([(0, 0), (1, 1), (2, 2), (3, 3)], [(5, 9), (8, 6), (7, 8), (9, 9)], [(7, 7), (8, 9)]),
        ([(1, 0), (5, 0), (3, 0)], [(2, 1), (9, 1), (4, 1)], [(1, 1), (3, 1)]),
        ([0, 1, 2], [9], [8]),
    ],
)
def test_one_sample_per_class_gets_an_answer_and_its_assumption(first, second, group):
    answers = grpcls.classify(table(["a", "b", None], first, second, group))
    assert (answers["predicted"], answers["flag"]) == (["b"], [""])
    assert "assume that a group's rows are independent" in " ".join(answers.notes)


def test_one_sample_per_class_flags_a_remote_group(lots):
    answers = grpcls.classify(lots(1, 3, seed=1).assign(x0=60), train=lots(2, 40))
    assert answers["flag"] == ["unlike-any-class"]


def test_with_nothing_that_varies_the_classes_tie():
    answers = grpcls.classify(table(["a", "b", None], [1, 1], [1, 1], [1]))
    assert (answers["probability"], answers["flag"]) == ([0.5], ["tie"])


def test_summaries_train_and_are_classified(lots):
    def summarised(rows):
        groups = rows.groupby(["group", "label"], sort=False).x0
        return groups.agg(count="size", mean_x0="mean", var_x0="var").reset_index()

    train, new = lots(dim=1, shift=4), lots(4, dim=1, shift=4, seed=1)
    by_summaries = grpcls.fit(summarised(train))
    expected = grpcls.classify(summarised(new), model=by_summaries)
    assert expected["predicted"] == list("abab")
    assert_allclose(grpcls.classify(new, model=by_summaries)["p_a"], expected["p_a"], rtol=1e-6)
    mixed = grpcls.classify(summarised(new), train=train)
    assert_allclose(mixed["p_a"], expected["p_a"], atol=0.005)  # its folds differ


@pytest.mark.parametrize("copies", [1, 6])
def test_cycles_are_told_apart_and_a_new_state_is_noted(copies):
    words = [list("abc" * 8), list("acb" * 8)] * copies + [list("abcabc" * 3), list("acbz" * 4)]
    answers = grpcls.classify(table(["on", "back"] * copies + [None] * 2, *words))
    assert answers["predicted"] == ["on", "back"]
    assert '"z" never occurred' in " ".join(answers.notes)


def test_a_state_at_one_position_is_found():
    states = np.random.default_rng(1).choice(list("acgt"), (90, 25))
    states[:, 11] = np.resize(["a", "t"], 90)
    answers = grpcls.classify(table(["x", "y"] * 40 + [None] * 10, *states))
    assert answers["predicted"] == ["x", "y"] * 5
