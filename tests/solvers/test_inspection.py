import pyomo.environ as pyo
import pytest
from pytest import approx

from lpmodels.solvers.inspection import compare, describe
from lpmodels.solvers.solve import solve


def test_describe(small_lp):
    m = small_lp(-1)
    m.I = pyo.RangeSet(3)
    m.x[0].domain = pyo.Binary
    m.curve = pyo.Constraint(m.I, rule=lambda m, i: m.x[0] * m.x[i] + m.x[i] <= 9)
    m.curve[3].deactivate()
    m.least.deactivate()
    table = describe(m)
    assert list(table.index) == ["x", "cost", "most", "exactly", "I", "curve"]
    assert list(table["size"]) == [4, 1, 1, 1, 3, 2]
    assert list(table.loc["x", ["form", "doc"]]) == ["binary, continuous", "amounts"]
    assert list(table.loc["cost", ["form", "nonzeros"]]) == ["linear, maximise", 4]
    assert list(table.loc["curve", ["form", "nonzeros"]]) == ["quadratic", 4]


def test_compare_gives_a_row_a_solver_and_leaves_the_model(knapsack, folders):
    m, best = knapsack
    table = compare(m, ["highs", "cbc", "ipopt", "glpk", "bnb"])
    assert list(table["status"]) == ["optimal"] * 2 + ["skipped"] * 3
    assert list(table["objective"][:2]) == approx([best, best])
    assert "integer" in table.loc["ipopt", "message"]
    assert "not installed" in table.loc["glpk", "message"]
    assert all(x.value is None for x in m.x.values())


def test_compare_defaults_to_the_installed_and_survives_a_crash(small_lp, folders, script):
    script(folders.path / "glpsol", '[ "$1" = --version ] && echo 5.0')
    m = small_lp()
    table = compare(m)
    assert list(table.loc[["highs", "glpk"], "status"]) == ["optimal", "error"]
    assert not hasattr(m, "dual")


def test_compare_takes_options_by_solver(small_lp):
    table = compare(small_lp(), "ipopt", options={"ipopt": {"max_iter": 1}})
    assert list(table["status"]) == ["iteration_limit"]
    with pytest.raises(ValueError, match="max_iter"):
        compare(small_lp(), "ipopt", options={"max_iter": 1})


@pytest.mark.parametrize("name", ["solver_options", "options"])
def test_both_spellings_reach_the_solver(name):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(bounds=(0, 1))
    m.cost = pyo.Objective(expr=m.x)
    with pytest.raises(ValueError, match="no_such"):
        solve(m, "highs", **{name: {"no_such": 1}})
    assert "no_such" in compare(m, ["highs"], **{name: {"highs": {"no_such": 1}}}).message.item()
    with pytest.raises(ValueError, match="older name"):
        solve(m, options={}, solver_options={})
