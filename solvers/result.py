"""What every solver and the column-generation driver report."""

from dataclasses import dataclass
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


@dataclass(frozen=True, kw_only=True)
class Result:
    """The outcome of one solve.

    ``objective`` is that of the point loaded into the model, or None if there is no point.
    ``bound`` is a proven bound on the optimum, or None if the solver proved none.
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
