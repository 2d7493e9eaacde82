import pyomo.environ as pyo
import pytest


@pytest.fixture
def bins():
    """Bin packing with the optimum 4, or -4 if it is maximised, and a constant if asked."""

    def build(sense=1, constant=0):
        weight, K = [6, 6, 5, 5, 4, 4, 3, 3], range(5)
        items = range(len(weight))
        m = pyo.ConcreteModel()
        m.y, m.x = pyo.Var(K, domain=pyo.Binary), pyo.Var(K, items, domain=pyo.Binary)
        m.cost = pyo.Objective(expr=sense * sum(m.y.values()) + constant, sense=sense)
        m.once = pyo.Constraint(items, rule=lambda m, i: sum(m.x[k, i] for k in K) == 1)
        m.fits = pyo.Constraint(
            K, rule=lambda m, k: sum(weight[i] * m.x[k, i] for i in items) <= 10 * m.y[k]
        )
        return m

    return build


@pytest.fixture
def plants():
    """Pyomo blocks with a range, a continuous and a linking variable, and one of the master's."""

    def build(sense=1):
        m = pyo.ConcreteModel()
        m.size = pyo.Var(domain=pyo.Integers, bounds=(0, 6))
        m.bought = pyo.Var(bounds=(0, None))

        def plant(b, k):
            b.batches = pyo.Var(domain=pyo.Integers, bounds=(0, 5))
            b.made = pyo.Var(bounds=(0, None))
            b.filled = pyo.Constraint(expr=b.made <= (2.5 + k) * b.batches)
            b.room = pyo.Constraint(expr=(-3, b.batches - m.size, 0))
            b.runs = pyo.Constraint(expr=b.batches + b.made >= 2)

        m.plant = pyo.Block(range(3), rule=plant)
        m.demand = pyo.Constraint(expr=m.bought + sum(b.made for b in m.plant.values()) >= 23.2)
        running = sum((3 + k) * b.batches + 0.1 * b.made for k, b in m.plant.items())
        m.cost = pyo.Objective(expr=sense * (7 + 2 * m.size + 3 * m.bought + running), sense=sense)
        return m

    return build
