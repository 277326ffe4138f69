import datetime as dt
from contextlib import suppress

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_CLASSES, MAX_COLUMNS, MAX_FEATURES, MAX_FILE_BYTES, MAX_STATES

COLUMNS = {"group": [7, 7, 8], "label": ["NA", "NA", None], "x": [1.234e-12, 1 / 8, -3e22]}
RIGHT = {"7": ("NA", [1.234e-12, 1 / 8]), "8": (None, [-3e22])}


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        with xlsxwriter.Workbook(tmp_path / "data.xlsx") as book:
            for name, cells in sheets.items():
                sheet = book.add_worksheet(name)
                for start, row in cells.items():
                    sheet.write_row(start, row)
        return tmp_path / "data.xlsx"

    return write


def test_a_workbook_keeps_every_digit_and_its_table_is_found(workbook, read, contents):
    rows = {f"B{at}": row for at, row in enumerate(zip(*COLUMNS.values(), strict=True), 4)}
    path = workbook(
        notes={"A1": ["read", "me"]}, lots={"A1": ["June"], "B3": list(COLUMNS), **rows}
    )
    data = read(path)
    assert contents(data) == RIGHT
    assert '"lots"' in data.notes[0]


def test_a_sheet_is_chosen_by_name_or_number_and_faults_name_their_row(workbook, read):
    head = {"A2": ["group", "x"]}
    path = workbook(old=head | {"A3": ["007", 1]}, new=head | {"A3": ["b", 1], "A5": ["b", "l.5"]})
    assert [*read(path).names] == [*read(path, sheet=1).names] == ["007"]
    with pytest.raises(InputError, match=r'sheet "new", row 5: "l\.5"'):
        read(path, sheet="NEW")
    with pytest.raises(InputError, match='Did you mean "new"'):
        read(path, sheet="neww")


def test_a_decimal_comma_applies_only_to_numbers_stored_as_text(workbook, read):
    path = workbook(data={"A1": ["x", "y"], "A2": [1.234, "0,5"], "A3": [2, "1.000,5"]})
    assert read(path).groups.rows.tolist() == [[1.234, 0.5], [2, 1000.5]]


def test_formatting_far_from_the_table_is_harmless(tmp_path, read):
    with xlsxwriter.Workbook(tmp_path / "data.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2])
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert read(tmp_path / "data.xlsx").groups.rows.tolist() == [[1], [2]]


def test_a_workbook_damaged_anywhere_is_read_or_refused(workbook, read):
    whole = workbook(data={"A1": ["x"], "A2": [1]}).read_bytes()
    for start in range(4, len(whole), 61):
        with suppress(InputError):
            data = read(whole[:start] + b"\xff" * 8 + whole[start + 8 :])
            assert data.groups.rows.tolist() == [[1]]


def test_parquet(tmp_path, read, contents):
    pl.DataFrame(COLUMNS).write_parquet(tmp_path / "data.bin")
    assert contents(read(tmp_path / "data.bin")) == RIGHT


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"PAR1\x15", b"\xd0\xcf\x11\xe0"])
def test_a_damaged_file_is_refused(start, read):
    with pytest.raises(InputError, match=r"workbook|Parquet"):
        read(start + bytes(100))


@pytest.mark.parametrize(
    "frame",
    [
        COLUMNS,
        pl.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS).cast({"label": pl.Categorical, "group": pl.Float32}).lazy(),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).set_index("group"),
        pd.DataFrame(COLUMNS).astype(object),
        pd.DataFrame(COLUMNS).astype({"group": "Int64", "label": "category", "x": "Float64"}),
    ],
)
def test_frames(frame, read, contents):
    assert contents(read(frame)) == RIGHT


def test_pandas_times_flags_and_float_labels(read, contents):
    times = pd.to_datetime([dt.date(2024, 1, day) for day in (3, 1, 2)], utc=True)
    columns = {"group": list("aab"), "label": [1, 1, np.nan], "at": times}
    frame = pd.DataFrame(columns | {"^x$": [1, 2, 3], "*": [True, False, True]})
    assert contents(read(frame, order="at")) == {
        "a": ("1", [[2, 0], [1, 1]]),
        "b": (None, [[3, 1]]),
    }


@pytest.mark.parametrize("storage", ["python", "pyarrow"])
@pytest.mark.parametrize("gap", [np.nan, pd.NA])
def test_pandas_text_in_columns_and_index(read, contents, storage, gap):
    if storage == "pyarrow":
        pytest.importorskip("pyarrow")
    text = pd.StringDtype(storage, na_value=gap)
    frame = pd.DataFrame(COLUMNS).astype({"group": text, "label": text})
    assert contents(read(frame)) == contents(read(frame.set_index("group"))) == RIGHT


def test_a_frame_is_not_changed(read):
    frame = pd.DataFrame({"x": [1.0, -999.0]})
    read(frame, missing="-999")
    assert frame["x"].tolist() == [1, -999]


def test_an_array_is_no_table(read):
    with pytest.raises(InputError, match="pandas or Polars"):
        read(np.zeros((3, 2)))


def test_each_file_is_a_group_and_each_subfolder_a_class(save, read, contents):
    save("x,y\n1.5,2\n", "lots/good/lot10.csv")
    save("Y;X\n4;3,5\n6;5\n", "lots/good/lot9.csv")
    save("not a table", "lots/README.txt")
    folder = save("x,y\n7,8\n", "lots/new.csv").parent
    assert list(contents(read(folder)).items()) == [
        ("lot9", ("good", [[4, 3.5], [6, 5]])),
        ("lot10", ("good", [[2, 1.5]])),
        ("new", (None, [[8, 7]])),
    ]


def test_files_of_one_name_stay_apart_and_a_pattern_joins_them(save, read):
    paths = [save("label,x\nu,1\n", name) for name in ("a/s1.csv", "b/s1.csv", "b/s2.csv")]
    assert read(paths).names.to_list() == ["a/s1", "b/s1", "b/s2"]
    assert read(paths, group_pattern=r"s\d").groups.sizes.tolist() == [2, 1]


def test_a_fault_in_one_of_many_files_names_it(save, read):
    first = save("x\n1\n2\n", "a.csv")
    with pytest.raises(InputError, match=r'b\.csv, line 3: "oops"'):
        read([first, save("x\n1\noops\n", "b.csv")])
    with pytest.raises(InputError, match=r'c\.csv: .* only one has the column "y"'):
        read([first, save("x,y\n1,2\n", "c.csv")])


def test_results_never_replace_a_table_of_the_folder(save, cli):
    save("x\n1\n2\n", "lots/a/1.csv")
    save("x\n5\n7\n", "lots/b/2.csv")
    new = save("x\n5\n", "lots/new.csv")
    assert "replace this input" in cli("classify", "lots", "--rule", "mean", "-o", new).stderr
    assert new.read_text() == "x\n5\n"


def test_a_missing_file_and_an_empty_folder(tmp_path, read):
    with pytest.raises(InputError, match="Check the path"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="no table"):
        read(tmp_path)


@pytest.mark.parametrize("width", [MAX_FEATURES + 1, MAX_COLUMNS + 1])
def test_too_many_columns(width, read):
    with pytest.raises(InputError, match=rf"limit is {width - 1:,}|than {width - 1:,} columns"):
        read(",".join(f"x{at}" for at in range(width)) + "\n" + ",".join("1" * width))


@pytest.mark.parametrize(("column", "limit"), [("state", MAX_STATES), ("label", MAX_CLASSES)])
def test_too_many_states_or_classes(column, limit, read):
    def table(count):
        return {"group": range(count), "state": [0] * count, column: range(count)}

    assert len(read(table(limit), states=True, state_unit="cell").names) == limit
    with pytest.raises(InputError, match=f"limit is {limit:,}"):
        read(table(limit + 1), states=True, state_unit="cell")


def test_too_many_bytes_or_cells(save, workbook, read):
    with (path := save("")).open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    padded = "group," + ",".join(f"x{at}" for at in range(4_000)) + "\n" + "1\n" * 600_000
    far = workbook(data={"A1": ["x"], "XFD1000000": [1]})
    for source in (path, padded, far):
        with pytest.raises(InputError, match="limit"):
            read(source)
