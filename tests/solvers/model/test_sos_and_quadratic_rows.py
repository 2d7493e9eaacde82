import pyomo.environ as pyo
import pytest
from pytest import approx

from lpmodels import export, solve
from lpmodels.solvers import registry

GAINS = [5, 1, 4, 3, 0.5]
COMMERCIAL = ["gurobi", "cplex", "xpress"]


def ordered(level):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(5), bounds=(0, 1))
    m.gain = pyo.Objective(expr=sum(g * m.x[j] for j, g in enumerate(GAINS)), sense=pyo.maximize)
    m.room = pyo.Constraint(expr=sum(m.x.values()) <= 4)
    m.adjacent = pyo.SOSConstraint(var=m.x, sos=level)
    return m, max(sum(GAINS[j : j + level]) for j in range(5))


def disc():
    """Radius 5 about (1, 0). The optimum is at (4, 4), and grows by 1/2 with the limit."""
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(), pyo.Var()
    m.gain = pyo.Objective(expr=3 * m.x + 4 * m.y, sense=pyo.maximize)
    m.disc = pyo.Constraint(expr=(m.x - 1) ** 2 + m.y**2 <= 25)
    m.slack = pyo.Constraint(expr=m.x + m.y <= 20)
    return m, 28


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("name", ["auto", "cbc", "scip", *COMMERCIAL, "gurobi_direct"])
def test_sos(name, level, need):
    need(name == "auto" or registry.locate(name), f"{name} is not installed")
    m, best = ordered(level)
    for _ in range(2):  # the second starts from the first's point
        result = solve(m, name)
        assert (result.status, result.objective) == ("optimal", approx(best))
    m.x[4].fix(1)
    assert solve(m, name).objective == approx(sum(GAINS[-level:]))


@pytest.mark.parametrize("name", ["ipopt", "scip", *COMMERCIAL, "gurobi_direct"])
def test_a_quadratic_row(name, need):
    need(registry.locate(name), f"{name} is not installed")
    m, best = disc()
    result = solve(m, name)
    assert (result.status, result.objective) == ("optimal", approx(best)), result.message
    if name != "scip":
        assert (m.dual[m.disc], m.dual[m.slack]) == approx((0.5, 0), abs=1e-4)


@pytest.mark.parametrize("name", ["highs", "glpk", "appsi_highs"])
def test_other_solvers_refuse_by_name(name):
    with pytest.raises(ValueError, match=r"SOS constraints \(adjacent\).*would do: .*cbc"):
        solve(ordered(1)[0], name)
    with pytest.raises(ValueError, match=r"quadratic rows \(disc\).*would do: ipopt"):
        solve(disc()[0], name)


@pytest.mark.parametrize("suffix", ["lp", "mps", "nl"])
@pytest.mark.parametrize("build", [lambda: ordered(1), lambda: ordered(2), disc])
def test_a_file_holds_them(build, suffix, tmp_path, need):
    need(registry.locate("scip"), "scip is not installed")
    import pyscipopt

    m, best = build()
    export(m, tmp_path / f"m.{suffix}")
    scip = pyscipopt.Model()
    scip.hideOutput()
    scip.readProblem(str(tmp_path / f"m.{suffix}"))
    scip.optimize()
    assert scip.getObjVal() == approx(-best if suffix == "mps" else best, rel=1e-5)


def test_sets_that_overlap(tmp_path):
    m, _ = ordered(2)
    m.apart = pyo.SOSConstraint(rule=lambda m: [m.x[2], m.x[3]], sos=1)
    assert solve(m).objective == approx(GAINS[0] + GAINS[1])
    with pytest.raises(ValueError, match=r"x\[2\] is in both adjacent and apart"):
        export(m, tmp_path / "m.nl")
