"""A ``ModelPricer`` as a block: on arrays if it is linear, and otherwise through Pyomo."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.solvers.checks import answers
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.blocks.base import Block, Found
from lpmodels.solvers.generation.blocks.boxes import Best, best_in_boxes
from lpmodels.solvers.generation.blocks.custom import checked_bound, checked_most, columns_of
from lpmodels.solvers.generation.blocks.linear import LinearBlock
from lpmodels.solvers.generation.columns import Column, Prices
from lpmodels.solvers.generation.model_master import MasterRows
from lpmodels.solvers.generation.model_pricer import Assignment, ModelPricer
from lpmodels.solvers.model.expressions import terms_of
from lpmodels.solvers.model.problem import Problem


def block_of(pricer: ModelPricer, rows: MasterRows) -> "LinearBlock | PyomoBlock":
    """From the model as it stands. A pricer whose ``price`` was replaced has that called."""
    problem, positions = pricer._read(), rows.positions(pricer.rows)
    terms = [terms_of(expression, quadratic=False) for expression in pricer.expressions]
    replaced = getattr(pricer.price, "__func__", None) is not ModelPricer.price
    if replaced or not all(each.is_linear() for each in terms):
        return PyomoBlock(pricer, problem, rows)

    place = {id(variable): j for j, variable in enumerate(problem.variables)}
    starts = np.cumsum([0, *(len(each.linear_vars) for each in terms)])
    variables = [place[id(x)] for each in terms for x in each.linear_vars]
    slopes = np.array([a for each in terms for a in each.linear_coefs], float)
    matrix = sparse.csr_array((slopes, variables, starts), shape=(len(terms), len(place)))
    constants = np.array([each.constant for each in terms], float)
    if not np.isfinite(slopes.sum() + constants.sum()):
        raise ValueError("A pricer's cost or coefficient is NaN or infinite. Replace it.")
    active = np.flatnonzero(positions >= 0)
    shape = len(rows.rows), len(terms)
    factors = rows.factors[positions[active]]
    into_rows = sparse.csr_array((factors, (positions[active], active + 1)), shape)
    costs = rows.sign * matrix[[0]].toarray().ravel()
    return LinearBlock(
        replace(problem, c=costs, offset=rows.sign * constants[0]),
        into_rows @ matrix,
        into_rows @ constants,
        most=checked_most(pricer.most),
        solver=pricer.solver,
        options=pricer.solver_options,
    )


class PyomoBlock(Block):
    """It lends the node's bounds to the model's variables, and calls the pricer's ``price``."""

    def __init__(self, pricer: ModelPricer, problem: Problem, rows: MasterRows) -> None:
        super().__init__(problem.lower, problem.upper, problem.integer)
        self._pricer, self.problem, self._rows = pricer, problem, rows
        self.most, self.whole_costs = checked_most(pricer.most), pricer.whole_costs
        self.least_cost = min(rows.sign * end for end in pricer.cost_range)

    def price(self, prices: Prices, enough: float, clock: Clock) -> Found:
        duals, columns = self._rows.duals(prices), list[Column]()

        def best(lower: np.ndarray, upper: np.ndarray) -> Best:
            if (lower > upper).any():
                return Best([], -math.inf, -math.inf)
            with self._within(lower, upper):
                priced = self._pricer.price(duals, clock.left)
            found = [self.adopted(given) for given in columns_of(priced)]
            bound = checked_bound(type(self._pricer).__name__, priced, found, prices)
            columns.extend(found)
            if not found or (point := found[0].point) is None:
                return Best([], -math.inf, bound)
            return Best([point], prices.gain(found[0]), bound)

        boxes = [(prices.boxes[k], box) for k, box in self.boxes if prices.boxes[k]]
        bound = best_in_boxes(best, self.lower, self.upper, boxes, clock).bound
        return Found(columns, bound)

    @contextmanager
    def _within(self, lower: np.ndarray, upper: np.ndarray) -> Iterator[None]:
        problem = self.problem
        narrowed = np.flatnonzero((lower > problem.lower) | (upper < problem.upper)).tolist()
        before = [(problem.variables[j].lower, problem.variables[j].upper) for j in narrowed]
        for j in narrowed:
            problem.variables[j].bounds = float(lower[j]), float(upper[j])
        try:
            yield
        finally:
            for j, bounds in zip(narrowed, before, strict=True):
                problem.variables[j].bounds = bounds

    def adopted(self, given: Any) -> Column:
        column = self._rows.column(given, self.number)
        if isinstance(given.label, Assignment) and given.label.pricer is self._pricer:
            column.point = np.array([given.label[x] for x in self.problem.variables], float)
        else:  # a replaced ``price`` has made a column of its own, or a heuristic has
            self.branches &= bool(self.heuristics)
        return column

    def column(self, point: np.ndarray, ray: bool = False) -> Column:
        answers.assign(self.problem.variables, point.tolist())
        return self.adopted(self._pricer._column())


def point_of(block: LinearBlock | PyomoBlock, label: Assignment) -> np.ndarray | None:
    """An earlier run's column as a point of the block, or None if the model no longer allows it."""
    problem = block.problem
    fixed = (x for x in label.pricer.model.component_data_objects(pyo.Var) if x.fixed)
    if label.ray or any(label[x] != x.value for x in fixed):
        return None
    point = np.array([label[x] for x in problem.variables], float)
    if (point != answers.nearest_in_domain(problem, point)).any():
        return None
    return None if answers.violation(problem, point, tolerance=1e-9) else point
