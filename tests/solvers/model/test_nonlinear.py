import math

import numpy as np
import pyomo.environ as pyo
import pytest
from pytest import approx
from scipy.optimize import minimize

from lpmodels.solvers import registry
from lpmodels.solvers.model.convexity import softplus
from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.solve import solve


def model(objective, sense=1, start=0.5):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(bounds=(-2000, 2000), initialize=start)
    m.y = pyo.Var(bounds=(-5, 5), initialize=0.25)
    m.p = pyo.Param(initialize=2.0, mutable=True)
    m.named = pyo.Expression(expr=softplus(m.x - m.y))
    m.cost = pyo.Objective(expr=objective(m), sense=sense)
    return m


@pytest.mark.parametrize("z", [-1000, -30, -1, 0, 1e-9, 2, 1000])
def test_softplus_does_not_overflow(z):
    m = model(lambda m: softplus(m.x), start=z)
    assert (pyo.value(m.cost), softplus(z)) == approx([np.logaddexp(0, z)] * 2, abs=1e-15)


CONVEX = [
    lambda m: softplus(m.x) + softplus(-m.y) - 3 * m.x,
    lambda m: (m.p * m.named + softplus(2 * m.x + m.y + 1)) / 7 + 0.1 * m.y**2,
    lambda m: -(m.x - softplus(m.x) * 3),
    lambda m: pyo.log(1 + pyo.exp(m.x)) + pyo.log(pyo.exp(m.y) + 1),
    lambda m: (m.x + 3 * m.y) ** 2,
    lambda m: 1e9 * m.x**2 + m.x * m.y + 1e-9 * m.y**2,
]
UNPROVEN = [
    lambda m: softplus(m.x) - softplus(m.y),
    lambda m: (1 - m.p) * m.named,
    lambda m: softplus(m.x * m.y),
    lambda m: m.y * softplus(m.x),
    lambda m: softplus(m.x) + pyo.sin(m.y),
    lambda m: (abs(m.x) + m.x + 2 * pyo.log(2 + pyo.cos(m.x))) / 2,
    lambda m: pyo.log(-1 + pyo.exp(m.x)),
    lambda m: m.x * m.y,
    lambda m: m.x**2 + 2.001 * m.x * m.y + m.y**2,
    lambda m: 1e9 * m.x**2 - 1e-9 * m.y**2,
]


@pytest.mark.parametrize("objective", CONVEX + UNPROVEN)
def test_convexity_is_read_from_the_structure(objective):
    assert read_problem(model(objective).clone()).convex == (objective in CONVEX)
    assert read_problem(model(lambda m: -objective(m), -1)).convex == (objective in CONVEX)
    if objective in CONVEX:
        assert not read_problem(model(objective, -1)).convex


@pytest.mark.parametrize("start", [-1000, 0, 1000])
def test_ipopt_converges_from_afar(ipopt, start):
    m = model(lambda m: softplus(m.x) - m.x / 4, start=start)
    assert solve(m, ipopt).status == "optimal"
    assert m.x.value == approx(-math.log(3))


@pytest.mark.parametrize("sense", [1, -1])
def test_logistic_regression_matches_scipy(ipopt, sense):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 4))
    y = 1.0 * (X @ [2, -1, 0, 1] + rng.normal(size=80) > 0)
    m = pyo.ConcreteModel()
    m.w, m.z = pyo.Var(range(4), bounds=(0, None)), pyo.Var(range(80))
    m.score = pyo.Constraint(range(80), rule=lambda m, i: m.z[i] == X[i] @ list(m.w.values()))
    loss = sum(softplus(m.z[i]) - y[i] * m.z[i] for i in range(80)) + m.w[0] ** 2
    m.loss = pyo.Objective(expr=sense * loss, sense=sense)
    reference = minimize(
        lambda w: np.logaddexp(0, X @ w).sum() - y @ X @ w + w[0] ** 2,
        np.ones(4),
        bounds=[(0, None)] * 4,
        tol=1e-14,
    )
    result = solve(m, "auto")
    assert (result.solver, result.status) == (ipopt, "optimal")
    assert result.objective == approx(sense * reference.fun, rel=1e-8)
    assert solve(m, ipopt, options={"max_iter": 1}).status == "iteration_limit"
    assert solve(m, ipopt, options={"max_wall_time": 1e-9}).status == "time_limit"


def test_a_nonlinear_row_makes_the_answer_local(ipopt):
    m = model(lambda m: m.x + m.y)
    m.product = pyo.Constraint(expr=m.x * m.y >= 4)
    m.x.value = m.y.value = 3
    result = solve(m, ipopt)
    assert (result.status, result.objective, result.bound) == ("locally_optimal", approx(4), None)
    assert m.dual[m.product] == approx(0.5)


def test_local_infeasibility_is_no_proof(ipopt):
    m = model(lambda m: m.y**2)
    m.y.value = -1
    m.far = pyo.Constraint(expr=m.y**3 - 3 * m.y >= 10)  # y = 3 would do
    m.y.setlb(-1.5)
    assert solve(m, ipopt).status in ("stalled", "locally_optimal")
    m.far.set_value(pyo.cos(m.y) <= -2)
    assert solve(m, ipopt).status == "stalled"


def test_other_functions(ipopt):
    def objective(m):
        branch = pyo.Expr_if(m.y >= 1, (m.y - 2) ** 2, 3 - 2 * m.y)
        return branch + pyo.cosh(m.x - 1) + pyo.asinh(m.x - 1) ** 2 + m.p / pyo.sqrt(4 + 0 * m.x)

    m = model(objective)
    assert solve(m, ipopt).objective == approx(2)
    assert (m.x.value, m.y.value) == approx((1, 2))


def test_scip_proves_a_global_optimum(need):
    need(registry.locate("scip"), "scip is not installed")
    m = model(lambda m: m.x * m.y - m.y, -1)
    m.x.bounds = (-1, 2)
    result = solve(m, "scip")
    assert (result.status, result.objective, result.bound) == ("optimal", approx(10), approx(10))


@pytest.mark.parametrize(("side", "status"), [(1, "optimal"), (-1, "locally_optimal")])
def test_exponentials_and_convex_rows_are_proved(side, status, ipopt):
    m = pyo.ConcreteModel()
    m.x = pyo.Var([0, 1], bounds=(0, 3), initialize=1)
    m.disc = pyo.Constraint(expr=side * (m.x[0] ** 2 + m.x[1] ** 2 - 2) <= 0)
    m.cost = pyo.Objective(
        expr=sum(pyo.exp(-side * x) + int(side < 0) * x**2 for x in m.x.values())
    )
    result = solve(m, ipopt)
    assert result.status == status
    assert side < 0 or result.objective == pytest.approx(2 * pyo.exp(-1))


def test_a_row_with_softplus_at_exactly_zero_is_proved():
    m = pyo.ConcreteModel()
    m.x, m.t = pyo.Var(bounds=(0, 0)), pyo.Var()
    m.row, m.cost = pyo.Constraint(expr=softplus(m.x) <= m.t), pyo.Objective(expr=m.t)
    result = solve(m, "ipopt")
    assert (result.status, result.objective) == ("optimal", approx(np.log(2)))
