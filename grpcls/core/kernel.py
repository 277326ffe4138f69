"""Compilation of the inner loops that NumPy cannot express quickly."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    """Compile ``function`` on its first call, and keep the machine code on disk if possible."""
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # raised when no cache folder at all is writable
        compiled.enable_caching()
    return cast(Function, compiled)


def summing_kernel(function: Function) -> Function:
    """Compile a kernel whose sums may be taken in any order, and so several terms at a time."""
    return kernel(function, fastmath={"reassoc"})
