"""The instances of ``LPMODELS_DATA/decomposition``, as the .lp and .dec files that solvers read."""

import math
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyomo.environ as pyo
from pyomo.repn.plugins.lp_writer import LPWriter

from lpmodels.datasets.compact import assignment_model, colouring_model, packing_model

_BLOCK_ROWS = {"within", "differ", "used"}  # the constraints whose first index is their block


def _integers(file: Path) -> np.ndarray:
    return np.array(file.read_text().split(), dtype=int)


def _assignment(file: Path) -> pyo.ConcreteModel:
    """The numbers of machines and jobs, the costs, the weights, and the capacities."""
    numbers = _integers(file)
    machines, jobs = numbers[:2]
    cost, weight = numbers[2:-machines].reshape(2, machines, jobs)
    return assignment_model(cost, weight, numbers[-machines:].tolist())


def _bin_packing(file: Path) -> pyo.ConcreteModel:
    """The number of items, the capacity, and each weight."""
    numbers = _integers(file).tolist()
    return packing_model(numbers[2:], [1] * numbers[0], capacity=numbers[1])


def _cutting_stock(file: Path) -> pyo.ConcreteModel:
    """The number of widths, the roll's width, and each width with its demand."""
    numbers = _integers(file)
    widths, demands = numbers[2:].reshape(-1, 2).T.tolist()
    return packing_model(widths, demands, capacity=int(numbers[1]))


def _colouring(file: Path) -> pyo.ConcreteModel:
    """A graph in the DIMACS format, whose vertices count from 1."""
    vertices, edges = 0, []
    for line in file.read_text().splitlines():
        match line.split():
            case ["p", _, count, _]:
                vertices = int(count)
            case ["e", u, v]:
                edges.append((int(u) - 1, int(v) - 1))
    return colouring_model(vertices, edges)


def _p_median(file: Path) -> pyo.ConcreteModel:
    """Capacitated p-median, with distances rounded down.

    The file has the instance's number and optimum, the numbers of points and medians, and the
    capacity. Each point then has its number, two coordinates and a demand.
    """
    numbers = _integers(file)
    medians, capacity = numbers[3:5].tolist()
    table = numbers[5:].reshape(-1, 4)
    place, demand, points = table[:, 1:3].tolist(), table[:, 3].tolist(), range(len(table))
    m = pyo.ConcreteModel("p_median")
    m.x = pyo.Var(points, points, domain=pyo.Binary)  # median k serves point i
    m.y = pyo.Var(points, domain=pyo.Binary)
    m.objective = pyo.Objective(
        expr=sum(math.floor(math.dist(place[k], place[i])) * x for (k, i), x in m.x.items())
    )
    m.served = pyo.Constraint(points, rule=lambda m, i: pyo.quicksum(m.x[:, i]) == 1)
    m.opened = pyo.Constraint(expr=pyo.quicksum(m.y.values()) == medians)
    m.within = pyo.Constraint(
        points,
        rule=lambda m, k: sum(demand[i] * m.x[k, i] for i in points) - capacity * m.y[k] <= 0,
    )
    return m


READERS: dict[str, Callable[[Path], pyo.ConcreteModel]] = {
    "gap": _assignment,
    "binpacking": _bin_packing,
    "cuttingstock": _cutting_stock,
    "colouring": _colouring,
    "cpmp": _p_median,
}


def model_file(source: Path, folder: Path) -> Path:
    """The instance's model file, with its .dec beside it. One that is in the folder is kept."""
    family = source.parent.name
    if family == "dec":
        return source
    file = folder / f"{family}-{source.stem}.lp"
    if not file.with_suffix(".dec").exists():
        write(READERS[family](source), file)
    return file


def write(model: pyo.ConcreteModel, file: Path) -> None:
    """Write the .lp file, and then the .dec file with the names that the rows have in it."""
    with file.open("w") as text:
        names = LPWriter().write(model, text, symbolic_solver_labels=True).symbol_map.byObject
    master, blocks = [], defaultdict(list)
    for row in model.component_data_objects(pyo.Constraint):
        if row.parent_component().name in _BLOCK_ROWS:
            blocks[np.ravel(row.index())[0]].append(names[id(row)])
        else:
            master.append(names[id(row)])
    lines = ["PRESOLVED", "0", "NBLOCKS", str(len(blocks))]
    for number, rows in enumerate(blocks.values(), start=1):
        lines += [f"BLOCK {number}", *rows]
    lines += ["MASTERCONSS", *master]
    file.with_suffix(".dec").write_text("\n".join(lines) + "\n")
