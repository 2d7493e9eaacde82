"""A fitted Choquet model as plain data, and how it scores criteria."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.scores import LOSSES
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.utilities import Learned
from lpmodels.inputs.class_order import untied
from lpmodels.losses.likelihood import turning_points
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Tuned

_ROUNDING = 1e-9  # a score this near 0, or a turn between classes, is a tie in SQL and here alike


@dataclass(frozen=True, kw_only=True, eq=False)
class ChoquetModel:
    """``order`` holds positions in the sorted ``classes``, of the lowest class first.

    A model of scores or of pairs has no classes.
    """

    classes: np.ndarray = field(default_factory=lambda: np.zeros(0))
    order: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    loss: str
    criteria: tuple[Criterion, ...]
    scale: str | None
    constraints: str
    k: int
    threshold: str
    penalty: float
    min_importance: float
    solver: str
    tuned: Tuned
    fit: Fit
    learned: Learned | None = None

    @property
    def target(self) -> str:
        """As in ``ChoquetProblem``."""
        if len(self.classes):
            return "classes"
        return "scores" if self.loss in LOSSES else "pairs"

    @property
    def status(self) -> Status:
        """The capacity's, unless that is a proof and the utilities were learned."""
        proved = self.fit.status == Status.OPTIMAL
        return self.learned.status if self.learned and proved else self.fit.status

    @property
    def parameters(self) -> dict[str, Any]:
        """The estimator's, with which it fits this model again without tuning."""
        settings: dict[str, Any] = {"k": self.k, "penalty": self.penalty, "scale": self.scale}
        if self.target == "classes":
            settings["threshold"] = self.threshold
        if self.target == "pairs":
            settings["min_importance"] = self.min_importance
        if self.learned:
            settings["pull"] = self.learned.pull
        return settings

    def with_capacity(self, fit: Fit, solver: str) -> Self:
        """After an edit. Learned utilities stay, though they were found for another capacity."""
        learned = self.learned and replace(self.learned, status=Status.FEASIBLE)
        return replace(self, fit=fit, solver=solver, learned=learned)

    @cached_property
    def solution(self) -> Solution:
        """The solution on all the columns, the unused ones too."""
        solution, names = self.fit.solution, tuple(each.name for each in self.criteria)
        if names == solution.capacity.criteria:
            return solution
        return replace(solution, capacity=solution.capacity._over(names))

    def scores(self, criteria: np.ndarray) -> np.ndarray:
        """gamma C(x) and the intercept: for classes, the log-odds of lying above the lowest."""
        scores = self.solution.utilities(criteria) + self.solution.intercept
        return np.where(np.abs(scores) <= _ROUNDING, 0.0, scores) if len(self.classes) else scores

    def turns(self) -> np.ndarray:
        """The scores past which the next class is predicted. A tie goes to the earlier label."""
        b = self.solution.b
        return untied(turning_points(b) - b[0], self.order, _ROUNDING)
