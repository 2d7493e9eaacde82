"""Numeric targets in units of their spread, since a general solver's tolerances are absolute."""

from dataclasses import dataclass, replace
from typing import Self

from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.scores import ScoreProblem
from lpmodels.choquet.models.solution import Solution


@dataclass(frozen=True)
class Standardised:
    """A given target is ``centre + score *`` this problem's, and an objective ``loss *`` its."""

    problem: ChoquetProblem
    centre: float = 0.0
    score: float = 1.0
    loss: float = 1.0

    @classmethod
    def of(cls, given: ChoquetProblem) -> Self:
        """Classes and pairs have no unit, and stay as they are."""
        if not isinstance(given, ScoreProblem):
            return cls(given)
        centre = given.likelihood.rows.constant() if given.free_threshold else 0.0
        score = given.score_unit
        loss = score**2 if given.formulation.smooth else score
        problem = replace(given, y=(given.y - centre) / score, penalty=given.penalty * score / loss)
        return cls(problem, centre, score, loss)

    def in_standard_units(self, solution: Solution) -> Solution:
        b = (solution.b + self.centre) / self.score
        return replace(solution, gamma=solution.gamma / self.score, b=b)

    def in_own_units(self, solution: Solution) -> Solution:
        b = solution.b * self.score - self.centre
        return replace(solution, gamma=solution.gamma * self.score, b=b)

    def fit_in_own_units(self, fit: Fit) -> Fit:
        history = tuple(
            replace(each, objective=each.objective * self.loss, bound=each.bound * self.loss)
            for each in fit.history
        )
        return replace(
            fit,
            solution=self.in_own_units(fit.solution),
            objective=fit.objective * self.loss,
            bound=fit.bound * self.loss,
            history=history,
        )
