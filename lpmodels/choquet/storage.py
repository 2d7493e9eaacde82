"""A fitted choquistic classifier as plain data, without its training rows."""

from dataclasses import dataclass

import numpy as np
from pydantic import ConfigDict, FiniteFloat, with_config

from lpmodels.choquet.capacity import Capacity
from lpmodels.choquet.criterion import Criterion
from lpmodels.choquet.estimator import ChoquisticClassifier
from lpmodels.choquet.fitting import Fit
from lpmodels.choquet.observed import ObservedCapacity
from lpmodels.choquet.problem import Solution
from lpmodels.choquet.scaler import CriteriaScaler
from lpmodels.choquet.tuning import Tuning
from lpmodels.tuning import Candidate
from solvers.result import Status


@dataclass(frozen=True, kw_only=True)
class Mass:
    criteria: tuple[str, ...]
    mass: FiniteFloat


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, kw_only=True)
class State:
    """``named`` says whether the names are the user's own, and ``order`` ranks the classes.

    The capacity is ``mobius`` and ``maxima``, or else its ``known`` values.
    """

    classes: list[bool] | list[int] | list[float] | list[str]
    order: list[int]
    named: bool
    criteria: tuple[Criterion, ...]
    mobius: list[Mass]
    maxima: list[Mass]
    known: list[Mass]
    constraints: str
    k: int
    gamma: FiniteFloat
    b: list[FiniteFloat]
    penalty: FiniteFloat
    threshold: str
    scale: str | None
    path: tuple[Candidate, ...]
    objective: float
    bound: float
    status: Status
    solver: str
    iterations: int

    def __post_init__(self) -> None:
        if len(self.classes) < 2 or self.classes != np.unique(self.classes).tolist():
            raise ValueError("the classes must be two or more, distinct and sorted")
        if sorted(self.order) != list(range(len(self.classes))):
            raise ValueError("order must rank each class once")
        if len(self.b) != len(self.classes) - 1 or (np.diff(self.b) <= 0).any():
            raise ValueError("b must hold a rising threshold between every two classes")
        if self.gamma < 0:
            raise ValueError("gamma is negative")


def state_of(estimator: ChoquisticClassifier) -> State:
    fit, capacity = estimator._fit, estimator.capacity_
    known = capacity.known if isinstance(capacity, ObservedCapacity) else {}
    return State(
        classes=estimator.classes_.tolist(),
        order=estimator._order.tolist(),
        named=hasattr(estimator, "feature_names_in_"),
        criteria=estimator._scaler._criteria,
        mobius=_listed({} if known else capacity.minima),
        maxima=_listed({} if known else capacity.maxima),
        known=_listed(known),
        constraints=estimator.constraints_,
        k=estimator.k_,
        gamma=fit.solution.gamma,
        b=fit.solution.b.tolist(),
        penalty=estimator.penalty_,
        threshold=estimator.threshold_,
        scale=estimator.scale_,
        path=estimator._tuning.candidates,
        objective=fit.objective,
        bound=fit.bound,
        status=fit.status,
        solver=estimator.solver_,
        iterations=fit.iterations,
    )


def restore(estimator: ChoquisticClassifier, state: State) -> None:
    """Make a new estimator the fitted one that ``state`` describes."""
    used = [each.name for each in state.criteria if not each.unused]
    mobius, maxima, known = (
        {each.criteria: each.mass for each in listed}
        for listed in (state.mobius, state.maxima, state.known)
    )
    capacity = (
        ObservedCapacity(known, criteria=used)
        if known
        else Capacity(mobius, maxima=maxima, criteria=used)
    )
    if not capacity.is_monotone():
        raise ValueError("the capacity is not monotone")
    estimator.n_features_in_ = len(state.criteria)
    if state.named:
        estimator.feature_names_in_ = np.array([each.name for each in state.criteria], dtype=object)
    text = isinstance(state.classes[0], str)
    estimator.classes_ = np.array(state.classes, dtype=object if text else None)
    estimator._order = np.array(state.order)
    estimator._scaler = CriteriaScaler()
    estimator._scaler._keep(state.criteria)
    estimator._tuning = Tuning(penalty=state.penalty, candidates=state.path)
    estimator._problem = None
    estimator.threshold_, estimator.scale_ = state.threshold, state.scale
    estimator.constraints_, estimator.k_ = state.constraints, state.k
    estimator.solver_ = state.solver
    fit = Fit(
        solution=Solution(capacity=capacity, gamma=state.gamma, b=np.array(state.b)),
        objective=state.objective,
        bound=state.bound,
        status=state.status,
        iterations=state.iterations,
    )
    estimator._keep(fit)


def _listed(numbers: dict[tuple[str, ...], float]) -> list[Mass]:
    return [Mass(criteria=T, mass=number) for T, number in numbers.items()]
