"""Whether the objects of a group belong to one class, which differ, and how the group splits."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from grpcls.core.registry import Registry
from grpcls.core.settings import build, convert

if TYPE_CHECKING:
    from grpcls.homogeneity.protocols import Test

TESTS = Registry(
    "test",
    __name__,
    {
        "auto": "auto:Auto",
        "concordance": "concordance:Concordance",
        "rank-sum": "rank_sum:RankSum",
        "pearson": "pearson:Pearson",
        "kolmogorov": "kiefer:Kolmogorov",
        "cramer-von-mises": "kiefer:CramerVonMises",
        "likelihood-ratio": "likelihood_ratio:LikelihoodRatio",
    },
)


def make_test(name: Any, options: Mapping[str, Any]) -> "Test":
    """Build the test called ``name`` with these options."""
    test: Test = build(TESTS[convert(name, str)], options)
    return test
