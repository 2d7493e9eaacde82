"""The schema of a saved Choquet model, and its conversion to and from the fitted model."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.features.criterion import Criterion, in_use
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.scores import LOSSES
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.utilities import Learned
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.core.edits import Edit
from lpmodels.core.records import (
    Classes,
    QuantityKind,
    Record,
    SavedCandidate,
    SavedEdit,
    Share,
    StatusName,
)
from lpmodels.inputs.classes import stored_classes
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Candidate, Tuned


class SavedCriterion(Record):
    name: str
    levels: tuple[str, ...] | None
    knots: tuple[float, ...]
    heights: tuple[float, ...]
    fill: float | None
    blank: float | None
    expected: float | None
    special: tuple[tuple[float, float], ...]
    direction: Literal[1, -1]
    inferred: bool
    unused: Literal["constant", "identifier", "noise"] | None
    kind: QuantityKind


class Mass(Record):
    criteria: tuple[str, ...]
    mass: FiniteFloat


class SavedLearning(Record):
    """Of learned utilities. The model's own status is never "optimal"; its capacity's may be."""

    pull: Annotated[float, Field(ge=0)]
    capacity_status: StatusName


class ChoquetState(Record):
    """``named`` says whether the names are the user's own, and ``order`` ranks the classes.

    The capacity is ``mobius`` and ``maxima``, or else its ``known`` values. A model of scores has
    no classes, and minus its intercept in ``b``. One of pairs has neither.
    """

    classes: Classes
    order: list[int]
    named: bool
    criteria: tuple[SavedCriterion, ...]
    mobius: list[Mass]
    maxima: list[Mass]
    known: list[Mass]
    constraints: str
    k: int
    gamma: FiniteFloat
    b: list[FiniteFloat]
    penalty: FiniteFloat
    min_importance: Share
    threshold: str
    scale: str | None
    path: tuple[SavedCandidate, ...]
    objective: float
    bound: float
    status: StatusName
    solver: str
    iterations: int
    edit: SavedEdit | None
    learned: SavedLearning | None
    loss: Literal["logistic", "squared", "absolute", "variance"]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.classes) == 1 or self.classes != np.unique(self.classes).tolist():
            raise ValueError("the classes must be two or more, distinct and sorted")
        if sorted(self.order) != list(range(len(self.classes))):
            raise ValueError("order must rank each class once")
        if self.classes and self.loss != "logistic":
            raise ValueError("classes need the logistic loss")
        cuts = len(self.classes) - 1 if self.classes else self.loss in LOSSES
        if len(self.b) != cuts or (np.diff(self.b) <= 0).any():
            raise ValueError("b must hold a rising threshold between every two classes")
        if self.gamma < 0:
            raise ValueError("gamma is negative")
        if (self.scale == "learned") != bool(self.learned):
            raise ValueError("learned must be given for the scale 'learned', and for no other")
        if self.learned and self.status == "optimal":
            raise ValueError("learned utilities cannot have the status optimal")
        return self


def state_of(fitted: ChoquetModel, named: bool) -> ChoquetState:
    """The solution is its own certificate, so there is none to leave out."""
    fit, capacity = fitted.fit, fitted.solution.capacity
    known = capacity.known if isinstance(capacity, ObservedCapacity) else {}
    return ChoquetState(
        classes=fitted.classes.tolist(),
        order=fitted.order.tolist(),
        loss=fitted.loss,  # type: ignore[arg-type]
        named=named,
        criteria=tuple(SavedCriterion(**vars(each)) for each in fitted.criteria),
        mobius=_listed({} if known else capacity.minima),
        maxima=_listed({} if known else capacity.maxima),
        known=_listed(known),
        constraints=fitted.constraints,
        k=fitted.k,
        gamma=fit.solution.gamma,
        b=fit.solution.b.tolist(),
        penalty=fitted.penalty,
        min_importance=fitted.min_importance,
        threshold=fitted.threshold,
        scale=fitted.scale,
        path=tuple(SavedCandidate(**vars(each)) for each in fitted.tuned.candidates),
        objective=fit.objective,
        bound=fit.bound,
        status=fitted.status.value,
        learned=SavedLearning(pull=fitted.learned.pull, capacity_status=fit.status.value)
        if fitted.learned
        else None,
        solver=fitted.solver,
        iterations=fit.iterations,
        edit=SavedEdit(changes=edit.changes, unedited_objective=edit.unedited_objective)
        if (edit := fit.edit)
        else None,
    )


def model_of(state: ChoquetState) -> ChoquetModel:
    criteria = tuple(Criterion(**dict(each)) for each in state.criteria)
    path = tuple(Candidate(**dict(each)) for each in state.path)
    used = [each.name for each in in_use(criteria)]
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
        status=Status(state.learned.capacity_status if state.learned else state.status),
        iterations=state.iterations,
        edit=Edit(**dict(state.edit)) if state.edit else None,
    )
    return ChoquetModel(
        classes=stored_classes(state.classes),
        order=np.array(state.order, int),
        loss=state.loss,
        criteria=criteria,
        scale=state.scale,
        constraints=state.constraints,
        k=state.k,
        threshold=state.threshold,
        solver=state.solver,
        penalty=state.penalty,
        min_importance=state.min_importance,
        tuned=Tuned(candidates=path),
        fit=fit,
        learned=Learned(pull=state.learned.pull, status=Status(state.status))
        if state.learned
        else None,
    )


def _listed(numbers: dict[tuple[str, ...], float]) -> list[Mass]:
    return [Mass(criteria=T, mass=number) for T, number in numbers.items()]
