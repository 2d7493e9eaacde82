"""The masters by solver name, for the column-generation driver."""

from collections.abc import Mapping, Sequence
from typing import Any

from lpmodels.lad.margin import MarginProblem
from lpmodels.lad.margin_model import margin_inputs
from lpmodels.lad.newton_master import NewtonMaster, SmoothProblem
from lpmodels.lad.penalised import PenalisedProblem
from lpmodels.lad.penalised_model import check_charges, regression_inputs
from lpmodels.lad.problem import RuleProblem
from lpmodels.lad.pyomo_master import PyomoMaster
from lpmodels.lad.quadratic_margin import QuadraticMarginProblem
from lpmodels.lad.rounded_master import RoundedMaster
from lpmodels.lad.warm_master import WarmMaster
from lpmodels.pricing.conjunction import Conjunction
from lpmodels.pricing.pricer import Column
from solvers.column_generation import Master, MasterSolution, Priced
from solvers.native.threads import one_blas_thread
from solvers.registry import normal_name, require

AnyMaster = PyomoMaster | WarmMaster | RoundedMaster | NewtonMaster


def master_solver(kind: str, solver: str, warm: bool = True) -> str:
    """The solver that a name stands for, on a master of this kind."""
    if kind != "linear" and warm and normal_name(solver) in ("auto", "newton"):
        return "newton"
    return require(solver, duals=True, quadratic=kind == "quadratic", nonlinear=kind == "nonlinear")


def master_for(
    problem: RuleProblem, solver: str, options: Mapping[str, Any] | None, warm: bool = True
) -> AnyMaster:
    name = master_solver(problem.kind, solver, warm)
    if name == "newton":
        if options:
            raise ValueError("newton takes no solver_options. Name a general solver to pass some.")
        assert isinstance(problem, SmoothProblem)
        return NewtonMaster(problem)
    if name != "highs" or not warm or problem.kind != "linear":
        return PyomoMaster(problem, name, options)
    if normal_name(solver) == "auto" and problem.large:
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

    def add(self, columns: Sequence[tuple[int, Conjunction]]) -> int:
        return self._inner.add([Column(*column) for column in columns])


class MarginMaster(_Master):
    """``margin_master`` over the columns generated so far.

    With ``warm=True``, HiGHS and Newton's method go on from each round's solution. Otherwise the
    Pyomo model is built and solved anew in each round.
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
        inputs = margin_inputs(B, y, C, nu, loss, literal_cost, sample_weight)
        kind = QuadraticMarginProblem if loss == "squared_hinge" else MarginProblem
        problem = kind(*inputs, literal_cost)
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
        loss: str = "auto",
        quantile: float | None = None,
        delta: float | str = "auto",
        literal_cost: float = 0.0,
        sample_weight: Any = None,
        solver: str = "auto",
        solver_options: Mapping[str, Any] | None = None,
        warm: bool = True,
    ) -> None:
        check_charges(penalty, literal_cost)
        inputs = regression_inputs(B, y, signed, loss, quantile, delta, sample_weight)
        problem = PenalisedProblem(*inputs, penalty, signed, literal_cost)
        super().__init__(master_for(problem, solver, solver_options, warm))
