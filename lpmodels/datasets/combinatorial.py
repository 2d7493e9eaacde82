"""Seeded instances of generalised assignment, bin packing and colouring, as compact models."""

import itertools
import math

import numpy as np
import pyomo.environ as pyo

from lpmodels.common import limits
from lpmodels.datasets.compact import assignment_model, colouring_model, packing_model
from lpmodels.inputs.parameters import check_number

_LIGHTEST, _HEAVIEST, _BIN = 20, 100, 150  # as in Falkenauer's uniform class


def random_assignment(machines: int, jobs: int, *, seed: int = 0) -> pyo.ConcreteModel:
    """A seeded generalised assignment problem, as a compact model.

    The model is

        min  sum_ij cost_ij x_ij
        s.t. sum_i x_ij = 1                        assigned[j]
             sum_j weight_ij x_ij <= capacity_i    within[i]
             x binary

    Costs are whole numbers from 10 to 50, and weights from 5 to 25. A machine's capacity is 80% of
    the weight of an even share of the jobs. It is raised where a greedy assignment needs more, so
    the model is always feasible.

    Parameters
    ----------
    machines, jobs : int
        Their numbers.
    seed : int
        The same seed gives the same model.

    Returns
    -------
    ConcreteModel
        The model, unsolved. It has the data as ``cost``, ``weight`` and ``capacity``, and the sets
        ``machines`` and ``jobs``. Each row of ``within`` is a block.

    Examples
    --------
    >>> import lpmodels as lp
    >>> model = lp.random_assignment(3, 8)
    >>> print(lp.solve(model).status)
    optimal
    >>> round(sum(x.value for x in model.x.values()))
    8
    """
    rng = _stream(seed, machines=machines, jobs=jobs)
    _check_size(int(machines) * int(jobs), "machines or jobs")
    cost = rng.integers(10, 50, (machines, jobs), endpoint=True)
    weight = rng.integers(5, 25, (machines, jobs), endpoint=True)
    capacity = 4 * weight.sum(axis=1) // (5 * machines)
    capacity = np.maximum(capacity, _greedy_loads(weight, capacity))
    return assignment_model(cost, weight, capacity.tolist())


def random_bin_packing(items: int, *, seed: int = 0) -> pyo.ConcreteModel:
    """A seeded bin packing problem, as Kantorovich's compact model.

    The model is

        min  sum_k y_k
        s.t. sum_k x_ki >= 1                          packed[i]
             sum_i weight_i x_ki <= capacity * y_k    within[k]
             x, y binary

    Weights are whole numbers from 20 to 100, and the capacity is 150. There are as many bins as
    first-fit decreasing fills.

    Parameters
    ----------
    items : int
        Their number.
    seed : int
        The same seed gives the same model.

    Returns
    -------
    ConcreteModel
        The model, unsolved. It has the data as ``weight`` and ``capacity``, and the sets ``bins``
        and ``kinds``, with a kind for each item. Each row of ``within`` is a block, and the blocks
        are identical.

    Examples
    --------
    >>> import lpmodels as lp
    >>> model = lp.random_bin_packing(8)
    >>> round(lp.solve(model).objective)
    3
    """
    rng = _stream(seed, items=items)
    _check_size(int(items) ** 2, "items")
    weight = rng.integers(_LIGHTEST, _HEAVIEST, items, endpoint=True).tolist()
    return packing_model(weight, [1] * items, _BIN)


def random_colouring(vertices: int, *, density: float = 0.5, seed: int = 0) -> pyo.ConcreteModel:
    """The colouring of a seeded random graph, as a compact model.

    The model is

        min  sum_k y_k
        s.t. sum_k x_kv >= 1       coloured[v]
             x_ku + x_kv <= y_k    differ[k, u, v], for each edge
             x_kv <= y_k           used[k, v], if some vertex v has no edge
             x, y binary

    There are as many colours as the heuristic DSATUR uses.

    Parameters
    ----------
    vertices : int
        Their number.
    density : float
        The chance that two vertices are joined, from 0 to 1.
    seed : int
        The same seed gives the same model.

    Returns
    -------
    ConcreteModel
        The model, unsolved. It has the sets ``colours``, ``vertices`` and ``edges``. The rows of
        one colour are a block, and the blocks are identical.

    Examples
    --------
    >>> import lpmodels as lp
    >>> model = lp.random_colouring(8)
    >>> round(lp.solve(model).objective)
    3
    """
    rng = _stream(seed, vertices=vertices)
    check_number("density", density, least=0, most=1)
    _check_size(int(vertices) ** 2, "vertices")
    joined = rng.random(math.comb(vertices, 2)) < density
    edges = itertools.compress(itertools.combinations(range(vertices), 2), joined)
    return colouring_model(vertices, edges)


def _stream(seed: int, **sizes: int) -> np.random.Generator:
    for name, size in sizes.items():
        check_number(name, size, least=1, whole=True)
    check_number("seed", seed, least=0, whole=True)
    return np.random.default_rng(seed)


def _check_size(variables: int, fewer: str) -> None:
    limits.COMPACT_MODEL.check(variables, "The model could have", f"Ask for fewer {fewer}.")


def _greedy_loads(weight: np.ndarray, capacity: np.ndarray) -> np.ndarray:
    """Each job goes where it overloads least, and among such machines where it is lightest."""
    loads = np.zeros_like(capacity)
    for job in weight.T:
        excess = np.maximum(loads + job - capacity, 0)
        machine = np.lexsort([job, excess])[0]
        loads[machine] += job[machine]
    return loads
