"""The loop of column generation, and what it asks of a master and a pricer."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import SolverError, Status

_CROSSING = 1e-5  # the share of the objectives by which a solver's rounding may carry a bound past


@dataclass(frozen=True, kw_only=True)
class MasterSolution:
    """A feasible point of the full problem, and the duals on which to price.

    Attributes
    ----------
    objective : float
        The point's. It is infinitely bad while the columns allow no feasible point.
    duals : object
        What the pricers get. While there is no feasible point, they are those of phase 1.
    values : object
        The point, in the master's own terms.
    provisional : bool
        Whether the next solve will differ even without a new column, as under smoothing.
    """

    objective: float
    duals: Any
    values: Any = None
    provisional: bool = False


@dataclass(frozen=True, kw_only=True)
class Priced:
    """What one call of a pricer found.

    Attributes
    ----------
    columns : list
        Promising columns, in the master's own terms.
    bounds : list of float
        A proven upper bound on the value of each pricing problem, not just the best value found.
    """

    columns: Sequence[Any]
    bounds: Sequence[float]


class Master(Protocol):
    """A problem over the columns generated so far."""

    maximize: bool

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        """Solve over the columns so far. A failure raises.

        Parameters
        ----------
        time_limit : float or None
            Seconds.

        Returns
        -------
        MasterSolution or None
            None if time ran out.
        """

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """Turn the pricers' bounds into a bound on the optimum over all columns.

        Parameters
        ----------
        solution : MasterSolution
            The one whose duals were priced.
        priced : Priced
            What the exact pricers found, with their bounds in order.

        Returns
        -------
        float
            Infinitely good if there is none, and infinitely bad if the master is infeasible.
        """

    def add(self, columns: Sequence[Any]) -> int:
        """Take the columns that are new.

        Parameters
        ----------
        columns : list
            As a pricer gave them.

        Returns
        -------
        int
            How many were new.
        """


class SupportsPrice(Protocol):
    """What the loop needs of a ``Pricer``."""

    def price(self, duals: Any, time_limit: float | None) -> Priced:
        """Search for columns that would improve the master."""


@dataclass(frozen=True, kw_only=True)
class Round:
    """One round of column generation.

    Attributes
    ----------
    round : int
        Its number, from 1.
    objective, bound : float
        The best so far.
    columns_added : int
        The new columns that the master took.
    master_seconds, pricing_seconds : float
        The time that each took.
    """

    round: int
    objective: float
    bound: float
    columns_added: int
    master_seconds: float
    pricing_seconds: float


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How a run of ``generate_columns`` ended.

    Attributes
    ----------
    status : Status
        Why it stopped.
    solution : MasterSolution or None
        The best one found, or None if there was no feasible one. ``objective`` is its objective.
    bound : float
        The proven bound on the optimum.
    history : tuple of Round
        Each round.
    duals : object
        Those that proved the bound, or in a tree the root's bound.
    root_bound : float
        The bound before any branching.
    nodes : int
        The nodes of the tree that were solved, or 0 without ``integer=True``.
    """

    status: Status
    solution: MasterSolution | None
    bound: float
    history: tuple[Round, ...] = field(repr=False)
    duals: Any = None
    root_bound: float = math.nan
    nodes: int = 0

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
        self.nodes = 0
        self.root_bound: float | None = None  # if there is a tree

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
    def kept(self, translate: Callable[[Outcome], Outcome] | None = None) -> Iterator[None]:
        """Ctrl-C ends the run, and a failure takes the outcome so far with it."""
        try:
            yield
        except KeyboardInterrupt:
            self.status = self.status or Status.INTERRUPTED
        except Exception as error:
            self.status = Status.INTERRUPTED
            vars(error)["outcome"] = translate(self.outcome()) if translate else self.outcome()
            raise

    def outcome(self) -> Outcome:
        return Outcome(
            status=self.status or Status.INTERRUPTED,
            solution=self.best,
            bound=self.bound,
            history=tuple(self.history),
            duals=self.duals,
            root_bound=self.bound if self.root_bound is None else self.root_bound,
            nodes=self.nodes,
        )


def is_heuristic(pricer: SupportsPrice) -> bool:
    return getattr(pricer, "heuristic", False) is True


class HeuristicStage(Protocol):
    """A search that may take a round, and so spare the exact pricers a call. It proves nothing."""

    counted: bool  # whether its rounds are in the history, and count towards ``max_iter``

    def improve(
        self, master: Master, solution: MasterSolution, run: Progress, clock: Clock
    ) -> int | None:
        """Add columns and say how many, or with None leave the round to the next stage."""


@dataclass
class _PricerStage:
    """A heuristic ``Pricer``, which takes the rounds in which it finds a new column."""

    pricer: SupportsPrice
    counted: bool = True

    def improve(
        self, master: Master, solution: MasterSolution, run: Progress, clock: Clock
    ) -> int | None:
        columns = self.pricer.price(solution.duals, clock.left).columns
        return (master.add(columns) or None) if len(columns) else None


@dataclass(frozen=True, kw_only=True)
class Stages:
    """The stages of pricing: heuristics in turn, and last an exact pricer for each problem."""

    heuristics: Sequence[HeuristicStage] = ()
    exact: Sequence[SupportsPrice] = ()

    @classmethod
    def of(cls, pricers: Sequence[SupportsPrice]) -> Self:
        return cls(
            heuristics=[_PricerStage(pricer) for pricer in pricers if is_heuristic(pricer)],
            exact=[pricer for pricer in pricers if not is_heuristic(pricer)],
        )


def run_rounds(
    master: Master, stages: Stages, run: Progress, clock: Clock, max_iter: int | None = None
) -> None:
    """The one loop of column generation: alternate master and pricing until there is a status."""
    while run.status is None:
        began = clock.elapsed
        if (solution := master.solve(clock.left)) is None:
            run.status = Status.TIME_LIMIT
            return
        run.offer(solution)
        solved = clock.elapsed
        last = max_iter is not None and len(run.history) + 1 >= max_iter

        added, counted = _heuristic_round(master, stages, solution, run, clock, last)
        if not counted:
            continue
        columns: Sequence[Any] = []
        if added is None and stages.exact:
            priced = _joined([pricer.price(solution.duals, clock.left) for pricer in stages.exact])
            run.prove(master.bound(solution, priced), solution.duals)
            columns = priced.columns
        pricing_seconds = clock.elapsed - solved

        if verdict := run.verdict():
            run.status = verdict
        elif clock.expired:
            run.status = Status.TIME_LIMIT
        elif last:
            run.status = Status.ITERATION_LIMIT
        elif added is None:
            added = master.add(list(columns))
            may_change = solution.provisional and (stages.exact or _any_counted(stages))
            if not added and not may_change:
                run.status = Status.STALLED  # nothing found and nothing proved
        run.record(added or 0, solved - began, pricing_seconds)


def _any_counted(stages: Stages) -> bool:
    return any(stage.counted for stage in stages.heuristics)


def _heuristic_round(
    master: Master,
    stages: Stages,
    solution: MasterSolution,
    run: Progress,
    clock: Clock,
    last: bool,
) -> tuple[int | None, bool]:
    """The columns that a heuristic added, if one took the round, and whether the round counts.

    The last round is left to the exact pricers, so that the run ends with a bound.
    """
    for stage in stages.heuristics:
        if last and stage.counted:
            continue
        if (added := stage.improve(master, solution, run, clock)) is not None:
            return added, stage.counted
    return None, True


def _joined(parts: list[Priced]) -> Priced:
    if len(parts) == 1:
        return parts[0]
    return Priced(
        columns=[column for part in parts for column in part.columns],
        bounds=[bound for part in parts for bound in part.bounds],
    )
