import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import grpcls
from grpcls.core.errors import InputError
from grpcls.runner.bundled import bundled_specs
from grpcls.runner.schema import spec_schema
from grpcls.runner.spec import Spec

SPEC = """\
trials: 1e2
classes:
  yes: {distribution: normal}
  no: {distribution: normal, sd: 1, shift: $shift}
contamination: {epsilon: 1e-3, distribution: normal, sd: 2}
train_size: 010
group_size: 5
rules: [rank-sum, {rule: mean, ordered: true}]
sweep:
  shift: [0.5, 1]
"""


@pytest.fixture
def load(tmp_path):
    def load(old="", new="", encoding="utf-8", **overrides):
        path = tmp_path / "spec.yaml"
        path.write_text(SPEC.replace(old, new), encoding)
        return Spec.load(path, overrides).cells()

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_mean_what_was_typed(load, encoding):
    cell = load(encoding=encoding)[0]
    assert cell.study.problem.classes == ("yes", "no")
    assert cell.study.contamination.epsilon == 0.001
    assert (cell.budget.trials, cell.study.train_size) == (100, 10)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trials", "trails", 'line 1: trails: unknown key "trails". Did you mean "trials"'),
        ("rank-sum", "rank-summ", r'line 8: rules\[0\]: .* Did you mean "rank-sum"'),
        ("ordered", "orderd", r'line 8: rules\[1\].orderd: .*"ordered"'),
        ("size: 5", "size: 10:50", 'line 7: group_size: found "10:50"'),
        ("size: 5", "size: 1e9", "line 7: group_size: .* limit"),
        ("sd: 1", "sd: -1", "line 4: classes.no.sd: -1 is out of range"),
        ("sd: 1", "sd: -$shift", "classes.no.sd: at shift=0.5: -0.5 is out of range"),
        ("sd: 1", "dim: 2", "line 4: classes.no: .*dimension 2"),
        ("1e-3", "2", "line 5: contamination.epsilon: 2 is out of range"),
        ("$shift", "$shfit", 'line 4: .* Did you mean "shift"'),
        ("$shift", "1", "line 10: sweep.shift: nothing uses it"),
        ("[0.5, 1]", "[0,5, 0,7]", "0 is listed twice"),
        ("[0.5, 1]", "{from: 0, to: 1, steps: 1e9}", "steps: .*out of range"),
        ("train_size: 010", "", "Add train_size"),
        ("train_size: 010", "train_size: {yes: 3, on: 4}", 'unknown class "on"'),
        ("trials: 1e2", "priors: [0.5, 0.6]", "they add to 1.1"),
        ("classes:", "classes:\n  maybe: normal", "two classes, not 3. Use rank-nearest"),
        ("rank-sum", "mean", '"mean" is listed twice'),
        ("rank-sum", "markov-chain", "reads state sequences"),
        ("rank-sum", "auto", "grpcls evaluate"),
        ("rank-sum", "'subprocess:run'", "--plugin"),
    ],
)
def test_a_fault_names_its_place_and_cure(load, old, new, message):
    with pytest.raises(InputError, match=message):
        load(old, new)


def test_a_span_is_rounded_only_where_it_feeds_a_count(load):
    span = {"from": 10, "to": 1000, "steps": 5, "scale": "log"}
    cells = load("size: 5", "size: $shift", shift=span)
    assert [cell.study.group_size for cell in cells] == [10, 32, 100, 316, 1000]
    assert load(shift=span)[1].point["shift"] == pytest.approx(10**1.5)
    tenths = load(shift={"from": -0.3, "to": 0.3, "steps": 7})
    assert [cell.point["shift"] for cell in tenths] == [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]


def test_overrides_reach_variables_and_nested_keys(load):
    (cell,) = load(shift="2", **{"classes.no.sd": "3", "rules.1.ordered": "no"})
    assert (cell.study.classes["no"].shift, cell.study.classes["no"].sd) == (2, 3)
    assert not cell.study.rules[1].item.ordered
    assert load(**{"classes.no.shift": 4})[0].point == {}


def test_named_values_may_use_other_variables(load):
    laws = {"wide": {"distribution": "normal", "sd": "$shift"}, "plain": "normal"}
    cells = load(**{"classes.yes": "$law", "sweep.law": laws})
    assert [(*cell.point.values(), cell.study.classes["yes"].sd) for cell in cells[2:]] == [
        (1, "wide", 1),
        (1, "plain", None),
    ]


def test_a_grid_past_the_limit_is_refused_before_it_is_built(load):
    span = {"from": 1, "to": 1000, "steps": 1000}
    with pytest.raises(InputError, match="1,000,000 cells"):
        load(shift=span, group_size="$size", **{"sweep.size": span})


def test_a_rule_is_skipped_where_sizes_are_too_small_and_refused_if_that_is_everywhere():
    spec = yaml.safe_load(SPEC) | {"rules": ["normal-bayes"], "train_size": "$m", "trials": 10}
    results = grpcls.simulate(spec, overrides={"sweep.m": [1, 5]})
    assert set(results.table()["m"]) == {5}
    assert '"normal-bayes" is left out of 2 of 4 cells' in results.notes[0]
    with pytest.raises(InputError, match='"normal-bayes" cannot run'):
        grpcls.simulate(spec, overrides={"sweep.m": [1]})


WORDS = ["", "0", "-1", "2", "0.5", "1e400", "1e9", "normal", "mean", "$shift", "a:b", "null"]
KEYS = ["distribution", "rule", "from", "to", "mean", "dim", "cov", "yes", "name", "epsilon"]
PLACES = [
    *("trials", "seed", "precision", "study", "title", "figure", "figure.x", "sweep", "priors"),
    *("classes", "classes.no", "classes.no.sd", "classes.no.mean", "classes.no.distribution"),
    *("rules", "rules.0", "rules.1.rule", "rules.9", "compare", "contamination", "shift"),
    *("train_size", "group_size", "test_groups", "train_groups", "trials.x"),
]
values = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=5,
)


@settings(max_examples=500)
@given(st.sampled_from(PLACES), values)
def test_any_value_anywhere_gives_cells_or_a_message(place, value):
    try:
        outcome = Spec.load(yaml.load(SPEC, yaml.BaseLoader), {place: value}).cells()
    except InputError as error:
        outcome = str(error)
    assert outcome


@pytest.fixture(scope="module")
def validator():
    return jsonschema.Draft7Validator(spec_schema())


@pytest.mark.parametrize("name", bundled_specs())
def test_bundled_specs_load_and_follow_the_schema(name, validator):
    assert Spec.load(name).cells()
    validator.validate(yaml.safe_load(bundled_specs()[name].read_text("utf-8")))


@pytest.mark.parametrize(
    ("old", "new"),
    [("trials", "trails"), ("rank-sum", "rank-summ"), ("ordered", "orderd"), ("sd: 1", "sd: -1")],
)
def test_the_schema_catches_slips(old, new, validator):
    assert validator.is_valid(yaml.safe_load(SPEC))
    assert not validator.is_valid(yaml.safe_load(SPEC.replace(old, new)))
