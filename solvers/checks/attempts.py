"""Asking one solver until its claim stands: as the problem is, then tightened and rescaled."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.checks import answers, ranges, rays
from lpmodels.solvers.checks.evidence import FARKAS, RAY, Evidence
from lpmodels.solvers.checks.incumbent import current_point, feasible_point, no_worse
from lpmodels.solvers.model import scaling
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.tightening import loosest, tightened
from lpmodels.solvers.result import InfeasibleClaim, SolverError, Status

SOLVED = (Status.OPTIMAL, Status.LOCALLY_OPTIMAL)
_NO_OPTIMUM = (Status.INFEASIBLE, Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED)
_BOX = 1e3  # natural units within which to seek a first point, when a big M hides all of them
_ROUNDING = 1e-12  # a cost below this, beside one of size one, is taken for a rounding error
_TIGHTENINGS = 2  # a better point allows a smaller M, which may give a better point
_MAGNIFIED = 2.0**14  # of the costs, to part those that differ by less than a solver's tolerance


@dataclass(frozen=True)
class _Verdict:
    """A checked answer. Its point, if it has one, is feasible and has the objective ``value``.

    A proof that there is no optimum has the value -inf, so that no point is preferred to it.
    """

    answer: Answer
    value: float = math.inf
    stands: bool = True
    error: SolverError | None = None


class Attempts:
    """``ask`` runs the solver. ``tight`` says that it has no option from the user.

    ``gap`` is the relative gap within which a point counts as optimal. Without ``evidence``, a
    claim that there is no optimum stands unless the problem's numbers put it in doubt.
    """

    def __init__(
        self,
        name: str,
        problem: Problem,
        ask: Callable[[Problem], Answer],
        tight: bool,
        gap: float = 0.0,
        evidence: Evidence | None = None,
    ) -> None:
        self._name, self._problem, self._ask, self._tight = name, problem, ask, tight
        self._gap, self._evidence = gap, evidence
        self._wide = scaling.is_wide(problem)
        self._units = scaling.natural_units(problem) if self._wide else None
        self._floor = 1.0  # the size of an objective that is zero, for relative tolerances
        if self._units is not None:
            costs = abs(problem.c * self._units.columns)
            least = costs[costs > _ROUNDING * min(1.0, costs.max(initial=0.0))].min(initial=1.0)
            self._floor = min(least, self._units.cost)
        self._verdicts: list[_Verdict] = []
        self._claims: set[Status] = set()

    def answer(self, known: np.ndarray | None = None) -> Answer:
        """The checked answer. Its point is no worse than ``known``, or else than the model's."""
        problem = self._problem
        x = None if known is None else feasible_point(problem, known, self._units)
        if x is None and (x := current_point(problem, self._units)) is None:
            return self._solved()
        if problem.discrete:
            self._problem = replace(problem, incumbent=x)
        answer = self._solved()
        if answer.status == Status.STALLED and self._claims & set(_NO_OPTIMUM):
            answer = replace(answer, status=Status.FEASIBLE)  # a withdrawn claim, beside x
        return no_worse(problem, answer, x, self._units, self._floor)

    def _solved(self) -> Answer:
        """The solver's answer, unless it left open what a ray or one variable's column shows."""
        problem, answer = self._problem, self._asked()
        settled = answer.status in (*SOLVED, Status.INFEASIBLE, Status.UNBOUNDED)
        gave_up = answer.status in (Status.STALLED, Status.ITERATION_LIMIT, Status.FEASIBLE)
        if gave_up and not problem.discrete and self._evidence and self._evidence.has_ray:
            return self._evidence.judge(Status.UNBOUNDED, self._best().answer.x is not None)
        if settled or (j := rays.descent_column(problem)) is None:
            return answer
        if self._best().answer.x is None:
            costless = replace(problem, model=None, c=0 * problem.c)
            with suppress(SolverError):
                self._keep(self._ask(costless))
        if self._best().answer.x is None:
            return answer
        message = f"nothing stops {problem.variables[j].name} from improving the objective"
        return Answer(Status.UNBOUNDED, message=message)

    def _asked(self) -> Answer:
        """The first claim that stands, or else the best point with no claim."""
        problem = self._problem
        # The user's options may be in the model's own units, so those come first.
        as_given = problem.opaque or not (self._tight and self._doubt(Status.OPTIMAL, problem))
        if (self._try(problem, None) if as_given else self._try_tightened()) or problem.opaque:
            return self._conclusion()
        if problem.discrete and self._best().answer.x is None:
            self._seek_a_point()
        used = None if as_given else math.inf
        for _ in range(_TIGHTENINGS if problem.discrete else 1):
            if self._best().value == used:
                break
            used = self._best().value
            if self._try_tightened():
                return self._conclusion()
        if not as_given and not problem.discrete and self._try(problem, None):
            return self._conclusion()
        units = self._units or scaling.natural_units(problem)
        magnified = replace(units, cost=units.cost / _MAGNIFIED)
        if not problem.discrete and self._try(problem, magnified):
            return self._conclusion()
        return self._proved_by_a_ray() or self._conclusion()

    def _try_tightened(self) -> bool:
        """Solve in natural units, with each big M cut down to what the best point allows."""
        value = self._best().value
        smaller = tightened(self._problem, value + answers.TOLERANCE * abs(value))
        return self._try(smaller, scaling.natural_units(smaller))

    def _proved_by_a_ray(self) -> Answer | None:
        """A claim that there is no optimum, which the solver's word alone could not carry."""
        problem = self._problem
        if self._evidence and self._best().answer.x is not None and self._evidence.has_ray:
            return Answer(Status.UNBOUNDED, message=RAY)
        if problem.curved or problem.sos or not self._claims & set(_NO_OPTIMUM):
            return None
        units = scaling.natural_units(problem)
        for version in (scaling.rescaled(problem, units), problem):
            with suppress(SolverError):
                if self._best().answer.x is None and rays.has_farkas_ray(version, self._ask):
                    return Answer(Status.INFEASIBLE, message=FARKAS)
                if rays.has_descent_ray(version, self._ask):
                    if self._best().answer.x is None:
                        self._keep_point(replace(problem, model=None, c=0 * problem.c))
                    feasible = self._best().answer.x is not None
                    status = Status.UNBOUNDED if feasible else Status.INFEASIBLE_OR_UNBOUNDED
                    return Answer(status, message=RAY)
        return None

    def _best(self) -> _Verdict:
        none = _Verdict(Answer(Status.STALLED))
        return min(self._verdicts, key=lambda verdict: verdict.value, default=none)

    def _seek_a_point(self) -> None:
        """Solve within a box, and failing that, with every switch that loosens its rows set.

        Neither proves anything, but their points are feasible.
        """
        problem = self._problem
        units = self._units or scaling.natural_units(problem)
        centre, box = np.clip(0.0, problem.lower, problem.upper), _BOX * units.columns
        lower, upper = np.fmax(problem.lower, centre - box), np.fmin(problem.upper, centre + box)
        self._keep_point(tightened(replace(problem, lower=lower, upper=upper)))
        if self._best().answer.x is None:
            self._keep_point(loosest(problem))

    def _keep_point(self, other: Problem) -> None:
        """Solve another problem, and keep only its point, if that is feasible in this one."""
        units = scaling.natural_units(other)
        with suppress(SolverError):
            self._keep(_in_own_units(self._ask(scaling.rescaled(other, units)), units, 0.0))

    def _keep(self, answer: Answer) -> None:
        point = self._with_feasible_point(Answer(Status.FEASIBLE, answer.x))
        if point.x is not None:
            value = answers.objective_at(self._problem, point.x)
            self._verdicts.insert(0, _Verdict(point, value, stands=False))

    def _try(self, version: Problem, units: scaling.Units | None) -> bool:
        """Solve a version of the problem in these units, and say whether that settles it."""
        seen = version if units is None else scaling.rescaled(version, units)
        try:
            answer = self._ask(seen)
            if units is not None:
                answer = _in_own_units(answer, units, version.offset)
            if self._evidence and answer.status in _NO_OPTIMUM:
                verdict = self._by_evidence(self._evidence, answer, seen, units)
            else:
                verdict = self._unless_unbounded(self._judge(answer, seen, units))
        except SolverError as error:
            if not (self._wide or self._verdicts or isinstance(error, InfeasibleClaim)):
                raise
            verdict = _Verdict(Answer(Status.STALLED), stands=False, error=error)
        self._verdicts.append(verdict)
        return verdict.stands

    def _by_evidence(
        self, evidence: Evidence, answer: Answer, seen: Problem, units: scaling.Units | None
    ) -> _Verdict:
        """Judge a claim that there is no optimum."""
        claim, answer = answer.status, replace(answer, x=None, duals=None, bound=None)
        self._claims.add(claim)
        shown = evidence.judge(claim, has_point=self._best().answer.x is not None)
        if shown.status == Status.STALLED:
            reason = self._doubt(claim, seen, units) or shown.message
            return self._withdrawn(answer, math.inf, reason, bound=None)
        message = shown.message
        if claim not in (shown.status, Status.INFEASIBLE_OR_UNBOUNDED):
            message = f"{self._name} answered '{claim}', but {message}."
        return _Verdict(replace(answer, status=shown.status, message=message), -math.inf)

    def _unless_unbounded(self, verdict: _Verdict) -> _Verdict:
        """Seek a ray where the proof of an optimum leaves room for one."""
        problem, answer = self._problem, verdict.answer
        if self._evidence is None or answer.status != Status.OPTIMAL or answer.x is None:
            return verdict
        if answer.duals is None or problem.discrete:
            suspect = problem.curved or rays.descent_column(problem) is not None
        else:
            suspect = not (problem.opaque or answers.exclude_rays(problem, answer.x, answer.duals))
        if not (suspect and self._evidence.has_ray):
            return verdict
        message = f"{self._name} answered 'optimal', but {RAY}."
        return _Verdict(Answer(Status.UNBOUNDED, message=message), -math.inf)

    def _conclusion(self) -> Answer:
        last, best = self._verdicts[-1], self._best()
        if last.stands and (last.answer.status in SOLVED or last.value <= best.value):
            return last.answer
        if last.stands:  # a limit stopped the last attempt short of an earlier point
            return replace(last.answer, x=best.answer.x, duals=None, bound=None)
        spoken = [v for v in self._verdicts if v.error is None and v.answer.message]
        if best.answer.x is not None:
            message = spoken[-1].answer.message if spoken else f"{self._name} proved no optimum"
            return replace(best.answer, status=Status.FEASIBLE, message=message)
        if spoken:
            return spoken[-1].answer
        raise next(verdict.error for verdict in self._verdicts if verdict.error)

    def _judge(self, answer: Answer, seen: Problem, units: scaling.Units | None) -> _Verdict:
        """Keep a claim only with its proof, or if nothing in ``seen`` could mislead the solver."""
        problem, claim = self._problem, answer.status
        self._claims.add(claim)
        answer = self._with_feasible_point(answer)
        value = math.inf if answer.x is None else answers.objective_at(problem, answer.x)
        if answer.x is not None and not math.isfinite(value):
            raise SolverError(f"{self._name} gave a point at which the objective is {value}.")
        by_duals = claim in SOLVED and answer.duals is not None and not problem.discrete
        if not by_duals and (claim in (*SOLVED, *_NO_OPTIMUM) or answer.bound is not None):
            reason = self._doubt(claim, seen, units, value)
            if any(verdict.value < math.inf for verdict in self._verdicts):
                if claim == Status.INFEASIBLE:
                    reason = reason or "it had found a feasible point before"
                if claim == Status.INFEASIBLE_OR_UNBOUNDED:
                    answer = replace(answer, status=Status.UNBOUNDED)
            if reason and claim in (*SOLVED, *_NO_OPTIMUM):
                return self._withdrawn(answer, value, reason, bound=None)
            answer = replace(answer, bound=None) if reason else answer
        if answer.x is None:
            return _Verdict(answer, stands=not (claim == Status.STALLED and self._wide))
        slack = answers.TOLERANCE * (self._floor + abs(value) + abs(problem.c) @ abs(answer.x))
        gap = math.inf if answer.bound is None else value - answer.bound
        known = min([value, *(verdict.value for verdict in self._verdicts)])
        if answer.bound is not None and known < answer.bound - slack:
            raise SolverError(
                f"{self._name} gave a bound that its own point, "
                f"of value {problem.sign * known}, refutes."
            )
        answer = replace(answer, bound=value) if gap < 0 else answer
        if self._gap and not by_duals and gap <= self._gap * abs(value):
            return _Verdict(replace(answer, status=Status.OPTIMAL), value)
        if claim != Status.OPTIMAL:
            return _Verdict(answer, value)
        if answer.duals is None or not by_duals:
            if gap <= slack:
                return _Verdict(answer, value)
            if gap < math.inf and not self._tight:  # an option may have asked for no more
                message = f"{self._name} stopped {gap:.3g} from its bound."
                return _Verdict(replace(answer, status=Status.FEASIBLE, message=message), value)
            return self._withdrawn(answer, value, "its bound does not prove it", answer.bound)
        assert answer.x is not None
        if where := answers.unproved(problem, answer.x, answer.duals, self._units):
            return self._withdrawn(answer, value, f"its duals do not prove it at {where}", None)
        return _Verdict(answer if problem.nonlinear else replace(answer, bound=value), value)

    def _doubt(
        self,
        claim: Status,
        seen: Problem,
        units: scaling.Units | None = None,
        value: float = math.inf,
    ) -> str | None:
        if self._units is None:
            return None
        natural = self._units if units is None else scaling.plain_units(seen)
        if units is None and (natural.columns < answers.TOLERANCE).any():
            number = f"the size of {seen.variables[natural.columns.argmin()].name}"
            return f"{number} is past what its tolerances can resolve"
        size = max(abs(value) if math.isfinite(value) else 0.0, self._floor)
        material = answers.TOLERANCE * size / (units.cost if units else 1.0)
        found = ranges.doubt(seen, natural, claim, material)
        return found and f"{found} is past what its tolerances can resolve. Rescale or bound it"

    def _withdrawn(self, answer: Answer, value: float, why: str, bound: float | None) -> _Verdict:
        message = f"{self._name} answered '{answer.status}', but {why}."
        status = Status.STALLED if answer.x is None else Status.FEASIBLE
        answer = replace(answer, status=status, duals=None, bound=bound, message=message)
        return _Verdict(answer, value, stands=False)

    def _with_feasible_point(self, answer: Answer) -> Answer:
        """The answer with its point inside the domain, or without a point that is infeasible."""
        if answer.status in _NO_OPTIMUM:
            return replace(answer, x=None, bound=None)
        problem, fault = self._problem, "the need of a point"
        if answer.x is not None:
            outside = answers.outside_domain(problem, answer.x, self._units)
            x = answer.x if outside else answers.nearest_in_domain(problem, answer.x)
            if not (fault := outside or answers.violation(problem, x, self._units) or ""):
                return replace(answer, x=x)
        if answer.status in SOLVED:
            raise InfeasibleClaim(
                f"{self._name} claimed an optimum, but its answer violates {fault}. "
                "Rescale the model, or try another solver."
            )
        return replace(answer, x=None)


def _in_own_units(answer: Answer, units: scaling.Units, offset: float) -> Answer:
    x, duals, bound = answer.x, answer.duals, answer.bound
    if x is not None and x.shape == units.columns.shape:
        x = x * units.columns
    if duals is not None and duals.shape == units.rows.shape:
        duals = duals * units.cost / units.rows
    bound = None if bound is None else bound * units.cost + offset
    pool = [point * units.columns for point in answer.pool]
    return replace(answer, x=x, duals=duals, bound=bound, pool=pool)
