import math

import numpy as np
import pyomo.environ as pyo
import pytest

from lpmodels.solvers import clock
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.restricted import RestrictedMaster
from lpmodels.solvers.generation.rounds import MasterSolution, Priced
from lpmodels.solvers.result import SolverError


class Scripted:
    """A master and a pricer that play back (objective, bound, new columns), a round a second."""

    maximize = True

    def __init__(self, *rounds):
        self.rounds, self.now, self.limits = list(rounds), 0.0, []

    def solve(self, time_limit):
        self.limits.append(time_limit)
        self.step = self.rounds.pop(0)
        if self.step is KeyboardInterrupt:
            raise KeyboardInterrupt
        return self.step and MasterSolution(objective=self.step[0], duals=None, values=self.now)

    def price(self, duals, time_limit):
        self.now += 1
        return Priced(columns=range(self.step[2]), bounds=[self.step[1]])

    def bound(self, solution, priced):
        return priced.bounds[0]

    def add(self, columns):
        return len(columns)


START = [(1, 9, 2), (4, 6, 1)]


@pytest.mark.parametrize(
    ("last", "limits", "status", "objective", "bound"),
    [
        ((5, 5, 1), {}, "optimal", 5, 5),
        ((5, 5.4, 1), {"gap": 0.1}, "optimal", 5, 5.4),
        ((5, math.inf, 0), {}, "stalled", 5, 6),
        ((3, 7, 1), {"max_iter": 3}, "iteration_limit", 4, 6),
        ((5, 7, 1), {"time_limit": 2.5}, "time_limit", 5, 6),
        (None, {}, "time_limit", 4, 6),
        (KeyboardInterrupt, {}, "interrupted", 4, 6),
    ],
)
def test_each_stop_keeps_the_best(last, limits, status, objective, bound, monkeypatch):
    script, seen = Scripted(*START, last), []
    monkeypatch.setattr(clock.time, "perf_counter", lambda: script.now)
    outcome = generate_columns(script, script, callback=seen.append, **limits)
    assert (outcome.status, outcome.objective, outcome.bound) == (status, objective, bound)
    assert tuple(seen) == outcome.history
    assert [(r.columns_added, r.pricing_seconds) for r in seen[:2]] == [(2, 1), (1, 1)]
    assert script.limits == ([2.5, 1.5, 0.5] if "time_limit" in limits else [None] * 3)


@pytest.mark.parametrize("maximize", [True, False])
@pytest.mark.parametrize("rounds", [[(5, 4, 1)], [(1, 6, 1), (7, 9, 1)], [(5, -math.inf, 1)]])
def test_a_bound_that_a_solution_beats_is_refused(rounds, maximize):
    sign = 1 if maximize else -1
    script = Scripted(*((sign * value, sign * bound, new) for value, bound, new in rounds))
    script.maximize = maximize
    with pytest.raises(SolverError, match="wrong side"):
        generate_columns(script, script)


def test_a_bound_may_cross_by_rounding():
    script = Scripted((5, 5 - 1e-8, 1))
    assert generate_columns(script, script).status == "optimal"


def test_no_solution_before_the_first_solve_ends():
    script = Scripted(None)
    outcome = generate_columns(script, script)
    assert (outcome.status, outcome.solution, outcome.bound) == ("time_limit", None, math.inf)


def test_a_master_stops_writing_columns_when_time_is_up_and_goes_on_later(monkeypatch):
    m = pyo.ConcreteModel()
    m.x = pyo.Var(domain=pyo.NonNegativeReals)
    m.row = pyo.Constraint(expr=m.x >= 20)
    m.cost = pyo.Objective(expr=m.x)
    master = RestrictedMaster(m, [m.row], "highs", None, feasible=True)
    for size in range(1, 11):
        master.add(size, np.array([float(size)]), cost=1.0)
    with monkeypatch.context() as patch:  # each column takes a second
        patch.setattr(clock.time, "perf_counter", lambda: len(master.block.column))
        assert master.solve(3) is None
    assert len(master.block.column) == 3
    assert master.solve(None).objective == pytest.approx(2)
