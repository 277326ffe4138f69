"""The keys of a spec that say what data there is: classes, sizes, priors, contamination."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from grpcls.core.errors import InputError, inside
from grpcls.core.limits import MAX_CLASSES, MAX_SIZE
from grpcls.core.priors import GivenPriors, class_priors, per_class
from grpcls.core.protocols import Distribution, HasStates, Problem, Truth
from grpcls.core.results import TOTAL
from grpcls.core.settings import Parser, Probability, Range, as_mapping, convert_at
from grpcls.distributions.modified import Contaminated
from grpcls.distributions.parse import AnyDistribution, parse_distribution

Laws = tuple[Distribution, ...]
Size = Annotated[int, Range(1, MAX_SIZE)]


class Contamination(NamedTuple):
    epsilon: float
    outliers: Distribution
    applies_to: str


def parse_contamination(given: Any) -> Contamination:
    """Read ``epsilon``, ``applies_to`` and, beside them, the keys of a distribution."""
    if isinstance(given, Contamination):
        return given
    keys = as_mapping(given)
    if "epsilon" not in keys:
        raise InputError('"epsilon" is missing. Add the share of observations to replace.')
    epsilon = convert_at("epsilon", keys.pop("epsilon"), Probability)
    applies_to = convert_at(
        "applies_to", keys.pop("applies_to", "groups"), Literal["groups", "all"]
    )
    return Contamination(epsilon, parse_distribution(keys), applies_to)


@dataclass(frozen=True, kw_only=True)
class Design:
    """The classes, and how much is seen of them."""

    classes: Mapping[str, AnyDistribution]
    group_size: Size
    train_size: Size | Mapping[str, Size] | tuple[Size, ...] | None = None
    train_groups: Size = 1
    priors: GivenPriors = "equal"
    contamination: Annotated[Contamination, Parser(parse_contamination, "contamination")] | None = (
        None
    )

    @cached_property
    def problem(self) -> Problem:
        """The design as rules see it. Every fault in it is raised here."""
        if not 2 <= len(self.classes) <= MAX_CLASSES:
            raise InputError(f"found {len(self.classes)}. Give 2 to {MAX_CLASSES:,}.", "classes")
        if TOTAL in self.classes:
            raise InputError("results use this name for all classes. Rename it.", "classes", TOTAL)
        dim, states = self._common_shape()
        sizes = self._train_sizes()
        return Problem(
            classes=tuple(self.classes),
            features=("state",) if states else tuple(f"x{index + 1}" for index in range(dim)),
            priors=class_priors(self.priors, self.classes),
            alphabet=tuple(map(str, range(states))),
            train_rows=tuple(size * self.train_groups for size in sizes),
            truth=Truth(*self._laws(dim, states), self.group_size, sizes, self.train_groups),
        )

    def _common_shape(self) -> tuple[int, int]:
        """Return the dimension and the number of states, which all classes must share."""
        (first_name, first), *rest = ((name, _shape(law)) for name, law in self.classes.items())
        for name, shape in rest:
            if shape != first:
                raise InputError(
                    f'its observations have {_words(*shape)}, and those of "{first_name}" have '
                    f"{_words(*first)}. Make them agree.",
                    "classes",
                    name,
                )
        return first

    def _laws(self, dim: int, states: int) -> tuple[Laws, Laws]:
        """Return the laws of the training data and those of the groups."""
        clean = tuple(self.classes.values())
        if self.contamination is None or self.contamination.epsilon == 0:
            return clean, clean
        epsilon, outliers, applies_to = self.contamination
        if states:
            raise InputError("state sequences cannot be contaminated. Remove it.", "contamination")
        if (shape := _shape(outliers)) != (dim, 0):
            raise InputError(
                f"outliers have {_words(*shape)}, and the classes have {_words(dim, 0)}. "
                "Make them agree.",
                "contamination",
            )
        dirty = tuple(Contaminated(law, outliers, epsilon) for law in clean)
        return dirty if applies_to == "all" else clean, dirty

    def _train_sizes(self) -> tuple[int, ...]:
        if self.train_size is None:
            return ()
        if isinstance(self.train_size, int):
            return (self.train_size,) * len(self.classes)
        with inside("train_size"):
            return per_class(self.train_size, self.classes)


def _shape(law: Distribution) -> tuple[int, int]:
    """Return the dimension of a law's observations and their number of states, 0 if real."""
    return (1, law.state_count) if isinstance(law, HasStates) else (dimension(law, "classes"), 0)


def dimension(law: Distribution, key: str) -> int:
    """Draw from the law under ``key`` to learn how many numbers an observation has."""
    shape = np.shape(law.sample(np.random.default_rng(0), 1, 2))
    if len(shape) != 3 or shape[:2] != (1, 2):
        raise InputError(
            f"{type(law).__name__}.sample(rng, 1, 2) has the shape {shape}. "
            "Make it (trials, size, dim).",
            key,
        )
    return int(shape[-1])


def _words(dim: int, states: int) -> str:
    return f"{states} states" if states else f"dimension {dim}"
