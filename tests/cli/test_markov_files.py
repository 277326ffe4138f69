"""The Markov rules as a user meets them, through ``generate`` and ``classify``."""

import csv
import io
import json
from pathlib import Path

import pytest

from grpcls.theory.esm import SUBCLASSES

RULES = ["markov-lda", "markov-chain", "markov-subclass"]


def write(*groups):
    """Write groups given as a name, a label and one character for each state, _ for a gap."""
    lines = [f"{name},{label},{s.strip('_')}" for name, label, states in groups for s in states]
    Path("chains.csv").write_text("\n".join(["group,label,state", *lines]))


def classify(cli, rule, *options):
    settings = [word for option in options for word in ("--option", option)]
    return cli("classify", "chains.csv", "--rule", rule, "--format", "csv", *settings)


def rows(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


def mistakes(cli, rule, classes):
    spec = {"classes": classes, "seed": 1, "train_groups": 40, "train_size": 99, "group_size": 99}
    Path("spec.yaml").write_text(json.dumps(spec))
    assert cli("generate", "spec.yaml", "--groups", 40, "--output", "chains.csv").exit_code == 0
    truth = csv.DictReader(Path("chains-truth.csv").read_text().splitlines())
    answers = rows(classify(cli, rule))
    return sum(row["predicted"] != true["label"] for row, true in zip(answers, truth, strict=True))


@pytest.mark.parametrize(("rule", "most"), list(zip(RULES, [8, 1, 1], strict=True)))
def test_a_generated_file_needs_no_options(cli, rule, most):
    classes = {s: {"distribution": "esm", "subclass": s, "n": 5, "D": 0.05} for s in SUBCLASSES}
    assert mistakes(cli, rule, classes) <= most  # for the discriminant, 4 s.e. above its 5%


@pytest.mark.parametrize("rule", RULES[:2])
def test_so_does_one_of_two_states(cli, rule):
    classes = {
        "calm": {"distribution": "markov", "matrix": [[0.8, 0.2], [0.2, 0.8]]},
        "restless": {"distribution": "automaton", "table": [[1, 0], [1, 0], [0, 0]]},
    }
    assert mistakes(cli, rule, classes) == 0


def test_subclasses_are_named_without_training_and_a_misfit_is_flagged(cli):
    write(
        ("low", "", "0043210"), ("left", "", "031402"), ("none", "", "0031"), ("gap", "", "04_123")
    )
    found = [(r["predicted"], r["flag"]) for r in rows(classify(cli, "markov-subclass", "n=5"))]
    assert found == [
        ("lower-triangular", ""),
        ("block-left", ""),
        ("", "unlike-any-class"),
        ("upper-triangular", ""),
    ]


def test_states_are_numbered_as_listed_and_never_silently(cli):
    write(("g", "", "eeabcde"))
    (row,) = rows(classify(cli, "markov-subclass", "states=[e,d,c,b,a]"))
    assert row["predicted"] == "lower-triangular"
    refused = classify(cli, "markov-subclass", "n=5")
    assert refused.exit_code == 2
    assert "--option states=" in refused.stderr


def test_the_number_of_states_is_guessed_only_from_enough_rows(cli):
    write(("g", "", "0043210"))
    refused = classify(cli, "markov-subclass")
    assert refused.exit_code == 2
    assert "--option n=5" in refused.stderr
    write(("g", "", "0043210" * 8))
    assert "Took n = 5" in classify(cli, "markov-subclass").stderr


@pytest.mark.parametrize("rule", RULES[:2])
def test_opposite_cycles_are_told_apart_at_any_length(cli, rule):
    cycles = {"up": "012", "down": "021"}
    train = [(f"{k}{i}", k, (cycle * 9)[i:]) for k, cycle in cycles.items() for i in range(4)]
    write(*train, ("short", "", "1201"), ("long", "", "021" * 400))
    short, long = rows(classify(cli, rule))
    assert (short["predicted"], long["predicted"]) == ("up", "down")
    assert float(long["p_up"]) + float(long["p_down"]) == pytest.approx(1)


def test_a_state_never_seen_in_training_is_classified_and_noted(cli):
    write(("a", "up", "abc" * 5), ("b", "down", "acb" * 5), ("new", "", "abczabc"))
    result = classify(cli, "markov-chain")
    assert rows(result)[0]["predicted"] == "up"
    assert '"z"' in result.stderr


@pytest.mark.parametrize(
    ("second", "message"), [("0210", "It needs 4 in all"), ("0_2", '"b" has no transition')]
)
def test_the_discriminant_refuses_too_little_training(cli, second, message):
    write(("1", "a", "0120"), ("2", "b", second), ("new", "", "012"))
    result = classify(cli, "markov-lda")
    assert result.exit_code == 2
    assert message in result.stderr
