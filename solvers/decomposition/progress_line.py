"""What branch-and-price prints while it runs."""

import math

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Progress
from lpmodels.solvers.result import relative_gap

_EVERY = 1.0  # seconds between two lines, unless there is a better solution
_HEADINGS = ("seconds", "nodes", "columns", "objective", "bound", "gap")
_LAYOUT = "{:>8} {:>8} {:>8} {:>16} {:>16} {:>8}"


class ProgressLine:
    """Prints a run's state, in the sense of the model, whose ``sign`` is -1 if it is maximised."""

    def __init__(self, clock: Clock, sign: float) -> None:
        self._clock, self._sign = clock, sign
        self._due, self._objective = 0.0, math.inf
        print(_LAYOUT.format(*_HEADINGS), flush=True)

    def update(self, run: Progress) -> None:
        if self._clock.elapsed >= self._due or run.objective < self._objective:
            self.show(run)

    def show(self, run: Progress) -> None:
        self._due, self._objective = self._clock.elapsed + _EVERY, run.objective
        gap = relative_gap(run.objective, run.bound)
        columns = sum(step.columns_added for step in run.history)
        cells = [f"{self._clock.elapsed:.1f}", run.nodes or 0, columns]
        for value in (run.objective, run.bound):
            cells.append(f"{self._sign * value + 0.0:.10g}" if math.isfinite(value) else "-")
        known = math.isfinite(run.objective) and math.isfinite(gap)
        print(_LAYOUT.format(*cells, f"{gap:.2%}" if known else "-"), flush=True)
