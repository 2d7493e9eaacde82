"""Pricing by a MILP solver."""

import numpy as np

from lpmodels.pricing.model import build_pricing, chosen_conjunction
from lpmodels.pricing.problem import PricedConjunctions, PricingProblem
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.registry import require
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve


class MilpSearch:
    """Solves the tight MILP, which gives one conjunction a call."""

    def __init__(self, table: BinaryTable, solver: str) -> None:
        self._table = table
        self._solver = require(solver, integers=True)

    def find(self, request: PricingProblem, clock: Clock) -> PricedConjunctions:
        weights, floor = request.weights, request.floor
        if not self._table.names or not (weights > 0).any():
            return PricedConjunctions({}, floor)
        bound = max(floor, float(weights[weights > 0].sum()))
        unit = float(np.abs(weights[weights != 0]).mean())  # solvers' tolerances are absolute
        model = build_pricing(
            self._table, weights / unit, request.limits, "tight", request.literal_cost / unit
        )
        if clock.expired:
            return PricedConjunctions({}, bound)
        result = solve(model, self._solver, time_limit=clock.left)
        if request.limits.min_purity and result.status.startswith(Status.INFEASIBLE):
            return PricedConjunctions({}, floor)  # no pattern is pure enough
        if result.status not in (Status.OPTIMAL, Status.TIME_LIMIT, Status.FEASIBLE):
            raise SolverError(f"{self._solver} ended a pricing problem as {result.status}.")
        if result.bound is not None:
            bound = min(bound, max(floor, result.bound * unit))
        if result.objective is None:
            return PricedConjunctions({}, bound)
        conjunction = chosen_conjunction(model)
        value = float(weights[self._table.cover(conjunction)].sum())
        value -= request.literal_cost * conjunction.degree
        return PricedConjunctions({conjunction: value} if value > floor else {}, max(bound, value))
