"""What is proved of a model, and the one judge of whether that makes it optimal."""

import math
from dataclasses import dataclass

import numpy as np

from lpmodels.solvers.generation.rounds import Round
from lpmodels.solvers.result import Status

CUT_SHORT = (Status.TIME_LIMIT, Status.ITERATION_LIMIT, Status.INTERRUPTED)
_ROUNDING = 1e-5  # of the objective: how far past it a bound that rests on a tolerance may lie


@dataclass(frozen=True, kw_only=True)
class Proof:
    """A model's objective, a bound on every other model's, and how the search for it ended."""

    objective: float
    bound: float
    status: Status
    history: tuple[Round, ...] = ()
    duals: tuple[float, ...] | None = None  # those that prove the bound
    partial: tuple[int, float] | None = None  # or they prove, up to this degree, this bound


def judge(
    objective: float, bound: float, *, maximize: bool, allowed: float, otherwise: Status
) -> Proof:
    """``optimal`` if a feasible model's objective is within ``allowed`` of the bound.

    A bound that the model beats by more than rounding is that of another problem, and is dropped.
    """
    sense = 1 if maximize else -1
    distance = sense * (bound - objective)
    if distance < -max(allowed, _ROUNDING * abs(objective)):
        return Proof(objective=objective, bound=sense * math.inf, status=otherwise)
    status = Status.OPTIMAL if distance <= allowed else otherwise
    return Proof(objective=objective, bound=objective if distance < 0 else bound, status=status)


def balanced(v: np.ndarray) -> np.ndarray:
    """Shrink the duals of the heavier sign until they sum to 0, as a free intercept demands."""
    up, down = np.maximum(v, 0), np.maximum(-v, 0)
    common = min(up.sum(), down.sum())
    return up * (common / up.sum()) - down * (common / down.sum()) if common else np.zeros_like(v)
