import itertools
import math

import numpy as np
import pyomo.environ as pyo
import pytest

import lpmodels as lp
from lpmodels.solvers.generation.tree.branching import Branching
from lpmodels.solvers.generation.tree.heuristics import Heuristics

from . import block_models
from .test_model_master import Listed, cutting, patterns, rolls


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("check", ["check_composed", "check_decomposed", "check_assignment"])
def test_random_block_models_agree_with_a_compact_solve(check, seed):
    getattr(block_models, check)(seed)


@pytest.mark.parametrize("seed", [188, 412])
def test_random_block_models_that_are_unbounded(seed):
    assert block_models.check_composed(seed)[0] == "unbounded"
    assert block_models.check_decomposed(seed)[0] == "unbounded"


def covering(rows, at_most=None):
    m = pyo.ConcreteModel()
    m.nothing = pyo.Expression(initialize=0)
    m.covered = pyo.Constraint(range(rows), rule=lambda m, i: (1, m.nothing, at_most))
    return m


def small_sets(m, size, **options):
    p = pyo.ConcreteModel()
    p.x = pyo.Var(range(len(m.covered)), domain=pyo.Binary)
    p.few = pyo.Constraint(expr=sum(p.x.values()) <= size)
    pairs = zip(m.covered.values(), p.x.values(), strict=True)
    return lp.ModelPricer(p, coefficients=pairs, **{"cost": 1} | options)


def test_a_pricing_row_may_not_hold_a_variable_of_the_master():
    m, pricer = cutting()
    m.longer = pyo.Var(bounds=(0, 5))
    pricer.model.reach = pyo.Constraint(expr=pricer.model.a[0] <= m.longer)
    with pytest.raises(ValueError, match="has longer, a variable of another model"):
        lp.generate_columns(lp.ModelMaster(m), pricer)


def test_the_copy_of_a_master_has_each_pricers_limit():
    m = covering(4)
    m.bought = pyo.Var(bounds=(0, None))
    m.nothing.expr, m.cost = m.bought, pyo.Objective(expr=10 * m.bought)
    master = lp.ModelMaster(m)
    outcome = lp.generate_columns(master, small_sets(m, 2, most=1))
    assert outcome.objective == pytest.approx(6) == lp.solve(master.to_pyomo()).objective


@pytest.mark.parametrize("integer", [False, True])
def test_an_unbounded_pricing_model_gives_rays(integer):
    m, p = pyo.ConcreteModel(), pyo.ConcreteModel()
    m.nothing = pyo.Expression(initialize=0)
    m.room = pyo.Constraint(expr=m.nothing <= 7.5)
    p.x, p.y = pyo.Var(domain=pyo.NonNegativeIntegers), pyo.Var(bounds=(0, None))
    p.near = pyo.Constraint(expr=p.x <= 2 + p.y)
    pricer = lp.ModelPricer(p, cost=p.y - 3 * p.x, coefficients=[(m.room, p.x)], most=1)
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer, integer=integer)
    x = 7 if integer else 7.5
    assert (outcome.status, outcome.objective) == ("optimal", pytest.approx(x - 2 - 3 * x))
    assert any(column.ray for column in outcome.solution.values) != integer


def test_a_second_run_keeps_no_column_that_is_now_forbidden():
    pytest.importorskip("pyscipopt")
    m = covering(3)
    master, pricer = lp.ModelMaster(m), small_sets(m, 3)
    assert lp.generate_columns(master, pricer).objective == pytest.approx(1)
    pricer.model.one = pyo.SOSConstraint(var=pricer.model.x, sos=1)
    assert lp.generate_columns(master, pricer).objective == pytest.approx(3)

    own = Listed(list(m.covered.values()), [[1, 1, 1], *np.eye(3)], [1] * 4)
    assert lp.generate_columns(master, own).objective == pytest.approx(1)
    own.columns[0] = 0
    assert lp.generate_columns(master, own).objective == pytest.approx(3)


def test_huge_demands_are_met_in_whole_numbers():
    m, pricer = cutting()
    demand = [d * 10**9 for d in (5, 7, 3, 8)]
    m.d.store_values(dict(enumerate(demand)))
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer, integer=True)
    assert outcome.status == "optimal" and outcome.objective == pytest.approx(rolls() * 1e9)


@pytest.mark.parametrize("seed", range(4))
def test_a_quadratic_master_is_proved(seed):
    rng, m = np.random.default_rng(seed), covering(4, at_most=1)
    m.short, weights = pyo.Var(range(4)), rng.integers(2, 20, 4).tolist()
    for i in range(4):
        m.covered[i] = m.short[i] == 2
    m.cost = pyo.Objective(expr=sum(w * m.short[i] ** 2 for i, w in enumerate(weights)))
    outcome = lp.generate_columns(lp.ModelMaster(m), small_sets(m, 2, cost=3))
    whole = lp.ModelMaster(m)
    pairs = itertools.combinations(m.covered.values(), 2)
    whole.add(lp.ModelColumn(k, 3, rows, [1, 1]) for k, rows in enumerate(pairs))
    assert outcome.status == "optimal"
    assert outcome.objective == pytest.approx(lp.solve(whole.to_pyomo()).objective, rel=1e-5)


def test_a_nonlinear_cost_is_branched_on_through_pyomo():
    pytest.importorskip("pyscipopt")
    m = covering(3, at_most=1)
    sets = small_sets(m, 2)
    x = sets.model.x
    pairs = zip(m.covered.values(), x.values(), strict=True)
    cost = 4 + x[0] * x[1] + 2 * x[1] * x[2] + 3 * x[0] * x[2]
    pricer = lp.ModelPricer(sets.model, cost=cost, coefficients=pairs, most=3)
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer, integer=True)
    assert (outcome.status, outcome.objective) == ("optimal", pytest.approx(9))
    assert all(each.bounds == (0, 1) for each in x.values())


def odd_triangles(count=3):
    """Pairs within triangles: 1.5 for each in the LP, and 2 in whole numbers."""
    m = covering(3 * count)
    pricer = small_sets(m, 2)
    p = pricer.model
    far = [(i, j) for i, j in itertools.combinations(p.x, 2) if i // 3 != j // 3]
    p.apart = pyo.Constraint(far, rule=lambda p, i, j: p.x[i] + p.x[j] <= 1)
    return m, pricer


def test_a_heuristics_columns_serve_the_root_of_a_tree():
    m, pricer = odd_triangles()
    cheap = Listed(list(m.covered.values()), np.eye(9), [1] * 9, heuristic=True)
    outcome = lp.generate_columns(lp.ModelMaster(m), [cheap, pricer], integer=True)
    assert (outcome.status, outcome.objective, outcome.root_bound) == ("optimal", 6, 5)
    assert cheap.calls


@pytest.mark.parametrize("lists", [True, False])
def test_beside_a_pricer_with_no_rule_the_gap_is_closed_by_listing(lists):
    m, pricer = odd_triangles()
    dear = Listed(list(m.covered.values()), np.eye(9), [2] * 9, whole_costs=True, cost_range=(2, 2))
    if not lists:
        dear.listed = lambda *_: None
    outcome = lp.generate_columns(lp.ModelMaster(m), [pricer, dear], integer=True)
    expected = ("optimal", 6, 6) if lists else ("feasible", 6, 5)
    assert (outcome.status, outcome.objective, outcome.bound, outcome.nodes) == (*expected, 1)


@pytest.mark.parametrize("stop", [KeyboardInterrupt, StopIteration])
def test_a_stop_in_the_tree_leaves_the_best_solution_and_its_bound(stop):
    def callback(round):
        if round.objective == 8 and round.bound == 6:
            seen.append(round)
        if len(seen) == 2:
            raise stop

    (m, pricer), seen = odd_triangles(4), []
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer, integer=True, callback=callback)
    assert (outcome.status, outcome.objective, outcome.bound) == ("interrupted", 8, 6)


def test_an_incumbent_is_checked_and_kept():
    m, _ = cutting()
    rows, every = list(m.demand.values()), patterns()
    pricer = Listed(rows, every, [1] * len(every), most=30)
    singles = {lp.ModelColumn(i, 1, [row], [1]): m.d[i].value for i, row in enumerate(rows)}

    def run(incumbent, **options):
        master = lp.ModelMaster(m)
        return lp.generate_columns(master, pricer, integer=True, incumbent=incumbent, **options)

    first = run(singles, time_limit=0)
    assert (first.status, first.objective, first.bound) == ("time_limit", 23, -math.inf)
    assert run(first.solution, time_limit=0).solution.values == first.solution.values
    assert run(first.solution).objective == rolls(integer=True)
    wrong = [
        (list(singles), "no solution"),
        (dict.fromkeys(singles, 8.5), "whole number"),
        (dict.fromkeys(singles, 8), "most is 30"),
        ({"unheard of": 1}, "unknown"),
        (3, "incumbent must be"),
    ]
    for incumbent, words in wrong:
        with pytest.raises(ValueError, match=words):
            run(incumbent)
    with pytest.raises(ValueError, match="integer=True"):
        lp.generate_columns(lp.ModelMaster(m), pricer, node_limit=5)


def test_an_incumbents_columns_are_held_against_the_pricing_model():
    m, pricer = odd_triangles(1)
    rows = list(m.covered.values())

    def run(*columns):
        return lp.generate_columns(lp.ModelMaster(m), pricer, integer=True, incumbent=columns)

    with pytest.raises(ValueError, match="No pricer allows the incumbent's column 'all'"):
        run(lp.ModelColumn("all", 1, rows, [1, 1, 1]))
    with pytest.raises(ValueError, match="No pricer allows"):
        run(*(lp.ModelColumn(i, 0.1, [row], [1]) for i, row in enumerate(rows)))

    m, pricer = odd_triangles()
    rows = list(m.covered.values())
    pairs = [(i, j) for i, j in itertools.combinations(range(9), 2) if i // 3 == j // 3]
    outcome = run(*(lp.ModelColumn((i, j), 1, [rows[i], rows[j]], [1, 1]) for i, j in pairs))
    assert (outcome.status, outcome.objective) == ("optimal", 6)


def test_a_solution_with_a_heuristics_columns_is_an_incumbent():
    m = covering(4)
    pricers = [small_sets(m, 2, heuristic=True), small_sets(m, 2)]
    first = lp.generate_columns(lp.ModelMaster(m), pricers[:1], integer=True)
    again = lp.generate_columns(
        lp.ModelMaster(m), pricers, integer=True, incumbent=first.solution, time_limit=0
    )
    assert again.objective == first.objective == 2


@pytest.mark.slow
def test_rounding_up_without_end_gives_way_to_the_other_branches():
    m = covering(1, at_most=1)
    steps = [(1, 2), (1, -2), (20, 1)]  # only the dear one makes the row's sum odd
    pricers = [
        lp.ModelPricer(pyo.ConcreteModel(), cost=cost, coefficients=[(m.covered[0], step)])
        for cost, step in steps
    ]
    outcome = lp.generate_columns(lp.ModelMaster(m), pricers, integer=True, time_limit=60)
    assert (outcome.status, outcome.objective) == ("optimal", 20)


@pytest.mark.parametrize("seed", range(6))
def test_a_node_that_is_not_split_is_closed_with_all_columns_within_the_gap(seed, monkeypatch):
    monkeypatch.setattr(Branching, "branches", lambda *_: None)
    monkeypatch.setattr(Heuristics, "at_root", lambda *_: None)
    rng, m = np.random.default_rng(seed), pyo.ConcreteModel()
    m.x = pyo.Var(range(3), range(3), domain=pyo.Integers, bounds=(0, 3))
    m.some = pyo.Constraint(range(3), rule=lambda m, k: sum(m.x[k, :]) >= 3)
    weights, costs = rng.integers(1, 20, 9), rng.integers(20, 40, 9)
    m.total = pyo.Constraint(expr=block_models._dot(weights, m.x.values()) == int(weights.sum()))
    m.cost = pyo.Objective(expr=block_models._dot(costs, m.x.values()))
    expected = lp.solve(m.clone(), "highs").objective
    found = lp.solve(m, "branch-and-price", blocks=m.some)
    assert (found.status, found.objective) == ("optimal", pytest.approx(expected))


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("integer", [False, True])
def test_rows_in_a_tiny_unit_are_met(integer, own):
    unit, m = 1e-9, covering(3)
    for i in m.covered:
        m.covered[i] = m.nothing >= unit
    rows = list(m.covered.values())
    if own:
        pricer = Listed(rows, unit * (1 - np.eye(3)), [1] * 3, whole_costs=True)
    else:
        p = small_sets(m, 2).model
        pairs = [(row, unit * x) for row, x in zip(rows, p.x.values(), strict=True)]
        pricer = lp.ModelPricer(p, cost=1, coefficients=pairs)
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer, integer=integer)
    assert (outcome.status, outcome.objective) == ("optimal", pytest.approx(2 if integer else 1.5))
    for column, _ in outcome.solution.columns:
        assert np.max(column.coefficients) == unit
    if not integer:
        assert unit * outcome.duals.of(rows) == pytest.approx([0.5] * 3)


def test_a_row_that_tightening_empties_leaves_its_block_feasible():
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(2), bounds=(0, 3))
    m.n = pyo.Var(range(2), domain=pyo.Integers, bounds=(0, 3))
    m.y = pyo.Var(range(2), domain=pyo.Binary)
    m.on = pyo.Constraint(range(2), rule=lambda m, k: m.x[k] + m.n[k] <= 1e9 * m.y[k])
    m.idle = pyo.Constraint(range(2), rule=lambda m, k: m.y[k] >= 0)
    m.need = pyo.Constraint(expr=sum(m.x.values()) + sum(m.n.values()) >= 7)
    m.cost = pyo.Objective(expr=sum(m.x[k] + 2 * m.n[k] + 5 * m.y[k] for k in range(2)))
    found = lp.solve(m, "branch-and-price", blocks=[[m.on[k], m.idle[k]] for k in range(2)])
    assert (found.status, found.objective) == ("optimal", pytest.approx(18))


def test_a_gain_that_is_tiny_beside_the_others_is_priced():
    m, p = covering(1), pyo.ConcreteModel()
    p.x, p.y = pyo.Var(domain=pyo.Integers, bounds=(0, 2)), pyo.Var(bounds=(0, None))
    p.near = pyo.Constraint(expr=p.x <= 1 + p.y)
    pricer = lp.ModelPricer(p, cost=3 * p.x + 1e-8 * p.y + 1, coefficients=[(m.covered[0], p.x)])
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer)
    assert (outcome.status, outcome.objective) == ("optimal", pytest.approx(3.5))


def test_a_convex_master_may_have_more_equations_than_columns():
    pytest.importorskip("casadi")
    m = covering(6, at_most=1)
    m.y = pyo.Var(bounds=(0, 9))
    m.counted, m.cost = pyo.Constraint(expr=-m.y <= 0), pyo.Objective(expr=pyo.exp(m.y))
    p = small_sets(m, 3).model
    pairs = [*zip(m.covered.values(), p.x.values(), strict=True), (m.counted, 1)]
    outcome = lp.generate_columns(lp.ModelMaster(m), lp.ModelPricer(p, cost=1, coefficients=pairs))
    assert (outcome.status, outcome.objective) == ("optimal", pytest.approx(2 + math.exp(2)))


def test_a_gain_of_mere_rounding_is_no_ray():
    master, pricers = block_models.composed(4)
    assert lp.solve(block_models.compact(4), "highs").status == "infeasible"
    for integer in (False, True, True, True):  # later runs meet other duals
        assert lp.generate_columns(master, pricers, integer=integer).status == "infeasible"


def test_a_limit_that_the_tolerances_swallow_is_refused_by_name():
    m = covering(3)
    m.covered[1] = m.nothing >= 1e-8
    with pytest.raises(ValueError, match=r"covered\[1\] is too small"):
        lp.generate_columns(lp.ModelMaster(m), small_sets(m, 1), integer=True)
