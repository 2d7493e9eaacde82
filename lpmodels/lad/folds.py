"""The inner folds of a rule model, along which ``lpmodels.tuning.tune`` walks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lpmodels import progress
from lpmodels.estimator import Solving
from lpmodels.lad.engines.cover import CoverPath
from lpmodels.lad.engines.path import Effort, RulePath
from lpmodels.lad.tasks import Task
from lpmodels.pricing.bnb import search_work
from lpmodels.pricing.table import BinaryTable
from lpmodels.proof import CUT_SHORT
from lpmodels.tuning import Stopped, Trial, held_out_weights
from solvers.clock import Clock
from solvers.result import Status

_MOST_WORK = {2: 2e9, 3: 5e7}  # by degree; pairs gain far more than triples, so may cost more
_GAP = 0.02  # closer than this, held-out scores no longer change
_PATIENCE = 2  # steps with next to no gain after which a path ends
_GAIN = 0.02  # of the held-out error, which a degree must save for the next to be tried
_FEW_RULES, _MOST_RULES = 10, 400
_NO_ERROR = 1e-3


def path_for(task: Task, output: int, degree: int | None, effort: Effort) -> Any:
    """What solves the task's problems for one score: a ``CoverPath`` or a ``RulePath``."""
    limits = task.limits(output, degree)
    if task.spec.loss == "hamming":
        return CoverPath(limits[1], effort)
    return RulePath(task.table, limits, effort)


def affordable_degrees(table: BinaryTable) -> list[int]:
    """What max_degree="auto" tries. Tuning takes hundreds of searches."""
    size = table.rows, len(table.widths), 2 * len(table.names)
    return [1, *(d for d, most in _MOST_WORK.items() if search_work(*size, d) <= most)]


class RuleFolds:
    """A ``Search`` over these values. It uses the default solvers, whichever the fit names."""

    def __init__(
        self,
        task: Task,
        groups: np.ndarray | None,
        values: Sequence[float],
        max_rules: int | None,
        seconds: float | None,
    ) -> None:
        self._task, self._values = task, list(values)
        self._effort = Effort(
            solving=Solving(), gap=_GAP, clock=Clock(seconds), max_rules=max_rules
        )
        seed = task.spec.given["random_state"]
        held = held_out_weights(task.strata(), task.weights, seed, groups=groups)
        self._folds = [(task.without(h), task.table.take(np.flatnonzero(h))) for h in held]
        if groups is not None:  # equal rows could not be merged before they were dealt out
            self._folds = [(training.merged(), held_out) for training, held_out in self._folds]
        self.y, self.counts = task.y[np.nonzero(held)[1]], held[held > 0]
        self.weights = task.score_weights(self.y, self.counts)

    def path(self, order: int | None, earlier: Sequence[Trial]) -> Iterator[Trial]:
        """It starts two steps before the best value of the lower degrees."""
        task, name, first = self._task, self._task.spec.parameter, 0
        if earlier:
            best = max(earlier, key=lambda trial: trial.score)
            first = max(0, self._values.index(best.parameters[name]) - 2)
        paths: dict[tuple[int, int], Any] = {}
        for value in self._values[first:]:
            progress.report(f"tuning: {name} {value:g}, degree {order}")
            outputs, size = [], 0
            for fold, (training, held_out) in enumerate(self._folds):
                models = []
                for output, problem in enumerate(training.problems(value)):
                    if (fold, output) not in paths:
                        paths[fold, output] = path_for(training, output, order, self._effort)
                    weights, proof = paths[fold, output].solve(problem)
                    if proof.status in CUT_SHORT or self._effort.clock.expired:
                        raise Stopped(
                            proof.status if proof.status in CUT_SHORT else Status.TIME_LIMIT
                        )
                    models.append(weights)
                outputs.append(training.outputs(value, models, held_out))
                size += sum(c.degree > 0 for model in models for c in model)
            row_scores = task.row_scores(np.vstack(outputs), self.y, self.counts)
            cost = task.spec.literal_cost_at(value)
            yield Trial(
                parameters={name: value, "literal_cost": cost, "max_degree": order},
                size=size / len(self._folds),
                row_scores=row_scores,
                score=float(np.average(row_scores, weights=self.weights)),
                outputs=np.vstack(outputs),
            )

    def ends_path(self, path: Sequence[Trial]) -> bool:
        """A few rules often hold for many steps, which says nothing yet."""
        scores, size, error = [trial.score for trial in path], path[-1].size, self._error(path[-1])
        gain = max(scores) - max(scores[:-_PATIENCE], default=-np.inf)
        level = gain <= _GAIN / 2 * error and (size > _FEW_RULES or error < _NO_ERROR)
        return level or size > _MOST_RULES

    def ends_search(self, earlier: Sequence[Trial], path: Sequence[Trial]) -> bool:
        best = max(path, key=lambda trial: trial.score)
        before = max((trial.score for trial in earlier), default=-np.inf)
        return best.score - before <= _GAIN * self._error(best)

    def _error(self, trial: Trial) -> float:
        return float(np.average(self._task.errors(trial.row_scores), weights=self.weights))
