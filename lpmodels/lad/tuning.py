"""Choosing the degree and the strength of regularisation by inner cross-validation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lpmodels import progress
from lpmodels.lad.fitting import RulePath, Settings
from lpmodels.lad.task import Task
from lpmodels.pricing.bnb import search_work
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning import Candidate, choose_position, held_out_weights
from solvers.clock import Clock
from solvers.result import Status

_MOST_WORK = {2: 2e9, 3: 5e7}  # by degree; pairs gain far more than triples, so may cost more
_GAP = 0.02  # closer than this, held-out scores no longer change
_PATIENCE = 2  # steps with next to no gain after which a path ends
_GAIN = 0.02  # of the held-out loss, which a degree must save for the next to be tried
_MOST_RULES = 400


def affordable_degrees(table: BinaryTable) -> list[int]:
    """What max_degree="auto" tries. Tuning takes hundreds of searches."""
    size = table.rows, len(table.widths), 2 * len(table.names)
    return [1, *(d for d, most in _MOST_WORK.items() if search_work(*size, d) <= most)]


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One setting, with what its fold models gave on the rows that they had not seen."""

    value: float
    degree: int | None
    size: float
    outputs: np.ndarray
    merits: np.ndarray
    score: float
    loss: float  # what is left to gain, against which a gain counts as large or small


class Validation:
    """The folds of one table. They use the default solvers, whichever the final fit names."""

    def __init__(
        self,
        task: Task,
        settings: Settings,
        random_state: Any,
        seconds: float | None,
        groups: np.ndarray | None,
    ) -> None:
        self._task, self.interrupted = task, False
        self._settings = replace(
            settings,
            solver="auto",
            options=None,
            pricing="bnb",
            gap=_GAP,
            max_iter=None,
            clock=Clock(seconds),
        )
        held = held_out_weights(task.strata(), task.weights, random_state, groups=groups)
        self._folds = [(task.without(h), task.table.take(np.flatnonzero(h))) for h in held]
        if groups is not None:  # equal rows could not be merged before they were dealt out
            self._folds = [(training.merged(), held_out) for training, held_out in self._folds]
        self.y, self.weights = task.y[np.nonzero(held)[1]], held[held > 0]

    def search(self, values: Sequence[float], degrees: Sequence[int | None]) -> list[Trial]:
        """Walk each degree's path while it gains, and raise the degree while that gains."""
        trials: list[Trial] = []
        if not self._folds:
            return trials
        first = 0
        try:
            for degree in degrees:
                before, scores = max((t.score for t in trials), default=-np.inf), list[float]()
                for trial in self._path(values[first:], degree):
                    trials.append(trial)
                    scores.append(trial.score)
                    if _spent(scores, trial.size, trial.loss):
                        break
                if not scores or max(scores) - before <= _GAIN * min(t.loss for t in trials):
                    break
                first = max(0, first + int(np.argmax(scores)) - 2)
        except KeyboardInterrupt:
            self.interrupted = True
        return trials

    def choice(self, trials: Sequence[Trial]) -> tuple[Trial, list[Candidate]]:
        """The trial to use, and the record of all."""
        merits = np.array([trial.merits for trial in trials])
        best = choose_position(
            merits, self._task.emphasis(self.y, self.weights), [t.size for t in trials]
        )
        return trials[best], [
            Candidate(self._parameters(t), t.size, t.score, at == best)
            for at, t in enumerate(trials)
        ]

    def _parameters(self, trial: Trial) -> dict[str, int | float | None]:
        task, cost = self._task, self._task.literal_cost_at(trial.value)
        return {task.parameter: trial.value, "literal_cost": cost, "max_degree": trial.degree}

    def _path(self, values: Sequence[float], degree: int | None) -> Iterator[Trial]:
        task, settings = self._task, self._settings
        paths: dict[tuple[int, int], RulePath] = {}
        for value in values:
            progress.report(f"tuning: {task.parameter} {value:g}, degree {degree}")
            outputs, size = [], 0
            for fold, (training, held_out) in enumerate(self._folds):
                models = []
                for output, problem in enumerate(training.problems(value)):
                    if (fold, output) not in paths:
                        paths[fold, output] = RulePath(
                            training.table, training.limits(output, degree), settings
                        )
                    fit = paths[fold, output].solve(problem)
                    if fit.status == Status.INTERRUPTED:
                        raise KeyboardInterrupt
                    if settings.clock.expired:
                        return
                    models.append(fit.weights)
                outputs.append(training.outputs(value, models, held_out))
                size += sum(c.degree > 0 for model in models for c in model)
            merits = task.merits(np.vstack(outputs), self.y, self.weights)
            emphasis = task.emphasis(self.y, self.weights)
            yield Trial(
                value=value,
                degree=degree,
                size=size / len(self._folds),
                outputs=np.vstack(outputs),
                merits=merits,
                score=float(np.average(merits, weights=emphasis)),
                loss=float(np.average(task.shortfalls(merits), weights=emphasis)),
            )


def _spent(scores: Sequence[float], size: float, loss: float) -> bool:
    """Whether to end a path. A few rules often hold for many steps, which says nothing yet."""
    gain = max(scores) - max(scores[:-_PATIENCE], default=-np.inf)
    return size > _MOST_RULES or (gain <= _GAIN / 2 * loss and (size > 10 or loss < 1e-3))
