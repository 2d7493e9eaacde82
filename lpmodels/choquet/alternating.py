"""The alternating scheme for CR-AI that section 6 of the paper proposes. It is a heuristic."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyomo.environ as pyo

from lpmodels.choquet.capacity import Capacity
from lpmodels.choquet.fitting import CUT_SHORT, Fit, improve, judge
from lpmodels.choquet.model import build_model
from lpmodels.choquet.problem import Problem
from lpmodels.progress import report
from solvers.clock import Clock
from solvers.result import Status

_LEAST_PROGRESS = 1e-6  # of the objective, in one round


def fit_alternating(
    problem: Problem, clock: Clock, max_iter: int | None, options: Mapping[str, Any]
) -> Fit:
    """Fix alpha and optimise the masses, a convex problem; fix the masses and renew alpha."""
    convex = replace(problem, formulation=replace(problem.formulation, form="convex"))
    solution = problem.equal_weights()
    model = build_model(convex, solution)
    model.alpha = pyo.Param(model.ordered_pairs, mutable=True, initialize=0.0)
    model.budget.deactivate()  # alpha keeps within it
    model.fixed_share = pyo.Constraint(
        model.ordered_pairs, rule=lambda _, i, j: model.t[i, j] == model.alpha[i, j] * model.w[i]
    )
    for rounds in itertools.count(1):
        before = problem.objective(solution)
        shares = _shares(solution.capacity)
        model.alpha.store_values({pair: shares[pair] for pair in model.ordered_pairs})
        solution, result = improve(convex, model, solution, "ipopt", clock, options)
        fit = judge(
            problem,
            solution,
            result.status if result.status in CUT_SHORT else Status.STALLED,
            rounds,
        )
        report(f"Round {rounds}: objective {fit.objective:.6g}")
        if fit.status != Status.STALLED or fit.objective >= before * (1 - _LEAST_PROGRESS):
            break
        if rounds == max_iter:
            return replace(fit, status=Status.ITERATION_LIMIT)
    return fit


def _shares(capacity: Capacity) -> dict[tuple[str, str], float]:
    """An alpha that is feasible for the capacity; it is not in the objective, so any one will do.

    Each pair gets the |m_ij|/m_i that it needs (Proposition 1), and an equal part of what is left.
    """
    pairs = capacity.interactions()  # for k = 2, the masses m_ij
    shares = {}
    for i in capacity.criteria:
        need = (-pairs[i].drop(i)).clip(lower=0) / (capacity(i) or 1.0)
        for j, share in need.items():
            shares[i, j] = share + max(0.0, 1 - need.sum()) / len(need)
    return shares
