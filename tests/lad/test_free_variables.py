"""The losses that have free variables, against plain formulas and a general minimiser."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from lpmodels.core.proof import balanced
from lpmodels.losses.cox import Cox
from lpmodels.losses.ordinal import Ordinal

ROWS = 25


def cox(random, weights):
    """With ties, and with a row that leaves before the first event."""
    time, event = random.integers(1, 9, ROWS), random.random(ROWS) < 0.6
    time[:2], event[:2] = (0, 3), (False, True)

    def plain(f):
        events = np.flatnonzero(event & (weights > 0))
        sums = [logsumexp(f[time >= time[i]], b=weights[time >= time[i]]) for i in events]
        return weights[events] @ (sums - f[events])

    y = pd.DataFrame({"event": event, "time": time})
    return Cox(Cox.read(y, weights).values, weights), plain


def ordinal(random, weights):
    classes = random.integers(2, 6)
    y = np.arange(ROWS) % classes

    def plain(f):
        def loss(steps):
            theta = np.r_[-np.inf, np.cumsum(np.r_[steps[0], np.exp(steps[1:])]), np.inf]
            return -weights @ np.log(expit(theta[y + 1] - f) - expit(theta[y] - f))

        return minimize(loss, np.zeros(classes - 1), tol=1e-10).fun

    return Ordinal(Ordinal.read(y, weights).values, weights), plain


@pytest.fixture(params=[(kind, seed) for kind in (cox, ordinal) for seed in range(4)])
def case(request):
    kind, seed = request.param
    random = np.random.default_rng(seed)
    weights = random.uniform(0.1, 3, ROWS) / 10 ** (seed % 2)
    weights[-1] = 0
    return *kind(random, weights), random.normal(size=ROWS) * (1 + seed / 2)


def test_the_value_is_the_plain_formula_in_any_unit_of_weight(case):
    loss, plain, f = case
    assert loss.value(f) == pytest.approx(plain(f), abs=1e-7)
    assert loss.value(f + 3) == pytest.approx(7 * loss.in_units_of(7).value(f))
    assert loss.least() <= loss.value(f)


def test_the_derivatives_match_differences(case):
    loss, _, f = case
    steps = 1e-5 * np.eye(ROWS)
    gradient, curvatures = loss.derivatives(f)
    rises = np.array([loss.value(f + h) - loss.value(f - h) for h in steps])
    assert gradient == pytest.approx(rises / 2e-5, abs=1e-6)
    hessian = np.array([loss.derivatives(f + h)[0] - loss.derivatives(f - h)[0] for h in steps])
    model = np.diag(curvatures) - loss.absorbed(f).T @ loss.absorbed(f)
    assert np.linalg.eigvalsh(model - hessian / 2e-5)[0] > -1e-3
    assert np.abs(model.sum(axis=1)).max() < 1e-4  # a constant changes nothing


@pytest.mark.parametrize("share", [1, 0.99, 0.4])
def test_the_dual_is_the_least_of_the_loss_plus_a_linear_term(case, share):
    loss, _, f = case
    v = -share * loss.derivatives(f)[0]
    least = minimize(
        lambda x: (loss.value(x) + v @ x, loss.derivatives(x)[0] + v), f, jac=True, tol=1e-9
    )
    assert loss.dual(v) == pytest.approx(least.fun, abs=1e-6)


def test_residuals_that_no_scores_give_prove_nothing(case):
    loss, _, f = case
    low, high = (np.clip(end, -5, 5) * loss.weights for end in loss.dual_limits())
    random = np.random.default_rng(0)
    for _ in range(20):
        v = random.uniform(low, high)
        v = balanced(v)
        for scores in (f, -30 * np.sign(v), 5 * loss.response()):
            assert loss.dual(v) <= loss.value(scores) + v @ scores + 1e-9
