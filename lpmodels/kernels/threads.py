"""The threads of a fit. Its matrices are small, so BLAS gets one, and kernels the cores."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from joblib import cpu_count, effective_n_jobs
from threadpoolctl import ThreadpoolController

_WORTH_A_THREAD, _MOST = 2e6, 8
_libraries, _cores = cache(ThreadpoolController), cache(cpu_count)
_owner = threading.Lock()
_threads = ContextVar("threads", default=1)  # a new thread starts with the default


@contextmanager
def one_blas_thread(n_jobs: int | None = 1) -> Iterator[None]:
    """``in_threads`` gets ``n_jobs`` threads, or with None those that BLAS was allowed.

    The limit is the process's, and threadpoolctl lets only the thread that set it lift it. So of
    nested or parallel fits, the first owns the limit and the others leave it alone.
    """
    with ExitStack() as stack:
        allowed = 1
        if _owner.acquire(blocking=False):
            stack.callback(_owner.release)
            limit = stack.enter_context(_libraries().limit(limits=1, user_api="blas"))
            allowed = limit.get_original_num_threads()["blas"] or 1
        count = min(allowed, _cores(), _MOST) if n_jobs is None else effective_n_jobs(n_jobs)
        stack.callback(_threads.reset, _threads.set(count))
        yield


def threads_for(work: float) -> int:
    """How many should share so many steps, each of about a nanosecond."""
    return max(min(_threads.get(), int(work / _WORTH_A_THREAD)), 1)


def in_threads(work: Callable[..., Any], calls: Iterable[tuple], threads: int) -> list[Any]:
    """The results in order. Ctrl-C waits only for the calls that have begun."""
    if threads == 1:
        return [work(*call) for call in calls]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda call: work(*call), calls))
