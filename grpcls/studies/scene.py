"""The keys of a spec that say how a group of objects is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from numpy.random import Generator

from grpcls.core.arrays import Array
from grpcls.core.entries import Entry, parse_entry
from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_TRIAL_NUMBERS
from grpcls.core.protocols import Distribution, HasStates
from grpcls.core.settings import Parser, Range
from grpcls.distributions.parse import AnyDistribution
from grpcls.homogeneity import make_test
from grpcls.homogeneity.protocols import Test
from grpcls.studies.design import dimension

AnyTest = Annotated[Entry[Test], Parser(partial(parse_entry, key="test", make=make_test), "test")]
Rounds = Annotated[int, Range(1, 10**6)]
Members = Sequence[tuple[Distribution, int]]
"""The classes in a group, each with its number of objects."""


@dataclass(frozen=True, kw_only=True)
class Scene:
    """Objects that are read together in rounds, under conditions common to them all.

    Each round's readings are multiplied by a draw of ``gain`` and then moved by a draw of
    ``offset``. If ``steady``, one draw of each serves all the rounds of a group.
    """

    rounds: Rounds
    offset: AnyDistribution | None = None
    gain: AnyDistribution | None = None
    steady: bool = False

    def draw(self, rng: Generator, trials: int, members: Members) -> Array:
        """Return groups ``(trials, objects, rounds, features)``, class after class."""
        parts = [
            law.sample(rng, trials * count, self.rounds).reshape(trials, count, self.rounds, -1)
            for law, count in members
        ]
        readings = np.concatenate(parts, axis=1, dtype=float)
        draws = 1 if self.steady else self.rounds
        if self.gain is not None:
            readings *= self.gain.sample(rng, trials, draws)[:, None]
        if self.offset is not None:
            readings += self.offset.sample(rng, trials, draws)[:, None]
        return readings

    def features(self, laws: Mapping[str, Distribution], objects: int) -> int:
        """Return the number of features, once the ``laws`` under these keys are found to agree."""
        dims = {}
        for key, law in {**laws, "gain": self.gain, "offset": self.offset}.items():
            if isinstance(law, HasStates):
                raise InputError("states are not readings. Use a distribution of numbers.", key)
            if law is not None:
                dims[key] = dimension(law, key)
        first, dim = next(iter(dims.items()))
        for key, own in dims.items():
            if own != dim and (key in laws or own != 1):
                raise InputError(f'it has dimension {own}, and "{first}" has {dim}. Mend one.', key)
        if (numbers := objects * self.rounds * dim) > MAX_TRIAL_NUMBERS:
            raise InputError(
                f"one group would hold {numbers:,} numbers, and the limit is "
                f"{MAX_TRIAL_NUMBERS:,}. Use fewer objects or rounds.",
                "rounds",
            )
        return int(dim)
