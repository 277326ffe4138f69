"""A progress bar for work that turns out to be long."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def tracked(steps: Sequence[T], what: str) -> Iterable[T]:
    """Go through ``steps``, with a bar if they take a while and standard error is a terminal."""
    return tqdm(steps, what, leave=False, disable=None, delay=0.5, unit="step")
