"""Rules that name the class of a group. A new rule is one file and one line here."""

from collections.abc import Mapping
from typing import Any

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


def build_rule(name: str, options: Mapping[str, Any]) -> Rule:
    """Build the rule called ``name`` from options as a user typed them."""
    rule: Rule = build(RULES[name], options)
    return rule
