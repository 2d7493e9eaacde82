"""What a user should be told about a fit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import chdtri, ndtr

from lpmodels.choquet.engines.newton import accepts, descend
from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.features.table import RankedTable
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.likelihood import log_probabilities
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.statements import Knowledge
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.proof import CUT_SHORT
from lpmodels.trends import CLEAR_TREND, trend
from lpmodels.tuning import whole_counts
from solvers.clock import Clock
from solvers.result import Status

_GAP = 1e-4  # per unit of weight; enough for a likelihood-ratio test
STALLED = (
    "solver='alternating' is a heuristic and form='paper' is not convex; solver='auto' with "
    "form='convex' and a penalty above 0 is exact."
)


def concerns(problem: ChoquetProblem, fit: Fit, tuning_stopped: Status | None) -> Iterator[str]:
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
    elif problem.penalty == 0 and not fit.edit and (name := _deciding_criterion(problem)):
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


def opposed_directions(
    given: Sequence[Criterion], rows: RankedTable, fitted: ChoquetModel
) -> Iterator[str]:
    """Criteria that fall as the class rises, both alone and beside the fitted model."""
    if not given:
        return
    solution, best = fitted.solution, fitted.classes[fitted.order].tolist()[-1]
    logs = log_probabilities(solution.utilities(rows.scaled(fitted.criteria)), solution.b)
    residuals = rows.ranks - np.exp(logs) @ np.arange(logs.shape[1])
    for each in given:
        values = each.scaled(rows.frame[each.name])
        alone, unexplained = (trend(values, y, rows.weights) for y in (rows.ranks, residuals))
        if unexplained < 0 and min(alone, unexplained) < -CLEAR_TREND:
            yield (
                f"The direction given for {each.name!r} runs against the data: the values that "
                f"should raise class {best!r} go with less of it. Check directions, and "
                "positive_class or class_order."
            )


def opposed_statements(
    problem: ChoquetProblem, fit: Fit, weights: np.ndarray, clock: Clock
) -> Iterator[str]:
    """A likelihood-ratio test of the decision maker's statements, by a fit without them."""
    formulation, stated = problem.formulation, problem.formulation.knowledge.statements
    if not stated or not accepts(formulation) or fit.status != Status.OPTIMAL:
        return
    free = replace(problem, formulation=replace(formulation, knowledge=Knowledge()))
    gain = fit.objective - free.objective(descend(free, fit.solution, clock, None, _GAP, None)[0])
    row = 1.0 if whole_counts(weights) else weights.mean()
    if 2 * gain / row > chdtri(len(stated), 2 * ndtr(-CLEAR_TREND)):
        kinds = " and ".join(dict.fromkeys(each.kind for each in stated))
        yield (
            f"The data opposes {kinds}: without the statements, the log-likelihood is {gain:.3g} "
            "higher. Check the order of each pair, or lower a margin."
        )


def _no_better_than_a_constant(problem: ChoquetProblem, fit: Fit) -> bool:
    constant = -problem.class_weights @ np.log(problem.class_weights / problem.weight)
    objective = fit.edit.unedited_objective if fit.edit else fit.objective
    return bool(objective - problem.charge(fit.solution) >= constant * (1 - 1e-6))


def _deciding_criterion(problem: ChoquetProblem) -> str | None:
    """A criterion on which no negative row lies above a positive one."""
    X, ordered = problem.X, np.ones(len(problem.names), dtype=bool)
    for cut in range(problem.cuts):
        below = X[(problem.cut == cut) & (problem.negatives > 0)]
        above = X[(problem.cut == cut) & (problem.positives > 0)]
        ordered &= below.max(axis=0) <= above.min(axis=0)
    return problem.names[ordered.argmax()] if ordered.any() else None
