"""The masters by solver name, for the column-generation driver."""

from collections.abc import Mapping, Sequence
from typing import Any

from lpmodels.inputs.arrays import binary_labels, finite_vector, row_weights
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.lad.losses import Pinball
from lpmodels.lad.margin import MarginProblem
from lpmodels.lad.margin_model import slack_costs
from lpmodels.lad.newton_master import NewtonMaster, SmoothProblem
from lpmodels.lad.penalised import PenalisedProblem
from lpmodels.lad.problem import RuleProblem
from lpmodels.lad.pyomo_master import PyomoMaster
from lpmodels.lad.rounded_master import RoundedMaster
from lpmodels.lad.warm_master import WarmMaster
from lpmodels.pricing.pricer import Column
from lpmodels.pricing.table import BinaryTable
from solvers.column_generation import Master, MasterSolution, Priced
from solvers.native.threads import one_blas_thread
from solvers.registry import require

AnyMaster = PyomoMaster | WarmMaster | RoundedMaster | NewtonMaster


def require_master(solver: str, kind: str) -> str:
    """The general solver of this name, if it can solve a master of this kind."""
    return require(solver, duals=True, quadratic=kind == "quadratic", nonlinear=kind == "nonlinear")


def master_for(
    problem: RuleProblem, solver: str, options: Mapping[str, Any] | None, warm: bool = True
) -> AnyMaster:
    smooth = problem.kind != "linear"
    if smooth and solver in ("auto", "newton") and warm:
        if options:
            raise ValueError("newton takes no solver_options. Name a general solver to pass some.")
        assert isinstance(problem, SmoothProblem)
        return NewtonMaster(problem)
    name = require_master(solver, problem.kind)
    if name != "highs" or not warm or problem.kind != "linear":
        return PyomoMaster(problem, name, options)
    if solver == "auto" and problem.large:
        return RoundedMaster(problem, options)
    return WarmMaster(problem, options)


class _Master:
    """A ``Master`` whose solutions hold ``values``: a signed weight for each conjunction."""

    def __init__(self, inner: Master) -> None:
        self._inner, self.maximize = inner, inner.maximize

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        with one_blas_thread():
            return self._inner.solve(time_limit)

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        return self._inner.bound(solution, priced)

    def add(self, columns: Sequence[Column]) -> int:
        return self._inner.add(columns)


class MarginMaster(_Master):
    """``margin_master`` over the columns generated so far.

    With HiGHS and ``warm=True`` it is the tuned master. Otherwise the Pyomo model is built and
    solved anew in each round.
    """

    def __init__(
        self,
        B: Any,
        y: Any,
        *,
        C: float | None = None,
        nu: float | None = None,
        sample_weight: Any = None,
        solver: str = "auto",
        solver_options: Mapping[str, Any] | None = None,
        warm: bool = True,
    ) -> None:
        table = BinaryTable.from_matrix(B)
        weights = row_weights(sample_weight, table.rows)
        labels = binary_labels(y, weights)
        problem = MarginProblem(table, labels, slack_costs(labels, weights, C, nu))
        super().__init__(master_for(problem, solver, solver_options, warm))


class LARMaster(_Master):
    """``lar_master`` over the columns generated so far; ``warm`` as for ``MarginMaster``."""

    def __init__(
        self,
        B: Any,
        y: Any,
        *,
        penalty: float = 0.0,
        signed: bool = False,
        sample_weight: Any = None,
        solver: str = "auto",
        solver_options: Mapping[str, Any] | None = None,
        warm: bool = True,
    ) -> None:
        check_number("penalty", penalty, least=0)
        check_choice("signed", signed, [False, True])
        table = BinaryTable.from_matrix(B)
        y, weights = finite_vector(y, table.rows, "y"), row_weights(sample_weight, table.rows)
        problem = PenalisedProblem(table, Pinball(y, weights), penalty, signed)
        super().__init__(master_for(problem, solver, solver_options, warm))
