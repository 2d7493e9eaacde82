"""Building Pyomo models in linear time, and the time that it takes."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from pyomo.common.gc_manager import PauseGC

_thread = threading.local()


@contextmanager
def building(pause: bool = True) -> Iterator[None]:
    """Decorates a builder. The garbage collector would rescan the model again and again."""
    before, start = built_seconds(), time.perf_counter()
    try:
        with PauseGC() if pause else nullcontext():
            yield
    finally:
        _thread.seconds = before + time.perf_counter() - start


def built_seconds() -> float:
    """The time that this thread has spent in builders. One inside another counts once."""
    return getattr(_thread, "seconds", 0.0)
