"""The pricers of the manual's page on routing, against enumeration."""

import itertools
import math
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog

import lpmodels as lp

PAGE = Path(__file__).parents[3] / "docs/guides/routing.md"
CUSTOMERS, CAPACITY = range(1, 8), 16
RULES = ["RoutesByArcs", "RoutesByPairs"]


@pytest.fixture(scope="module")
def page():
    """What the page defines, without its runs."""
    names = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        if "generate_columns" not in code:
            exec(code, names)
    return names


class Instance:
    """An odd seed has one-way distances."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        places = rng.integers(0, 100, (len(CUSTOMERS) + 1, 2))
        self.distance = np.linalg.norm(places[:, None] - places, axis=2).round()
        self.distance += seed % 2 * rng.integers(0, 30, self.distance.shape)
        self.demand = [0, *rng.integers(3, 10, len(CUSTOMERS))]
        self.vehicles = math.ceil(sum(self.demand) / CAPACITY) + seed % 3
        self.tours = {
            frozenset(stops): min(map(self.length, itertools.permutations(stops)))
            for count in CUSTOMERS
            for stops in itertools.combinations(CUSTOMERS, count)
            if sum(self.demand[i] for i in stops) <= CAPACITY
        }

    def length(self, stops):
        return sum(self.distance[arc] for arc in itertools.pairwise([0, *stops, 0]))

    def optimum(self):
        @cache
        def best(left, vehicles):
            if not left:
                return 0
            tours = [tour for tour in self.tours if vehicles and min(left) in tour and tour <= left]
            lengths = (self.tours[tour] + best(left - tour, vehicles - 1) for tour in tours)
            return min(lengths, default=math.inf)

        return best(frozenset(CUSTOMERS), self.vehicles)

    def relaxation(self):
        visits = [[i in tour for tour in self.tours] for i in CUSTOMERS]
        fleet = np.ones((1, len(self.tours)))
        result = linprog(
            list(self.tours.values()), fleet, [self.vehicles], visits, [1] * len(visits)
        )
        return result.fun if result.success else math.inf

    def solve(self, page, rule, **options):
        m = page["partition_model"](CUSTOMERS)
        pricer = page[rule](m.once, self.distance, self.demand, CAPACITY, self.vehicles)
        return lp.generate_columns(lp.ModelMaster(m), pricer, integer=True, **options)


@cache
def with_a_gap(number):
    """The feasible instance of this rank among those whose rounded root bound proves nothing."""
    seed = with_a_gap(number - 1)[0] + 1 if number else 0
    while True:
        instance = Instance(seed)
        if instance.relaxation() + 1.01 < instance.optimum() < math.inf:
            return seed, instance
        seed += 1


def check_routes(instance, outcome):
    routes = [path[1:-1] for path in outcome.solution.values]
    assert list(outcome.solution.values.values()) == pytest.approx([1] * len(routes))
    assert sorted(itertools.chain(*routes)) == list(CUSTOMERS)
    assert len(routes) <= instance.vehicles
    assert all(frozenset(route) in instance.tours for route in routes)
    assert sum(map(instance.length, routes)) == pytest.approx(outcome.objective)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "number", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 10))]
)
def test_branching_closes_the_roots_gap(page, rule, number):
    _, instance = with_a_gap(number)
    outcome = instance.solve(page, rule)
    assert outcome.status == "optimal"
    assert outcome.objective == pytest.approx(instance.optimum())
    assert outcome.root_bound <= math.ceil(instance.relaxation() - 1e-6) + 1e-6
    assert outcome.nodes > 1
    check_routes(instance, outcome)


@pytest.mark.parametrize("rule", RULES)
def test_too_small_a_fleet_is_proved_so(page, rule):
    instance = Instance(0)
    instance.vehicles -= 1
    assert instance.optimum() == math.inf
    assert instance.solve(page, rule).status == "infeasible"


@pytest.mark.parametrize("number", range(3))
def test_a_pricer_with_no_rule_claims_no_proof(page, number):
    _, instance = with_a_gap(number)
    outcome = instance.solve(page, "Routes")
    assert outcome.status == "feasible"
    assert outcome.bound < instance.optimum() <= outcome.objective + 1e-6
    check_routes(instance, outcome)


@pytest.mark.parametrize("rule", RULES)
def test_a_run_cut_short_has_a_bound_and_hands_its_routes_on(page, rule):
    _, instance = with_a_gap(0)
    m = page["partition_model"](CUSTOMERS)
    pricer = page[rule](m.once, instance.distance, instance.demand, CAPACITY, instance.vehicles)
    master = lp.ModelMaster(m)
    first = lp.generate_columns(master, pricer, integer=True, node_limit=1)
    assert first.status != "optimal" and first.bound < instance.optimum()
    second = lp.generate_columns(master, pricer, integer=True, incumbent=first.solution)
    assert second.status == "optimal"
    assert second.objective == pytest.approx(instance.optimum())
