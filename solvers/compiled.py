"""How kernels are compiled."""

import time
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

from lpmodels.solvers.clock import Compiling


class _Timer(event.Listener):
    """Stops the clocks while numba compiles. A kernel compiles those that it calls."""

    _depth = 0

    def on_start(self, _: event.Event) -> None:
        self._depth += 1
        Compiling.since = Compiling.since or time.perf_counter()

    def on_end(self, _: event.Event) -> None:
        self._depth -= 1
        if not self._depth and Compiling.since:
            Compiling.seconds += time.perf_counter() - Compiling.since
            Compiling.since = None


event.register("numba:compile", _Timer())


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile on first use, release the GIL, and cache the code wherever numba can write."""
    try:
        return numba.njit(function, nogil=True, cache=True, **options)
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return numba.njit(function, nogil=True, **options)


def summing_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that may add in any order, and divides unchecked, so that it is vectorised."""
    return kernel(function, fastmath={"reassoc", "nsz", "contract"}, error_model="numpy")
