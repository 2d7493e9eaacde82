"""``scale="learned"``: how the pull is tuned, and how a fit finds its utilities.

A *utility* is a criterion's monotone, piecewise linear map to [0, 1], and its *rises* are what it
gains on each piece. The *pull* is the penalty that holds the rises near the quantile scale's.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lpmodels.choquet.engines.choose import improved
from lpmodels.choquet.engines.utilities import search
from lpmodels.choquet.features.criterion import Criterion, in_use
from lpmodels.choquet.features.knots import rises_between, segments_of, with_rises
from lpmodels.choquet.features.learning import Learner
from lpmodels.choquet.features.table import ChoquetTable
from lpmodels.choquet.folds import ChoquetFolds, Fold
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation
from lpmodels.choquet.models.utilities import JointProblem, Learned
from lpmodels.choquet.policy import TUNING
from lpmodels.common.progress import report
from lpmodels.core.estimator import Solving
from lpmodels.core.proof import CUT_SHORT
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Stopped, Trial

_TOLERANCE = 1e-6  # of the objective, in the final search
_GAP = 1e-7  # per unit of weight, in each of the capacity's problems


class UtilityFolds(ChoquetFolds):
    """Each fold learns its own utilities too.

    An order's path halves the penalty on the quantile scale, then weakens the pull at the best
    penalty, then halves the penalty again at the best pull. A given pull holds throughout.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        given = self._learner.knots
        self._quantile = {
            fold: (fold.problem, fold.X, segments_of(fold.criteria, given)) for fold in self._folds
        }

    def path(self, order: Formulation, earlier: Sequence[Trial]) -> Iterator[Trial]:
        self._pull = math.inf if self._spec.pull is None else self._spec.pull
        self._rises = {
            fold: segments.quantile_rises for fold, (_, _, segments) in self._quantile.items()
        }
        trials = []
        for trial in super().path(order, earlier):
            trials.append(trial)
            yield trial
            if super().ends_path(trials):
                break
        if self._spec.pull is None:
            yield from self._weaker_pulls(max(trials, key=lambda trial: trial.score))

    def ends_path(self, path: Sequence[Trial]) -> bool:
        """The path ends itself."""
        return False

    def _weaker_pulls(self, best: Trial) -> Iterator[Trial]:
        """Their ranks lie between this order and the next, so a tie goes to the stronger pull."""
        order, penalty = self._folds[0].problem.formulation, best.parameters["penalty"]
        per_weight = [f.problem.objective(f.solution) / f.problem.weight for f in self._folds]
        past_best = 0
        for share in TUNING.pull_shares:
            self._pull = float(share * np.mean(per_weight) * self._weight)
            trial = replace(self._trial(order, penalty), rank=order.k + 1 - share)
            yield trial
            if trial.score > best.score:
                best, past_best = trial, 0
            else:
                past_best += 1
            if past_best == TUNING.pull_patience:
                break
        self._pull = best.parameters["pull"]
        if self._pull < math.inf:  # else the path has tried these penalties already
            yield from self._lower_penalties(order, best)

    def _lower_penalties(self, order: Formulation, best: Trial) -> Iterator[Trial]:
        """At the best pull, for as long as the score rises."""
        lower = [penalty for penalty in self._penalties if penalty < best.parameters["penalty"]]
        for penalty in lower:
            trial = replace(self._trial(order, penalty), rank=best.rank)
            yield trial
            if trial.score <= best.score:
                break
            best = trial

    def _trial(self, order: Formulation, penalty: float) -> Trial:
        trial = super()._trial(order, penalty)
        return replace(trial, parameters=trial.parameters | {"pull": self._pull})

    def _solve(self, fold: Fold, penalty: float) -> None:
        problem, held_out, segments = self._quantile[fold]
        problem = replace(problem, penalty=penalty, formulation=fold.problem.formulation)
        joint = JointProblem(problem, segments, self._pull / self._weight * problem.weight)
        point, status = search(
            joint, self._rises[fold], fold.solution, self._improved, TUNING.fold_utility_tolerance
        )
        if status in CUT_SHORT:
            raise Stopped(status)
        self._rises[fold], fold.problem, fold.solution = point.rises, point.problem, point.solution
        fold.X = segments.utilities(held_out, point.rises)


def joined_again(
    learned: Learned,
    criteria: Sequence[Criterion],
    problem: ChoquetProblem,
    rows: ChoquetTable,
    learner: Learner,
) -> Learned:
    """What a model without its rows lacks of the search, from its criteria and those rows."""
    identifiers = [each.name for each in criteria if each.unused == "identifier"]
    quantile = in_use(
        learner.criteria(rows.columns, rows.ranks, rows.row_weights, rows.row_unit, identifiers)
    )
    segments = segments_of(quantile, learner.knots)
    start = rows.problem(quantile, problem.formulation, problem.penalty)
    rises = rises_between(quantile, in_use(criteria), segments)
    return replace(learned, joint=JointProblem(start, segments, learned.pull), rises=rises)


def learn_utilities(
    problem: ChoquetProblem,
    criteria: Sequence[Criterion],
    learner: Learner,
    pull: float | None,
    solver: str,
    solving: Solving,
    clock: Clock,
) -> tuple[ChoquetProblem, tuple[Criterion, ...], Learned]:
    """From the quantile scale's problem and criteria, those of the utilities that are found.

    The search starts afresh, so that it ends the same whether or not the pull was tuned. A pull
    that could not be tuned keeps the quantile scale.
    """
    if pull is None:
        pull = math.inf
    used = in_use(criteria)
    segments = segments_of(used, learner.knots)
    joint = JointProblem(problem, segments, pull)
    rises, status = segments.quantile_rises, Status.TIME_LIMIT
    convex = replace(problem, formulation=replace(problem.formulation, form="convex"))
    solve = partial(improved, solver=solver, solving=solving, clock=clock, gap=_GAP)
    if not clock.expired:
        report(f"Learning the utilities, with a pull of {pull:.4g}")
        with one_blas_thread():
            point, status = search(
                replace(joint, quantile=convex), rises, convex.equal_weights(), solve, _TOLERANCE
            )
        rises = point.rises
    found = dict(zip(problem.names, with_rises(used, segments, rises), strict=True))
    learned = Learned(pull=pull, status=status, joint=joint, rises=rises)
    return joint.at(rises), tuple(found.get(each.name, each) for each in criteria), learned
