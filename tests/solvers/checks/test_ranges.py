"""Models whose numbers lie far from one: the right answer, or no claim and the row's name."""

import itertools

import numpy as np
import pyomo.environ as pyo
import pytest
from pytest import approx
from scipy.optimize import Bounds, LinearConstraint, milp

from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.model.tightening import tightened
from lpmodels.solvers.solve import solve

INF = np.inf


def model(c, rows, bounds, integer=()):
    """min c'x over rows (low, coefficients, high)."""
    m = pyo.ConcreteModel()
    m.x = pyo.Var(
        range(len(c)),
        bounds=lambda _, j: bounds[j],
        domain=lambda _, j: pyo.Integers if j in integer else pyo.Reals,
    )
    m.row = pyo.ConstraintList()
    for low, a, high in rows:
        m.row.add((low, sum(float(v) * m.x[j] for j, v in enumerate(a) if v), high))
    m.cost = pyo.Objective(expr=sum(float(v) * m.x[j] for j, v in enumerate(c)))
    return m


PLUS = (0, None)
LPS = {
    "tiny entry": (([-1e-20, 100], [(2, [1e-10, 1], INF)], [(0, 1e10), PLUS]), 100),
    "only a tiny entry": (([1], [(2, [1e-12], INF)], [PLUS]), 2e12),
    "tiny entry that bounds": (([-1, 0], [(-INF, [1e-11, 1], 1)], [PLUS, PLUS]), -1e11),
    "tiny costs": (([-1e-8, -5e-9], [(-INF, [1, 1], 1e9)], [PLUS, PLUS]), -10),
    "tiny objective": (([2e-12, 1e-12], [(3, [1, 1], INF)], [PLUS, PLUS]), 3e-12),
    "tiny beside plain cost": (([-1e-9, 1], [(-INF, [1, -1], 1e10)], [PLUS, (1, 2)]), -9),
    "tiny row": (([1, 2], [(3e-10, [1e-10, 1e-10], INF)], [PLUS, PLUS]), 3),
    "tiny amounts": (([1e9, 2e9], [(3e-9, [1, 1], INF)], [PLUS, PLUS]), 3),
    "huge bound": (([-1, 1], [(0, [1, 1], INF)], [(0, 1e25), PLUS]), -1e25),
    "huge limit": (([-1, -2], [(-INF, [1, 1], 1e22)], [PLUS, PLUS]), -2e22),
    "huge need": (([1, 2], [(1e21, [1, 1], INF)], [PLUS, PLUS]), 1e21),
    "huge cost": (([1e21, 2e21], [(1, [1, 1], INF)], [PLUS, PLUS]), 1e21),
    "loose bounds": (([1, 2], [(3, [1, 1], INF)], [(0, 1e30), (0, 1e30)]), 3),
}


@pytest.mark.parametrize("name", LPS)
def test_lp_in_awkward_units(solver, name):
    data, optimum = LPS[name]
    result = solve(model(*data), solver)
    assert (result.status, result.objective) == ("optimal", approx(optimum, rel=1e-5, abs=0))


def test_tiny_numbers_hide_no_infeasibility_and_no_ray(milp_solver):
    rows = [(2e-9, [1, 1], INF), (-INF, [1, 1], 1e-9)]
    assert solve(model([1, 1], rows, [PLUS] * 2), milp_solver).status.startswith("infeasible")
    ray = model([-1e-10, 0], [(0, [1, -1], INF)], [PLUS] * 2)
    assert solve(ray, milp_solver).status.endswith("unbounded")


@pytest.mark.parametrize("M", [1e6, 1e8, 1e12])
@pytest.mark.parametrize("most_bought", [None, 0])
def test_fixed_charge(milp_solver, M, most_bought):
    rows = [(-INF, [-M, 1, 0], 0), (2, [0, 1, 1], INF)]
    m = model([50, 1, 100], rows, [(0, 1), PLUS, (0, most_bought)], integer=[0])
    result = solve(m, milp_solver)
    assert (result.status, result.objective, m.x[0].value) == ("optimal", approx(52), 1)


def test_either_or(milp_solver):
    """Jobs of 3 and 5 hours share a machine, and the sum of their starts is least at 3."""
    rows = [(-INF, [1e9, 1, -1], 1e9 - 3), (-INF, [-1e9, -1, 1], -5)]
    result = solve(model([0, 1, 1], rows, [(0, 1), PLUS, PLUS], integer=[0]), milp_solver)
    assert (result.status, result.objective) == ("optimal", approx(3))


@pytest.mark.parametrize("K", [1e7, 1e10])
def test_a_budget_in_large_numbers_is_no_big_m(milp_solver, K):
    rows = [(-INF, [3 * K, 5 * K, 4 * K, 1], 7.5 * K), (-INF, [0, 0, 0, 1], 2)]
    m = model([-3, -6, -4, -1], rows, [(0, 1)] * 3 + [PLUS], integer=range(3))
    result = solve(m, milp_solver)
    assert (result.status, result.objective) == ("optimal", approx(-9))


@pytest.mark.parametrize("penalty", [1e4, 1e12])
def test_small_gains_beside_a_penalty(milp_solver, penalty):
    rows = [(-INF, [3, 5, 4, -1], 7)]
    m = model([-3e-6, -6e-6, -4e-6, penalty], rows, [(0, 1)] * 3 + [PLUS], integer=range(3))
    result = solve(m, milp_solver)
    assert result.status != "optimal" or result.objective == approx(-7e-6, rel=1e-5)
    assert result.status == "optimal" or "in cost" in result.message


def test_a_big_m_that_nothing_tightens_is_named():
    rows = [(-INF, [-1e12, 1, 0], 0), (2, [0, 1, -1], INF), (1, [0, 1, 1], INF)]
    result = solve(model([50, 0, 0], rows, [(0, 1), PLUS, PLUS], integer=[0]), "cbc")
    assert (result.status, result.objective, result.bound) == ("feasible", 50, None)
    assert "x[0] in row[1]" in result.message


@pytest.mark.parametrize("integer", [(), (0, 1)])
def test_a_change_of_units_keeps_the_optimum(milp_solver, integer):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        A, b, c = rng.normal(size=(4, 5)), 1 + rng.random(4), rng.normal(size=5)
        whole = np.isin(range(5), integer)
        rows = LinearConstraint(A, ub=b)
        best = milp(c, constraints=rows, integrality=whole, bounds=Bounds(-3, 3)).fun
        d = np.where(whole, 1, 10.0 ** rng.integers(-9, 10, 5))
        r, s = 10.0 ** rng.integers(-9, 10, 4), 10.0 ** rng.integers(-9, 10)
        scaled = [(-INF, r[i] * A[i] * d, float(r[i] * b[i])) for i in range(4)]
        m = model(s * c * d, scaled, [(-3 / u, 3 / u) for u in d.tolist()], integer)
        result = solve(m, milp_solver)
        assert result.status == "optimal", (seed, result.message)
        assert result.objective / s == approx(best, rel=1e-4), seed


def test_stray_numbers_leave_a_true_claim_standing(dual_solver):
    stray = [(-INF, [1e-13, 1, 1], 5), (-INF, [1, 1e-13, -1], 5)]
    bounds = [PLUS, (0, 1e30), (None, None), PLUS]
    infeasible = model([1, 1, 0, 1], [*stray, (-INF, [0, 1, 0, 1], -1)], bounds)
    assert solve(infeasible, dual_solver).status == "infeasible"
    if dual_solver != "ipopt":  # which ends inside the cone, and gives no exact ray
        assert solve(model([1, 1, 0, -1], stray, bounds), dual_solver).status == "unbounded"


def test_tiny_curvature(qp_solver):
    m = model([-1], [], [PLUS])
    m.cost.expr += 1e-10 * m.x[0] ** 2
    result = solve(m, qp_solver)
    assert (result.status, result.objective) == ("optimal", approx(-2.5e9, rel=1e-5))


def test_tightening_keeps_every_integer_point():
    rng, changed = np.random.default_rng(0), 0
    points = np.array(list(itertools.product(range(2), range(2), range(-2, 3), range(4))))

    def inside(p):
        activity = points @ p.A.toarray().T
        rows = (activity >= p.row_lower - 1e-6) & (activity <= p.row_upper + 1e-6)
        return rows.all(axis=1) & ((points >= p.lower) & (points <= p.upper)).all(axis=1)

    for _ in range(100):
        A = rng.choice([-3, -1, 1, 2], (2, 4)) * rng.choice([1, 100], (2, 4), p=[0.7, 0.3])
        low, high = (A @ points[rng.integers(len(points))] + [-1, 1]).tolist()
        rows = [(low, A[0], INF), (-INF, A[1], high)]
        problem = read_problem(model([1] * 4, rows, [(0, 1), (0, 1), (-2, 2), (0, 3)], range(4)))
        smaller = tightened(problem, cutoff=3)
        cheap = points.sum(axis=1) <= 3
        assert (inside(smaller)[cheap] == inside(problem)[cheap]).all()
        assert not (inside(smaller) & ~inside(problem)).any()
        changed += bool((smaller.A != problem.A).nnz)
    assert changed > 20
