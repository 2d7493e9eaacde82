"""The training rows of a fit, which calibration and the Pyomo model need again later."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lpmodels.core.proof import Proof
from lpmodels.inputs.groups import subjects_of
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.lad.engines.generation import judged
from lpmodels.lad.engines.points import whole_points
from lpmodels.lad.features.pruning import with_cuts
from lpmodels.lad.folds import RuleFolds
from lpmodels.lad.models.budget import Points
from lpmodels.lad.models.problem import RuleWeights
from lpmodels.lad.result.calibration import Calibration
from lpmodels.lad.result.rules import RuleModel, RuleSet, rule_set
from lpmodels.lad.tasks import Classification, Task
from lpmodels.pricing.pricer import Column
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Tuned, tune


class RuleTraining:
    """The task on the rows as the user gave them, and ``merged`` on the distinct ones."""

    def __init__(self, task: Task, groups: np.ndarray | None = None) -> None:
        self.task, self.merged, self._groups = task, task.merged(), groups
        self.subjects = subjects_of(groups)
        most = task.spec.max_rules
        self.max_rules = most and most // task.scores  # each class gets an equal share
        self.candidates: dict[int, list[Column]] = {}  # that a budget chose among, by score
        self._calibration: Calibration | None = None

    def keep_cuts(self, cuts: dict[str, list[float]]) -> None:
        """Go on with these of the columns' cuts only."""
        attributes, table = with_cuts(self.task.attributes, self.task.table, cuts)
        self.task = replace(self.task, attributes=attributes, table=table)
        self.merged = self.task.merged()

    def folds(self, values: Sequence[float], seconds: float | None) -> RuleFolds:
        """The inner folds, to be fitted at these values. Rows of different groups stay apart."""
        task = self.merged if self._groups is None else self.task
        return RuleFolds(task, self._groups, values, self.max_rules, seconds)

    def cross_validate(
        self, values: Sequence[float], degrees: Sequence[Any], seconds: float | None
    ) -> Tuned:
        """The best trial's held-out outputs are kept, to calibrate a classifier."""
        folds = self.folds(values, seconds)
        tuned, task = tune(folds, degrees, folds.observations), folds.task
        if tuned.best and isinstance(task, Classification) and not task.decision().calibration:
            self._calibration = task.calibration(tuned.best.outputs, folds.y, folds.counts)
        return tuned

    def rule_set(
        self,
        problem: Any,
        weights: RuleWeights,
        proof: Proof,
        row_weights: np.ndarray,
        gap: float,
        solved: Points | None = None,
    ) -> RuleSet:
        """In whole points, if those are asked for: the ``solved`` ones, or the weights rounded."""
        if not (most := self.task.spec.points):
            return rule_set(problem, weights, proof, row_weights)
        whole, points = solved or whole_points(problem, weights, most)
        rules = replace(rule_set(problem, whole, proof, row_weights), points=points)
        status = Status.FEASIBLE if proof.status == Status.OPTIMAL else proof.status
        return replace(rules, proof=judged(problem, rules.solution, proof, gap, status)[1])

    def with_cut(self, model: RuleModel) -> RuleModel:
        """A cut that class weights move needs the calibration at once."""
        if model.decision is None or not model.decision.needs_calibration:
            return model
        try:
            return self.calibrated(model)
        except KeyboardInterrupt:
            stopped = (
                replace(s, proof=replace(s.proof, status=Status.INTERRUPTED)) for s in model.sets
            )
            return self.calibrated(replace(model, sets=tuple(stopped)))

    @one_blas_thread()
    def calibrated(self, model: RuleModel) -> RuleModel:
        """The classifier with its probabilities. True log-odds need no calibration."""
        task = self.task
        assert isinstance(task, Classification) and model.decision is not None
        calibration = task.decision(model.sets[0].points).calibration or self._learned(task, model)
        return replace(model, decision=replace(model.decision, calibration=calibration))

    def _learned(self, task: Classification, model: RuleModel) -> Calibration:
        """By the folds of tuning or, where there were none, by folds that are fitted now.

        The training rows stand in where folds cannot: after an edit, which they would lack, after
        Ctrl-C, or with too few rows or too little time.
        """
        if any(rules.edit for rules in model.sets):
            return _on_training_rows(task, model)
        if self._calibration is None and model.status != Status.INTERRUPTED:
            tuned = self.cross_validate([model.value], [model.degree], task.spec.solving.time_limit)
            if tuned.stopped == Status.INTERRUPTED:
                raise KeyboardInterrupt
        if self._calibration is None:
            self._calibration = _on_training_rows(task, model)
        return self._calibration


def _on_training_rows(task: Classification, model: RuleModel) -> Calibration:
    outputs = model.scores(task.table) - [rules.middle for rules in model.sets]
    return task.calibration(outputs, task.y, task.weights)
