"""What must be shown before a problem is said to have no optimum.

"Infeasible" needs a Farkas vector, and "unbounded" a feasible point and a ray. They are checked
here, so it does not matter which solver finds them. Integers and nonlinear terms can leave a
problem without an optimum and without such a proof. Then a second solve must agree.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.checks import answers, rays
from lpmodels.solvers.model import scaling
from lpmodels.solvers.model.arrays import without_objective
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import SolverError, Status

Ask = Callable[[Problem], Answer]
FARKAS = "a sum of rows cannot be met"
RAY = "the objective improves without end on a ray"
_EXACT = 1e-9  # a point must be feasible to this to overrule a claim that none is


class Evidence:
    """Seeks each proof at most once, and only when a claim needs it.

    ``ask_lp`` solves a linear program. ``second_solves`` gives checked answers to a problem, each
    from one more solve.
    """

    def __init__(
        self, problem: Problem, ask_lp: Ask, second_solves: Callable[[Problem], Iterable[Answer]]
    ) -> None:
        self._problem, self._ask_lp, self._second_solves = problem, ask_lp, second_solves

    def judge(self, claim: Status, has_point: bool) -> Answer:
        """What can be shown of a problem with this claim, or else "stalled" with the reason."""
        if not has_point:
            if claim == Status.INFEASIBLE and self._has_farkas_vector:
                return Answer(Status.INFEASIBLE, message=FARKAS)
            if self._feasibility.x is None:
                return self._without_a_point(claim)
        if self.has_ray:
            return Answer(Status.UNBOUNDED, message=RAY)
        if claim == Status.INFEASIBLE:
            return Answer(Status.STALLED, message="the model has a feasible point")
        may_lack_a_ray = self._problem.nonlinear or bool(self._problem.sos)
        if may_lack_a_ray and self._is_unbounded_again:
            return Answer(Status.UNBOUNDED, message="a second solve agrees that it is unbounded")
        return Answer(Status.STALLED, message="no ray was found on which the objective improves")

    def _without_a_point(self, claim: Status) -> Answer:
        if self._has_farkas_vector:
            return Answer(Status.INFEASIBLE, message=FARKAS)
        may_lack_a_vector = self._problem.discrete or bool(self._problem.other_rows)
        agreed = claim != Status.UNBOUNDED and self._feasibility.status == Status.INFEASIBLE
        if may_lack_a_vector and agreed:
            return Answer(Status.INFEASIBLE, message="a second solve agrees that it is infeasible")
        if self.has_ray:
            return Answer(Status.INFEASIBLE_OR_UNBOUNDED, message=f"{RAY}, but no point is known")
        return Answer(Status.STALLED, message="neither a proof nor a second solve confirms it")

    @cached_property
    def has_ray(self) -> bool:
        return self._is_found_by(rays.has_descent_ray)

    @cached_property
    def _has_farkas_vector(self) -> bool:
        return self._is_found_by(rays.has_farkas_ray)

    def _is_found_by(self, search: Callable[[Problem, Ask], bool]) -> bool:
        for version in self._versions():
            with suppress(SolverError):
                if search(version, self._ask_lp):
                    return True
        return False

    def _versions(self) -> Iterator[Problem]:
        """Scaling by powers of two is exact, so a proof for either holds for both."""
        problem = self._problem
        yield problem
        if not problem.opaque:
            yield scaling.rescaled(problem, scaling.natural_units(problem))

    @cached_property
    def _feasibility(self) -> Answer:
        """A feasible point, or "infeasible", or "stalled" if no second solve can tell."""
        problem = self._problem
        for answer in self._second_solves(without_objective(problem)):
            if answer.status in (Status.INFEASIBLE, Status.INFEASIBLE_OR_UNBOUNDED):
                return Answer(Status.INFEASIBLE)
            if answer.x is None:
                continue
            # An interior-point method meets a nonlinear row no better than its tolerance.
            if problem.other_rows or not answers.violation(problem, answer.x, tolerance=_EXACT):
                return answer
        return Answer(Status.STALLED)

    @cached_property
    def _is_unbounded_again(self) -> bool:
        for answer in self._second_solves(self._problem):
            if answer.status in (Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED):
                return True
            if answer.status == Status.OPTIMAL:
                return False
        return False
