"""Progress bars, for work that turns out to be long."""

from collections.abc import Iterable
from threading import RLock
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")

tqdm.set_lock(RLock())  # its own lock is a semaphore, which a stopped worker would leak


def progress_bar(steps: Iterable[T], *, shown: bool = True, **style: Any) -> "tqdm[T]":
    """Return a bar that appears after half a second, if standard error is a terminal."""
    return tqdm(steps, leave=False, disable=None if shown else True, delay=0.5, **style)
