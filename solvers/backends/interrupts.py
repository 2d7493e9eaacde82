"""Ctrl-C while a solver's library runs."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def deferred_ctrl_c() -> Iterator[Callable[[], bool]]:
    """Gives a test that the solver's callback can poll, and raises the interrupt at the end.

    Raised at once, it would have to pass through the library, which may swallow it or crash.
    """
    usual, pressed = signal.getsignal(signal.SIGINT), list[tuple[Any, ...]]()
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield lambda: False
        return
    signal.signal(signal.SIGINT, lambda *caught: pressed.append(caught))
    try:
        yield lambda: bool(pressed)
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        usual(*pressed[0])
