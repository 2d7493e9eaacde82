"""A fitted choquistic classifier as plain data, without its training rows."""

from dataclasses import dataclass

import numpy as np
from pydantic import ConfigDict, FiniteFloat, with_config

from lpmodels.choquet.capacity import Capacity
from lpmodels.choquet.criterion import Criterion, in_use
from lpmodels.choquet.estimator import ChoquisticClassifier
from lpmodels.choquet.fitted import Fitted
from lpmodels.choquet.fitting import Fit
from lpmodels.choquet.observed import ObservedCapacity
from lpmodels.choquet.problem import Solution
from lpmodels.choquet.tuning import Tuning
from lpmodels.inputs.classes import stored_classes
from lpmodels.inputs.frames import record_inputs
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
    fitted = estimator._fitted
    fit, capacity = fitted.fit, fitted.solution.capacity
    known = capacity.known if isinstance(capacity, ObservedCapacity) else {}
    return State(
        classes=fitted.classes.tolist(),
        order=fitted.order.tolist(),
        named=hasattr(estimator, "feature_names_in_"),
        criteria=fitted.criteria,
        mobius=_listed({} if known else capacity.minima),
        maxima=_listed({} if known else capacity.maxima),
        known=_listed(known),
        constraints=fitted.constraints,
        k=fitted.k,
        gamma=fit.solution.gamma,
        b=fit.solution.b.tolist(),
        penalty=fitted.tuning.penalty,
        threshold=fitted.threshold,
        scale=fitted.scale,
        path=fitted.tuning.candidates,
        objective=fit.objective,
        bound=fit.bound,
        status=fit.status,
        solver=fitted.solver,
        iterations=fit.iterations,
    )


def restore(estimator: ChoquisticClassifier, state: State) -> None:
    """Make a new estimator the fitted one that ``state`` describes."""
    used = [each.name for each in in_use(state.criteria)]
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
    fit = Fit(
        solution=Solution(capacity=capacity, gamma=state.gamma, b=np.array(state.b)),
        objective=state.objective,
        bound=state.bound,
        status=state.status,
        iterations=state.iterations,
    )
    fitted = Fitted(
        classes=stored_classes(state.classes),
        order=np.array(state.order),
        criteria=state.criteria,
        scale=state.scale,
        constraints=state.constraints,
        k=state.k,
        threshold=state.threshold,
        solver=state.solver,
        tuning=Tuning(penalty=state.penalty, candidates=state.path),
        fit=fit,
    )
    record_inputs(estimator, [each.name for each in state.criteria], state.named)
    estimator._keep(fitted, None)


def _listed(numbers: dict[tuple[str, ...], float]) -> list[Mass]:
    return [Mass(criteria=T, mass=number) for T, number in numbers.items()]
