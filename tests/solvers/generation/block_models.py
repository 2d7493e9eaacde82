"""Seeded random block models, each as a master with pricers and as one compact MILP.

To check many: python tests/solvers/generation/block_models.py FIRST LAST
"""

import sys
from collections import Counter
from dataclasses import dataclass
from itertools import product

import numpy as np
import pyomo.environ as pyo
import pytest

import lpmodels as lp

KINDS = "knapsack", "bounded", "switch", "stable", "integers", "mixed", "endless"


@dataclass
class Part:
    """``low <= A x <= high`` within bounds, at the cost ``c x``, and adding ``link x``."""

    lower: np.ndarray
    upper: np.ndarray
    integer: np.ndarray
    A: np.ndarray
    low: np.ndarray
    high: np.ndarray
    c: np.ndarray = None
    link: np.ndarray = None
    copies: int = 1
    required: bool = True
    fixed_cost: float = 0.0


def _block(rng, kind, n):
    lower, upper, integer = np.zeros(n), np.ones(n), np.ones(n, bool)
    A = rng.integers(1, 9, (1, n)) * 1.0
    low, high = np.array([-np.inf]), np.floor(A.sum(axis=1) * rng.uniform(0.3, 0.8))
    if kind == "bounded":
        upper = rng.integers(1, 4, n) * 1.0
    elif kind == "switch":
        A[0, -1], high = -high[0], np.zeros(1)
    elif kind == "stable":
        A = np.array([np.isin(range(n), rng.choice(n, 2, replace=False)) for _ in range(n)]) * 1.0
        low, high = np.full(n, -np.inf), np.ones(n)
    elif kind != "knapsack":
        lower, upper = rng.integers(-1, 1, n) * 1.0, rng.integers(1, 4, n) * 1.0
        integer = rng.random(n) < (1.0 if kind == "integers" else 0.5)
        A = rng.integers(-2, 5, (2, n)) * 1.0
        middle = A @ rng.integers(lower, upper + 1)
        low, high = middle - rng.choice([0, 2, np.inf], 2), middle + rng.choice([1, 3], 2)
        if kind == "endless":
            upper[~integer] = np.inf
    return Part(lower, upper, integer, A, low, high)


def random_parts(seed):
    """The master's own part, the blocks, the master's limits, and the sense."""
    rng = np.random.default_rng(seed)
    rows, assigning, whole = rng.integers(3, 8), rng.random() < 0.5, rng.random() < 0.7
    blocks = []
    for _ in range(rng.integers(1, 4)):
        kind = rng.choice(KINDS[:4] if assigning else KINDS)
        block = _block(rng, kind, rows + (kind == "switch") if assigning else rng.integers(2, 5))
        n = len(block.lower)
        block.c = rng.integers(0 if assigning else -5, 10, n) + (not whole) * rng.random(n)
        block.link = np.eye(rows, n) if assigning else rng.integers(-1, 4, (rows, n)) * 1.0
        block.copies = int(rng.choice([1, 1, 2, 3, 4]))
        block.required = kind == "endless" or rng.random() < 0.4
        block.fixed_cost = float(rng.choice([0, 0, 7]))
        blocks.append(block)
    n = rng.integers(0, 3)
    own = Part(np.zeros(n), rng.choice([1, 3, np.inf], n), rng.random(n) < 0.6, *[None] * 3)
    own.c, own.link = rng.integers(-1, 15, n) * 1.0, rng.integers(-1, 3, (rows, n)) * 1.0
    if assigning:
        low = rng.choice([1, 1, 1, 2] if rng.random() < 0.3 else [1], rows) * 1.0
        high = low + rng.choice([0, np.inf])
    else:
        some = [(b, rng.integers(b.lower, b.upper.clip(max=3) + 1)) for b in blocks]
        middle = sum(b.copies * b.link @ x for b, x in some) // 2
        low = middle - rng.choice([0, 2, 5, np.inf, np.inf], rows)
        high = middle + rng.choice([1, 4, np.inf], rows)
    if seed % 7 == 6:  # with fewer limits, so that many are unbounded
        high[:], own.upper[:] = np.inf, np.inf
        for block in blocks:
            block.low[:], block.required = -np.inf, True
            block.upper[~block.integer] = np.inf
            block.A[:, ~block.integer] = -np.abs(block.A[:, ~block.integer])
    return own, blocks, (low, high), int(rng.choice([1, -1]))


def _variables(m, part, bounded=True):
    def bounds(_, j):
        return (part.lower[j], part.upper[j]) if bounded else (None, None)

    def domain(_, j):
        return pyo.Integers if part.integer[j] else pyo.Reals

    m.x = pyo.Var(range(len(part.lower)), bounds=bounds, domain=domain)
    return list(m.x.values())


def _dot(numbers, variables):
    return sum(float(a) * x for a, x in zip(numbers, variables, strict=True) if a)


def composed(seed, **options):
    own, blocks, (low, high), sense = random_parts(seed)
    m, pricers = pyo.ConcreteModel(), []
    y, m.nothing, m.rows = _variables(m, own), pyo.Expression(initialize=0), pyo.ConstraintList()
    rows = [
        m.rows.add((a, m.nothing + _dot(r, y), b))
        for a, r, b in zip(low, own.link, high, strict=True)
    ]
    m.cost = pyo.Objective(expr=sense * (3 + _dot(own.c, y)), sense=sense)
    for block in blocks:
        p = pyo.ConcreteModel()
        x, p.rows = _variables(p, block), pyo.ConstraintList()
        for a, row, b in zip(block.low, block.A, block.high, strict=True):
            if row.any():
                p.rows.add((a, _dot(row, x), b))
        pairs = [(row, _dot(link, x)) for row, link in zip(rows, block.link, strict=True)]
        if block.required:
            pairs.append((m.rows.add(m.nothing == block.copies), 1))
        cost = sense * (block.fixed_cost + _dot(block.c, x))
        pricers.append(
            lp.ModelPricer(p, cost=cost, coefficients=pairs, most=block.copies, **options)
        )
    return lp.ModelMaster(m), pricers


def compact(seed):
    """Each copy of a block is a Pyomo block, with a binary that says whether it is used."""
    own, blocks, (low, high), sense = random_parts(seed)
    m, copies = pyo.ConcreteModel(), [block for block in blocks for _ in range(block.copies)]
    y, m.part = _variables(m, own), pyo.Block(range(len(copies)))
    cost, bodies = 3 + _dot(own.c, y), [_dot(row, y) for row in own.link]
    for block, p in zip(copies, m.part.values(), strict=True):
        x, p.rows = _variables(p, block), pyo.ConstraintList()
        p.used = pyo.Var(domain=pyo.Binary, bounds=(int(block.required), 1))
        sides = zip(
            [*block.low, *block.lower],
            [*block.A, *np.eye(len(x))],
            [*block.high, *block.upper],
            strict=True,
        )
        for a, row, b in sides:
            if row.any() and a > -np.inf:
                p.rows.add(_dot(row, x) - float(a) * p.used >= 0)
            if row.any() and b < np.inf:
                p.rows.add(_dot(row, x) - float(b) * p.used <= 0)
        cost = cost + block.fixed_cost * p.used + _dot(block.c, x)
        bodies = [body + _dot(link, x) for body, link in zip(bodies, block.link, strict=True)]
    m.nothing, m.rows = pyo.Expression(initialize=0), pyo.ConstraintList()
    for a, body, b in zip(low, bodies, high, strict=True):
        m.rows.add((a, m.nothing + body, b))
    m.cost = pyo.Objective(expr=sense * cost, sense=sense)
    return m


def check_composed(seed, **options):
    """Gives the status and the nodes."""
    expected, (master, pricers) = lp.solve(compact(seed), "highs"), composed(seed, **options)
    try:
        outcome = lp.generate_columns(master, pricers, integer=True, time_limit=60)
    except ValueError as error:
        assert "unbounded" in str(error) and expected.status != "optimal"
        return "unbounded", 0
    assert outcome.status == expected.status.replace("_or_unbounded", "")
    if expected.objective is not None:
        assert outcome.objective == pytest.approx(expected.objective, rel=1e-5, abs=1e-5)
        sense = -1 if master.maximize else 1
        assert all(sense * (r.bound - expected.objective) <= 1e-4 for r in outcome.history)
        _check_solution(master, outcome)
    return outcome.status, outcome.nodes


def check_decomposed(seed):
    """The compact model, by the blocks that it states. Gives the status and the nodes."""
    expected, m = lp.solve(compact(seed), "highs"), compact(seed)
    found = lp.solve(m, "branch-and-price", blocks=list(m.part.values()), time_limit=60)
    assert found.status in (expected.status, *expected.status.split("_or_"))
    if expected.objective is not None:
        assert found.objective == pytest.approx(expected.objective, rel=1e-5, abs=1e-5)
    return found.status, found.nodes or 0


def assignment(seed):
    """Jobs on machines that are knapsacks, of which perhaps only some may be opened, at a cost."""
    rng = np.random.default_rng(seed)
    machines, jobs = range(rng.integers(2, 7)), range(rng.integers(6, 22))
    sizes = rng.integers(1, 40, (len(machines), len(jobs)))
    costs = rng.integers(1, 30, sizes.shape) + rng.choice([0, 1]) * (40 - sizes)
    costs = costs * rng.choice([1, 1, 1, 0.37])
    m, opened = pyo.ConcreteModel(), rng.random() < 0.4
    m.x = pyo.Var(machines, jobs, domain=pyo.Binary)
    m.y = pyo.Var(machines, domain=pyo.Binary, bounds=(int(not opened), 1))
    room = sizes.sum(axis=1) * rng.uniform(0.6, 1.1) * (1 + opened) // len(machines)
    least, most = [(1, 1), (1, None), (None, 1)][rng.integers(3)]
    m.once = pyo.Constraint(jobs, rule=lambda m, j: (least, sum(m.x[:, j]), most))
    m.fits = pyo.Constraint(
        machines, rule=lambda m, i: _dot(sizes[i], list(m.x[i, :])) <= float(room[i]) * m.y[i]
    )
    m.few = pyo.Constraint(expr=sum(m.y.values()) <= len(machines) - opened)
    cost = _dot(costs.ravel(), m.x.values())
    rent = int(rng.integers(0, 40)) * sum(m.y.values())
    m.cost = pyo.Objective(expr=cost + rent) if least else pyo.Objective(expr=cost - rent, sense=-1)
    return m


def check_assignment(seed):
    expected, m = lp.solve(assignment(seed), "highs"), assignment(seed)
    found = lp.solve(m, "branch-and-price", blocks=m.fits, time_limit=60)
    assert found.status == expected.status
    if expected.objective is not None:
        assert found.objective == pytest.approx(expected.objective, rel=1e-6)
    return found.status, found.nodes or 0


def _check_solution(master, outcome):
    """In the user's own models."""
    cost, rows = pyo.value(master.model.cost), master.model.rows.values()
    bodies = {id(row): pyo.value(row.body) for row in rows}
    for column, count in outcome.solution.values.items():
        pricer = column.pricer
        for x in pricer.model.x.values():
            x.set_value(column[x])
            assert x.is_continuous() or x.value == round(x.value)
        assert count == round(count)
        assert all(row.slack() >= -1e-5 for row in pricer.model.rows.values())
        cost += count * pyo.value(pricer.expressions[0])
        for row, expression in zip(pricer.rows, pricer.expressions[1:], strict=True):
            bodies[id(row)] += count * pyo.value(expression)
    assert cost == pytest.approx(outcome.objective, abs=1e-5)
    for row in rows:
        assert row.lb is None or bodies[id(row)] >= row.lb - 1e-5
        assert row.ub is None or bodies[id(row)] <= row.ub + 1e-5


if __name__ == "__main__":
    seen = Counter()
    checks = check_composed, check_decomposed, check_assignment
    for seed, check in product(range(int(sys.argv[1]), int(sys.argv[2])), checks):
        try:
            status, nodes = check(seed)
        except Exception as error:
            status, nodes = "failed", 0
            print(check.__name__, seed, repr(error)[:200], flush=True)
        seen[str(status), "branched" if nodes > 1 else "root"] += 1
    print(seen)
