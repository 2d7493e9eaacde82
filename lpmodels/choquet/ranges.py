"""The ranges of a fitted model's Shapley values and interactions, by whichever search applies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import chdtri

from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.choquet.engines.ranges import Profile
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.ranges import End
from lpmodels.choquet.models.sets.minmax import AllTerms
from lpmodels.choquet.models.statements import Knowledge
from lpmodels.choquet.models.variance import VarianceProblem
from lpmodels.core.estimator import Solving
from lpmodels.inputs.parameters import check_number
from lpmodels.solvers.clock import Clock, Overdue
from lpmodels.solvers.result import Status


class NoRanges(ValueError):
    """The model has no ranges, or time ran out. A plot or a page can do without them."""


def index_ranges(
    problem: ChoquetProblem,
    fit: Fit,
    indices: Sequence[Subset],
    level: float,
    unit: float,
    solving: Solving,
) -> np.ndarray:
    """The low and high end for each criterion or pair. ``unit`` is one observation's weight."""
    check_number("level", level, above=0, most=0.9999)
    if not problem.capacities.has_indices:
        raise NoRanges(
            f"Under constraints={problem.capacities.name!r} the model does not fix a Shapley "
            "value, so it has no range. Use constraints='minmax'."
        )
    if fit.status != Status.OPTIMAL:
        cure = "Set a penalty above 0" if fit.status == Status.UNBOUNDED else "Fit to the end"
        raise NoRanges(f"Ranges need a proved capacity, and this one is {fit.status}. {cure}.")
    problem = problem if fit.edit else problem.without_floor()  # an edited model keeps its rows
    search = _search(problem, fit, chdtri(1, 1 - level) / 2 * unit, solving)
    ends, clock = np.zeros((len(indices), 2)), Clock(solving.time_limit)
    try:
        for row, members in zip(ends, indices, strict=True):
            if len(members) <= problem.formulation.k:
                row[:] = -search(End(members, -1), clock), search(End(members, 1), clock)
    except Overdue:
        raise NoRanges(f"The ranges need more than {solving.time_limit:g} s.") from None
    return ends + 0.0


def _search(
    problem: ChoquetProblem, fit: Fit, allowance: float, solving: Solving
) -> Callable[[End, Clock], float]:
    """``allowance`` is in units of log-likelihood."""
    if fit.edit and (fit.edit.model is None or isinstance(problem, VarianceProblem)):
        reason = (
            "A saved model does not hold them."
            if fit.edit.model is None
            else "Fit it without them."
        )
        raise NoRanges(f"The ranges would ignore the model's edits. {reason}")
    if isinstance(problem, VarianceProblem):
        return partial(_among_compatible, problem)
    formulation = replace(problem.formulation, form="convex")
    quick = formulation.smooth and formulation.capacities.mixes_terms(formulation.k)
    if formulation.capacities.generated and formulation.k <= 2 and not (quick or fit.edit):
        formulation = replace(formulation, capacities=AllTerms())
    profile = Profile(
        problem=replace(problem, formulation=formulation),
        fitted=fit.solution,
        objective=fit.objective,
        allowance=allowance * problem.dispersion(fit.solution),
        solving=replace(solving, max_iter=None),
        edited=fit.edit.model if fit.edit else None,
    )
    return profile.by_newton if quick and not fit.edit else profile.by_model


def _among_compatible(problem: VarianceProblem, end: End, clock: Clock) -> float:
    """With a margin, a capacity fits if it meets the pairs, so an end is one linear program."""
    if clock.expired:
        raise Overdue
    index = Knowledge((end.reaching(0.0),)).rows(problem.compatible.cone.terms)[0]
    return -problem.compatible.least(-index)[0]
