"""The threads of a fit. Its matrices are small, so BLAS gets one, and kernels the cores."""

import math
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
_threads = ContextVar[int | None]("threads", default=None)  # None: as many as BLAS may use now


@contextmanager
def one_blas_thread(n_jobs: int | None = 1) -> Iterator[None]:
    """``in_threads`` gets ``n_jobs`` threads, or with None those that BLAS was allowed.

    The limit is the process's, and threadpoolctl lets only the thread that set it lift it. So of
    nested or parallel fits, the first owns the limit and the others leave it alone.
    """
    with ExitStack() as stack:
        count = _allowed() if n_jobs is None else effective_n_jobs(n_jobs)
        if _owner.acquire(blocking=False):
            stack.callback(_owner.release)
            stack.enter_context(_libraries().limit(limits=1, user_api="blas"))
        stack.callback(_threads.reset, _threads.set(count))
        yield


def threads_for(work: float = math.inf) -> int:
    """How many should share so many steps, each of about a nanosecond."""
    return int(max(min(_threads.get() or _allowed(), work / _WORTH_A_THREAD), 1))


def _allowed() -> int:
    blas = _libraries().select(user_api="blas").lib_controllers
    return min([_MOST, _cores(), *(library.num_threads for library in blas)])


def in_threads(work: Callable[..., Any], calls: Iterable[tuple], threads: int) -> list[Any]:
    """The results in order. Ctrl-C waits only for the calls that have begun."""
    if threads == 1:
        return [work(*call) for call in calls]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda call: work(*call), calls))
