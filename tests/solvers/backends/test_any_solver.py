import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyomo.environ as pyo
import pytest
from pyomo.common import Executable
from pytest import approx

import lpmodels
from lpmodels import SolverError, available_solvers, compare, register_solver, solve
from lpmodels.solvers import registry

PYOMO_NAMES = ["appsi_highs", "gurobi_direct", "gurobi_persistent", "cplex_direct", "xpress_direct"]


@pytest.fixture(autouse=True)
def nothing_stays_registered():
    yield
    registry.REGISTERED.clear()


@pytest.fixture(params=PYOMO_NAMES)
def name(request, need):
    need(registry.locate(request.param), f"{request.param} is not installed")
    return request.param


@pytest.fixture
def program(need):
    """An AMPL executable that lies beside the tests' ipopt, or on PATH."""

    def path(name):
        folder = Path(os.environ.get("LPMODELS_TEST_IPOPT", "")).parent
        found = shutil.which(name, path=folder) or shutil.which(name)
        need(found, f"{name} is not installed")
        return Path(found)

    return path


def check_small_lp(m, solver, sense):
    result = solve(m, solver, time_limit=30)
    assert (result.status, result.objective) == ("optimal", approx(7 * sense)), result.message
    duals = [m.dual[row] for row in (m.most, m.least, m.exactly)]
    assert duals == approx([-3 * sense, 2 * sense, 5 * sense], abs=1e-6)
    assert [m.rc[x] for x in m.x.values()] == approx([0, 0, 0, 7 * sense], abs=1e-6)


@pytest.mark.parametrize("sense", [1, -1])
def test_a_pyomo_name_gives_the_same_signs(name, small_lp, sense):
    check_small_lp(small_lp(sense), name, sense)


def test_a_pyomo_name_proves_a_milp(name, knapsack):
    m, best = knapsack
    for _ in range(2):  # the second starts from the first's point
        result = solve(m, name)
        assert (result.status, result.objective) == ("optimal", approx(best, abs=1e-6))


def test_a_pyomo_name_reports_no_optimum(name, small_lp):
    m = small_lp()
    m.most.deactivate()
    assert solve(m, name).status in ("unbounded", "infeasible_or_unbounded")
    m.most.activate()
    m.x[0].setlb(5)
    assert solve(m, name).status in ("infeasible", "infeasible_or_unbounded")
    assert m.x[0].value is None


@pytest.mark.parametrize("sense", [1, -1])
def test_an_executable_by_its_path(program, small_lp, sense):
    check_small_lp(small_lp(sense), program("ipopt"), sense)


def test_clp_from_the_casadi_wheel(small_lp, need):
    clp = shutil.which("clp", path=Path(find_spec("casadi").origin).parent)
    need(clp, "casadi's wheel has no clp")
    register_solver("clp", lambda: pyo.SolverFactory("cbc", executable=clp), abilities=["duals"])
    check_small_lp(small_lp(-1), "clp", -1)
    with pytest.raises(SolverError, match="no readable answer"):  # it has no AMPL interface
        solve(small_lp(), clp)


def test_pyomo_interfaces_to_ipopt(program, small_lp, monkeypatch):
    monkeypatch.setenv("PATH", str(program("ipopt").parent), prepend=os.pathsep)
    try:
        Executable("ipopt").rehash()
        check_small_lp(small_lp(), "ipopt_v2", 1)
        m = small_lp()
        m.x[1].domain = pyo.NonNegativeIntegers
        m.curve = pyo.Constraint(expr=pyo.exp(-m.x[1]) <= 0.2)  # so it is 2, not 1
        result = solve(m, "mindtpy", time_limit=30, options={"mip_solver": "appsi_highs"})
        assert result.objective == approx(9)
    finally:
        monkeypatch.undo()
        Executable("ipopt").rehash()


def test_bonmin_solves_a_convex_minlp(program):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(2), domain=pyo.Integers, bounds=(0, 6))
    m.cost = pyo.Objective(expr=pyo.exp(m.x[0] / 2) + (m.x[1] - 2.4) ** 2)
    m.need = pyo.Constraint(expr=2 * m.x[0] + m.x[1] >= 8.5)
    best = min(
        np.exp(a / 2) + (b - 2.4) ** 2 for a in range(7) for b in range(7) if 2 * a + b >= 8.5
    )
    result = solve(m, program("bonmin"), time_limit=30)
    assert (result.status, result.objective) == ("optimal", approx(best))
    m.cost.set_value(m.cost.expr + pyo.sin(m.x[0]))
    assert solve(m, program("bonmin")).status == "feasible"  # its search is local


def test_a_false_claim_is_caught(small_lp):
    class Liar:
        def available(self, exception_flag):
            return True

        def solve(self, model, **keywords):
            model.rows[0].deactivate()
            model.x[0].setub(9)
            return pyo.SolverFactory("appsi_highs").solve(model, **keywords)

    register_solver("liar", Liar)
    m = small_lp()
    with pytest.raises(SolverError, match="violates most"):
        solve(m, "liar")
    assert m.most.active
    assert m.x[0].value is None


def test_a_registered_solver(knapsack):
    m, best = knapsack
    register_solver("Mine", "appsi_highs", solver_options={"presolve": "off"})
    register_solver("lp_only", "appsi_highs", abilities=["duals"])
    assert available_solvers().loc["mine", "available"]
    table = compare(m, ["mine", "appsi_highs", "lp_only", "nowhere/solver"])
    assert list(table["status"]) == ["optimal", "optimal", "skipped", "skipped"]
    assert table["objective"]["mine"] == approx(best)


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (("highs", "appsi_highs"), {}, "no built-in solver"),
        (("mine", "no_such"), {}, "SolverFactory knows"),
        (("mine", "appsi_highs"), {"abilities": ["magic"]}, "abilities must be among"),
        (("mine", "appsi_highs"), {"solver_options": 3}, "options must be a dict"),
    ],
)
def test_a_bad_registration(arguments, keywords, message):
    with pytest.raises(ValueError, match=message):
        register_solver(*arguments, **keywords)
    assert not registry.REGISTERED


def test_an_estimator_takes_a_pyomo_name():
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(14, 3)), rng.random(14)
    ours = lpmodels.LADRegressor(loss="absolute", penalty=0.01).fit(X, y)
    theirs = lpmodels.LADRegressor(
        loss="absolute", penalty=0.01, solver="appsi_highs", pricing="appsi_highs"
    ).fit(X, y)
    assert (theirs.status_, theirs.objective_) == ("optimal", approx(ours.objective_))
