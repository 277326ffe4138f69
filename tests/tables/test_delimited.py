import io
import os
import re
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from grpcls.core.errors import InputError
from grpcls.tables.dataset import read_dataset
from grpcls.tables.layout import Layout

CLEAN = """\
group,label,width,depth
a,годен,1200.5,-0.25
a,годен,3.5,0.75
b,дефект,4.25,2
c,,-1.5,0.5
"""
RIGHT = {
    "a": ("годен", [[1200.5, -0.25], [3.5, 0.75]]),
    "b": ("дефект", [[4.25, 2]]),
    "c": (None, [[-1.5, 0.5]]),
}
LINES = CLEAN.splitlines()
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def lines(rows):
    return "\n".join(rows) + "\n"


SAME = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",,", ',"",').replace(",", " "),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "percent": CLEAN.replace("0.75", "75%"),
    "exponents": CLEAN.replace("1200.5", "1.2005E+03"),
    "typographic minus": CLEAN.replace("-", "−"),
    "cp1251": EUROPEAN.encode("cp1251"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "padding": CLEAN.replace(",", " , "),
    "all quoted": lines('"' + line.replace(",", '","') + '"' for line in LINES),
    "space before quotes": lines('"' + line.replace(",", '", "') + '"' for line in LINES),
    "header case": CLEAN.replace("group,label", " GROUP ,Label"),
    "commented header": "# " + CLEAN,
    "titles": 'Shift report; June\n"two\nlines",,,\nGroup,night\n\n' + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "empty rows": lines([LINES[0], "", LINES[1], ",,,", LINES[2], "  ", *LINES[3:], ",,,", ""]),
    "empty columns": lines(f",{line},," for line in LINES),
    "separator after rows only": lines([LINES[0], *(f"{line}," for line in LINES[1:])]),
    "index": lines(f"{at or ''},{line}" for at, line in enumerate(LINES)),
    "pandas index twice": lines(f"{at or 'Unnamed: 0'},{line}" for at, line in enumerate(LINES)),
    "row names of R": lines([LINES[0], *(f'"{at}",{LINES[at]}' for at in range(1, 5))]),
    "interleaved": lines(LINES[at] for at in (0, 1, 3, 4, 2)),
    "label given once": CLEAN.replace("годен,3.5", ",3.5"),
    "totals": CLEAN + "Total,,1206.75,3\n",
    "statistics": CLEAN + "Mean,,301.7,0.75\nSD,,599.2,0.9\n",
    "footer": CLEAN + "\nExported on 3 June at 9:15\n",
    "code fence": f"```\n{CLEAN}```\n",
    "units": lines([LINES[0], ",,mm,[1/s]", *LINES[1:]]),
    "two files joined": lines([*LINES[:3], "\ufeff" + LINES[0], *LINES[3:]]),
    "invisible marks": "\ufeff\ufeff" + CLEAN.replace("label", "label\u200b"),
}


@pytest.mark.parametrize("kind", SAME)
def test_a_table_reads_the_same_however_it_was_saved(kind, read, contents):
    data = read(SAME[kind])
    assert contents(data) == RIGHT
    assert [feature.name for feature in data.features] == ["width", "depth"]


def test_a_clean_file_needs_no_note_and_another_encoding_gets_one(read):
    assert read(CLEAN).notes == ()
    assert "cp1251" in read(SAME["cp1251"]).notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_believed_whatever_the_symbols(encoding, read):
    assert read("group,label,x\na,≤5,−1\nb,≥5,−4\n".encode(encoding)).labels.tolist() == [
        "≤5",
        "≥5",
    ]


def test_a_named_encoding_is_used(read):
    text = "group,label,x\na,žluťoučký,1\n"
    assert read(text.encode("cp1250"), encoding="cp1250").labels.tolist() == ["žluťoučký"]
    for encoding in ("utf-8", "no-such", "hex"):
        with pytest.raises(InputError, match="--encoding"):
            read(text.encode("cp1250"), encoding=encoding)


def test_aligned_columns_are_split_at_spaces(read, contents):
    data = read(" group label   x\n  a  good  1.5\n  b  bad \t-2\n")
    assert contents(data) == {"a": ("good", [1.5]), "b": ("bad", [-2])}


def test_standard_input(monkeypatch, contents):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SAME["utf-16"])))
    assert contents(read_dataset("-", Layout())) == RIGHT


def test_a_closed_standard_input_is_empty(monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(InputError, match="empty"):
        read_dataset("-", Layout())


@pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes")
def test_ctrl_c_ends_the_wait_for_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    command = [sys.executable, "-m", "grpcls", "classify", pipe, "--rule", "mean"]
    heed = partial(
        signal.signal, signal.SIGINT, signal.SIG_DFL
    )  # a background job inherits SIG_IGN
    with subprocess.Popen(command, preexec_fn=heed) as child, pipe.open("wb"):
        time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        assert child.wait(20) == 130


def test_names_and_labels_stay_as_typed(read):
    names = ("007", "7", "1.10", "1.1", "NA", "1e3", 'a 5" pipe', "TRUE")
    labels = ("None", "NA", "01", "1", "null", "nan", "1.0", "no")
    data = read(lines(["group,label,x", *map("{},{},0.5".format, names, labels)]))
    assert (tuple(data.names), tuple(data.labels)) == (names, labels)


def test_accents_match_however_they_are_stored_and_case_is_pointed_out(read):
    data = read("group,label,x\na,caf\xe9,1\nb,cafe\u0301,2\nc,Caf\xe9,3\n")
    assert data.labels.tolist() == ["café", "café", "Café"]
    assert "different classes" in data.notes[0]


def test_a_name_typed_once_holds_for_its_block(read, contents):
    data = read("group,label,x\na,u,1\n,,2\nb,,3\n,,4\n,,5\n")
    assert contents(data) == {"a": ("u", [1, 2]), "b": (None, [3, 4, 5])}
    with pytest.raises(InputError, match="line 4: the cell in column"):
        read("group,label,x\na,u,1\na,u,2\n,,3\nb,v,4\n,,5\n")


def test_a_file_without_a_header_takes_its_names_from_an_option(read, contents):
    assert contents(read(lines(LINES[1:]), header=LINES[0])) == RIGHT
    assert contents(read("0,5\n1,25\n", header="x", separator=";")) == {"all": (None, [0.5, 1.25])}
    with pytest.raises(InputError, match="names 5 columns"):
        read(lines(LINES[1:]), header=LINES[0] + ",more")


@pytest.mark.parametrize("last", ["Max,,1,2", "total weight,,1,2", "d,,,"])
def test_a_last_row_of_data_is_no_footer(last, read):
    assert read(f"{CLEAN}{last}\n").names[-1] == last.split(",")[0]


@pytest.mark.parametrize("last", ["d", "d;;1;2", "a remark\nd,,1,2"])
def test_a_broken_last_row_is_no_footer(last, read):
    with pytest.raises(InputError, match=r"line 6: .* this row has 1"):
        read(f"{CLEAN}{last}\n")


def test_a_last_label_may_be_left_off(read):
    assert read("group,x,label\na,1,good\nb,2\n").labels.tolist() == ["good", None]


def test_words_for_a_missing_number(read, contents):
    text = "group,label,x,y\na,NA,NA,1\na,NA,,n/a\nb,u,-999,lost\nb,u,2,NaN\n"
    assert contents(read(text, missing="-999,lost,NA")) == {
        "a": (None, [[None, 1], [None, None]]),
        "b": ("u", [[None, None], [2, None]]),
    }


FAULTS = {
    "b,bad,4.2S,2": '"4.2S" in column "x" is not a number',
    "b,bad,<0.5,2": "not a number",
    "b,bad,inf,2": "infinite|not a number",
    "b,bad,1e999,2": "infinite",
    "b,bad,4,25,2": "this row has 5",
    "b,bad,4.25": "this row has 3",
    'b,"bad,4.25,2': "quote",
    'b,bad,"4,25",2': "decimal mark",
    "a,bad,4.25,2": '"bad" here and "good" above',
    ",bad,4.25,2": "Name the group",
}


@pytest.mark.parametrize("above", [2, 3_000])
@pytest.mark.parametrize("row", FAULTS)
def test_a_fault_is_refused_with_its_line(row, above, read):
    good = [f"a,good,{at % 7}.5,{at % 3}" for at in range(above)]
    text = lines(["Title", "", "group,label,x,y", *good, "", '"c\nd",,1.5,2', row, "e,,0.5,1"])
    with pytest.raises(InputError, match=rf"line {above + 7}: .*({FAULTS[row]})"):
        read(text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("group,label,x\n", "no rows"),
        ("group,label,x\n,,\n", "no rows"),
        ("group,label\na,b\n", "feature"),
        ("group,label,x,x\na,b,1,2\n", 'named "x"'),
        ("0.5,1.5\n2.5,3.5\n", "names of its columns"),
        (lines(f'"{line}"' for line in LINES), "each line is in quotes"),
        ("group,label,x\n,,0.2S\na,u,1\nb,v,2\n", "line 2"),
        ("group,label,x\n" + "a,u,1\n" * 60 + 'a,u,"', "line 62: a quote"),
        ("A\nC\nA\n", "names of its columns"),
        ("group,label,x,\na,b,0,25\n", "column 4 has numbers and no name"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a workbook"),
    ],
)
def test_what_is_no_table_is_refused(content, cause, read):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("mark", ".,")
def test_a_mark_that_may_part_thousands_is_never_guessed(mark, read, contents):
    text = f"group;label;x\na;u;1{mark}234\nb;v;12\n"
    with pytest.raises(InputError, match=r"line 2.*--decimal"):
        read(text)
    assert contents(read(text, decimal=mark))["a"] == ("u", [1.234])
    assert contents(read(text, decimal=".,".replace(mark, "")))["a"] == ("u", [1234])
    assert contents(read(text + f"b;v;0{mark}500\n"))["a"] == ("u", [1.234])


def test_other_columns_or_a_note_settle_a_doubtful_mark(read):
    assert read('group,x,y\na,"1,234",0.5\n').groups.rows.tolist() == [[1234, 0.5]]
    data = read("group\tx\na\t1.234\n")
    assert data.groups.rows.tolist() == [[1.234]]
    assert "--decimal" in data.notes[0]


def test_a_late_number_settles_the_mark(read):
    rows = read("group;x\n" + "a;12\n" * 500 + "a;1.234\na;0,5\n").groups.rows
    assert rows[-2:, 0].tolist() == [1234, 0.5]


def test_a_table_of_many_blocks_keeps_its_rows_and_their_lines(read, monkeypatch):
    monkeypatch.setattr("grpcls.tables.numbers.STACK_NUMBERS", 2)
    rows = [[row**2 / 4, row % 3 + 0.5] for row in range(10)]
    text = "group,label,x,y\n" + "".join(f"a,b,{x},{y}\n" for x, y in rows)
    assert read(text).groups.rows.tolist() == rows
    with pytest.raises(InputError, match='line 12: the value in column "y" is infinite'):
        read(text + "a,b,1,1e999\n")
