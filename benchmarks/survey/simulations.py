"""``grpcls.simulate`` with every rule, distribution and homogeneity test."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

import grpcls
from benchmarks.survey import plain
from benchmarks.survey.cases import Case, Work
from grpcls.homogeneity import TESTS
from grpcls.rules import RULES

NUMBERS = 10**7
"""Observed numbers in one case, if its rows were all drawn."""
SCRIPTED_TRIALS = 20
"""A script runs trial by trial, so a few of them tell its time."""
MARKOV = [name for name in RULES.homes if name.startswith("markov")]
TWO_CLASSES = ("rank-sum", "scores-sum")


class Shape(NamedTuple):
    """At a smaller scale the field ``grows`` shrinks or, with none, the number of trials."""

    classes: int = 2
    dim: int = 1
    train_size: int = 100
    group_size: int = 100
    grows: str | None = None

    def at(self, scale: float) -> tuple["Shape", int]:
        trials = max(2, NUMBERS // self.numbers)
        if self.grows is None:
            return self, round(trials * scale)
        return self._replace(**{self.grows: round(getattr(self, self.grows) * scale)}), trials

    @property
    def numbers(self) -> int:
        return self.classes * self.dim * (self.train_size + self.group_size)


SHAPES = {
    "tiny groups": Shape(train_size=20, group_size=2),
    "groups of 10^6": Shape(group_size=10**6, grows="group_size"),
    "training of 10^6": Shape(train_size=10**6, grows="train_size"),
    "50 classes": Shape(classes=50, dim=3, group_size=10),
    "200 features": Shape(dim=200, train_size=600, group_size=10),
}
LAWS = {
    "normal": {},
    "student-t": {"df": 5},
    "gauss-markov": {"transition": 0.5},
    "chi-square": {"df": 3},
    "wishart": {"df": 5, "dim": 3},
    "exponential": {},
    "gamma": {"a": 2},
}


def cases() -> Iterator[Case]:
    for name, shape in SHAPES.items():
        for rule in RULES.homes:
            if _suits(rule, shape):
                yield Case(
                    "simulate", name, rule, partial(_errors, shape, rule, _classes_for(rule))
                )
    for rule in ("markov-chain", "optimal"):
        yield Case(
            "simulate", "100 states", rule, partial(_errors, Shape(2, 1, 10**4), rule, _wide)
        )
    for law, keys in LAWS.items():
        classes = partial(_shifted, {"distribution": law, **keys})
        for name in ("tiny groups", "groups of 10^6"):
            yield Case(
                "simulate", name, f"{law} law", partial(_errors, SHAPES[name], "mean", classes)
            )
    for name, objects, rounds in (("5 objects", 5, 20), ("50 objects", 50, 20), ("long", 5, 10**4)):
        for test in TESTS.homes:
            yield Case("simulate", name, f"{test} test", partial(_tests, test, objects, rounds))


def _suits(rule: str, shape: Shape) -> bool:
    if rule == "optimal":  # it has no training
        return shape.grows != "train_size"
    if rule in MARKOV:
        return shape.classes == 2 and shape.dim == 1
    return rule not in TWO_CLASSES or shape.classes == 2


def _errors(full: Shape, rule: str, classes: Callable[[Shape], list], scale: float) -> Work:
    shape, trials = (full._replace(train_size=0) if rule == "optimal" else full).at(scale)
    groups = plain.TRAIN_GROUPS if rule in ("random-effects", "markov-lda") else 1
    spec = {
        "classes": dict(enumerate(classes(shape))),
        "train_groups": groups,
        "train_size": shape.train_size // groups or None,
        "group_size": shape.group_size,
        "rules": [rule],
    }
    if rule == "markov-subclass":
        spec["classes"] = {law["subclass"]: law for law in spec["classes"].values()}
    law = next(iter(spec["classes"].values()))
    if law["distribution"] in ("esm", "markov"):
        draw = partial(plain.walks, states=law.get("n") or len(law["matrix"]))
        rule = "markov-chain"  # the simplest of the rules for sequences
    elif rule == "wishart":
        draw = partial(plain.scatters, side=len(law["scale"]))
    else:
        draw = plain.LAWS[law["distribution"]]
    return _work(spec, trials, shape.numbers, partial(_plain_trial, rule, draw, shape))


def _plain_trial(rule: str, draw: Callable, shape: Shape, rng: np.random.Generator) -> np.ndarray:
    groups = draw(rng, (shape.classes, shape.group_size, shape.dim))
    train = draw(rng, (shape.classes, shape.train_size, shape.dim)) if shape.train_size else groups
    if rule == "vote":
        votes = np.argmax([plain.fit_normal(rows).logpdf(groups) for rows in train], axis=0)
        return np.array([np.bincount(own).argmax() for own in votes])
    return np.argmax([plain.RULES[rule](rows, groups) for rows in train], axis=0)


def _tests(test: str, objects: int, rounds: int, scale: float) -> Work:
    spec = {
        "study": "homogeneity",
        "objects": objects,
        "rounds": rounds,
        "majority": "normal",
        "odd": {"distribution": "normal", "shift": 0.5},
        "tests": [test],
    }

    def trial(rng: np.random.Generator) -> list[float]:
        return list(map(plain.TESTS[test], rng.standard_normal((2, objects, rounds))))

    numbers = 2 * objects * rounds
    trials = round(scale * NUMBERS / numbers)
    return _work(spec, trials, numbers, trial)


def _work(spec: dict, trials: int, numbers: int, plain_trial: Callable) -> Work:
    def simulate() -> None:
        assert not grpcls.simulate(spec, trials=trials, workers=1).failures

    def script() -> list:
        return [plain_trial(rng) for _ in range(few)]

    rng, few = np.random.default_rng(1), min(trials, SCRIPTED_TRIALS)
    floor = partial(rng.standard_normal, trials * numbers)
    return Work(simulate, floor, script, few / trials)


def _classes_for(rule: str) -> Callable[[Shape], list]:
    if rule in MARKOV:
        return _subclasses
    if rule == "wishart":
        return _scaled
    keys = LAWS.get(rule, {})
    return partial(_shifted, {"distribution": rule if keys else "normal", **keys})


def _shifted(law: dict, shape: Shape) -> list[dict]:
    dim = {"dim": shape.dim} if shape.dim > 1 else {}
    return [{**law, **dim, "shift": 0.1 * index} for index in range(shape.classes)]


def _scaled(shape: Shape) -> list[dict]:
    side = round((2 * shape.dim) ** 0.5)  # a matrix then holds about dim numbers
    law = {"distribution": "wishart", "df": side + 2}
    return [law | {"scale": (1 + 0.1 * index) * np.eye(side)} for index in range(shape.classes)]


def _subclasses(shape: Shape) -> list[dict]:
    law = {"distribution": "esm", "n": 5, "D": 0.05}
    return [law | {"subclass": name} for name in ("lower-triangular", "block-left")]


def _wide(shape: Shape) -> list[dict]:
    matrices = np.random.default_rng(1).dirichlet(np.ones(100), (shape.classes, 100))
    return [{"distribution": "markov", "matrix": matrix} for matrix in matrices]
