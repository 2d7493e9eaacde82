import numpy as np
import pyomo.environ as pyo
import pytest
from pytest import approx
from scipy.optimize import linprog

from lpmodels import find_conflict, solve
from lpmodels.solvers import registry
from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.result import Status


@pytest.mark.parametrize("sense", [1, -1])
def test_a_reduced_cost_is_the_slope_in_the_bound(dual_solver, small_lp, sense):
    m = small_lp(sense)
    before = solve(m, dual_solver).objective
    reduced = m.rc[m.x[3]]
    m.x[3].setlb(0.5)
    assert reduced == approx((solve(m, dual_solver).objective - before) / 0.5, abs=1e-5)


def test_the_current_point_is_offered(milp_solver, knapsack, monkeypatch):
    m, best = knapsack
    start = [1.0] + [0.0] * 13
    m.x.set_values(dict(enumerate(start)))
    backend, offered = registry.backend(milp_solver), []
    run = backend.run
    monkeypatch.setattr(backend, "run", lambda p, r: offered.append(p.incumbent) or run(p, r))
    result = solve(m, milp_solver)
    assert (result.status, result.objective) == ("optimal", approx(best, abs=1e-6))
    assert offered[0].tolist() == start


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (Answer(Status.TIME_LIMIT, np.zeros(14)), "time_limit"),
        (Answer(Status.TIME_LIMIT), "time_limit"),
        (Answer(Status.OPTIMAL, np.zeros(14), bound=-5.0), "feasible"),
        (Answer(Status.INFEASIBLE), "feasible"),
    ],
)
def test_a_worse_answer_does_not_replace_it(knapsack, monkeypatch, answer, status):
    m, best = knapsack
    solve(m, "highs")
    monkeypatch.setattr(registry.backend("highs"), "run", lambda *_: answer)
    result = solve(m, "highs")
    assert (result.status, result.objective, result.bound) == (status, approx(best), None)


def test_an_infeasible_point_is_not_kept(knapsack):
    m, best = knapsack
    m.x.set_values(dict.fromkeys(m.x, 1))
    assert solve(m, time_limit=0).objective is None
    assert solve(m).objective == approx(best)


@pytest.mark.parametrize("seed", range(3))
def test_a_conflict_is_irreducible(seed):
    rng = np.random.default_rng(seed)
    A, b = rng.integers(-5, 6, (20, 4)), rng.integers(-6, 3, 20)
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(4), bounds=(-1, 1))
    m.row = pyo.Constraint(range(20), rule=lambda m, i: A[i] @ list(m.x.values()) <= b[i])
    conflict = find_conflict(m)
    limits = [(A[i], b[i]) for i in m.row if m.row[i].name in conflict.rows]
    for sign, names in ((-1, conflict.lower_bounds), (1, conflict.upper_bounds)):
        limits += [(sign * np.eye(4)[j], 1) for j in m.x if m.x[j].name in names]

    def feasible(limits):
        return linprog(np.zeros(4), *zip(*limits, strict=True), bounds=(None, None)).success

    assert conflict.irreducible
    assert not feasible(limits)
    assert all(feasible(limits[:k] + limits[k + 1 :]) for k in range(len(limits)))
    assert m.x[0].value is None


def test_conflicts_of_integers_and_of_bounds(small_lp):
    m = small_lp()
    with pytest.raises(ValueError, match="is feasible"):
        find_conflict(m)
    m.n = pyo.Var(domain=pyo.Integers)
    m.half = pyo.Constraint(expr=2 * m.n == 1)
    assert str(find_conflict(m)) == "These cannot all hold: half."
    m.x[1].bounds = (2, 1)
    conflict = find_conflict(m)
    assert (conflict.lower_bounds, conflict.upper_bounds) == (("x[1]",), ("x[1]",))
    m.curve = pyo.Constraint(expr=m.n**2 <= 4)
    with pytest.raises(ValueError, match="curve is nonlinear"):
        find_conflict(m)
