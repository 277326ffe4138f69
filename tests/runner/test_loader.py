import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grpcls
from grpcls.core.errors import InputError
from grpcls.runner.loader import parse_document, read_assignments, read_document

BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)
)


def test_scalars_stay_text_and_aliases_and_merges_expand():
    text = "base: &b {yes: 010, x: 1e-3}\nmore:\n  <<: *b\n  x: 10:50\n"
    document = parse_document(text, "s")
    assert document.tree == {
        "base": {"yes": "010", "x": "1e-3"},
        "more": {"yes": "010", "x": "10:50"},
    }
    assert document.lines["more", "x"] == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", 'line 3: "a" is given twice, first on line 1'),
        ("a: !!python/object/apply:os.getcwd []", "tag"),
        ("a: &a [*a]", "no finished &a"),
        ("a:\n\tb: 1", "line 2.*not tabs"),
        ("a: 1\n---\na: 2", "second document"),
        pytest.param("a: " + "[" * 100_000, "nest", id="nesting"),
        pytest.param("a: " + "[" * 21 + "]" * 21, "more than 20 deep", id="depth"),
        pytest.param(BOMB, "aliases included", id="aliases"),
    ],
)
def test_traps_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_document(text, "s")


@settings(max_examples=300)
@given(st.text("ab1 :-[]{},&*!?|>'\"#\n<%\0é", max_size=30))
def test_any_text_gives_a_tree_or_a_message(text):
    try:
        outcome = parse_document(text, "s").tree
    except InputError as error:
        outcome = str(error)
    assert isinstance(outcome, str | list | dict)


def test_assignments_parse_lists_but_keep_plain_text():
    assert read_assignments(["a=[1, 2]", "b = x: y #1"]) == {"a": ["1", "2"], "b": "x: y #1"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_a_spec_opens_as_editors_save_it(encoding, tmp_path):
    text = "title: Ранговые правила при засорении\nclasses:\n\xa0\xa0норма:\xa0normal\n"
    (tmp_path / "s.yaml").write_bytes(text.encode(encoding))
    tree = read_document(tmp_path / "s.yaml").tree
    assert tree == {"title": "Ранговые правила при засорении", "classes": {"норма": "normal"}}


@pytest.mark.parametrize(("encoding", "noted"), [("utf-8-sig", False), ("cp1250", True)])
def test_whatever_reads_a_spec_says_when_it_took_a_code_page(encoding, noted, tmp_path):
    path = tmp_path / "s.yaml"
    path.write_text(
        "classes: {žlutý: normal, červený: {distribution: normal, shift: 1}}\n"
        "group_size: 5\nrules: [optimal]\ntrials: 10\n",
        encoding,
    )
    readings = {"a": [0.1, 0.5, -0.2], "b": [0.3, 0.2, 0.4]}
    for result in (
        grpcls.simulate(path),
        grpcls.plan(path),
        grpcls.generate(path).data,
        grpcls.check_homogeneity(readings, models=path),
    ):
        assert any("save it as UTF-8" in note for note in result.notes) == noted
