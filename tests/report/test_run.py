import base64
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from grpcls import InputError
from grpcls.core.results import Quantity, Row
from grpcls.report.files import Folder
from grpcls.report.run import check_folder, write_run

TABLES = {"errors.csv", "table.md", "table.tex", "report.html", "run.json", ".grpcls.json"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def words_in(svg):
    return {text.strip() for text in ElementTree.fromstring(svg).itertext()}


def test_a_run_gives_the_same_bytes_each_time(make_results, tmp_path):
    results = replace(make_results({"shift": [0.2, 0.6, 1.0]}), record={"seed": 7})
    for name in "ab":
        write_run(results, Folder(tmp_path / name))
    files = contents(tmp_path / "a")
    assert files == contents(tmp_path / "b")
    assert files.keys() == TABLES | {"figure.svg", "figure.png"}
    assert files["errors.csv"].startswith(
        b"shift,rule,class,method,error,low,high,trials\n0.2,mean"
    )
    assert json.loads(files["run.json"]) == {"format": 1, "seed": 7}
    assert {"shift", "Probability of error", "exact", "none seen"} <= words_in(files["figure.svg"])
    (source,) = re.findall(rb'(?:src|href)="(.*?)"', files["report.html"])
    assert (
        base64.b64decode(source.removeprefix(b"data:image/svg+xml;base64,")) == files["figure.svg"]
    )


def test_other_quantities_get_files_that_go_when_they_do(make_results, tmp_path):
    results = make_results({})
    others = [Quantity("power", "Power"), Quantity("sizes", "Size", plotted=False)]
    rows = tuple(({}, Row("mean", "total", "exact", 0.5, quantity=each)) for each in others)
    write_run(replace(results, rows=results.rows + rows), Folder(tmp_path))
    figures = {f"{name}.{kind}" for name in ("figure", "figure-power") for kind in ("svg", "png")}
    assert contents(tmp_path).keys() == TABLES | figures | {"power.csv", "sizes.csv"}
    write_run(results, Folder(tmp_path), figures=False)
    assert contents(tmp_path).keys() == TABLES


def test_labels_stay_text_in_every_file(make_results, tmp_path):
    labels = ["<b>$\\x$|", "_under", "漢\x01"]
    write_run(make_results({"law": labels}, rules=labels), Folder(tmp_path))
    files = contents(tmp_path)
    assert {*labels[:2], "漢\\x01"} <= words_in(files["figure.svg"])
    assert b"<b>" not in files["report.html"]
    assert rb"\<b>\$\\x\$\|" in files["table.md"]
    assert rb"$<$b$>$\$\textbackslash{}x\$$|$" in files["table.tex"]


def test_a_run_in_which_every_cell_failed_still_reports(make_results, tmp_path):
    results = replace(make_results({"shift": [1]}), rows=(), failures=("shift=1: it broke",))
    write_run(results, Folder(tmp_path))
    assert "it broke" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "errors.csv").read_text().startswith("shift,rule,")


def test_a_taken_folder_is_refused_before_the_run(tmp_path):
    (tmp_path / "figure.png").write_text("mine")
    check_folder(Folder(tmp_path), figures=False)
    with pytest.raises(InputError, match=r"figure\.png"):
        check_folder(Folder(tmp_path))
    assert contents(tmp_path) == {"figure.png": b"mine"}
