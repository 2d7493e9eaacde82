"""The threads of a fit. Its matrices are small, so BLAS gets one, and kernels the cores."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)
_owner = threading.Lock()
_threads = ContextVar("threads", default=1)  # a new thread starts with the default


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the process's, and threadpoolctl lets only the thread that set it lift it.

    So of nested or parallel fits, the first owns the limit and the others leave it alone.
    """
    if not _owner.acquire(blocking=False):
        yield
        return
    try:
        with _libraries().limit(limits=1, user_api="blas"):
            yield
    finally:
        _owner.release()


def in_threads(work: Callable[..., Any], calls: Iterable[tuple], worth_it: bool) -> list[Any]:
    return [work(*call) for call in calls]
