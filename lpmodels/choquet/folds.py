"""The inner folds on which the penalty and k are tuned. Each learns its own criteria."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from joblib import Parallel, delayed

from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.engines.choose import improved
from lpmodels.choquet.engines.newton import accepts
from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.features.learning import Learner
from lpmodels.choquet.features.table import ChoquetTable
from lpmodels.choquet.models.bound import best_gain
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation
from lpmodels.choquet.models.sets.paper import CRAII
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.statements import Knowledge, with_floor
from lpmodels.choquet.policy import TUNING
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.common.progress import report
from lpmodels.core.proof import CUT_SHORT
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status
from lpmodels.tuning.folds import held_out_weights
from lpmodels.tuning.search import Stopped, Trial, choose

METRICS = {"squared": "negated mean squared error", "absolute": "negated mean absolute error"}


@dataclass(kw_only=True, eq=False)
class Fold:
    """A problem that has never met the held-out rows, and its latest solution."""

    problem: ChoquetProblem
    criteria: list[Criterion]
    held_out: ChoquetTable
    X: np.ndarray
    solution: Solution

    def fits(self) -> np.ndarray:
        """How well each held-out observation is predicted. Higher is better."""
        return self.held_out.fits(self.solution, self.X, self.problem.formulation.loss)

    def size(self) -> int:
        """The number of terms, or of distinct known values."""
        capacity = self.solution.capacity
        if isinstance(capacity, ObservedCapacity):
            return len(set(capacity._values))
        return len(capacity._terms) if self.solution.gamma else 0


class ChoquetFolds:
    """The ``Search`` of ``lpmodels.tuning``. The penalty halves along each order's path."""

    def __init__(
        self,
        problem: ChoquetProblem,
        rows: ChoquetTable,
        learner: Learner,
        spec: ChoquetSpec,
        solver: str,
        clock: Clock,
    ) -> None:
        self._weight, self._spec, self._solver, self._clock = problem.weight, spec, solver, clock
        self._learner = learner
        if spec.penalty is None:
            first = float(_penalty_of_constant_model(problem))
            self._penalties = [share * first for share in TUNING.penalty_shares]
            self.usual_penalty = TUNING.usual_penalty_share * first
        else:
            self._penalties = [spec.penalty]
            self.usual_penalty = spec.penalty
        held_out = held_out_weights(
            rows.strata, rows.weights, spec.random_state, counts=rows.counts, groups=rows.groups
        )
        self._folds = [_fold(problem, rows, held, learner) for held in held_out]
        self.weights = np.concatenate([[], *(fold.held_out.importance for fold in self._folds)])
        self.observations = float(sum(fold.held_out.counts.sum() for fold in self._folds))

    def path(self, order: Formulation, earlier: Sequence[Trial]) -> Iterator[Trial]:
        """A trial for each penalty. Each fold goes on from its solution for the last one."""
        if order.capacities.in_paper:  # beyond pairs, its rows are too many to solve so often
            order = replace(order, k=min(order.k, 2))
        for fold in self._folds:
            fold.problem = replace(fold.problem, formulation=replace(order, form="convex"))
            if fold.problem.free_threshold:
                fold.solution = fold.problem.constant()
            else:
                fold.solution = fold.problem.equal_weights()
        for penalty in self._penalties:
            yield self._trial(order, penalty)

    def _trial(self, order: Formulation, penalty: float) -> Trial:
        threads = self._spec.solving.n_jobs if accepts(order) else 1  # Pyomo is not thread-safe
        report(f"Cross-validating k {order.k}, penalty {penalty:.4g}")
        with one_blas_thread():
            Parallel(threads, require="sharedmem")(
                delayed(self._solve)(fold, penalty / self._weight * fold.problem.weight)
                for fold in self._folds
            )
        scores = np.concatenate([fold.fits() for fold in self._folds])
        parameters = {"penalty": penalty}
        if self._spec.tunes_k:
            parameters = {"k": order.k, "penalty": penalty}
        return Trial(
            parameters=parameters,
            size=float(np.mean([fold.size() for fold in self._folds])),
            row_scores=scores,
            score=float(np.average(scores, weights=self.weights)),
            rank=order.k,
        )

    def ends_path(self, path: Sequence[Trial]) -> bool:
        best = int(np.argmax([trial.score for trial in path]))
        return len(path) - best > TUNING.penalty_patience

    def ends_search(self, earlier: Sequence[Trial], path: Sequence[Trial]) -> bool:
        """At the first order beyond pairs that does not win."""
        best = choose([*earlier, *path], self.weights, self.observations)
        return path[0].rank > 2 and best in earlier

    def _solve(self, fold: Fold, penalty: float) -> None:
        fold.solution, status = self._improved(
            replace(fold.problem, penalty=penalty), fold.solution
        )
        if status in CUT_SHORT:
            raise Stopped(status)

    def _improved(self, problem: ChoquetProblem, start: Solution) -> tuple[Solution, Status]:
        solving = self._spec.solving
        return improved(problem, start, self._solver, solving, self._clock, TUNING.fold_gap)


def _penalty_of_constant_model(problem: ChoquetProblem) -> float:
    """The least penalty at which a constant is optimal for k <= 2, kept above 0."""
    floors = with_floor(Knowledge(), len(problem.names), 2, problem.formulation.knowledge.floor)
    plain = replace(problem.formulation, interaction_cost=0.0, knowledge=floors)
    problem = replace(problem, formulation=replace(plain, capacities=CRAII(), k=min(plain.k, 2)))
    slopes, _ = problem.likelihood.derivatives(problem.scores(problem.constant()))
    return max(best_gain(problem, -slopes), TUNING.least_first_penalty * problem.least_gain)


def _fold(problem: ChoquetProblem, rows: ChoquetTable, held: np.ndarray, learner: Learner) -> Fold:
    train, test = rows.reweighted(rows.weights - held), rows.reweighted(held)
    columns = {name: train.columns[name] for name in problem.names}
    criteria = list(learner.criteria(columns, train.ranks, train.row_weights, train.row_unit))
    part = train.problem(criteria, problem.formulation)
    return Fold(
        problem=part,
        criteria=criteria,
        held_out=test,
        X=test.scaled(criteria),
        solution=part.constant(),
    )
