"""Choose the penalty and k by inner cross-validation, along warm-started paths of Newton fits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lpmodels.choquet.fitting import CUT_SHORT
from lpmodels.choquet.formulation import Formulation
from lpmodels.choquet.gains import best_gain
from lpmodels.choquet.knowledge import Knowledge
from lpmodels.choquet.learning import Learner
from lpmodels.choquet.likelihood import log_probabilities
from lpmodels.choquet.newton import descend
from lpmodels.choquet.observed import ObservedCapacity
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.rows import Rows
from lpmodels.progress import report
from lpmodels.tuning import Candidate, choose_position, held_out_weights
from solvers.clock import Clock
from solvers.result import Status

METRIC = "mean log-likelihood"
_SHARES = 0.5 ** np.arange(1, 15)  # of the penalty at which no criterion is worth its price
_PATIENCE = 3  # candidates past the best
_GAP = 1e-5  # per unit of weight; enough to compare candidates


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """The penalty and any k to use. ``stopped`` says what, if anything, ended tuning early."""

    penalty: float
    k: int | None = None
    candidates: tuple[Candidate, ...] = ()
    stopped: Status | None = None


@dataclass(kw_only=True)
class _Fold:
    """A problem that has never met the held-out rows, and its latest solution."""

    problem: Problem
    held_out: Rows
    X: np.ndarray
    solution: Solution

    def merits(self) -> np.ndarray:
        logs = log_probabilities(self.solution.utilities(self.X), self.solution.b)
        return logs[np.arange(len(logs)), self.held_out.ranks]

    def size(self) -> int:
        """The number of terms, or of distinct known values."""
        capacity = self.solution.capacity
        if isinstance(capacity, ObservedCapacity):
            return len(set(capacity._values))
        return len(capacity._terms) if self.solution.gamma else 0


def tune(
    problem: Problem,
    orders: Sequence[Formulation],
    penalty: float | None,
    rows: Rows,
    learner: Learner,
    clock: Clock,
    random_state: Any,
) -> Tuning:
    """Halve the penalty, unless one is given, until the held-out likelihood has stopped rising.

    Then do so for the next of ``orders``, until one above k = 2 does no better than those before.
    Each fold learns its own scales, directions and orders. Without ``orders``, k is the problem's.
    """
    penalties = (_SHARES * _idle_penalty(problem)).tolist() if penalty is None else [penalty]
    held_out = held_out_weights(rows.ranks, rows.weights, random_state, groups=rows.groups)
    folds = [_fold(problem, rows, held, learner) for held in held_out]
    weights = np.concatenate([[], *(fold.held_out.importance for fold in folds)])
    merits: list[np.ndarray] = []
    tried: list[Candidate] = []
    stopped, usual_k = None, problem.formulation.k if orders else None
    try:
        for formulation in (orders or [_stand_in(problem.formulation)]) if folds else ():
            before, order = len(tried), {"k": formulation.k} if orders else {}
            for value, merit, size in _path(folds, formulation, penalties, problem.weight, clock):
                merits.append(merit)
                score = float(np.average(merit, weights=weights))
                tried.append(Candidate({**order, "penalty": value}, size, score))
                if len(tried) - before - np.argmax([c.score for c in tried[before:]]) > _PATIENCE:
                    break
            if formulation.k > 2 and _choice(merits, weights, tried) < before:
                break
    except _Stopped as stop:
        stopped = stop.args[0]
    if not tried:
        return Tuning(penalty=penalties[:4][-1], k=usual_k, stopped=stopped)
    best = _choice(merits, weights, tried)
    tried[best] = replace(tried[best], chosen=True)
    chosen: dict[str, Any] = tried[best].parameters
    return Tuning(**chosen, candidates=tuple(tried), stopped=stopped)


class _Stopped(Exception):
    """A limit or Ctrl-C ended a path, with this status."""


def _choice(merits: list[np.ndarray], weights: np.ndarray, tried: list[Candidate]) -> int:
    """Of the candidates that tie with the best, one of the lowest order and then the smallest."""
    largest = max(each.size for each in tried) + 1
    sizes = [(each.parameters.get("k") or 0) * largest + each.size for each in tried]
    return choose_position(np.array(merits), weights, sizes)


def _stand_in(formulation: Formulation) -> Formulation:
    """What Newton's method cannot fit is tuned as k = 2."""
    return formulation if formulation.suits_newton else replace(formulation, constraints="aii", k=2)


def _path(
    folds: Sequence[_Fold],
    formulation: Formulation,
    penalties: Sequence[float],
    weight: float,
    clock: Clock,
) -> Iterator[tuple[float, np.ndarray, float]]:
    """Each penalty, with the held-out rows' log-likelihoods and the models' mean size."""
    for fold in folds:
        part = fold.problem = replace(fold.problem, formulation=formulation)
        fold.solution = part.class_shares() if part.free_threshold else part.equal_weights()
    for penalty in penalties:
        report(f"Cross-validating k {formulation.k}, penalty {penalty:.4g}")
        for fold in folds:
            part = replace(fold.problem, penalty=penalty / weight * fold.problem.weight)
            fold.solution, outcome, _ = descend(part, fold.solution, clock, None, _GAP, None)
            if outcome.status in CUT_SHORT:
                raise _Stopped(outcome.status)
        size = float(np.mean([fold.size() for fold in folds]))
        yield penalty, np.concatenate([fold.merits() for fold in folds]), size


def _idle_penalty(problem: Problem) -> float:
    """The least penalty at which the class shares are optimal for k <= 2, kept above 0."""
    plain = replace(problem.formulation, interaction_cost=0.0, knowledge=Knowledge())
    problem = replace(problem, formulation=replace(plain, constraints="aii", k=min(plain.k, 2)))
    slopes, _ = problem.likelihood.derivatives(problem.scores(problem.class_shares()))
    return max(best_gain(problem, -slopes), 1e-3 * problem.class_weights.min())


def _fold(problem: Problem, rows: Rows, held: np.ndarray, learner: Learner) -> _Fold:
    train, test = rows.reweighted(rows.weights - held), rows.reweighted(held)
    columns = [train.frame[name] for name in problem.names]
    criteria = [learner.criterion(column, train.ranks, train.weights) for column in columns]
    part = train.problem(criteria, problem.formulation)
    return _Fold(problem=part, held_out=test, X=test.scaled(criteria), solution=part.class_shares())
