"""One time limit shared by the steps of a longer piece of work."""

import time


class Overdue(Exception):
    """Work that cannot stop gracefully went on past the time limit, and was ended."""


class Compiling:
    """The time that this process has spent compiling kernels, which no limit counts."""

    seconds = 0.0
    since: float | None = None  # when the compilation now under way began


def _now() -> float:
    return (Compiling.since or time.perf_counter()) - Compiling.seconds


class Clock:
    """Counts wall time, less compilation, from its creation towards a limit in seconds."""

    def __init__(self, limit: float | None = None) -> None:
        self._start = _now()
        self._limit = limit

    @property
    def elapsed(self) -> float:
        return _now() - self._start

    @property
    def left(self) -> float | None:
        """Seconds to go, never negative; None without a limit."""
        return None if self._limit is None else max(0.0, self._limit - self.elapsed)

    def share(self, share: float) -> float | None:
        """That part of the seconds to go."""
        left = self.left
        return None if left is None else share * left

    @property
    def expired(self) -> bool:
        return self.left == 0.0

    @property
    def overdue(self) -> bool:
        """Whether the limit has passed by more than small work could take."""
        return self._limit is not None and self.elapsed > self._limit + 0.2
