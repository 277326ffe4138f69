import numpy as np
import pytest

import grpcls

NORMAL = {"distribution": "normal"}
SPEC = {
    "study": "homogeneity",
    "trials": 2000,
    "objects": 4,
    "rounds": 20,
    "majority": NORMAL,
    "odd": NORMAL | {"shift": 1},
    "tests": ["concordance"],
}
SPREAD = {"test": "concordance", "on": "spread", "centre": 0}


def errors(spec):
    results = grpcls.simulate(spec, workers=1)
    assert not results.failures
    return {(r["rule"], r["class"], r["method"]): r["error"] for r in results.table()}


def test_the_total_is_the_mean_of_pure_and_mixed_whatever_else_is_tested():
    found = errors(SPEC)
    pure, mixed, total = (found["concordance", p, "simulated"] for p in ("pure", "mixed", "total"))
    assert total == pytest.approx((pure + mixed) / 2)
    assert found.items() <= errors(SPEC | {"tests": ["auto", "concordance"]}).items()


@pytest.mark.parametrize(
    "spec",
    [
        SPEC | {"objects": 2, "gain": "exponential", "offset": NORMAL},
        SPEC | {"objects": 2, "odd": NORMAL | {"sd": 3}, "tests": [SPREAD]},
        {"study": "pair-errors", "inversion": 0.2, "rounds": 20},
        {"study": "pair-conditions", "gap": 1, "offset_sd": 0.5, "rounds": 10},
        {"study": "assignment", "distance": 0.5, "rounds": 5},
        {"study": "selection", "low": 2, "high": 3, "ratio": 4, "rounds": 2},
    ],
)
def test_simulations_meet_their_exact_rows_within_four_standard_errors(spec):
    found = errors(spec | {"trials": 5000})
    exact = {key[:2]: value for key, value in found.items() if key[2] == "exact"}
    assert exact
    for key, value in exact.items():
        assert abs(found[*key, "simulated"] - value) <= 4 * np.sqrt(value * (1 - value) / 5000)


def test_only_means_part_classes_that_overlap():
    spec = {
        "study": "partition",
        "trials": 200,
        "rounds": 30,
        "classes": [NORMAL | {"shift": 2}, NORMAL, NORMAL | {"shift": 4}],
        "counts": [2, 3, 1],
        "splits": {"means": {}, "histogram": {"by": "majority"}},
    }
    found = errors(spec)
    assert (
        found["means", "total", "simulated"] < 0.1 < 0.8 < found["histogram", "total", "simulated"]
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"objects": 1}, "one object"),
        ({"rounds": 1}, "one round"),
        ({"objects": 2, "rounds": 5}, "too few rounds"),
        ({"odd_objects": 4}, "3 at most"),
        ({"odd": NORMAL | {"dim": 2}}, "dimension 2"),
        ({"tests": ["concordanse"]}, "Did you mean"),
        ({"objects": 10**8}, "limit"),
    ],
)
def test_faulty_specs_are_refused(change, cause):
    with pytest.raises(grpcls.InputError, match=cause):
        errors(SPEC | change)
