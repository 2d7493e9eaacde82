import itertools
import math

import numpy as np
import pyomo.environ as pyo
import pytest

import lpmodels as lp

from . import block_models
from .test_model_master import Listed, cutting, patterns, rolls


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("check", ["check_composed", "check_decomposed", "check_assignment"])
def test_random_block_models_agree_with_a_compact_solve(check, seed):
    getattr(block_models, check)(seed)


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
