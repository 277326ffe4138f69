import json
import os
import subprocess
import sys

import pytest

from grpcls import InputError
from grpcls.report.files import MANIFEST, Folder, write_file


def names_in(folder):
    return {path.name for path in folder.iterdir()} - {MANIFEST}


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def interrupt(draft, target):
        assert draft.read_text() == "new"
        raise KeyboardInterrupt

    write_file(tmp_path / "a.csv", "old")
    monkeypatch.setattr(type(tmp_path), "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_file(tmp_path / "a.csv", "new")
    assert (tmp_path / "a.csv").read_text() == "old"
    assert names_in(tmp_path) == {"a.csv"}


def test_permissions_are_ordinary_or_kept(tmp_path):
    plain, ours = tmp_path / "plain", tmp_path / "new" / "ours"
    plain.touch()
    write_file(ours, "a")
    assert ours.stat().st_mode == plain.stat().st_mode
    ours.chmod(0o640)
    write_file(ours, "b")
    assert ours.stat().st_mode & 0o777 == 0o640


def test_a_link_is_followed(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write_file(tmp_path / "link", "a")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_text() == "a"


def test_standard_output_is_appended_to_even_when_it_is_a_file(tmp_path):
    log = tmp_path / "log"
    log.write_text("before ")
    code = "from grpcls.report.files import write_file; write_file('/dev/stdout', 'after')"
    with log.open("a") as file:
        subprocess.run([sys.executable, "-c", code], stdout=file, check=True)
    assert log.read_text() == "before after"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_replaced_under_another_name(tmp_path, link):
    data = tmp_path / "data.csv"
    data.write_text("precious")
    link(data, tmp_path / "alias.csv")
    with pytest.raises(InputError, match="replace this input"):
        write_file(tmp_path / "alias.csv", "results", inputs=[None, "missing", data])
    assert data.read_text() == "precious"


def test_impossible_places_are_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="is a folder"):
        write_file(tmp_path, "a")
    with pytest.raises(InputError, match="not a folder"):
        Folder(tmp_path / "file" / "run").check(["a"])


def test_a_folder_replaces_its_own_files_and_removes_the_stale(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    Folder(tmp_path).write({"a.csv": "1", "b.svg": b"1"})
    Folder(tmp_path).write({"a.csv": "2"})
    assert names_in(tmp_path) == {"a.csv", "notes.txt"}
    assert (tmp_path / "a.csv").read_text() == "2"


def test_a_folder_refuses_whole_if_a_stranger_has_a_name(tmp_path):
    Folder(tmp_path).write({"b.csv": "ours"})
    Folder(tmp_path).write({})
    (tmp_path / "b.csv").write_text("mine")
    with pytest.raises(InputError, match="did not make"):
        Folder(tmp_path).write({"a.csv": "1", "b.csv": "1"})
    assert names_in(tmp_path) == {"b.csv"}
    assert (tmp_path / "b.csv").read_text() == "mine"


def test_a_folder_spares_its_own_file_when_that_is_an_input(tmp_path):
    Folder(tmp_path).write({"run.json": "{}"})
    folder = Folder(tmp_path, inputs=[tmp_path / "run.json"])
    with pytest.raises(InputError, match="replace this input"):
        folder.check(["run.json"])
    folder.write({"a.csv": "1"})
    assert names_in(tmp_path) == {"run.json", "a.csv"}


def test_a_manifest_reaches_no_file_outside_its_folder(tmp_path):
    (tmp_path / "outside").touch()
    write_file(tmp_path / "run" / MANIFEST, json.dumps({"format": 1, "files": ["../outside"]}))
    Folder(tmp_path / "run").write({})
    assert (tmp_path / "outside").exists()
