import numpy as np
import pytest

from grpcls.core.errors import InputError
from grpcls.tables.layout import Layout
from grpcls.tables.matrix import read_matrix
from grpcls.tables.readings import read_readings


@pytest.fixture
def readings(save):
    """Read text as a list of (group, object, round, value)."""

    def run(text, **options):
        data = read_readings(save(text), Layout(**options))
        groups = np.repeat(np.repeat(data.names, data.counts), data.objects.sizes)
        objects = np.repeat(data.object_names, data.objects.sizes)
        return list(zip(groups, objects, data.rounds, data.objects.rows[:, 0], strict=True))

    return run


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("object,x\n07,1.5\n7,4\n07,2\n07,3\n7,5\n", {}),
        ("Object,Round,x\n07,30,3\n7,10,5\n07,9,1.5\n07,10,2\n7,9,4\n", {}),
        ("object,round,x\n07,r11,3\n7,r10,5\n07,r9,1.5\n07,r10,2\n7,r9,4\n", {}),
        (
            "u;at;x\n07;9:00;1,5\n07;10:00;2\n07;11:00;3\n7;10:00;5\n7;9:00;4\n",
            {"object": "u", "round": "at"},
        ),
        ("07,7\n1.5,4\n2,5\n3,\n", {"features": "07,7"}),
        ("Title\n\nround,07,7\n3,3,\n1,1.5,4\n2,2,5\n", {}),
        ("group,x\n07,1.5\n7,4\n07,2\n07,3\n7,5\n", {"object": "group"}),
        ("object,r1,r2,r3\n07,1.5,2,3\n7,4,5,\n", {}),
    ],
)
def test_every_layout_gives_the_same_readings(text, options, readings):
    first = [("all", "07", turn, value) for turn, value in enumerate([1.5, 2, 3])]
    assert readings(text, **options) == [*first, ("all", "7", 0, 4), ("all", "7", 1, 5)]


def test_groups_have_their_own_objects_and_rounds(readings):
    text = "group,object,round,x\ng,b,5,1\nh,a,7,2\ng,a,6,3\nh,b,7,4\ng,b,6,5\n"
    assert readings(text) == [
        ("g", "b", 0, 1),
        ("g", "b", 1, 5),
        ("g", "a", 1, 3),
        ("h", "a", 0, 2),
        ("h", "b", 0, 4),
    ]


def test_a_time_column_is_no_object_and_numbers_may_name_objects(readings):
    assert {row[1] for row in readings("time,a,b\n1,5,6\n2,7,8\n")} == {"a", "b"}
    assert {row[1] for row in readings("k,a,b\n1,5.5,6\n2,7,8\n3,4,1\n")} == {"a", "b"}
    assert {row[1] for row in readings("101,102\n0.5,6\n7,8\n")} == {"101", "102"}


def test_files_of_one_column_are_objects(save):
    paths = [save("x\n1\n2\n", "left.csv"), save("x\n3\n", "right.csv")]
    data = read_readings(paths, Layout())
    assert (data.names, data.object_names) == (("all",), ("left", "right"))


def test_a_pattern_finds_the_group_in_the_object(readings):
    found = readings("object,x\np-1,1\nq-1,2\np-2,4\n", group_pattern="^.")
    assert [row[:2] for row in found] == [("p", "p-1"), ("p", "p-2"), ("q", "q-1")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("object,round,x\na,1,1\nb,1,2\na,1,3\n", 'line 4: object "a" already'),
        ("object,x\na,1\n,2\n", "line 3"),
        ("object,x\na,1\nb,2\nb,two\n", 'line 4: "two"'),
        ("probe,x\na,1\nb,2\na,3\n", "--object 'probe'"),
        ("sensor,x\n1,1\n2,2\n1,3\n", "--object 'sensor'"),
        ("group,x\na,1\nb,2\na,3\n", "--object"),
        ("1,2,3\n2,1,3\n", "names of its columns"),
    ],
)
def test_faulty_readings_are_refused(text, cause, readings):
    with pytest.raises(InputError, match=cause):
        readings(text)


@pytest.mark.parametrize(
    "text",
    [
        "0.5,0.5\n0.25,0.75\n",
        "0,5;0,5\r\n0,25;0,75\r\n",
        "A chain\n\n1/2  1/2\n1/4  3/4\n",
        "a,b\n0.5,0.5\n0.25,0.75\n",
        "0,1\n0.5,0.5\n0.25,0.75\n",
        "a,0.5,0.5\nb,0.25,0.75\n",
        ",0,1\n0,0.5,0.5\n1,0.25,0.75\n",
        "from,a,b\na,50%,50%\nb,25%,75%\n",
    ],
)
def test_a_matrix_with_or_without_names(text, save):
    assert read_matrix(save(text), Layout()).values.tolist() == [[0.5, 0.5], [0.25, 0.75]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("O.5,0.5\n0.25,0.75\n", r'line 1: "O\.5"'),
        ("0.5,0.5\n1/0,0.75\n", 'line 2: "1/0"'),
        ("0.5,0.5,0\n1,0\n0,0,1\n", "line 2"),
        ("1\n0.5,0,0.5\n0,1,0\n0,0,1\n", "line 1"),
        (",a,b\nb,1,0\na,0,1\n", "different orders"),
    ],
)
def test_a_faulty_matrix_is_refused(text, cause, save):
    with pytest.raises(InputError, match=cause):
        read_matrix(save(text), Layout())
