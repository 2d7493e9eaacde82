"""A status is the planted one, and a false claim is caught. LPMODELS_CASES sets how many."""

import os

import pyomo.environ as pyo
import pytest
from pytest import approx

from lpmodels import SolverError, Status, find_conflict, solve
from lpmodels.solvers import registry
from lpmodels.solvers.backends import cbc, highs
from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.solve import solve_problem

from .planted import KINDS, SHAPES, STATUSES, planted

SEEDS = range(int(os.environ.get("LPMODELS_CASES", 2)))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("status", STATUSES)
@pytest.mark.parametrize("kind", KINDS)
def test_auto_finds_what_was_planted(kind, status, shape):
    for seed in SEEDS:
        problem = planted(kind, status, shape, seed)
        result = solve(problem.model(), time_limit=30)
        assert result.status == status, (seed, result.message)
        if status == "optimal":
            assert result.objective == approx(problem.optimum, abs=problem.tolerance), seed


@pytest.mark.parametrize("status", ["unbounded", "infeasible"])
@pytest.mark.parametrize("kind", ["lp", "milp"])
def test_every_solver_tells_the_two_apart(milp_solver, kind, status):
    assert solve(planted(kind, status, "plain", 3).model(), milp_solver).status == status


@pytest.mark.parametrize(("status", "seed"), [("optimal", 163), ("unbounded", 56)])
def test_a_qp_on_which_highs_cycles(status, seed):
    assert solve(planted("qp", status, "far", seed).model(), time_limit=30).status == status


def valley(slope):
    """The square vanishes on a line, along which x runs from 7000 to 7004."""
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(bounds=(7000, 7004)), pyo.Var(bounds=(None, -22990))
    m.cost = pyo.Objective(expr=slope * m.x + (m.y - m.x + 30000) ** 2)
    return m


@pytest.mark.parametrize("slope", [1.5, -0.7])
def test_a_singular_qp(slope):
    result = solve(valley(slope))
    assert (result.status, result.objective) == ("optimal", approx(min(7000 * slope, 7004 * slope)))


def test_a_far_point_on_a_ray_is_no_optimum():
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(), pyo.Var()
    m.cost = pyo.Objective(expr=m.x + 2 * m.y + (m.x - m.y - 1) ** 2)
    assert solve(m, "highs").status == "unbounded"


def test_slight_curvature_is_no_ray(monkeypatch):
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(), pyo.Var()
    m.cost = pyo.Objective(expr=(m.x - m.y) ** 2 + 1e-11 * m.y**2 - m.x)
    lie(monkeypatch, highs, Status.UNBOUNDED)
    assert solve(m, "highs").status == "stalled"


def lie(monkeypatch, backend, status):
    """The back end makes this claim of every problem but a plain LP."""
    run = backend.run

    def claim(problem, request):
        if backend is highs and not (problem.discrete or problem.curved):
            return run(problem, request)
        return Answer(status)

    monkeypatch.setattr(backend, "run", claim)


@pytest.mark.parametrize("claim", ["unbounded", "infeasible", "infeasible_or_unbounded"])
@pytest.mark.parametrize(
    ("kind", "backend", "rescuer"),
    [("lp", cbc, None), ("qp", highs, "ipopt"), ("milp", highs, "cbc")],
)
def test_a_false_claim(kind, backend, rescuer, claim, monkeypatch):
    problem, name = planted(kind, "optimal", "plain", 0), backend.__name__.rpartition(".")[2]
    lie(monkeypatch, backend, Status(claim))
    named = solve(problem.model(), name)
    assert (named.status, named.solver, named.objective) == ("stalled", name, None)
    assert f"{name} answered '{claim}', but" in named.message
    if rescuer:
        auto = solve(problem.model())
        assert (auto.status, auto.solver) == ("optimal", rescuer)
        assert auto.objective == approx(problem.optimum, abs=problem.tolerance)
        assert f"highs answered '{claim}'" in auto.message
        assert f"went on to {rescuer}" in auto.message


def test_a_false_conflict_is_not_named(monkeypatch):
    lie(monkeypatch, cbc, Status.INFEASIBLE)
    with pytest.raises(SolverError, match="could not tell"):
        find_conflict(planted("lp", "optimal", "plain", 0).model(), "cbc")


def test_auto_goes_on_after_a_crash_unless_it_has_options(small_lp, monkeypatch):
    def crash(problem, request):
        raise SolverError("highs broke")

    monkeypatch.setattr(highs, "run", crash)
    result = solve(small_lp())
    assert (result.status, result.solver, result.objective) == ("optimal", "cbc", approx(7))
    assert result.message.startswith("highs broke. 'auto' went on to cbc")
    with pytest.raises(SolverError, match="highs broke"):
        solve(small_lp(), solver_options={"presolve": "off"})


def test_what_needs_no_second_solve(small_lp, knapsack, monkeypatch):
    runs = []
    for backend in (highs, cbc):
        monkeypatch.setattr(backend, "run", lambda *a, run=backend.run: runs.append(a) or run(*a))
    assert solve(small_lp()).status == solve(knapsack[0]).status == "optimal"
    block = read_problem(planted("milp", "infeasible", "plain", 0).model())
    assert solve_problem(block, "auto", Clock(), pricing=True)[2].status == "infeasible"
    assert len(runs) == 3


@pytest.mark.parametrize(("bounded", "status"), [(False, "unbounded"), (True, "stalled")])
def test_an_ampl_solver_that_cannot_tell_which(tmp_path, script, small_lp, bounded, status):
    sol = r"no optimum\n\nOptions\n3\n1\n1\n0\n3\n0\n4\n0\nobjno 0 455\n"
    program = script(tmp_path / "vague", f'[ "$1" = -v ] && echo 2.1 || printf "{sol}" > model.sol')
    m = small_lp()
    if not bounded:
        m.most.deactivate()
    assert solve(m, program).status == status


def test_claims_on_nonlinear_rows(need):
    need(registry.locate("scip"), "scip is not installed")
    m = pyo.ConcreteModel()
    m.x, m.y, m.z = pyo.Var(), pyo.Var(), pyo.Var()
    m.disc = pyo.Constraint(expr=m.x**2 + m.y**2 <= 1)
    m.link = pyo.Constraint(expr=m.z >= m.x)
    m.cost = pyo.Objective(expr=m.y - m.z)
    assert solve(m, "ipopt").status == solve(m, "scip").status == "unbounded"
    m.far = pyo.Constraint(expr=m.x + m.y >= 2)
    m.z.setub(5)
    for name in ("ipopt", "scip"):
        result = solve(m, name)
        assert (result.status, "second solve" in result.message) == ("infeasible", True)


@pytest.mark.parametrize("sos", [False, True])
@pytest.mark.parametrize("convex", [False, True])
def test_auto_takes_quadratic_rows_with_integers(convex, sos, need, monkeypatch):
    need(registry.locate("scip"), "scip is not installed")
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(2), domain=pyo.Integers, bounds=(0, 4))
    size = m.x[0] ** 2 + m.x[1] ** 2
    m.ring = pyo.Constraint(expr=size <= 10 if convex else size == 10 - sos)
    m.gain = pyo.Objective(expr=2 * m.x[0] + 3 * m.x[1], sense=pyo.maximize)
    if sos:
        m.either = pyo.SOSConstraint(var=m.x, sos=1)
    result = solve(m)
    assert (result.status, result.objective) == ("optimal", approx(9 if sos else 11))
    locate = registry.locate
    included = ("highs", "cbc", "ipopt")
    monkeypatch.setattr(registry, "locate", lambda name: locate(name) if name in included else None)
    with pytest.raises(ValueError, match=r"No installed solver.*pip install pyscipopt"):
        solve(m)
