"""The textbook compact models of assignment, bin packing and colouring, from their data.

Each has one block of rows for a machine, a bin or a colour, which is the first index of the rows
and of the variables. No symmetry is broken.
"""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
import pyomo.environ as pyo

from lpmodels.common import limits


def assignment_model(
    cost: np.ndarray, weight: np.ndarray, capacity: Sequence[int]
) -> pyo.ConcreteModel:
    """``cost`` and ``weight`` have a row for each machine and a column for each job."""
    m = pyo.ConcreteModel("assignment")
    m.machines, m.jobs = (pyo.Set(initialize=range(size)) for size in cost.shape)
    m.cost = pyo.Param(m.machines, m.jobs, initialize=lambda m, i, j: cost[i, j].item())
    m.weight = pyo.Param(m.machines, m.jobs, initialize=lambda m, i, j: weight[i, j].item())
    m.capacity = pyo.Param(m.machines, initialize=dict(enumerate(capacity)))
    m.x = pyo.Var(m.machines, m.jobs, domain=pyo.Binary)
    m.objective = pyo.Objective(expr=sum(m.cost[pair] * m.x[pair] for pair in m.x))
    m.assigned = pyo.Constraint(m.jobs, rule=lambda m, j: sum(m.x[i, j] for i in m.machines) == 1)
    m.within = pyo.Constraint(
        m.machines,
        rule=lambda m, i: sum(m.weight[i, j] * m.x[i, j] for j in m.jobs) <= m.capacity[i],
    )
    return m


def packing_model(weight: Sequence[int], demand: Sequence[int], capacity: int) -> pyo.ConcreteModel:
    """Kantorovich's model. It is bin packing if every demand is 1, and otherwise cutting stock."""
    pieces = np.repeat(weight, demand).tolist()
    m = pyo.ConcreteModel("packing")
    m.bins = pyo.Set(initialize=range(_first_fit_decreasing(pieces, capacity)))
    m.kinds = pyo.Set(initialize=range(len(weight)))
    m.weight = pyo.Param(m.kinds, initialize=dict(enumerate(weight)))
    m.capacity = pyo.Param(initialize=capacity)
    most = [min(wanted, capacity // each) for each, wanted in zip(weight, demand, strict=True)]
    m.y = pyo.Var(m.bins, domain=pyo.Binary)
    m.x = pyo.Var(m.bins, m.kinds, domain=pyo.Integers, bounds=lambda m, k, i: (0, most[i]))
    m.objective = pyo.Objective(expr=pyo.quicksum(m.y.values()))
    m.packed = pyo.Constraint(
        m.kinds, rule=lambda m, i: sum(m.x[k, i] for k in m.bins) >= demand[i]
    )
    m.within = pyo.Constraint(
        m.bins,
        rule=lambda m, k: sum(weight[i] * m.x[k, i] for i in m.kinds) - capacity * m.y[k] <= 0,
    )
    return m


def colouring_model(vertices: int, edges: Iterable[tuple[int, int]]) -> pyo.ConcreteModel:
    """The vertices count from 0. An edge may be given twice, and in either direction."""
    distinct = sorted({(min(edge), max(edge)) for edge in edges})
    isolated = sorted(set(range(vertices)).difference(*distinct))
    colours = _dsatur(vertices, distinct)
    rows = colours * len(distinct)
    limits.COMPACT_MODEL.check(rows, "The model would have", "Ask for a smaller or sparser graph.")
    m = pyo.ConcreteModel("colouring")
    m.colours = pyo.Set(initialize=range(colours))
    m.vertices = pyo.Set(initialize=range(vertices))
    m.edges = pyo.Set(initialize=distinct, dimen=2)
    m.x = pyo.Var(m.colours, m.vertices, domain=pyo.Binary)
    m.y = pyo.Var(m.colours, domain=pyo.Binary)
    m.objective = pyo.Objective(expr=pyo.quicksum(m.y.values()))
    m.coloured = pyo.Constraint(
        m.vertices, rule=lambda m, v: sum(m.x[k, v] for k in m.colours) >= 1
    )
    m.differ = pyo.Constraint(
        m.colours, m.edges, rule=lambda m, k, u, v: m.x[k, u] + m.x[k, v] - m.y[k] <= 0
    )
    if isolated:  # no edge's row charges for their colour
        m.used = pyo.Constraint(m.colours, isolated, rule=lambda m, k, v: m.x[k, v] - m.y[k] <= 0)
    return m


def _first_fit_decreasing(weights: list[int], capacity: int) -> int:
    """The number of bins that it fills."""
    room = np.full(len(weights), capacity)
    for weight in sorted(weights, reverse=True):
        room[np.argmax(room >= weight)] -= weight
    return int(np.count_nonzero(room < capacity))


def _dsatur(vertices: int, edges: list[tuple[int, int]]) -> int:
    """The number of colours that Brélaz's heuristic uses."""
    neighbours: list[list[int]] = [[] for _ in range(vertices)]
    for u, v in edges:
        neighbours[u].append(v)
        neighbours[v].append(u)
    barred: dict[int, set[int]] = {v: set() for v in range(vertices)}  # of each uncoloured vertex
    used = set()
    while barred:
        vertex = max(barred, key=lambda v: (len(barred[v]), len(neighbours[v])))
        colour = next(k for k in itertools.count() if k not in barred[vertex])
        used.add(colour)
        del barred[vertex]
        for neighbour in barred.keys() & neighbours[vertex]:
            barred[neighbour].add(colour)
    return len(used)
