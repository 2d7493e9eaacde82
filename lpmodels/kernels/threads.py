"""One BLAS thread during a fit. Its matrices are small, so more threads mostly wait."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)
_owner = threading.Lock()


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
