"""Models with impossible bounds, parts to transform, deep expressions, blocks and suffixes."""

import gc
import math
import sys

import pyomo.environ as pyo
import pytest
from pyomo import dae, gdp, mpec, network
from pytest import approx

from lpmodels.solvers.formats.export import export
from lpmodels.solvers.inspection import compare, describe
from lpmodels.solvers.solve import solve


@pytest.mark.parametrize("used", [True, False])
@pytest.mark.parametrize(
    ("given", "fixed"),
    [
        ({"bounds": (0, 4)}, 30),
        ({"bounds": (0, 1e-9)}, 2e-9),
        ({"domain": pyo.NonNegativeReals}, -1),
        ({"domain": pyo.Binary}, 0.5),
        ({"bounds": (2, 1)}, None),
        ({"bounds": (0.2, 0.8), "domain": pyo.Integers}, None),
    ],
)
def test_a_variable_with_no_possible_value(given, fixed, used, small_lp, tmp_path):
    m = small_lp()
    m.size = pyo.Var(**given)
    if fixed is not None:
        m.size.fix(fixed, skip_validation=True)
    if used:
        m.cost.expr += m.size
    result = solve(m)
    assert result.status == "infeasible" and "size" in result.message
    with pytest.raises(ValueError, match="size"):
        export(m, tmp_path / "m.lp")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda v: v.fix(),
        lambda v: v.fix(math.nan, skip_validation=True),
        lambda v: v.setlb(math.nan),
        lambda v: v.setub(math.nan),
    ],
)
@pytest.mark.parametrize("domain", [pyo.Reals, pyo.NonNegativeReals, pyo.Binary])
def test_a_missing_number_is_named(spoil, domain, small_lp):
    m = small_lp()
    m.stock = pyo.Var(domain=domain)
    m.cover = pyo.Constraint(expr=m.x[0] >= m.stock)
    spoil(m.stock)
    with pytest.raises(ValueError, match="stock"):
        solve(m)


def derivative(m):
    m.t = dae.ContinuousSet(bounds=(0, 1))
    m.level = pyo.Var(m.t)
    return dae.DerivativeVar(m.level)


def logical(m):
    m.truth = pyo.BooleanVar()
    return pyo.LogicalConstraint(expr=~m.truth)


def arc(m):
    m.a, m.b = (network.Port(initialize={"flow": m.x[j]}) for j in (0, 1))
    return network.Arc(source=m.a, destination=m.b)


@pytest.mark.parametrize(
    "part",
    [
        derivative,
        logical,
        arc,
        lambda m: gdp.Disjunction(expr=[[m.x[0] <= 1], [m.x[1] >= 2]]),
        lambda m: mpec.Complementarity(expr=mpec.complements(m.x[0] >= 0, m.x[1] >= 0)),
    ],
)
def test_a_part_to_transform_is_refused(part, small_lp):
    m = small_lp()
    m.part = part(m)
    with pytest.raises(ValueError, match=r"part.*not supported"):
        solve(m)


def test_a_discretised_model_is_solved():
    m = pyo.ConcreteModel()
    m.rate = derivative(m)
    m.level[0].fix(0)
    m.grow = pyo.Constraint(m.t, rule=lambda m, t: m.rate[t] == 2)
    m.cost = pyo.Objective(expr=m.level[1])
    pyo.TransformationFactory("dae.finite_difference").apply_to(m, nfe=4)
    assert solve(m).objective == approx(2)


def chain(step, n=1200):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(bounds=(1, 2))
    m.level = pyo.Expression(range(n), rule=lambda m, t: step(m.level[t - 1] if t else 0, m.x))
    m.enough = pyo.Constraint(expr=m.level[n - 1] >= 1.5 * n)
    m.cost = pyo.Objective(expr=m.level[n - 1] + m.x)
    return m


def test_a_deep_linear_expression(tmp_path):
    m, limit = chain(lambda before, x: before + x), sys.getrecursionlimit()
    assert solve(m).objective == compare(m, "cbc").loc["cbc", "objective"] == approx(1801.5)
    assert describe(m).loc["enough", "form"] == "linear"
    for suffix in (".lp", ".mps", ".nl"):
        export(m, tmp_path / f"m{suffix}")
        assert "1200" in (tmp_path / f"m{suffix}").read_text()
    assert sys.getrecursionlimit() == limit


def test_a_deep_nonlinear_expression(ipopt):
    m = chain(lambda before, x: pyo.sqrt(before + 1) + x, 400)
    m.enough.deactivate()
    assert solve(m, ipopt).objective == approx(4)  # the level tends to 3 = sqrt(3 + 1) + 1


@pytest.fixture
def weeks():
    m = pyo.ConcreteModel()
    m.shared = pyo.Var(bounds=(0, 2))
    m.week = pyo.Block([1, 2])
    for t, week in m.week.items():
        week.x = pyo.Var(bounds=(0, None))
        week.need = pyo.Constraint(expr=week.x + m.shared >= 6 * t)
        week.cost = pyo.Objective(expr=3 * week.x)
    return m


def test_a_block_that_uses_an_outside_variable(solver, weeks):
    assert solve(weeks.week[2], solver).objective == approx(30)
    assert (weeks.shared.value, weeks.week[1].x.value) == (approx(2), None)


def test_a_compared_block_outlives_a_garbage_collection(weeks, monkeypatch):
    def collect_and_solve(*args, **kwargs):
        gc.collect()
        return solve(*args, **kwargs)

    monkeypatch.setattr("lpmodels.solvers.inspection.solve", collect_and_solve)
    assert compare(weeks.week[1], "highs").loc["highs", "objective"] == 12


def test_blocks(weeks, tmp_path):
    week = weeks.week[1]
    assert compare(week, "highs").loc["highs", "objective"] == 12 and weeks.shared.value is None
    assert describe(week).loc["week[1].need", "nonzeros"] == 2
    for suffix in (".lp", ".mps", ".nl"):
        export(week, tmp_path / f"m{suffix}")
    assert "shared" in (tmp_path / "m.lp").read_text()
    weeks.shared.fix(3, skip_validation=True)
    assert solve(week).status == "infeasible"
    with pytest.raises(ValueError, match="indexed block"):
        solve(weeks.week)
    week.deactivate()
    with pytest.raises(ValueError, match="deactivated"):
        solve(week)


@pytest.mark.parametrize("sense", [1, -1])
def test_reduced_costs(dual_solver, sense, small_lp):
    m = small_lp(sense)
    m.rc = pyo.Suffix(direction=pyo.Suffix.IMPORT)
    solve(m, dual_solver)
    assert [sense * m.rc[x] for x in m.x.values()] == approx([0, 0, 0, 7], abs=1e-6)


def test_reduced_costs_of_a_nonlinear_model():
    m = pyo.ConcreteModel()
    m.x, m.y = pyo.Var(bounds=(1, 3)), pyo.Var()
    m.row = pyo.Constraint(expr=m.y >= pyo.exp(m.x))
    m.cost = pyo.Objective(expr=m.y + m.x**3)
    m.rc = pyo.Suffix(direction=pyo.Suffix.IMPORT)
    solve(m)
    assert [m.rc[m.x], m.rc[m.y]] == approx([math.e + 3, 0], abs=1e-6)


@pytest.mark.parametrize("ending", ["optimal", "integer", "infeasible", "refused"])
def test_no_suffix_keeps_an_old_value(ending, weeks):
    m, week = weeks, weeks.week[1]
    m.slack, week.slack = (pyo.Suffix(direction=pyo.Suffix.IMPORT) for _ in range(2))
    week.priority = pyo.Suffix(direction=pyo.Suffix.EXPORT)
    m.slack[week.need] = m.slack[m.week[2].need] = week.slack[week.x] = week.priority[week.x] = 9
    week.x.domain = pyo.Integers if ending == "integer" else pyo.Reals
    week.x.setub(1 if ending == "infeasible" else None)
    if ending == "refused":
        with pytest.raises(ValueError, match="Unknown solver"):
            solve(week, "none")
    else:
        solve(week)
    assert (list(m.slack), len(week.slack), len(week.priority)) == ([m.week[2].need], 0, 1)


def test_the_sign_of_a_dual_follows_the_row_as_stored():
    m = pyo.ConcreteModel()
    m.x, m.y, m.z = pyo.Var(bounds=(0, 1)), pyo.Var(), pyo.Var()
    m.turned = pyo.Constraint(expr=m.y >= m.x + 2)
    m.plain = pyo.Constraint(expr=m.z - m.x >= 2)
    m.cost = pyo.Objective(expr=m.y + m.z)
    solve(m)
    assert (m.turned.has_ub(), m.dual[m.turned], m.dual[m.plain]) == (True, -1, 1)
