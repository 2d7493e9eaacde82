"""How kernels are compiled."""

import time
from collections.abc import Callable
from functools import partial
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
    options = {"nogil": True, "no_cfunc_wrapper": True, "cache": True} | options
    try:
        return numba.njit(function, **options)
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        options["cache"] = False
        return numba.njit(function, **options)


def plain_kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """A kernel that makes no array and divides unchecked. It needs no counts of references and no
    exceptions, and so compiles in about half the time."""
    return kernel(function, _nrt=False, error_model="numpy", **options)


def summing_kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """A plain kernel that may add in any order, so that its sums are vectorised."""
    return plain_kernel(function, fastmath={"reassoc", "nsz", "contract"}, **options)


def inner(compiler: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """For a kernel that only kernels call, and that is cached with them.

    No entry from Python is compiled, so a call from there would crash.
    """
    return partial(compiler, no_cpython_wrapper=True, cache=False)
