"""What every solver and the column-generation driver report."""

import math
from dataclasses import dataclass, field
from enum import StrEnum


class Status(StrEnum):
    """Why a solve stopped. Only ``OPTIMAL`` claims a proof."""

    OPTIMAL = "optimal"
    LOCALLY_OPTIMAL = "locally_optimal"
    FEASIBLE = "feasible"
    TIME_LIMIT = "time_limit"
    ITERATION_LIMIT = "iteration_limit"
    INTERRUPTED = "interrupted"
    STALLED = "stalled"
    INFEASIBLE = "infeasible"
    UNBOUNDED = "unbounded"
    INFEASIBLE_OR_UNBOUNDED = "infeasible_or_unbounded"


class SolverError(RuntimeError):
    """A solver crashed, or ended in a state that says nothing about the model."""


class InfeasibleClaim(SolverError):
    """A solver claimed an optimum at a point that is not feasible."""


def relative_gap(objective: float, bound: float) -> float:
    """|objective - bound| / |objective|, by which every solver is judged."""
    if objective == bound:
        return 0.0
    return abs(objective - bound) / abs(objective) if objective else math.inf


@dataclass(frozen=True, kw_only=True)
class Result:
    """The outcome of one solve.

    Attributes
    ----------
    status : Status
        Why the solve stopped.
    objective : float or None
        That of the point loaded into the model, or None if there is no point.
    bound : float or None
        A proven bound on the optimum, or None if the solver proved none.
    seconds : float
        The time on the clock, with reading the model and checking the answer.
    solver, route, version : str
        The solver's name, how it was reached, and its version.
    iterations, nodes : int or None
        The solver's counts, where it reports them.
    message : str
        More on why it stopped.
    log : str
        The solver's own text, if it was asked for.
    values : dict or None
        The point by the variables' names, if the model was given as a file.
    """

    status: Status
    objective: float | None
    bound: float | None
    seconds: float
    solver: str
    route: str = ""
    version: str = ""
    iterations: int | None = None
    message: str = ""
    nodes: int | None = None
    log: str = field(default="", repr=False)
    values: dict[str, float] | None = field(default=None, repr=False, hash=False)

    @property
    def gap(self) -> float | None:
        """|objective - bound| / |objective|, or None without both."""
        if self.objective is None or self.bound is None:
            return None
        return relative_gap(self.objective, self.bound)
