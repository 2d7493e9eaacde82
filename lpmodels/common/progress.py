"""Progress of long work: a line of text on the ``lpmodels`` logger, shown on request."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from lpmodels.solvers.clock import Compiling

_log = logging.getLogger("lpmodels")
_watcher = threading.local()
_SECONDS_BETWEEN_LINES = 2.0
_COMPILING = "Compiling kernels, once after an install. time_limit does not count this."


def report(text: str) -> None:
    """Say where the work stands. Cheap enough to call in every round."""
    _log.info(text)
    if hasattr(_watcher, "text"):
        _watcher.text[0] = text


@contextmanager
def showing(enabled: bool, title: str) -> Iterator[None]:
    """Print this thread's latest report to standard error every two seconds.

    A timer prints it, so a solver that reports nothing still shows that time is passing.
    """
    if not enabled or hasattr(_watcher, "text"):
        yield
        return
    text = _watcher.text = [title]
    start, done = time.perf_counter(), threading.Event()
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def tick() -> None:
        noticed = False
        while not done.wait(_SECONDS_BETWEEN_LINES):
            compiling = Compiling.since is not None
            if compiling and noticed and not console.is_terminal:
                continue  # a log needs it once
            noticed, doing = noticed or compiling, _COMPILING if compiling else text[0]
            console.print(f"[{time.perf_counter() - start:4.0f} s] {doing}", style="dim")

    timer = threading.Thread(target=tick, daemon=True)
    timer.start()
    try:
        yield
    finally:
        done.set()
        timer.join()
        del _watcher.text
