"""What a user should be told about a fit."""

from collections.abc import Iterator

import numpy as np

from lpmodels.choquet.fitting import CUT_SHORT, Fit
from lpmodels.choquet.problem import Problem
from solvers.result import Status

STALLED = (
    "solver='alternating' is a heuristic and form='paper' is not convex; solver='auto' with "
    "form='convex' and a penalty above 0 is exact."
)


def concerns(problem: Problem, fit: Fit, tuning_stopped: Status | None) -> Iterator[str]:
    """A sentence or two for each reason to distrust a fit that ran to its end."""
    if fit.status in CUT_SHORT:
        return
    if tuning_stopped:
        yield f"Tuning stopped early ({tuning_stopped}), so a better penalty may exist."
    if fit.status == Status.UNBOUNDED:
        yield (
            "The classes are separable, so no maximum-likelihood estimate exists: gamma can grow "
            "without end. This model separates the training rows, but its probabilities are "
            "overconfident. Set a penalty above 0, such as 1."
        )
    elif problem.penalty == 0 and (name := _deciding_criterion(problem)):
        yield (
            f"The classes are partly separable: {name!r} alone decides some rows without error, so "
            "its weight can grow without end. Set a penalty above 0, such as 1."
        )
    if fit.solution.gamma == 0:
        yield (
            "The fit found no signal: gamma is 0, so every row gets the same probability and the "
            "capacity is undefined (it holds equal weights). Check the directions, or lower the "
            "penalty."
        )
    elif _no_better_than_a_constant(problem, fit):
        yield (
            "The fit found no signal: it is no better than predicting the class shares. Check the "
            "directions, lower the penalty, or try threshold='free' if one class is rare."
        )


def _no_better_than_a_constant(problem: Problem, fit: Fit) -> bool:
    constant = problem.objective(problem.class_shares())
    return fit.objective - problem.charge(fit.solution) >= constant * (1 - 1e-6)


def _deciding_criterion(problem: Problem) -> str | None:
    """A criterion on which no negative row lies above a positive one."""
    X, ordered = problem.X, np.ones(len(problem.names), dtype=bool)
    for cut in range(problem.cuts):
        below = X[(problem.cut == cut) & (problem.negatives > 0)]
        above = X[(problem.cut == cut) & (problem.positives > 0)]
        ordered &= below.max(axis=0) <= above.min(axis=0)
    return problem.names[ordered.argmax()] if ordered.any() else None
