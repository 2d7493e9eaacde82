"""Pricers by name: for one problem, and for the column-generation driver."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lpmodels.inputs.arrays import finite_vector
from lpmodels.inputs.parameters import check_number
from lpmodels.pricing.bnb import BranchAndBound
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction
from lpmodels.pricing.milp import MilpSearch
from lpmodels.pricing.problem import Admissible, PricingProblem
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Priced
from lpmodels.solvers.registry import normal_name, require
from lpmodels.solvers.result import Status


class Column(NamedTuple):
    """A conjunction that raises the score (sign +1) or lowers it (sign -1)."""

    sign: int
    conjunction: Conjunction


@dataclass(frozen=True)
class Prices:
    """A column improves if it covers more than ``floors[sign]`` of ``sign * weights``."""

    weights: np.ndarray
    floors: Mapping[int, float]
    literal_cost: float = 0.0  # taken off that sum for each literal


@dataclass(frozen=True, kw_only=True)
class BestConjunction:
    """The best conjunction found, the weight that it covers, and a bound on any other's."""

    conjunction: Conjunction
    value: float
    bound: float
    status: Status


def require_pricer(name: str) -> str:
    """The pricer's name, or an error that lists those that would do."""
    if normal_name(name) in ("bnb", "auto"):
        return "bnb"
    try:
        return require(name, integers=True)
    except ValueError as error:
        raise ValueError(f"{error} Pricing also takes 'bnb'.") from None


def searcher(table: BinaryTable, solver: str) -> BranchAndBound | MilpSearch:
    return BranchAndBound(table) if require_pricer(solver) == "bnb" else MilpSearch(table, solver)


class TablePricer:
    """Solves (S1) once for each sign that a master asks about."""

    def __init__(self, table: BinaryTable, limits: Mapping[int, Admissible], solver: str) -> None:
        self._limits = limits
        self._searcher = searcher(table, solver)

    def price(self, duals: Prices, time_limit: float | None) -> Priced:
        """Columns above their floors, and for each sign a bound that is at least its floor."""
        clock, columns, bounds = Clock(time_limit), [], []
        for sign, floor in duals.floors.items():
            request = PricingProblem(
                weights=sign * duals.weights,
                limits=self._limits[sign],
                floor=floor,
                literal_cost=duals.literal_cost,
            )
            finds = self._searcher.find(request, clock)
            columns += [Column(sign, conjunction) for conjunction in finds.values]
            bounds.append(finds.bound)
        return Priced(columns=columns, bounds=bounds)


class ConjunctionPricer(TablePricer):
    """The pricer of ``MarginMaster`` and ``LARMaster``: ``"bnb"`` or a MILP solver, by name."""

    def __init__(self, B: Any, *, max_degree: int | None = None, solver: str = "bnb") -> None:
        check_number("max_degree", max_degree, least=0, whole=True, also=[None])
        limits = Admissible(max_degree=max_degree)
        super().__init__(BinaryTable.from_matrix(B), {1: limits, -1: limits}, solver)


def best_conjunction(
    B: Any,
    weights: Any,
    *,
    max_degree: int | None = None,
    literal_cost: float = 0.0,
    min_coverage: float = 0.0,
    min_purity: float = 0.0,
    members: Any = None,
    solver: str = "bnb",
    time_limit: float | None = None,
) -> BestConjunction:
    """Solve (S1): the conjunction whose covered rows have the greatest sum of ``weights``.

    The options are those of ``pricing_model``. The empty conjunction takes part if it is pure
    enough, and one that covers no row always does, with value 0.
    """
    check_number("literal_cost", literal_cost, least=0)
    check_number("time_limit", time_limit, least=0, also=[None])
    clock, table = Clock(time_limit), BinaryTable.from_matrix(B)
    weights = finite_vector(weights, table.rows, "weights")
    limits = Admissible.checked(table.rows, max_degree, min_coverage, min_purity, members)
    values = {NEVER: 0.0}
    if not min_purity or limits.admit(ALWAYS, table):
        values = {ALWAYS: float(weights.sum())} | values
    request = PricingProblem(
        weights=weights,
        limits=limits,
        floor=max(values.values()),
        literal_cost=literal_cost,
        exact=True,
    )
    finds = searcher(table, solver).find(request, clock)
    conjunction, value = max((values | finds.values).items(), key=lambda find: find[1])
    proved = finds.bound - value <= 1e-8 * np.abs(weights).sum()
    status = Status.OPTIMAL if proved else Status.TIME_LIMIT if time_limit is not None else None
    return BestConjunction(
        conjunction=conjunction,
        value=float(value),
        bound=finds.bound,
        status=status or Status.FEASIBLE,
    )
