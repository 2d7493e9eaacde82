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
    """What ``best_conjunction`` found.

    Attributes
    ----------
    conjunction : Conjunction
        The best one found.
    value : float
        The weight that it covers, less the cost of its literals.
    bound : float
        No conjunction has a greater value.
    status : Status
        "optimal" if the value meets the bound, else "time_limit" or "feasible".
    """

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
    """Solves problem (S1) of Bonates (2009) once for each sign that a master asks about."""

    def __init__(self, table: BinaryTable, limits: Mapping[int, Admissible], solver: str) -> None:
        self._limits = limits
        self._searcher = searcher(table, solver)

    def price(self, duals: Prices, time_limit: float | None) -> Priced:
        """Search for conjunctions that would improve the master.

        Parameters
        ----------
        duals : Prices
            The ``duals`` of the master's solution: the rows' weights, and for each sign the floor
            that a conjunction's sum must pass.
        time_limit : float or None
            Seconds for the search.

        Returns
        -------
        Priced
            The columns above their floors, and for each sign a bound that is at least its floor.
        """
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
    """The pricer of ``MarginMaster`` and ``LARMaster``.

    Parameters
    ----------
    B : DataFrame or array
        A matrix of 0, 1 and NaN for unknown, such as ``Binarizer`` makes.
    max_degree : int or None
        The most literals in a conjunction. None is no limit.
    solver : str
        "bnb" for the package's own branch and bound, or the name of a MILP solver.

    Examples
    --------
    >>> import lpmodels as lp
    >>> B = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> master = lp.LARMaster(B, [1, 1, 1, 5])
    >>> outcome = lp.generate_columns(master, lp.ConjunctionPricer(B, max_degree=2))
    >>> print(outcome.status, abs(outcome.objective) < 1e-6)
    optimal True
    """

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
    """Find the conjunction whose covered rows have the greatest sum of ``weights``.

    This is problem (S1) of Bonates (2009). The empty conjunction takes part if it is pure enough,
    and one that covers no row always does, with value 0.

    Parameters
    ----------
    B : DataFrame or array
        A matrix of 0, 1 and NaN for unknown, such as ``Binarizer`` makes.
    weights : array
        What covering each row is worth. It may be negative.
    max_degree : int or None
        The most literals in a conjunction. None is no limit.
    literal_cost : float
        Taken off the sum for each literal.
    min_coverage : float
        The least share of all rows to cover.
    min_purity : float
        The least share of the covered rows that must be ``members``.
    members : array of bool, optional
        The rows that count towards ``min_purity``.
    solver : str
        "bnb" for the package's own branch and bound, or the name of a MILP solver.
    time_limit : float, optional
        Seconds for the search.

    Returns
    -------
    BestConjunction
        The conjunction, its value, a bound on any other's, and the status.

    Examples
    --------
    >>> import lpmodels as lp
    >>> B = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> best = lp.best_conjunction(B, [-1, -1, 3, -2])
    >>> print(best.conjunction, best.value, best.status, sep=", ")
    x1 and not x2, 3.0, optimal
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
    if proved:
        status = Status.OPTIMAL
    elif time_limit is not None:
        status = Status.TIME_LIMIT
    else:
        status = Status.FEASIBLE
    return BestConjunction(
        conjunction=conjunction,
        value=float(value),
        bound=finds.bound,
        status=status,
    )
