"""The most that any capacity and threshold gain from the residuals of a fit."""

from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.optimize import OptimizeResult, linprog

from lpmodels.choquet.knowledge import Knowledge
from lpmodels.choquet.mobius import minima, subsets
from lpmodels.choquet.problem import Problem
from lpmodels.choquet.search import Finds, TermSearch
from lpmodels.choquet.terms import Term
from solvers.clock import Clock, Overdue
from solvers.native.pair_minima import pair_minima
from solvers.result import SolverError


def best_gain(problem: Problem, u: np.ndarray, clock: Clock | None = None) -> float:
    """A bound on sum_r u_r (C(x_r) - beta), less the cost of the terms' sizes, over the problem's
    capacities and beta in [0, 1]. It is the greatest value, unless time runs out."""
    X, formulation, of_rows = problem.X, problem.formulation, u[: len(problem.X)]
    if formulation.pairwise:
        best = extreme_gains(X, of_rows, formulation.k).max()
    elif formulation.constraints == "observed":
        best = _best_observed(problem, of_rows, clock or Clock(None))
    elif formulation.mixes_terms:
        best = _best_mixture(problem, of_rows, clock or Clock(None))
    else:
        best = _best_capacity(X, of_rows, formulation.k, formulation.knowledge)
    return float(best) + max(threshold_gains(problem, u).values())


def threshold_gains(problem: Problem, u: np.ndarray) -> dict[int | None, float]:
    """What the extreme thresholds gain: beta = 1 from some cut on, or from None."""
    gains: dict[int | None, float] = {None: 0.0}
    if not problem.free_threshold:
        gains.update(enumerate((problem.shifts @ u).tolist()))
    return gains


def extreme_gains(X: np.ndarray, u: np.ndarray, k: int) -> np.ndarray:
    """What (14)'s extreme points gain: x_i on the diagonal, minima above it and maxima below."""
    order = np.arange(X.shape[1])
    if k == 1:
        return np.where(order[:, None] == order, u @ X, -np.inf)
    of_minima = pair_minima(X, u)
    singles = of_minima.diagonal()
    return np.where(order[:, None] > order, singles[:, None] + singles - of_minima, of_minima)


def _best_mixture(problem: Problem, u: np.ndarray, clock: Clock) -> float:
    """The best term. Under statements, a linear program over the terms found sets multipliers."""
    knowledge, search = problem.formulation.knowledge, TermSearch(problem)
    terms, multipliers, bound = list(knowledge.anchor), np.zeros(len(knowledge)), np.inf
    while True:
        if knowledge:
            gains = np.array([u @ t.values(problem.X.T) for t in terms])
            gains -= problem.prices(terms) - problem.penalty
            multipliers = _maximise(gains, knowledge.rows(terms), np.ones(len(terms)), 0.0).duals
        finds = Finds(-np.inf, 200)
        for side in search.sides(u, multipliers):
            search.prove(side, finds, clock)
        bound = min(bound, finds.bound)
        if not knowledge or clock.expired or next(iter(finds.gains)) in terms:
            return bound
        terms = list(dict.fromkeys([*terms, *finds.gains]))


def _best_observed(problem: Problem, u: np.ndarray, clock: Clock) -> float:
    """The linear program over values of the level sets that rise with inclusion."""
    levels = problem.levels
    gains, full = u @ levels.heights, np.asarray(levels.members.all(axis=1))
    if levels.ordered_within(clock) and not clock.expired:
        identity = sparse.eye_array(len(levels.members), format="csr")
        rows = identity[levels.covers[:, 1]] - identity[levels.covers[:, 0]]
        with suppress(Overdue):
            return _maximise(gains, rows, full, 0.0, clock.left).value
    return float(np.maximum(gains[:-1], 0).sum() + gains[-1])  # as if no row held


def _best_capacity(
    X: np.ndarray, u: np.ndarray, k: int, knowledge: Knowledge | None = None
) -> float:
    """The linear program over (10) and (11), with subsets as bit masks."""
    count = X.shape[1]
    terms = list(subsets(range(count), k))
    T = np.array([sum(1 << i for i in term) for term in terms])
    A = np.arange(1 << count)[:, None]
    inside = sparse.csr_array((A & T) == T, dtype=float)
    rows = [inside[A[:, 0] >> i & 1 == 1] * (T >> i & 1) for i in range(count)]
    rows += [knowledge.rows(map(Term, terms))] if knowledge else []
    return _maximise(u @ minima(X, terms), sparse.vstack(rows), np.ones(len(terms)), None).value


def _maximise(
    gains: np.ndarray,
    rows: np.ndarray,
    total: np.ndarray,
    least: float | None,
    seconds: float | None = None,
) -> OptimizeResult:
    """The ``value`` and ``duals`` of max gains.w over rows w >= 0, total.w = 1 and w >= least."""
    scale = np.abs(gains).max() or 1.0
    result = linprog(
        -gains / scale,
        A_ub=-rows,
        b_ub=np.zeros(rows.shape[0]),
        A_eq=[1.0 * total],
        b_eq=[1.0],
        bounds=(least, None),
        # HiGHS's presolve does not look at the clock.
        options={
            "dual_feasibility_tolerance": 1e-10,
            "time_limit": seconds,
            "presolve": not seconds,
        },
    )
    if seconds is not None and result.status == 1:
        raise Overdue
    if not result.success:
        raise SolverError(f"The check of optimality failed: {result.message}")
    duals = np.maximum(-result.ineqlin.marginals, 0) * scale
    return OptimizeResult(value=float(-result.fun * scale), duals=duals)
