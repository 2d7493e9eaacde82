"""Building Pyomo models in linear time."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyomo.common.gc_manager import PauseGC


@contextmanager
def building() -> Iterator[None]:
    """Decorates a builder. The garbage collector would rescan the model again and again."""
    with PauseGC():
        yield
