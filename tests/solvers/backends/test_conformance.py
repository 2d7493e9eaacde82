"""One suite over every solver and both IPOPT routes."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyomo.environ as pyo
import pytest
from pytest import approx
from scipy.optimize import linprog

from lpmodels.solvers import registry
from lpmodels.solvers.result import Status
from lpmodels.solvers.solve import solve

SENSES = pytest.mark.parametrize("sense", [1, -1])


@SENSES
def test_lp(solver, sense, small_lp, capfd):
    m = small_lp(sense)
    result = solve(m, solver)
    assert (result.status, result.solver) == ("optimal", solver)
    assert result.route and result.version
    assert (result.objective, result.bound) == approx((7 * sense, 7 * sense))
    assert [x.value for x in m.x.values()] == approx([4, 1, 2, 0], abs=1e-7)
    assert capfd.readouterr() == ("", "")


@SENSES
def test_duals_are_derivatives_by_the_right_hand_side(dual_solver, sense, small_lp):
    m = small_lp(sense)
    solve(m, dual_solver)
    assert [sense * m.dual[row] for row in (m.most, m.least, m.exactly)] == approx([-3, 2, 5])


@SENSES
def test_every_kind_of_bound(solver, sense, every_bound):
    m = every_bound(sense)
    result = solve(m, solver)
    assert (result.status, result.objective) == ("optimal", approx(-44.5 * sense))
    assert m.unused.value == 3
    if solver != "scip":
        rows = (m.low_range, m.high_range, m.cap, m.constant)
        assert [sense * m.dual[row] for row in rows] == approx([1, -1, -0.5, 0])


@SENSES
def test_every_kind_of_integer_bound(milp_solver, sense, every_bound):
    result = solve(every_bound(sense, pyo.Integers), milp_solver)
    assert (result.objective, result.bound) == approx((-44 * sense, -44 * sense))


def test_random_lps_match_scipy(solver):
    rng = np.random.default_rng(0)
    for scale in (1e-3, 1.0, 1e4):
        A, b, c = rng.normal(size=(12, 8)), rng.random(12), scale * rng.normal(size=8)
        m = pyo.ConcreteModel()
        m.x = pyo.Var(range(8), bounds=(-3, 3))
        x = np.array(list(m.x.values()))
        m.rows = pyo.Constraint(range(12), rule=dict(enumerate(map(lambda r, s: r <= s, A @ x, b))))
        m.cost = pyo.Objective(expr=c @ x)
        result = solve(m, solver)
        assert result.status == "optimal"
        assert result.objective == approx(linprog(c, A, b, bounds=(-3, 3)).fun, rel=1e-7, abs=1e-7)


def test_milp_is_solved_to_a_tight_gap(milp_solver, knapsack):
    m, best = knapsack
    result = solve(m, milp_solver)
    assert result.status == "optimal"
    assert (result.objective, result.bound) == approx((best, best), rel=1e-8)
    assert {x.value for x in m.x.values()} == {0, 1}
    assert not hasattr(m, "dual")


def test_a_loose_gap_keeps_a_valid_bound(milp_solver, knapsack):
    option = {
        "highs": "mip_rel_gap",
        "cbc": "ratio",
        "glpk": "mipgap",
        "scip": "limits/gap",
        "gurobi": "MIPGap",
        "cplex": "mip.tolerances.mipgap",
        "xpress": "miprelstop",
    }[milp_solver]
    m, best = knapsack
    result = solve(m, milp_solver, options={option: 0.2})
    assert result.objective - 1e-6 <= best <= result.bound + 1e-4


def test_infeasible_is_a_status_and_clears_old_duals(solver, small_lp):
    m = small_lp()
    solve(m, solver)
    m.impossible = pyo.Constraint(expr=m.x[0] + m.x[3] >= 5)
    result = solve(m, solver)
    assert result.status in ("infeasible", "infeasible_or_unbounded")
    assert (result.objective, result.bound) == (None, None)
    assert m.x[0].value == approx(4)
    assert not len(getattr(m, "dual", ()))


def test_no_integer_point(milp_solver):
    m = pyo.ConcreteModel()
    m.x = pyo.Var([0, 1], domain=pyo.Integers, bounds=(0, 5))
    m.odd = pyo.Constraint(expr=2 * m.x[0] + 4 * m.x[1] == 7)
    m.cost = pyo.Objective(expr=m.x[0])
    assert solve(m, milp_solver).status == "infeasible"


def test_unbounded_is_a_status(solver, small_lp):
    m = small_lp()
    m.most.deactivate()
    m.other = pyo.Constraint(expr=m.x[0] >= m.x[1])
    result = solve(m, solver)
    assert result.status in ("unbounded", "infeasible_or_unbounded")
    assert result.objective is None


def test_a_ray_outside_every_row_is_not_called_infeasible(milp_solver):
    m = pyo.ConcreteModel()
    bounds = [(None, None), (None, 3), (0, None), (0, 1), (-2, 4), (0, 1)]
    m.x = pyo.Var(range(6), bounds=lambda _, j: bounds[j])
    m.cost = pyo.Objective(expr=1 + sum(c * m.x[j] for j, c in enumerate([-2, 3, -3, 1, 3, -1])))
    m.row = pyo.Constraint(expr=2 * m.x[3] + 3 * m.x[5] - m.x[0] == -1)
    assert solve(m, milp_solver).status in ("unbounded", "infeasible_or_unbounded")


def test_unbounded_milp(milp_solver, small_lp):
    m = small_lp()
    m.most.deactivate()
    m.x.domain = pyo.NonNegativeIntegers
    assert solve(m, milp_solver).status in ("unbounded", "infeasible_or_unbounded")


def test_no_rows(solver):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(bounds=(1, 2))
    m.cost = pyo.Objective(expr=-m.x)
    result = solve(m, solver)
    assert (result.status, result.objective) == ("optimal", approx(-2))


def test_no_objective(solver, small_lp):
    m = small_lp()
    m.cost.deactivate()
    m.x.setub(10)
    result = solve(m, solver)
    assert (result.status, result.objective) == ("optimal", 0)
    assert pyo.value(m.exactly.body) == approx(2)


def projection(sense, domain=pyo.Reals):
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(domain=domain), pyo.Var(domain=domain)
    m.cost = pyo.Objective(expr=sense * (m.x**2 + m.x * m.y + m.y**2 + 1), sense=sense)
    m.row = pyo.Constraint(expr=m.x + m.y >= 3)
    return m


@SENSES
def test_convex_qp(qp_solver, sense):
    m = projection(sense)
    result = solve(m, qp_solver)
    assert result.status == "optimal"
    assert (result.objective, result.bound) == approx((7.75 * sense, 7.75 * sense), rel=1e-5)
    if qp_solver != "scip":
        assert m.dual[m.row] == approx(4.5 * sense, rel=1e-5)


def test_integer_qp(miqp_solver):
    result = solve(projection(-1, pyo.Integers), miqp_solver)
    assert (result.status, result.objective) == ("optimal", approx(-8))


def market_split():
    """A market split problem, which no solver finishes in hours."""
    A = np.random.default_rng(0).integers(0, 100, (7, 60)).tolist()
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(60), domain=pyo.Binary)
    m.slack = pyo.Var(range(7), domain=pyo.NonNegativeReals)
    m.split = pyo.ConstraintList()
    for i, row in enumerate(A):
        m.split.add(sum(a * m.x[j] for j, a in enumerate(row)) + m.slack[i] == sum(row) // 2)
    m.cost = pyo.Objective(expr=10 - sum(m.slack.values()), sense=pyo.maximize)
    return m


@pytest.mark.parametrize(
    ("name", "options", "status", "has_point"),
    [
        ("gurobi", {"Cutoff": -1000}, "stalled", False),
        ("gurobi", {"BestObjStop": 1e4}, "stalled", True),
        ("gurobi", {"SoftMemLimit": 1e-6}, "iteration_limit", False),
        ("xpress", {"worklimit": 0.05}, "iteration_limit", True),
        ("scip", {"limits/primal": 1e4}, "stalled", True),
        ("scip", {"limits/dual": -1e4}, "stalled", False),
        ("scip", {"limits/memory": 1}, "iteration_limit", False),
        ("cplex", {"mip.limits.lowerobjstop": 1e4}, "stalled", True),
        ("cplex", {"mip.tolerances.uppercutoff": -1000}, "stalled", False),
    ],
)
def test_an_ordinary_stop_is_a_status(name, options, status, has_point, need):
    need(registry.locate(name), f"{name} is not installed")
    result = solve(market_split(), name, options=options, time_limit=20)
    assert result.status == status
    assert result.objective is not None or not has_point


@pytest.mark.slow
def test_a_time_limit_ends_a_hard_milp_with_a_point_and_a_bound(milp_solver):
    result = solve(market_split(), milp_solver, time_limit=1)
    assert result.status == Status.TIME_LIMIT
    assert result.objective < result.bound == approx(10, abs=1e-2)


def test_unknown_option(solver, small_lp):
    with pytest.raises(ValueError, match="no_such_option"):
        solve(small_lp(), solver, options={"no_such_option": 1})


def test_log(solver, small_lp, capfd):
    solve(small_lp(), solver, log=True)
    assert capfd.readouterr().out


def test_threads_do_not_disturb_each_other(solver, small_lp):
    senses = [1, -1] * 3
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda m: solve(m, solver), [small_lp(s) for s in senses]))
    assert [result.objective for result in results] == approx([7 * sense for sense in senses])
