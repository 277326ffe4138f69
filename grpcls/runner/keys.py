"""Keys made from content: of random streams, and of stored tallies."""

import dataclasses
import hashlib
import json
import sys
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from numbers import Rational
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from numpy.random import SFC64, Generator, SeedSequence

import grpcls
from grpcls.core.protocols import is_built_in

NUMERIC_LIBRARIES = ("numpy", "scipy", "numba")


def content_key(value: object) -> tuple[bytes, bytes]:
    """Return a digest of the settings in ``value``, and one that covers users' own code too.

    The first does not depend on how a user's class was imported, so it can seed a stream.
    """
    foreign: list[bytes] = []

    def describe(item: Any) -> Any:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, Rational):
            return str(item)
        if isinstance(item, Mapping):
            return dict(item)
        if not is_built_in(item):
            foreign.append(_source_of(type(item)))
        if not dataclasses.is_dataclass(item):
            foreign.append(cloudpickle.dumps(item))
            return type(item).__name__
        fields = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
        return [type(item).__name__, fields]

    settings = _digest(json.dumps(value, default=describe).encode())
    return settings, _digest(settings, *foreign)


def tally_key(seed: int, draws: bytes, measure: object) -> bytes:
    """Return the key of everything that decides a measure's tallies."""
    return _digest(code_key(), str(seed).encode(), draws, content_key(measure)[1])


def stream(seed: int, draws: bytes, chunk: int, *role: object) -> Generator:
    """Open the random stream of one role in one chunk of an experiment."""
    entropy = _digest(draws, repr((seed, chunk, *role)).encode())
    return Generator(SFC64(SeedSequence(np.frombuffer(entropy, dtype="<u4"))))


@cache
def versions() -> dict[str, str]:
    """Return the versions of the packages that the numbers depend on."""
    return {"grpcls": grpcls.__version__} | {name: version(name) for name in NUMERIC_LIBRARIES}


@cache
def code_key() -> bytes:
    """Return a digest of this package's source and of its numeric libraries' versions."""
    files = sorted(Path(grpcls.__file__).parent.rglob("*.py"), key=Path.as_posix)
    return _digest(repr(versions()).encode(), *(file.read_bytes() for file in files))


def _source_of(cls: type) -> bytes:
    """Return the text of a class's module or, if it has no file, the class pickled."""
    path = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")
    return path.read_bytes() if path.is_file() else bytes(cloudpickle.dumps(cls))


def _digest(*parts: bytes) -> bytes:
    digest = hashlib.blake2b(digest_size=16)
    for part in parts:
        digest.update(len(part).to_bytes(8, "little") + part)
    return digest.digest()
