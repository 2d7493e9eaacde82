"""The loop of column generation, and what it asks of a master and a pricer."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import SolverError, Status

_CROSSING = 1e-5  # the share of the objectives by which a solver's rounding may carry a bound past


@dataclass(frozen=True, kw_only=True)
class MasterSolution:
    """A feasible point of the full problem, and the duals on which to price.

    ``provisional`` says that the next solve will differ even without a new column, as when the
    duals are smoothed or the rows aggregated. While the columns allow no feasible point, the
    objective is infinitely bad, and the duals are those of phase 1.
    """

    objective: float
    duals: Any
    values: Any = None
    provisional: bool = False


@dataclass(frozen=True, kw_only=True)
class Priced:
    """Promising columns, and a proven upper bound on the value of each pricing problem."""

    columns: Sequence[Any]
    bounds: Sequence[float]


class Master(Protocol):
    """A problem over the columns generated so far."""

    maximize: bool

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        """Solve over the current columns. None means that time ran out; a failure raises."""

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """A valid bound on the optimum over all columns; infinite if there is none.

        In phase 1, an infinitely bad one says that no columns make the master feasible.
        """

    def add(self, columns: Sequence[Any]) -> int:
        """Take the columns that are new, and say how many those were."""


class Pricer(Protocol):
    """A search for columns that would improve a master.

    One with an attribute ``heuristic`` that is true only saves calls of the others.
    """

    def price(self, duals: Any, time_limit: float | None) -> Priced:
        """Search. The bounds must hold even if time runs out; a heuristic's are infinite."""


@dataclass(frozen=True, kw_only=True)
class Round:
    """One round. The objective and the bound are the best so far."""

    round: int
    objective: float
    bound: float
    columns_added: int
    master_seconds: float
    pricing_seconds: float


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """The best solution found, which is None if there was no feasible one, and its proof."""

    status: Status
    solution: MasterSolution | None
    bound: float
    history: tuple[Round, ...]
    duals: Any = None  # those that proved the bound

    @property
    def objective(self) -> float | None:
        return None if self.solution is None else self.solution.objective


class Progress:
    """The best solution and bound of a run so far, and the status once it is over."""

    def __init__(
        self,
        maximize: bool,
        gap: float,
        absolute_gap: float,
        callback: Callable[[Round], object] | None = None,
    ) -> None:
        self.sense = 1.0 if maximize else -1.0
        self.gap, self.absolute_gap, self.callback = gap, absolute_gap, callback
        self.objective, self.bound = -self.sense * math.inf, self.sense * math.inf
        self.best: MasterSolution | None = None
        self.status: Status | None = None
        self.duals: Any = None
        self.history, self._size = list[Round](), 0.0
        self.stopped = False  # by the callback

    def offer(self, solution: MasterSolution) -> None:
        objective = solution.objective
        if math.isnan(objective):
            raise SolverError("The master's objective is NaN.")
        if self.sense * objective >= self.sense * self.objective and math.isfinite(objective):
            self.best, self.objective = solution, objective
            self._size = max(self._size, abs(objective))

    def prove(self, bound: float, duals: Any) -> None:
        if self.sense * bound < self.sense * self.bound:
            self.bound, self.duals = bound, duals

    def verdict(self) -> Status | None:
        """What the bound proves, if anything."""
        if self.best is None:
            return Status.INFEASIBLE if self.bound == self.objective else None
        left = self.sense * (self.bound - self.objective)
        if not -left <= _CROSSING * self._size + max(self.absolute_gap, 1e-9):
            raise SolverError(
                f"The bound {self.bound:.9g} is on the wrong side of the objective "
                f"{self.objective:.9g}. Check the master's bound() and maximize, "
                "and the pricer's bounds."
            )
        closed = left <= max(self.gap * abs(self.objective), self.absolute_gap)
        return Status.OPTIMAL if closed else None

    def record(self, added: int, master_seconds: float, pricing_seconds: float) -> None:
        self.history.append(
            Round(
                round=len(self.history) + 1,
                objective=self.objective,
                bound=self.bound,
                columns_added=added,
                master_seconds=master_seconds,
                pricing_seconds=pricing_seconds,
            )
        )
        try:
            if self.callback is not None:
                self.callback(self.history[-1])
        except StopIteration:
            self.status, self.stopped = self.status or Status.INTERRUPTED, True

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Ctrl-C ends the run, and a failure takes the outcome so far with it."""
        try:
            yield
        except KeyboardInterrupt:
            self.status = self.status or Status.INTERRUPTED
        except Exception as error:
            self.status = Status.INTERRUPTED
            vars(error)["outcome"] = self.outcome()
            raise

    def outcome(self) -> Outcome:
        return Outcome(
            status=self.status or Status.INTERRUPTED,
            solution=self.best,
            bound=self.bound,
            history=tuple(self.history),
            duals=self.duals,
        )


def is_heuristic(pricer: Pricer) -> bool:
    return getattr(pricer, "heuristic", False) is True


def run_rounds(
    master: Master, pricers: Sequence[Pricer], run: Progress, clock: Clock, max_iter: int | None
) -> None:
    """Alternate master and pricers until the run has a status."""
    cheap = [pricer for pricer in pricers if is_heuristic(pricer)]
    exact = [pricer for pricer in pricers if not is_heuristic(pricer)]
    while run.status is None:
        began = clock.elapsed
        if (solution := master.solve(clock.left)) is None:
            run.status = Status.TIME_LIMIT
            return
        run.offer(solution)
        solved, added, columns = clock.elapsed, 0, list[Any]()
        last = max_iter is not None and len(run.history) + 1 >= max_iter
        for pricer in () if last else cheap:
            found = pricer.price(solution.duals, clock.left).columns
            if len(found) and (added := master.add(found)):
                break
        if exact and not added:
            priced = _joined([pricer.price(solution.duals, clock.left) for pricer in exact])
            run.prove(master.bound(solution, priced), solution.duals)
            columns = list(priced.columns)
        pricing_seconds = clock.elapsed - solved

        if verdict := run.verdict():
            run.status = verdict
        elif clock.expired:
            run.status = Status.TIME_LIMIT
        elif last:
            run.status = Status.ITERATION_LIMIT
        elif not (added := added or master.add(columns)) and not solution.provisional:
            run.status = Status.STALLED  # nothing found and nothing proved
        run.record(added, solved - began, pricing_seconds)


def _joined(parts: list[Priced]) -> Priced:
    if len(parts) == 1:
        return parts[0]
    return Priced(
        columns=[column for part in parts for column in part.columns],
        bounds=[bound for part in parts for bound in part.bounds],
    )
