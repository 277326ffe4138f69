"""Compilation of the inner loops that NumPy cannot express quickly."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile ``function`` on its first call, and keep the machine code on disk if possible."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # raised when no cache folder at all is writable
        compiled.enable_caching()
    return cast(Function, compiled)
