"""What a user should be told about a fit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import chdtri, ndtr

from lpmodels.choquet.engines.newton import accepts, descend
from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.features.table import ChoquetTable
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.classes import ClassProblem
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.statements import Knowledge, with_floor
from lpmodels.choquet.result.effects import median_row
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.core.proof import CUT_SHORT
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status
from lpmodels.tuning.trends import CLEAR_TREND, trend

_GAP = 1e-4  # per unit of weight; enough for a likelihood-ratio test
_FEW, _VERY_FEW = 50, 3  # rows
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
    classes = problem if isinstance(problem, ClassProblem) else None
    if fit.status == Status.UNBOUNDED and not classes:
        yield (
            "The pairs can all be met, so no maximum-likelihood estimate exists: gamma can grow "
            "without end. Set a penalty above 0, or give a margin for the least variance."
        )
    elif fit.status == Status.UNBOUNDED:
        yield (
            "The classes are separable, so no maximum-likelihood estimate exists: gamma can grow "
            "without end. This model separates the training rows, but its probabilities are "
            "overconfident. Set a penalty above 0, such as 1."
        )
    elif classes and problem.penalty == 0 and not fit.edit and (name := _deciding(classes)):
        yield (
            f"The classes are partly separable: {name!r} alone decides some rows without error, so "
            "its weight can grow without end. Set a penalty above 0, such as 1."
        )
    if fit.solution.gamma == 0:
        yield (
            "The fit found no signal: gamma is 0, so every row gets the same "
            f"{'probability' if classes else 'score'} and the capacity is undefined (it holds "
            "equal weights). Check the directions, or lower the penalty."
        )
    elif classes and _no_better_than_a_constant(classes, fit):
        yield (
            "The fit found no signal: it is no better than predicting the class shares. Check the "
            "directions, or lower the penalty. A rare class needs threshold='free'."
        )


def opposed_directions(
    given: Sequence[Criterion], rows: ChoquetTable, fitted: ChoquetModel
) -> Iterator[str]:
    """Criteria that fall as the target rises beside the fitted model. A given direction must do
    so alone too. An inferred one is checked only if it got no weight."""
    held = {i for term in fitted.solution.capacity._terms for i in term.members}
    idle = [c for i, c in enumerate(fitted.criteria) if c.inferred and i not in held]
    if not (given or idle):
        return
    raised, others = "the score", ""
    if order := fitted.classes[fitted.order].tolist():
        raised, others = f"class {order[-1]!r}", ", and positive_class or class_order"
    residuals = rows.residuals(fitted.solution, rows.scaled(fitted.criteria))
    for each in given:
        values = each.scaled(rows.frame[each.name])
        alone, unexplained = (trend(values, y, rows.row_weights) for y in (rows.ranks, residuals))
        if unexplained < 0 and min(alone, unexplained) < -CLEAR_TREND:
            yield (
                f"The direction given for {each.name!r} runs against the data: the values that "
                f"should raise {raised} go with less of it. Check directions{others}."
            )
    for each in idle:
        if trend(each.scaled(rows.frame[each.name]), residuals, rows.row_weights) < -CLEAR_TREND:
            yield (
                f"The direction inferred for {each.name!r} gives it no weight. Beside the other "
                "criteria, the opposite one fits clearly better. Give it in directions."
            )


def thin_directions(
    criteria: Sequence[Criterion], rows: np.ndarray, counts: np.ndarray
) -> Iterator[str]:
    """Inferred directions of criteria on which all but a few of the scaled rows are equal."""
    total, apart = counts.sum(), counts @ (rows != median_row(criteria))
    few = (apart <= min(_FEW, total / 20)) | (apart <= min(_VERY_FEW, total / 5))
    thin = [
        f"{each.name!r} ({count:.0f})"
        for each, count, rare in zip(criteria, apart, few, strict=True)
        if rare and each.inferred and not each.unused
    ]
    if thin:
        more = ", ..." if len(thin) > 5 else ""
        yield (
            f"The inferred direction rests on a few of the {total:,.0f} rows for "
            f"{', '.join(thin[:5])}{more}. It may be backwards, and the "
            "Shapley value overstates such a column's importance on the data. Give directions, or "
            "drop the column."
        )


def opposed_statements(
    problem: ChoquetProblem, fit: Fit, unit: float, clock: Clock
) -> Iterator[str]:
    """A likelihood-ratio test of the decision maker's statements, by a fit without them."""
    formulation, stated = problem.formulation, problem.without_floor().formulation.knowledge
    if not stated or not accepts(formulation) or fit.status != Status.OPTIMAL:
        return
    floors = with_floor(Knowledge(), len(problem.names), 2, formulation.knowledge.floor)
    free = replace(problem, formulation=replace(formulation, knowledge=floors))
    gain = fit.objective - free.objective(descend(free, fit.solution, clock, None, _GAP, None)[0])
    gain /= problem.dispersion(fit.solution)
    if 2 * gain / unit > chdtri(len(stated), 2 * ndtr(-CLEAR_TREND)):
        kinds = " and ".join(dict.fromkeys(each.kind for each in stated.statements))
        yield (
            f"The data opposes {kinds}: without the statements, the log-likelihood is {gain:.3g} "
            "higher. Check the order of each pair, or lower a margin."
        )


def _no_better_than_a_constant(problem: ClassProblem, fit: Fit) -> bool:
    constant = -problem.class_weights @ np.log(problem.class_weights / problem.weight)
    objective = fit.edit.unedited_objective if fit.edit else fit.objective
    return bool(objective - problem.charge(fit.solution) >= constant * (1 - 1e-6))


def _deciding(problem: ClassProblem) -> str | None:
    """A criterion on which no negative row lies above a positive one."""
    X, ordered = problem.X, np.ones(len(problem.names), dtype=bool)
    for cut in range(problem.cuts):
        below = X[(problem.cut == cut) & (problem.negatives > 0)]
        above = X[(problem.cut == cut) & (problem.positives > 0)]
        ordered &= below.max(axis=0) <= above.min(axis=0)
    return problem.names[ordered.argmax()] if ordered.any() else None
