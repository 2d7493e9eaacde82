"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile on first use, release the GIL, and cache the code wherever numba can write."""
    try:
        return numba.njit(function, nogil=True, cache=True, **options)
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return numba.njit(function, nogil=True, **options)


def summing_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that may add in any order, so that its sums are vectorised."""
    return kernel(function, fastmath={"reassoc", "nsz"})
