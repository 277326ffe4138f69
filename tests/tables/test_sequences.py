import pytest

from grpcls.core.dataset import Feature
from grpcls.core.errors import InputError

RIGHT = {"a": ("u", list("0110")), "b": (None, list("002"))}
DOWN = "group,label,s\n" + "a,u,{}\n" * 4 + "b,,{}\n" * 3


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (DOWN.format(*"0110002"), {"states": True}),
        (DOWN.format(*(f"{state}.0" for state in "0110002")), {"sequence": "s"}),
        (DOWN.replace(",s", ",State").format(*"0110002"), {}),
        ("id,label,s\na,u,0-1-1-0\nb,,0-0-2\n", {"state_unit": "word"}),
        ("group,label,s\na,u,0 -> 1 -> 1 -> 0\nb,,0 -> 0 -> 2\n", {"states": True}),
        ("group;label;s\na;u;['0', '1', '1', '0']\nb;;['0', '0', '2']\n", {"states": True}),
        ("group,label,s\na,u,0110\nb,,002\n", {"states": True}),
        ("group,label,s\na,u,0 1 1 0\nb,,0 0 2\n", {"states": True}),
        ('group,label,s\na,u,"[0, 1, 1, 0]"\nb,,"[0, 0, 2]"\n', {"sequence": "s"}),
        ("group,label,p1,p2,p3,p4\na,u,0,1,1,0\nb,,0,0,2\n", {"states": True}),
        ("group,label,w,x,y,z,age\na,u,0,1,1,0,30\nb,,0,0,2,,40\n", {"sequence": "w:z"}),
        (
            {"group": ["a", "b"], "label": ["u", None], "s": [[0, 1, 1, 0], [0, 0, 2]]},
            {"states": True},
        ),
    ],
)
def test_every_layout_gives_the_same_sequences(text, options, read, contents):
    data = read(text, **options)
    assert data.is_sequence
    assert contents(data) == RIGHT


def test_a_lone_text_column_is_a_sequence_beside_a_counter(read, contents):
    states = ["sunny", "rain", "rain", "fog"] * 4
    data = read("group,k,sky\n" + "".join(f"a,{at},{state}\n" for at, state in enumerate(states)))
    assert contents(data) == {"a": (None, states)}


def test_a_numeric_column_is_states_only_if_it_is_alone_whole_and_so_named(read):
    for text in ("x\n0\n1\n", "state\n0.5\n1\n", "state,x\n0,5\n1,3\n"):
        assert read(text).features[0].levels is None
    with pytest.raises(InputError, match="--sequence 'sequence'"):
        read("group,sequence\na,0110\nb,0011\n")


def test_states_that_look_alike_are_pointed_out(read):
    assert (
        '"Cart", "cart" are taken as different'
        in read("group,s\n" + "a,cart\na,Cart\n" * 2).notes[0]
    )


def test_a_state_may_have_spaces_between_other_marks(read, contents):
    data = read("group,path\na,home page > cart\nb,cart > cart\n", state_unit="word")
    assert contents(data)["a"][1] == ["home page", "cart"]


def test_strings_are_split_unless_told_otherwise(read, contents):
    text = "label,dna\nu,ACGTACGTAC\nv,TTGACAGGCA\n"
    assert contents(read(text)) == {"1": ("u", list("ACGTACGTAC")), "2": ("v", list("TTGACAGGCA"))}
    assert read(text, state_unit="cell").groups.sizes.tolist() == [1, 1]
    assert contents(read("group,text\na,to be\nb,or not\n"))["a"][1] == list("to be")
    assert contents(read("group,text\na,to be\n", state_unit="word"))["a"][1] == ["to", "be"]


@pytest.mark.parametrize("gap", ["", "NA"])
@pytest.mark.parametrize("line", ["{}\n", "a,{}\n"])
def test_a_gap_is_no_state_and_is_not_closed(gap, line, read):
    text = line.replace("a", "group").format("s") + "".join(map(line.format, [0, 1, gap, 0, 1, 0]))
    data = read(text + "\n", states=True)
    assert data.features[0].levels == ("0", "1")
    assert str(data.groups.rows[:, 0].tolist()) == "[0.0, 1.0, nan, 0.0, 1.0, 0.0]"


def test_two_sequences_of_one_group_do_not_join(read, contents):
    data = read("group,t,s\na,2,CC\nb,1,G\na,1,AT\n", order="t", state_unit="character")
    assert contents(data) == {"a": (None, ["A", "T", None, "C", "C"]), "b": (None, ["G"])}


def test_states_sort_by_value_and_new_ones_follow_the_known(read):
    assert read("s\n10\n-1\n2\n2\n", states=True).features[0].levels == ("-1", "2", "10")
    like = [Feature("state", ("T", "G"))]
    data = read("group,dna\na,GAT\nb,TT\n", "classify", like=like)
    assert data.features == (Feature("state", ("T", "G", "A")),)
    assert data.groups.rows[:, 0].tolist() == [1, 2, 0, 0, 0]


def test_a_space_is_a_state_among_characters(read, contents):
    assert contents(read({"group": ["a"] * 4, "s": list("a ba")}))["a"][1] == list("a ba")


def test_several_candidate_columns_are_refused(read):
    with pytest.raises(InputError, match="--sequence"):
        read("group,x,y\na,0,1\na,1,1\n", states=True)


@pytest.mark.parametrize("form", ["{:.1f}", "{:.2f}", "{:.18e}", "{:.1E}"])
def test_states_that_a_program_wrote_as_floats_are_whole_again(read, form):
    text = "group,state\n" + "".join(f"a,{form.format(state)}\n" for state in (0, 2, 1, 2))
    assert read(text, states=True).features[0].levels == ("0", "1", "2")
