import itertools
import math
from dataclasses import replace

import numpy as np
import pyomo.environ as pyo
import pytest
from scipy.optimize import LinearConstraint, milp

import lpmodels as lp
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation import relaxation
from lpmodels.solvers.generation.blocks.lattice import whole_points

WIDTHS, DEMAND, ROLL = [9, 7, 5, 4], [5, 7, 3, 8], 20


def best_over(columns, costs, low, high, integer):
    """The least cost over these columns, or None."""
    rows = LinearConstraint(np.transpose(columns), low, high)
    return milp(costs, constraints=rows, integrality=np.full(len(costs), int(integer))).fun


def patterns(widths=WIDTHS, roll=ROLL):
    every = itertools.product(*(range(roll // w + 1) for w in widths))
    return [a for a in every if np.dot(a, widths) <= roll]


def cutting(equal=False, **options):
    m, p, items = pyo.ConcreteModel(), pyo.ConcreteModel(), range(len(WIDTHS))
    m.cut = pyo.Expression(initialize=0)
    m.d = pyo.Param(items, initialize=DEMAND, mutable=True)
    m.demand = pyo.Constraint(
        items, rule=lambda m, i: m.cut == m.d[i] if equal else m.cut >= m.d[i]
    )
    p.a = pyo.Var(items, domain=pyo.NonNegativeIntegers)
    p.roll = pyo.Param(initialize=ROLL, mutable=True)
    p.fits = pyo.Constraint(expr=sum(WIDTHS[i] * p.a[i] for i in items) <= p.roll)
    pairs = ((m.demand[i], p.a[i]) for i in items)
    return m, lp.ModelPricer(p, coefficients=pairs, **{"cost": 1} | options)


def rolls(demand=DEMAND, roll=ROLL, integer=False):
    every = patterns(roll=roll)
    return best_over(every, np.ones(len(every)), demand, np.inf, integer)


class Listed:
    """Prices these columns by enumeration."""

    def __init__(self, rows, columns, costs, **attributes):
        self.rows, self.columns, self.costs, self.calls = rows, np.array(columns), costs, 0
        vars(self).update(attributes)

    def gains(self, duals):
        return self.columns @ duals.of(self.rows) - duals.cost_weight * np.array(self.costs)

    def column(self, j):
        return lp.ModelColumn((id(self), j), self.costs[j], self.rows, self.columns[j])

    def price(self, duals, time_limit):
        self.calls, gains = self.calls + 1, self.gains(duals)
        return lp.Priced(columns=[self.column(gains.argmax())], bounds=[gains.max()])

    def listed(self, duals, within, time_limit):
        return list(map(self.column, np.flatnonzero(self.gains(duals) >= -within)))


def test_cutting_stock_from_no_columns_with_each_solver(dual_solver):
    m, _ = cutting()
    pricer = Listed(list(m.demand.values()), patterns(), [1] * len(patterns()), cost_range=(1, 1))
    outcome = lp.generate_columns(lp.ModelMaster(m, solver=dual_solver), pricer)
    assert outcome.status == "optimal" and outcome.objective == pytest.approx(rolls())
    assert math.isinf(outcome.history[0].objective)
    assert all(r.bound <= rolls() + 1e-6 for r in outcome.history)


@pytest.mark.parametrize(("solver", "equal"), [("highs", False), ("highs", True), ("cbc", True)])
def test_whole_rolls_meet_the_demand(solver, equal):
    m, pricer = cutting(equal, solver=solver)
    outcome = lp.generate_columns(lp.ModelMaster(m, solver=solver), pricer, integer=True)
    assert (outcome.status, outcome.objective) == ("optimal", rolls(integer=True))
    values = outcome.solution.values.items()
    made = [sum(n * column[a] for column, n in values) for a in pricer.model.a.values()]
    assert made == DEMAND if equal else np.all(np.array(made) >= DEMAND)
    assert lp.plot_rounds(outcome).lines[0].get_ydata()[-1] == outcome.objective


def test_a_second_run_sees_changes_to_both_models():
    m, pricer = cutting()
    master = lp.ModelMaster(m)
    assert lp.generate_columns(master, pricer, max_iter=2).status == "iteration_limit"
    assert lp.generate_columns(master, pricer).objective == pytest.approx(rolls())
    assert len(lp.generate_columns(master, pricer).history) == 1
    assert lp.solve(master.to_pyomo()).objective == pytest.approx(rolls())
    m.d[0], pricer.model.roll = 11, 15
    assert lp.generate_columns(master, pricer).objective == pytest.approx(rolls([11, 7, 3, 8], 15))


@pytest.mark.parametrize("integer", [False, True])
@pytest.mark.parametrize("options", [{"most": 7}, {}])
def test_no_columns_make_it_feasible(integer, options):
    m, pricer = cutting(**options)
    pricer.model.roll = ROLL if options else 8
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer, integer=integer)
    assert (outcome.status, outcome.solution) == ("infeasible", None)


@pytest.mark.parametrize("cost", [1e-9, 1e9])
def test_the_unit_of_cost_does_not_matter(cost):
    m, pricer = cutting(cost=cost)
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer, absolute_gap=0)
    assert outcome.status == "optimal" and outcome.objective / cost == pytest.approx(rolls())


@pytest.mark.parametrize(("seed", "sense"), [(0, 1), (3, -1)])
def test_generalised_assignment_matches_enumeration(seed, sense):
    rng, jobs = np.random.default_rng(seed), range(6)
    cost, size = rng.uniform(1, 20, (3, 6)), rng.integers(3, 9, (3, 6))
    m, pricers = pyo.ConcreteModel(), []
    m.nothing = pyo.Expression(initialize=0)
    m.done = pyo.Constraint(jobs, rule=lambda m, j: m.nothing == 1)
    m.total = pyo.Objective(expr=0, sense=sense)
    for k in range(3):
        p = pyo.ConcreteModel()
        p.x = pyo.Var(jobs, domain=pyo.Binary)
        p.room = pyo.Constraint(expr=sum(size[k, j] * p.x[j] for j in jobs) <= 13)
        pairs, own = [(m.done[j], p.x[j]) for j in jobs], sum(cost[k, j] * p.x[j] for j in jobs)
        pricers.append(lp.ModelPricer(p, cost=own, coefficients=pairs, most=1))
    plans = np.array(list(itertools.product(range(3), repeat=6)))[:, None] == np.c_[:3]
    plans = plans[((plans * size).sum(axis=2) <= 13).all(axis=1)]
    best = sense * (sense * plans * cost).sum(axis=(1, 2)).min()
    outcome = lp.generate_columns(lp.ModelMaster(m), pricers, integer=True)
    assert outcome.status == "optimal" and outcome.objective == pytest.approx(best)
    assert len({column.pricer for column in outcome.solution.values}) == len(
        outcome.solution.values
    )


def test_colouring_closes_a_gap_that_rounding_cannot():
    """Groetzsch's graph needs 4 colours, and its fractional chromatic number is 2.9."""
    ring = [(i, (i + 1) % 5) for i in range(5)]
    edges = ring + [(a + 5, b) for i, j in ring for a, b in [(i, j), (j, i)]]
    m, p = pyo.ConcreteModel(), pyo.ConcreteModel()
    m.nothing = pyo.Expression(initialize=0)
    m.coloured = pyo.Constraint(range(11), rule=lambda m, v: m.nothing >= 1)
    p.x = pyo.Var(range(11), domain=pyo.Binary)
    edges += [(10, v) for v in range(5, 10)]
    p.apart = pyo.Constraint(edges, rule=lambda p, a, b: p.x[a] + p.x[b] <= 1)
    pricer = lp.ModelPricer(
        p, cost=1, coefficients=zip(m.coloured.values(), p.x.values(), strict=True)
    )
    master = lp.ModelMaster(m)
    assert lp.generate_columns(master, pricer).objective == pytest.approx(2.9)
    outcome = lp.generate_columns(master, pricer, integer=True)
    assert (outcome.status, outcome.objective, outcome.bound) == ("optimal", 4, 4)
    assert outcome.root_bound == 3 and outcome.nodes > 1
    outcome = lp.generate_columns(master, pricer, integer=True, node_limit=1)
    assert (outcome.status, outcome.bound, outcome.nodes) == ("iteration_limit", 3, 1)


@pytest.mark.parametrize("seed", range(40))
def test_random_masters_match_the_model_over_all_columns(seed, monkeypatch):
    """With either sense, each kind of row, a limit or none, and an integer variable of its own."""
    for name, value in {"_KEPT": 0, "_KEPT_A_ROW": 0}.items():
        monkeypatch.setattr(relaxation, name, value)
    rng = np.random.default_rng(seed)
    sense, most = rng.choice([1, -1]), rng.choice([None, 3, 6])
    A, own = rng.integers(0, 4, (24, 4)), rng.integers(0, 3, 4)
    costs = rng.integers(-3 if most else 1, 12, 24) + (seed % 2) * rng.random(24)
    low = rng.integers(2, 9, 4)
    high = low + rng.choice([0, 1, np.inf], 4)
    m = pyo.ConcreteModel()
    m.y, m.nothing = pyo.Var(domain=pyo.Binary), pyo.Expression(initialize=0)
    m.rows = pyo.Constraint(range(4), rule=lambda m, i: (low[i], m.nothing + own[i] * m.y, high[i]))
    m.cost = pyo.Objective(expr=sense * (2 * m.y + 0.5), sense=sense)
    traits = {"most": most, "whole_costs": seed % 2 == 0}
    if seed % 3:
        traits["cost_range"] = sorted([sense * costs.min(), sense * costs.max()])
    pricer = Listed(m.rows, A, sense * costs, **traits)
    every = np.r_[np.c_[A, np.ones(24), np.zeros(24)], [[*own, 0, 1]]]
    for integer in (False, True):
        best = best_over(every, [*costs, 2], [*low, 0, 0], [*high, most or np.inf, 1], integer)
        outcome = lp.generate_columns(lp.ModelMaster(m), pricer, integer=integer)
        assert outcome.status == ("infeasible" if best is None else "optimal")
        if best is not None:
            assert sense * outcome.objective == pytest.approx(best + 0.5, abs=1e-5)
            assert all(sense * r.bound <= best + 0.5 + 1e-5 for r in outcome.history)
            paid = sum(sense * costs[j] * x for (_, j), x in outcome.solution.values.items())
            assert paid + pyo.value(m.cost) == pytest.approx(outcome.objective)
    assert m.y.is_binary()


def test_a_heuristic_saves_calls_and_proves_nothing():
    m, _ = cutting()
    rows, every = list(m.demand.values()), patterns()
    cheap = Listed(rows, np.diag(ROLL // np.array(WIDTHS)), [1] * 4, heuristic=True)
    exact = Listed(rows, every, [1] * len(every))
    alone = lp.generate_columns(lp.ModelMaster(m), cheap)
    assert (alone.status, alone.bound) == ("stalled", -math.inf)
    outcome = lp.generate_columns(lp.ModelMaster(m), [cheap, exact])
    assert outcome.status == "optimal" and outcome.objective == pytest.approx(rolls())
    assert exact.calls <= len(outcome.history) - 4
    with pytest.raises(ValueError, match="ahead of"):
        lp.generate_columns(lp.ModelMaster(m), [exact, cheap])


@pytest.mark.parametrize("warm", [True, False])
def test_a_heuristic_goes_ahead_of_the_pricer_of_a_rule_master(warm):
    slides = lp.load_dataset("slides")
    B, y = slides.iloc[:, :-1], slides.iloc[:, -1] == "+"
    cheap, exact = (lp.ConjunctionPricer(B, max_degree=degree) for degree in (1, 2))
    cheap.heuristic = True
    outcome = lp.generate_columns(lp.MarginMaster(B, y, C=10, warm=warm), [cheap, exact])
    assert outcome.status == "optimal" and outcome.objective == pytest.approx(4 / 3)


def test_a_callback_stops_a_run_only_by_raising():
    def stop(round):
        if math.isfinite(round.objective):
            raise StopIteration

    m, pricer = cutting()
    assert lp.generate_columns(lp.ModelMaster(m), pricer, callback=bool).status == "optimal"
    outcome = lp.generate_columns(lp.ModelMaster(m), pricer, callback=stop)
    assert outcome.status == "interrupted" and outcome.objective > rolls() + 0.01


def test_a_failure_keeps_the_outcome_so_far():
    m, pricer = cutting()
    price, seen = pricer.price, []
    pricer.price = lambda *given: price(*given) if len(seen) < 5 else 1 / 0
    with pytest.raises(ZeroDivisionError) as failure:
        lp.generate_columns(lp.ModelMaster(m), pricer, callback=seen.append)
    outcome = failure.value.outcome
    assert outcome.history == tuple(seen) and outcome.bound <= rolls() <= outcome.objective + 1e-9


def box_pricer(m, answer):
    """Of one column, a box of 4 for 5. ``answer`` gets it, what it earns, and the cost's weight."""

    class Boxes(lp.Pricer):
        def price(self, duals, time_limit):
            box = lp.ModelColumn("box", 5, list(m.demand.values()), [4] * len(m.demand))
            return answer(box, 4 * duals.of(m.demand).sum(), duals.cost_weight)

    return Boxes()


@pytest.mark.parametrize("integer", [False, True])
@pytest.mark.parametrize(
    "bound",
    [
        lambda earned, weight: 5 * weight - earned,
        lambda earned, weight: earned - 50,
        lambda earned, weight: 0,
    ],
    ids=["the reduced cost", "no cost_weight", "zero"],
)
def test_a_bound_that_the_pricers_own_column_beats_proves_nothing(bound, integer):
    m, _ = cutting()
    pricer = box_pricer(m, lambda box, *gain: lp.Priced(columns=[box], bounds=[bound(*gain)]))
    with pytest.raises(lp.SolverError, match=r"Boxes gave the bound .* its column 'box' gains"):
        lp.generate_columns(lp.ModelMaster(m), pricer, integer=integer)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda box: [box], "must return Priced.*not list"),
        (lambda box: None, "must return Priced.*not NoneType"),
        (lambda box: lp.Priced(columns=[box], bounds=9.0), r"bounds=\[gain\]"),
        (lambda box: lp.Priced(columns=[replace(box, label=[4])], bounds=[9]), "must be hashable"),
    ],
)
def test_a_pricers_answer_of_the_wrong_form_gets_its_cause(answer, cause):
    m, _ = cutting()
    with pytest.raises(ValueError, match=cause):
        lp.generate_columns(lp.ModelMaster(m), box_pricer(m, lambda box, *_: answer(box)))


def test_models_that_do_not_fit_together_are_refused():
    (m, pricer), (other, _) = cutting(), cutting()
    with pytest.raises(ValueError, match="not a row of the master"):
        lp.generate_columns(lp.ModelMaster(other), pricer)
    with pytest.raises(ValueError, match=r"ModelMaster\(model\)"):
        lp.generate_columns(m, pricer)
    with pytest.raises(ValueError, match="integer variables"):
        lp.generate_columns(lp.ModelMaster(m, solver="ipopt"), pricer, integer=True)
    m.y = pyo.Var()
    for wrong, words in [({"cost": m.y}, "not in the pricing"), ({"most": -1}, "above 0")]:
        with pytest.raises(ValueError, match=words):
            cutting(**wrong)


@pytest.mark.parametrize("seed", range(20))
def test_whole_points_are_those_of_enumeration(seed):
    rng = np.random.default_rng(seed)
    G, h = rng.integers(-3, 4, (3, 4)) / 10, rng.integers(-2, 6, 3) / 10
    every = [x for x in itertools.product(range(-1, 3), repeat=4) if (G @ x <= h + 1e-9).all()]
    found = whole_points(G, h, np.full(4, -1.0), np.full(4, 2.0), Clock())
    assert list(map(tuple, found)) == every


def test_the_slides_models_compose_to_the_optimum_over_all_conjunctions():
    B, empty = np.array(list(itertools.product([False, True], repeat=3))), [lp.Conjunction()]
    y = B.sum(axis=1) >= 2
    m, every = lp.margin_master(B, y, empty, empty, C=0.4), lp.all_conjunctions(B, 2)
    margins, pricers = {**m.positive_margin, **m.negative_margin}, []
    for sign, total in [(1, m.alpha_sum), (-1, m.beta_sum)]:
        p = lp.pricing_model(B, np.ones(8), max_degree=2, form="paper")
        p.objective.deactivate()
        pairs = [(row, sign * p.y[w]) for w, row in margins.items()] + [(total, 1)]
        pricers.append(lp.ModelPricer(p, cost=0, coefficients=pairs))
    outcome = lp.generate_columns(lp.ModelMaster(m), pricers)
    best = lp.solve(lp.margin_master(B, y, every, every, C=0.4)).objective
    assert best > 0.01 and outcome.status == "optimal"
    assert outcome.objective == pytest.approx(best) == pyo.value(m.objective)
