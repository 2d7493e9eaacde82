"""Column generation for any master and pricer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from solvers.clock import Clock
from solvers.result import SolverError, Status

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
    """A search for columns that would improve a master."""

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


def generate_columns(
    master: Master,
    pricer: Pricer,
    *,
    gap: float = 1e-6,
    absolute_gap: float = 1e-9,
    time_limit: float | None = None,
    max_iter: int | None = None,
    callback: Callable[[Round], object] | None = None,
) -> Outcome:
    """Alternate master and pricer until a limit, Ctrl-C, or a bound that proves the gap.

    The status is ``optimal`` once the objective is within ``gap * |objective|``, or within
    ``absolute_gap``, of the bound. ``callback`` receives each round. A bound that a solution
    beats by more than rounding is no bound, and raises SolverError.
    """
    sense = 1.0 if master.maximize else -1.0
    clock, history = Clock(time_limit), list[Round]()
    best, bound, duals, status = None, sense * math.inf, None, None
    objective, size = -sense * math.inf, 0.0
    try:
        while status is None:
            began = clock.elapsed
            solution = master.solve(clock.left)
            if solution is None:
                status = Status.TIME_LIMIT
                break
            if math.isnan(solution.objective):
                raise SolverError("The master's objective is NaN.")
            if sense * solution.objective >= sense * objective and math.isfinite(
                solution.objective
            ):
                best, objective = solution, solution.objective
            solved = clock.elapsed
            priced = pricer.price(solution.duals, clock.left)
            if sense * (proved := master.bound(solution, priced)) < sense * bound:
                bound, duals = proved, solution.duals
            pricing_seconds, added = clock.elapsed - solved, 0

            size = 0.0 if best is None else max(size, abs(objective))
            if best and not sense * (objective - bound) <= _CROSSING * size + max(
                absolute_gap, 1e-9
            ):
                raise SolverError(
                    f"The bound {bound:.9g} is on the wrong side of the objective "
                    f"{objective:.9g}. Check the master's bound() and maximize, "
                    "and the pricer's bounds."
                )
            if bound == objective and best is None:
                status = Status.INFEASIBLE
            elif best and sense * (bound - objective) <= max(gap * abs(objective), absolute_gap):
                status = Status.OPTIMAL
            elif clock.expired:
                status = Status.TIME_LIMIT
            elif max_iter is not None and len(history) + 1 >= max_iter:
                status = Status.ITERATION_LIMIT
            elif not (added := master.add(priced.columns)) and not solution.provisional:
                status = Status.STALLED  # nothing found and nothing proved
            history.append(
                Round(
                    round=len(history) + 1,
                    objective=objective,
                    bound=bound,
                    columns_added=added,
                    master_seconds=solved - began,
                    pricing_seconds=pricing_seconds,
                )
            )
            if callback is not None:
                callback(history[-1])
    except KeyboardInterrupt:
        status = status or Status.INTERRUPTED
    return Outcome(status=status, solution=best, bound=bound, history=tuple(history), duals=duals)
