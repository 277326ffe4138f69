import math

import pytest

from grpcls import InputError
from grpcls.core.intervals import proportion
from grpcls.core.results import Results, Row
from grpcls.core.settings import build
from grpcls.reproduction.checks import check_formulas
from grpcls.reproduction.claims import PAPERS, Claim, load_paper
from grpcls.reproduction.selection import Finder
from grpcls.reproduction.verdicts import judge
from grpcls.runner.loader import read_value

RATES = {("a", 1): 0.2, ("a", 2): 0.1, ("b", 1): 0.4, ("b", 2): 0.3}


def finder(trials=10**6, method="exact", formula=0.2):
    rows = [
        ({"size": size}, Row(rule, "total", "simulated", *proportion(rate, trials), trials))
        for (rule, size), rate in RATES.items()
    ]
    rows.append(({"size": 1}, Row("a", "total", method, formula)))
    return Finder(Results("run", "", ("size",), tuple(rows)))


def claim(keys):
    return build(Claim, read_value(f"{{claim: It is so, config: run, {keys}}}"))


@pytest.mark.parametrize(
    ("select", "paper", "verdict"),
    [
        ("rule: a, size: 1.0", "0.201", "agrees"),
        ("rule: a, size: 1", "0.21", "differs"),
        ("rule: a, size: 1", "{value: 0.21, trials: 1000}", "agrees"),
        ("rule: a, size: 1", "{value: 0.21, within: 0.01}", "agrees"),
        ("rule: a, size: 1", "{value: 0.21, relative: 0.05}", "agrees"),
        ("rule: a, size: 1, method: exact", "0.201", "differs"),
        ("rule: [a, b], size: [1, 2]", "[[.20, .10], [~, .30]]", "agrees"),
        ("size: [1, 2], rule: [a, b]", "[[.20, .10], [~, .30]]", "differs"),
        ("", "{least: 0.1, most: 0.4}", "agrees"),
        ("", "{least: 0.1, most: 0.39}", "differs"),
        ("series: a", "{below: {rule: b}, times: 0.5}", "agrees"),
        ("series: a", "{below: {rule: b}, times: 0.4}", "differs"),
        ("rule: a", "{above: {rule: b}}", "differs"),
        ("rule: a", "{equals: {method: exact}}", "agrees"),
        ("", "{below: {size: previous}}", "agrees"),
        ("", "{above: {size: previous}}", "differs"),
        ("", "lost", "lost"),
    ],
)
def test_verdicts(select, paper, verdict):
    finding = judge(claim(f"select: {{{select}}}, paper: {paper}"), finder())
    assert finding.verdict == verdict
    assert bool(finding.problem) == (verdict == "differs")


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("select: {rule: c}, paper: 0.2", 'unknown rule "c"'),
        ("select: {sise: 1}, paper: 0.2", 'Did you mean "size"'),
        ("select: {rule: b, method: exact}, paper: lost", "no row matches"),
        ("select: {size: [1, 2]}, paper: [.2, .1, .3]", "nested"),
        ("select: {size: [1, 2], method: exact}, paper: [.2, .1]", "no row answers"),
        ("select: {rule: b}, paper: {equals: {method: exact}}", "no selected row"),
    ],
)
def test_a_claim_never_passes_for_want_of_rows(keys, problem):
    finding = judge(claim(keys), finder())
    assert finding.verdict == "unchecked"
    assert problem in finding.problem


ERRATUM = "select: {rule: a, size: 1}, expect: differs, reason: A slip, paper: %s, reference: %s"


@pytest.mark.parametrize("trials", [100, 10**6])
def test_an_erratum_differs_however_short_the_run(trials):
    finding = judge(claim(ERRATUM % ("0.23", "{equals: {method: exact}}")), finder(trials))
    assert (finding.verdict, finding.problem) == ("differs", "")


def test_an_erratum_does_not_cover_for_wrong_results():
    assert "the reference is 0.25" in judge(claim(ERRATUM % ("0.30", "0.25")), finder()).problem
    assert "it agrees" in judge(claim(ERRATUM % ("0.20", "0.200")), finder()).problem
    with pytest.raises(InputError, match="needs"):
        claim("paper: 0.3, expect: differs, reason: A slip")


@pytest.mark.parametrize(
    ("method", "formula", "holds"),
    [
        ("exact", 0.201, True),
        ("exact", 0.203, False),
        ("exact", math.nan, False),
        ("lower", 0.1, True),
        ("lower", 0.3, False),
        ("upper", 0.3, True),
        ("upper", 0.1, False),
    ],
)
def test_simulations_are_held_to_their_formulas(method, formula, holds):
    check = check_formulas(finder(method=method, formula=formula))
    assert (check.compared, not check.misses) == (1, holds)


@pytest.mark.parametrize("name", PAPERS)
def test_the_bundled_claims_are_well_formed(name):
    assert load_paper(name).claims
