"""Choose the penalty by inner cross-validation, along a warm-started path of Newton fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.choquet.criterion import Criterion
from lpmodels.choquet.fitting import CUT_SHORT
from lpmodels.choquet.likelihood import log_probabilities
from lpmodels.choquet.newton import descend
from lpmodels.choquet.optimality import best_gain
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.training import Training
from lpmodels.progress import report
from lpmodels.tuning import Candidate, choose, held_out_weights
from solvers.clock import Clock
from solvers.result import Status

METRIC = "mean log-likelihood"
_SHARES = 0.5 ** np.arange(1, 15)  # of the penalty at which no criterion is worth its price
_PATIENCE = 3  # candidates past the best
_GAP = 1e-5  # per unit of weight; enough to compare candidates

Learner = Callable[[pd.Series, np.ndarray, np.ndarray], Criterion]


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """The penalty to use. ``stopped`` says what ended the path early, if anything did."""

    penalty: float
    candidates: tuple[Candidate, ...] = ()
    stopped: Status | None = None


@dataclass(kw_only=True)
class _Fold:
    """A problem that has never met the held-out rows, and its latest solution."""

    problem: Problem
    held_out: Training
    X: np.ndarray
    solution: Solution

    def merits(self) -> np.ndarray:
        logs = log_probabilities(self.solution.utilities(self.X), self.solution.b)
        return logs[np.arange(len(logs)), self.held_out.ranks]

    def size(self) -> int:
        return len(self.solution.capacity.mobius) if self.solution.gamma else 0


def tune(
    problem: Problem, rows: Training, learn: Learner, clock: Clock, random_state: Any
) -> Tuning:
    """Halve the penalty until the held-out likelihood has stopped rising.

    Each fold learns its own scales, directions and orders. A k above 2 is tuned as k = 2.
    """
    formulation = replace(problem.formulation, k=min(problem.formulation.k, 2))
    problem = replace(problem, formulation=formulation)
    penalties = (_SHARES * _idle_penalty(problem)).tolist()
    held_out = held_out_weights(rows.ranks, rows.weights, random_state)
    folds = [_fold(problem, rows, held, learn) for held in held_out]
    merits: list[np.ndarray] = []
    candidates: list[Candidate] = []
    stopped = None
    weights = np.concatenate([[], *(fold.held_out.importance for fold in folds)])
    for penalty in penalties if folds else ():
        report(f"Cross-validating penalty {penalty:.4g}")
        if stopped := _advance(folds, penalty / problem.weight, clock):
            break
        merits.append(np.concatenate([fold.merits() for fold in folds]))
        size = float(np.mean([fold.size() for fold in folds]))
        score = float(np.average(merits[-1], weights=weights))
        candidates.append(Candidate({"penalty": penalty}, size, score))
        if len(candidates) - np.argmax([each.score for each in candidates]) > _PATIENCE:
            break
    if not candidates:
        return Tuning(penalty=penalties[3], stopped=stopped)
    best = choose(np.array(merits), weights, [each.size for each in candidates])
    candidates[best] = replace(candidates[best], chosen=True)
    return Tuning(penalty=penalties[best], candidates=tuple(candidates), stopped=stopped)


def _idle_penalty(problem: Problem) -> float:
    """The least penalty at which the class shares are optimal, kept above 0."""
    slopes, _ = problem.likelihood.derivatives(problem.scores(problem.class_shares()))
    return max(best_gain(problem, -slopes), 1e-3 * problem.class_weights.min())


def _fold(problem: Problem, rows: Training, held: np.ndarray, learn: Learner) -> _Fold:
    train, test = rows.reweighted(rows.weights - held), rows.reweighted(held)
    criteria = [learn(train.frame[name], train.ranks, train.weights) for name in problem.names]
    part = train.problem(criteria, problem.formulation)
    start = part.class_shares() if part.free_threshold else part.equal_weights()
    return _Fold(problem=part, held_out=test, X=test.scaled(criteria), solution=start)


def _advance(folds: Sequence[_Fold], price: float, clock: Clock) -> Status | None:
    """Move every fold to a penalty of ``price`` per unit of weight, unless something stops it."""
    for fold in folds:
        problem = replace(fold.problem, penalty=price * fold.problem.weight)
        fold.solution, outcome = descend(problem, fold.solution, clock, None, gap=_GAP)
        if outcome.status in CUT_SHORT:
            return outcome.status
    return None
