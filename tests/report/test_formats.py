import csv
import io
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grpcls.core.table import Table
from grpcls.report.formats import to_csv, to_json
from grpcls.report.text import shown, to_text


def read_back(table):
    return list(csv.DictReader(io.StringIO(to_csv(table), newline="")))


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_numbers_keep_every_digit(number):
    table = Table({"plain": [number], "numpy": [np.float64(number)]})
    assert [float(text) for text in read_back(table)[0].values()] == [number, number]
    assert json.loads(to_json(table)) == [{"plain": number, "numpy": number}]


@pytest.mark.parametrize(
    "label",
    ["-1", "+1", "-0.5", "-1,5", "-1e-3", "+", "+/-", "007", "a=b", 'a,"b"', "a\rb", "норма"],
)
def test_ordinary_labels_are_unchanged_in_csv(label):
    assert read_back(Table({"label": [label], "size": [1]})) == [{"label": label, "size": "1"}]


@pytest.mark.parametrize("label", ["=A1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1"])
def test_formulas_stay_text_in_cells_and_headers(label):
    assert read_back(Table({label: [label]})) == [{f"'{label}": f"'{label}"}]


def test_json_is_valid_whatever_the_values():
    table = Table({"x": [math.nan, math.inf, np.int64(3), None, True]})
    assert [row["x"] for row in json.loads(to_json(table))] == [None, "inf", 3, None, True]
    assert json.loads(to_json(Table({"x": []}))) == []


def test_text_aligns_wide_letters_and_spells_out_escape_codes():
    table = Table({"name": ["漢字", "\x1b[2J"], "size": [7, 1234]})
    assert to_text(table).splitlines()[2:] == ["漢字        7", "\\x1b[2J  1234"]


EDGES = st.sampled_from([1.0, 0.999996, 99_999.4, 99_999.6, 1e5, -1e11, 1e12, 1e-5])
CELLS = [st.floats() | EDGES, st.integers(), st.text(), st.booleans(), st.none()]


@given(st.one_of(*(st.lists(cells, max_size=5) for cells in [*CELLS, st.one_of(CELLS)])))
def test_a_column_is_shown_as_its_cells_are(column):
    lines = to_text(Table({"x": column})).split("\n")[2:-1]
    assert [line.strip() for line in lines] == [shown(cell).strip() for cell in column]


@given(st.text(), st.lists(st.text() | st.integers() | st.none() | st.booleans(), max_size=5))
def test_json_has_one_line_for_each_row_whatever_its_text(name, column):
    table = Table({f"%s {name}": column, "again": column})
    assert to_json(table).split("\n")[1:-2] == (
        ",\n".join(json.dumps(row, ensure_ascii=False) for row in table).split("\n")
    )


def test_doubt_is_not_rounded_to_certainty():
    assert [shown(p) for p in (1.0, 0.9999999, 0.92263)] == ["1", ">0.99999", "0.92263"]
