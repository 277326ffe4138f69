import numpy as np
import pytest

from grpcls.core.dataset import Feature
from grpcls.core.errors import InputError

SIZE = 24
RNG = np.random.default_rng(1)
BASE = {
    "group": [*"a" * 12, *"b" * 12],
    "label": [*"u" * 12, *"v" * 12],
    "x": RNG.normal(size=SIZE),
}
UNEVEN = RNG.uniform(1, 2, SIZE).cumsum()


def csv(columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def names(data):
    return [feature.name for feature in data.features]


BOOKKEEPING = {
    "k": range(SIZE),
    "j": [*range(1, 13)] * 2,
    "clock": [round(at / 30, 3) for at in range(12)] * 2,
    "t": UNEVEN,
    "Time (s)": RNG.permutation(UNEVEN),
    "measured": [f"2024-02-{1 + at % 3:02}" for at in range(SIZE)],
    "when": 20240101 + RNG.permutation(SIZE),
    "recorded": 1.7e9 + 100 * UNEVEN,
    "barcode": 4 * 10**12 + RNG.permutation(SIZE),
    "comment": ["check", *[""] * 23],
    "started": ["10:15", "11:30"] * 12,
    "PatientID": RNG.integers(1000, size=SIZE),
    "lot": ["L1", "L2"] * 12,
    "remark": [f"note {letter}" for letter in "abcdefghijklmnopqrstuvwx"],
    "unit of x": ["mm"] * SIZE,
    "spare": [""] * SIZE,
}


@pytest.mark.parametrize("name", BOOKKEEPING)
def test_bookkeeping_is_left_out_with_a_note(name, read):
    data = read(csv(BASE | {name: BOOKKEEPING[name]}))
    assert names(data) == ["x"]
    assert f'left out "{name}"' in data.notes[0]


@pytest.mark.parametrize(
    ("name", "values", "noted"),
    [
        ("acid", RNG.integers(9, size=SIZE), False),
        ("sample", RNG.normal(size=SIZE), False),
        ("flag", [0] * 12 + [1] * 12, False),
        ("wet", ["TRUE", "false"] * 12, False),
        ("moved", 10**9 + RNG.permutation(SIZE), False),
        ("stamp", 17 * 10**11 + RNG.permutation(SIZE), True),
        ("T", RNG.normal(size=SIZE), True),
        ("reaction time", RNG.normal(size=SIZE), True),
    ],
)
def test_measurements_stay(name, values, noted, read):
    data = read(csv(BASE | {name: values}))
    assert data.features == (Feature("x"), Feature(name))
    assert bool(data.notes) == noted


def test_small_tables_and_lone_columns_are_no_counters(read):
    assert names(read("label,x,y\na,0,0\na,1,1\na,2,2\na,3,3\nb,4,1\n")) == ["x", "y"]
    assert names(read(csv(BASE | {"x": range(SIZE), "time": range(SIZE)}))) == ["x"]
    assert names(read("group,time\na,0.5\na,0.25\n")) == ["time"]


def test_a_column_that_rises_throughout_is_pointed_out(read):
    data = read(csv({"group": ["a"] * 40, "x": RNG.normal(size=40), "up": np.arange(40) ** 2}))
    assert names(data) == ["x", "up"]
    assert '"up"' in data.notes[0]


def test_options_choose_the_columns(read):
    text = csv(BASE | {"ch1": range(SIZE), "ch2": UNEVEN, "day": ["2024-01-01"] * SIZE})
    assert names(read(text, features="CH2, x")) == ["ch2", "x"]
    assert names(read(text, features=["ch*"])) == names(read(text, features="ch1:ch2"))
    assert names(read(text, features="*", ignore="day")) == ["x", "ch1", "ch2"]
    with pytest.raises(InputError, match='Did you mean "ch1"'):
        read(text, features="chh1")
    with pytest.raises(InputError, match="--order"):
        read(text, features="x,day")


def test_categories_are_noted_and_numbers_can_be_made_so(read):
    data = read(
        csv(BASE | {"tint": ["red", "blue"] * 12, "rooms": ["10", "2", "3+"] * 8}),
        categorical="rooms",
    )
    assert [feature.levels for feature in data.features] == [
        None,
        ("blue", "red"),
        ("2", "10", "3+"),
    ]
    assert '"tint" as categories' in data.notes[0]


@pytest.mark.parametrize(
    "cells", [["1", "2", "3+"] * 8, ["<0.5"] * 20 + ["1"] * 4, ["1.5 kg"] * 24]
)
@pytest.mark.parametrize("features", [None, "x,y"])
def test_numbers_with_words_never_become_categories(cells, features, read):
    with pytest.raises(InputError, match='in column "y" is not a number'):
        read(csv(BASE | {"y": cells}), features=features)


def test_a_table_to_classify_is_matched_to_the_training_columns(read, contents):
    like = (Feature("x"), Feature("tint", ("red", "7")), Feature("time"))
    data = read("Time,more,TINT,X\n1,0,7,5\n2,0,007,6\n", "classify", like=like)
    assert data.features == (like[0], Feature("tint", ("red", "7", "007")), like[2])
    assert contents(data) == {"all": (None, [[5, "7", 1], [6, "007", 2]])}
    assert '"more"' in data.notes[0]
    with pytest.raises(InputError, match='had "tint", "time", which this table lacks'):
        read("x\n1\n", "classify", like=like)
    with pytest.raises(InputError, match='line 2: "high"'):
        read("x\nhigh\n", "classify", like=like[:1])


def test_without_a_group_column_each_class_is_one_sample(read, contents):
    text = "label,x\nb,1\n,2\na,3\nb,5\n"
    assert list(contents(read(text)).items()) == [
        ("b", ("b", [1, 5])),
        ("unlabelled", (None, [2])),
        ("a", ("a", [3])),
    ]
    assert contents(read(text, "classify")) == {"all": (None, [1, 2, 3, 5])}


@pytest.mark.parametrize("name", ["lot", "Patient ID", "site"])
@pytest.mark.parametrize("features", [None, "x"])
def test_groups_are_not_made_up_beside_an_id(name, features, read):
    ids = ["north", "south", "east", "west"] if name == "site" else [1, 2, 3, 4]
    text = csv({name: np.repeat(ids, 6), "label": BASE["label"], "x": BASE["x"]})
    with pytest.raises(InputError, match=f"--group '{name}'"):
        read(text, features=features)
    assert len(read(text, group=name).names) == 4
    assert read(text, ignore=name).names.to_list() == ["u", "v"]


def test_options_meant_for_the_training_data_spare_a_bare_table(read):
    data = read("x\n1\n2\n", "classify", like=[Feature("x")], group="lot", ignore="operator")
    assert data.names.to_list() == ["all"]
    with pytest.raises(InputError, match='unknown column "operator"'):
        read("x\n1\n2\n", ignore="operator")


def test_training_needs_labels(read):
    with pytest.raises(InputError, match="--label"):
        read("group,kind,x\na,u,1\n", "train")
    assert read("group,kind,x\na,u,1\n", "train", label="KIND").labels.tolist() == ["u"]


def test_a_pattern_picks_the_group_out_of_an_id(read, contents):
    text = "id,label,x\np01_a,u,1\np02_a,v,2\np01_b,u,4\n"
    assert contents(read(text, group_pattern="(.+)_")) == {"p01": ("u", [1, 4]), "p02": ("v", [2])}
    with pytest.raises(InputError, match=r'line 4: .*"p01_b"'):
        read(text, group_pattern=".+_a")
    with pytest.raises(InputError, match="--group-pattern"):
        read(text, group_pattern="(")
