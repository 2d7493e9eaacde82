"""Which engine solves a problem, and the public masters for the column-generation driver."""

from collections.abc import Mapping, Sequence
from typing import Any

from lpmodels.core.engines import match_engine
from lpmodels.core.estimator import Solving
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.lad.engines.newton import NewtonMaster
from lpmodels.lad.engines.pool import Engine
from lpmodels.lad.engines.reference import PyomoMaster
from lpmodels.lad.engines.simplex import SimplexMaster
from lpmodels.lad.engines.smoothed import SmoothedMaster
from lpmodels.lad.models.margin import checked_margin
from lpmodels.lad.models.problem import RuleProblem
from lpmodels.lad.models.regression import checked_lar
from lpmodels.pricing.conjunction import Conjunction
from lpmodels.pricing.pricer import Column
from lpmodels.solvers.generation.rounds import MasterSolution, Priced

_ENGINES: tuple[type[Engine], ...] = (
    SmoothedMaster,
    SimplexMaster,
    NewtonMaster,
    PyomoMaster,
)  # the last takes anything


def engine_for(problem: RuleProblem, solving: Solving) -> Engine:
    """The first that accepts the problem under the solver's name."""
    return match_engine(_ENGINES, problem, solving)(problem, solving)


class _Master:
    """A ``Master`` whose solutions hold ``values``: a signed weight for each conjunction."""

    def __init__(self, problem: RuleProblem, solving: Solving) -> None:
        self._inner, self.maximize = engine_for(problem, solving), problem.maximize

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        """Solve over the columns so far. A failure raises.

        Parameters
        ----------
        time_limit : float or None
            Seconds.

        Returns
        -------
        MasterSolution or None
            None if time ran out.
        """
        with one_blas_thread():
            return self._inner.solve(time_limit)

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        """Turn the pricers' bounds into a bound on the optimum over all columns.

        Parameters
        ----------
        solution : MasterSolution
            The one whose duals were priced.
        priced : Priced
            What the exact pricers found, with their bounds in order.

        Returns
        -------
        float
            Infinitely good if there is none, and infinitely bad if the master is infeasible.
        """
        return self._inner.bound(solution, priced)

    def add(self, columns: Sequence[tuple[int, Conjunction]]) -> int:
        """Take the columns that are new.

        Parameters
        ----------
        columns : list
            Pairs of a sign, +1 or -1, and a ``Conjunction``.

        Returns
        -------
        int
            How many were new.
        """
        return self._inner.add([Column(*column) for column in columns])


class MarginMaster(_Master):
    """``margin_master`` over the columns generated so far, for ``generate_columns``.

    Its solutions' ``values`` hold a signed weight for each conjunction.

    Parameters
    ----------
    B, y, C, nu, loss, literal_cost, sample_weight
        As in ``margin_master``.
    solver : str
        "auto", "newton" for a smooth loss, or any solver that gives duals.
    solver_options : dict or None
        For that solver.
    warm : bool
        Whether HiGHS and Newton's method go on from each round's solution. Otherwise the solver is
        given the Pyomo model in each round.

    Examples
    --------
    >>> import lpmodels as lp
    >>> B = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> master = lp.MarginMaster(B, [0, 0, 0, 1], C=10)
    >>> print(lp.generate_columns(master, lp.ConjunctionPricer(B, max_degree=2)).status)
    optimal
    """

    def __init__(
        self,
        B: Any,
        y: Any,
        *,
        C: float | None = None,
        nu: float | None = None,
        loss: str = "hinge",
        literal_cost: float = 0.0,
        sample_weight: Any = None,
        solver: str = "auto",
        solver_options: Mapping[str, Any] | None = None,
        warm: bool = True,
    ) -> None:
        problem = checked_margin(B, y, C, nu, loss, literal_cost, sample_weight)
        super().__init__(problem, Solving(solver=solver, solver_options=solver_options, warm=warm))


class LARMaster(_Master):
    """``lar_master`` over the columns generated so far, for ``generate_columns``.

    Its solutions' ``values`` hold a signed weight for each conjunction.

    Parameters
    ----------
    B, y, penalty, signed, loss, quantile, delta, literal_cost, sample_weight
        As in ``lar_master``.
    solver : str
        "auto", "newton" for a smooth loss, or any solver that gives duals.
    solver_options : dict or None
        For that solver.
    warm : bool
        Whether HiGHS and Newton's method go on from each round's solution. Otherwise the solver is
        given the Pyomo model in each round.

    Examples
    --------
    >>> import lpmodels as lp
    >>> B = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> master = lp.LARMaster(B, [1, 1, 1, 5], penalty=0.5)
    >>> round(lp.generate_columns(master, lp.ConjunctionPricer(B, max_degree=2)).objective, 6)
    2.0
    """

    def __init__(
        self,
        B: Any,
        y: Any,
        *,
        penalty: float = 0.0,
        signed: bool = False,
        loss: str = "auto",
        quantile: float | None = None,
        delta: float | str = "auto",
        literal_cost: float = 0.0,
        sample_weight: Any = None,
        solver: str = "auto",
        solver_options: Mapping[str, Any] | None = None,
        warm: bool = True,
    ) -> None:
        options = (penalty, signed, loss, quantile, delta, literal_cost, sample_weight)
        problem = checked_lar(B, y, *options)
        super().__init__(problem, Solving(solver=solver, solver_options=solver_options, warm=warm))
