"""From an interior point's many small weights to few rules with the same scores and objective."""

import numpy as np
from scipy.optimize import nnls

from lpmodels.lad.problem import RuleProblem, Weights, net_weights, scores_of
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.pricing.pricer import Column

_DUST = 1e-7  # of the largest weight


def basic_weights(problem: RuleProblem, weights: Weights) -> Weights:
    """Non-negative least squares is an active-set method, so its columns are independent."""
    rules = {c: w for c, w in weights.items() if c != ALWAYS}
    least = _DUST * max(map(abs, rules.values()), default=0.0)
    kept = {c: w for c, w in weights.items() if abs(w) > least or c == ALWAYS}
    columns = [Column(1 if w >= 0 else -1, c) for c, w in kept.items()]
    if len(columns) < 2:
        return kept
    signs = np.array([column.sign for column in columns])
    sums = problem.charged_sums(signs, np.array([c.degree for c in kept]))
    A = np.vstack([problem.table.covers(kept).T * signs, sums])
    wanted = np.append(scores_of(problem.table, kept), sums @ np.abs([*kept.values()]))
    if ALWAYS in kept and problem.free_intercept:
        at = list(kept).index(ALWAYS)
        A, columns = np.c_[A, -A[:, at]], [*columns, Column(-signs[at], ALWAYS)]
    return net_weights(columns, nnls(A, wanted, maxiter=30 * len(columns))[0], least)
