"""Rules that name the class of a group. A new rule is one file and one line here."""

from collections.abc import Mapping
from typing import Any

from grpcls.core.errors import InputError, listed
from grpcls.core.protocols import Rule
from grpcls.core.registry import Registry
from grpcls.core.settings import build

RULES = Registry(
    "rule",
    __name__,
    {
        "optimal": "optimal:Optimal",
        "mean": "nearest_mean:NearestMean",
        "rank-sum": "ranks:RankSum",
        "rank-nearest": "ranks:RankNearest",
        "scores-sum": "ranks:ScoresSum",
        "scores-nearest": "ranks:ScoresNearest",
        "rank-location-scale": "ranks:LocationScale",
        "normal-plugin": "normal:NormalPlugin",
        "normal-unbiased": "normal:NormalUnbiased",
        "normal-bayes": "normal:NormalBayes",
        "vote": "vote:Vote",
        "student-t": "student_t:StudentTRule",
        "gauss-markov": "gauss_markov:GaussMarkovRule",
        "wishart": "wishart:WishartRule",
        "random-effects": "random_effects:RandomEffects",
        "markov-lda": "markov_lda:MarkovLda",
        "markov-subclass": "markov_subclass:MarkovSubclass",
        "markov-chain": "markov_chain:MarkovChain",
    },
)


def build_rule(rule: Any, options: Mapping[str, Any]) -> Rule:
    """Build a rule from its name or class and options as a user typed them, or accept an object."""
    if rule == "auto":
        raise InputError(
            '"auto" learns from a file, so it cannot be simulated. Draw one with grpcls generate, '
            "and measure the error with grpcls evaluate."
        )
    if isinstance(rule, str | type):
        rule = build(RULES[rule] if isinstance(rule, str) else rule, options)
    elif options:
        raise InputError("a ready rule takes no options. Pass them when you create it.")
    if lacking := [name for name in ("statistic", "fit", "score") if not hasattr(rule, name)]:
        raise InputError(f"this is not a rule: it lacks {listed(lacking)}. Give a rule's name.")
    built: Rule = rule
    return built
