"""The inner folds of a rule model, along which ``lpmodels.tuning.tune`` walks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from lpmodels.common import progress
from lpmodels.core.estimator import Solving
from lpmodels.core.proof import CUT_SHORT
from lpmodels.lad.engines.cover import CoverPath
from lpmodels.lad.engines.generation import Effort
from lpmodels.lad.engines.path import RulePath
from lpmodels.lad.models.problem import RuleWeights, columns_of
from lpmodels.lad.policy import POLICY
from lpmodels.lad.tasks import Task
from lpmodels.pricing.bnb import search_work
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status
from lpmodels.tuning.folds import held_out_weights
from lpmodels.tuning.search import Stopped, Trial


def path_for(task: Task, output: int, degree: int | None, effort: Effort) -> Any:
    """What solves the task's problems for one score: a ``CoverPath`` or a ``RulePath``."""
    limits = task.limits(output, degree)
    if task.spec.loss == "hamming":
        return CoverPath(limits[1], effort)
    return RulePath(limits, effort)


def in_parallel(task: Task, work: Callable[..., Any], calls: Iterable[tuple]) -> list[Any]:
    """In threads, since the kernels release the interpreter's lock and a path keeps its state."""
    jobs, calls = task.spec.solving.n_jobs, list(calls)
    if jobs in (None, 1) or len(calls) == 1:
        return [work(*call) for call in calls]
    return Parallel(jobs, require="sharedmem")(delayed(work)(*call) for call in calls)


def degrees_to_try(task: Task) -> Sequence[int]:
    """For max_degree="auto". Tuning takes hundreds of searches, which bnb cannot always afford."""
    table = task.table
    if task.spec.guesses:
        return (
            POLICY.deep_degrees if table.rows >= POLICY.many_rows else (1, 2, *POLICY.deep_degrees)
        )
    size = table.rows, len(table.widths), 2 * len(table.names)
    return [1, *(d for d, most in POLICY.most_work if search_work(*size, d) <= most)]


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
        self.task, self._values = task, list(values)
        self._effort = Effort(
            solving=Solving(), gap=POLICY.fold_gap, clock=Clock(seconds), max_rules=max_rules
        )
        seed = task.spec.random_state
        enough: dict[str, Any] = {"enough": POLICY.enough_held_out} if task.spec.guesses else {}
        held = held_out_weights(
            task.strata(), task.weights, seed, counts=task.observed, groups=groups, **enough
        )
        self.observations = float(task.observations_in(held).sum())
        self._folds: list[tuple[Task, BinaryTable]] = [task.split(h) for h in held]
        if groups is not None:  # equal rows could not be merged before they were dealt out
            self._folds = [(training.merged(), held_out) for training, held_out in self._folds]
        self.y, self.counts = task.y[np.nonzero(held)[1]], held[held > 0]
        self.weights = task.score_weights(self.y, self.counts)

    def path(self, order: int | None, earlier: Sequence[Trial]) -> Iterator[Trial]:
        """It starts two steps before the best value of the lower degrees, from their rules.

        A degree past 3 is tried at that best value and, if it gains there, at stronger ones.
        """
        task, name, first, starts = self.task, self.task.spec.parameter, 0, None
        deep = max(0, (order or 0) - POLICY.deep_degrees[0])
        if earlier:
            best = max(earlier, key=lambda trial: trial.net_score)
            first = max(0, self._values.index(best.parameters[name]) - (0 if deep else 2))
            before = [t for t in earlier if t.parameters[name] == self._values[first]]
            starts = before[-1].models if before and task.spec.guesses else None
        paths = [
            [path_for(training, output, order, self._effort) for output in range(task.scores)]
            for training, _ in self._folds
        ]
        probing = bool(deep and earlier)
        for value in self._values[first :: -1 if probing else 1]:
            progress.report(f"tuning: {name} {value:g}, degree {order}")
            calls = [
                (path, problem)
                for own, (training, _) in zip(paths, self._folds, strict=True)
                for path, problem in zip(own, training.problems(value), strict=True)
            ]
            begun = zip(calls, starts or [{}] * len(calls), strict=True)
            models, starts = in_parallel(task, self._solve, [(*c, s) for c, s in begun]), None
            outputs = np.vstack(
                [
                    training.outputs(value, models[at * task.scores :][: task.scores], held_out)
                    for at, (training, held_out) in enumerate(self._folds)
                ]
            )
            row_scores = task.row_scores(outputs, self.y, self.counts)
            cost, error = task.spec.literal_cost_at(value), self._error(row_scores)
            size = sum(c.degree > 0 for model in models for c in model) / len(self._folds)
            trial = Trial(
                parameters={name: value, "literal_cost": cost, "max_degree": order},
                size=size,
                row_scores=row_scores,
                score=float(np.average(row_scores, weights=self.weights)),
                handicap=self._deep_gain(earlier, error) * deep + self._size_gain(size, error),
                outputs=outputs,
                models=models,
            )
            yield trial
            if probing and self.ends_search(earlier, [trial]):
                return
            probing = False

    def _solve(self, path: Any, problem: Any, start: RuleWeights) -> RuleWeights:
        rules = columns_of({c: weight for c, weight in start.items() if c.degree})
        weights, proof = path.solve(problem, rules) if rules else path.solve(problem)
        if proof.status in CUT_SHORT or self._effort.clock.expired:
            raise Stopped(proof.status if proof.status in CUT_SHORT else Status.TIME_LIMIT)
        return weights

    def ends_path(self, path: Sequence[Trial]) -> bool:
        """A few rules often hold for many steps, which says nothing yet."""
        scores, error = [trial.score for trial in path], self._error(path[-1].row_scores)
        gain, size = max(scores) - max(scores[: -POLICY.patience], default=-np.inf), path[-1].size
        few = min(POLICY.few_rules, POLICY.nearly_full * (self.task.spec.max_rules or np.inf))
        level = gain <= POLICY.gain / 2 * error and (size > few or error < POLICY.no_error)
        return level or self._outgrown(path, error) or size > POLICY.most_rules * self.task.scores

    def _outgrown(self, path: Sequence[Trial], error: float) -> bool:
        """Whether a step like the last, in growth and in gain, would not pay for its rules."""
        if len(path) < 2 or path[-1].size <= POLICY.free_rules * self.task.scores:
            return False
        before, last = path[-2:]
        grown = last.size * min(last.size / max(before.size, 1), POLICY.most_growth)
        needed = self._size_gain(grown, error) - self._size_gain(last.size, error)
        return last.score - before.score < needed

    def ends_search(self, earlier: Sequence[Trial], path: Sequence[Trial]) -> bool:
        def merit(trial: Trial) -> float:
            return trial.score - self._size_gain(trial.size, self._error(trial.row_scores))

        best, before = max(path, key=merit), max(map(merit, earlier), default=-np.inf)
        error = self._error(best.row_scores)
        deep = (best.parameters["max_degree"] or 0) > POLICY.deep_degrees[0]
        needed = self._deep_gain(earlier, error) if deep else POLICY.gain * error
        return merit(best) - before <= needed

    def _size_gain(self, size: float, error: float) -> float:
        """What a large model must save, as it is harder to read and slower to prove."""
        return POLICY.rule_gain * error * max(size / self.task.scores - POLICY.free_rules, 0)

    def _deep_gain(self, earlier: Sequence[Trial], error: float) -> float:
        """What a degree past 3 must save, as it may cost the proof. A share of next to no error
        is not enough, so the first trial's error counts too."""
        return POLICY.gain * max(error, self._error(earlier[0].row_scores) if earlier else 0.0)

    def _error(self, row_scores: np.ndarray) -> float:
        return float(np.average(self.task.errors(row_scores), weights=self.weights))
