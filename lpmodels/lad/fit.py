"""One fit from top to bottom, and the two ways back from a Pyomo model."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.core.estimator import Solving
from lpmodels.core.proof import Proof
from lpmodels.inputs.parameters import is_auto
from lpmodels.inputs.solved import require_solved
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.lad.engines.choose import engine_for
from lpmodels.lad.engines.edited import EditedMaster
from lpmodels.lad.engines.path import Effort, judged
from lpmodels.lad.engines.points import whole_points
from lpmodels.lad.engines.searches import BEAM, provable_degree
from lpmodels.lad.features.pruning import pruned, with_cuts
from lpmodels.lad.folds import RuleFolds, degrees_to_try, in_parallel, path_for
from lpmodels.lad.models.budget import Points, add_budget, add_points, solved_points, used_weights
from lpmodels.lad.models.problem import ConjunctionProblem, RuleProblem, RuleWeights
from lpmodels.lad.result.calibration import Calibration
from lpmodels.lad.result.rules import RuleModel, RuleSet, rule_set
from lpmodels.lad.spec import Spec
from lpmodels.lad.tasks import Classification, Task, huber_delta
from lpmodels.pricing.histogram import sweep_work
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.pricer import Column, require_pricer
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.registry import normal_name, require
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Stopped, Tuned, tune

_MOST_TESTS = 700
_LITTLE_WORK = 3e7  # of one exhaustive search
_TUNING_SHARE = 0.6  # of time_limit
_AFTER_CTRL_C = 0.5  # seconds for each score, so that an interrupted fit still has a model


def require_solvers(spec: Spec) -> None:
    if normal_name(spec.solving.solver) != "newton":
        require(spec.solving.solver, duals=True)
    if normal_name(spec.solving.pricing) != BEAM:
        require_pricer(spec.solving.pricing)


class RuleTraining:
    """The training rows of a fit. The estimator keeps them, for Pyomo and for calibration."""

    def __init__(self, task: Task, groups: np.ndarray | None, own_cuts: Collection[str]) -> None:
        self._own_cuts = own_cuts  # the columns whose cuts the user gave
        self.task, self.merged, self._groups = task, task.merged(), groups
        most = task.spec.max_rules
        self._max_rules = most and most // task.scores  # each class gets an equal share
        self._calibration: Calibration | None = None
        self._candidates: dict[int, list[Column]] = {}  # that a budget chose among, by score

    @one_blas_thread()
    def fit(self, clock: Clock) -> RuleModel:
        """Tune what is left open, generate each score's rules on all rows, and place the cut."""
        value, degree, tuned = self._settings(clock)
        cuts = self._keep_used_cuts(value, degree, tuned, clock)
        task, spec = self.merged, self.task.spec
        gap, solving = spec.gap_for(task.table.rows), self._solving(degree)
        problems, stopped = task.problems(value), [tuned.stopped]

        def solved(output: int, problem: ConjunctionProblem) -> tuple[RuleSet, str]:
            late, share = Status.INTERRUPTED in stopped, 1 / (len(problems) - output)
            own = Clock(_AFTER_CTRL_C if late else clock.share(share))
            effort = Effort(solving=solving, gap=gap, clock=own, max_rules=self._max_rules)
            path = path_for(task, output, degree, effort)
            weights, proof = path.solve(problem, final=True)
            proof = replace(proof, status=Status.INTERRUPTED) if late else proof
            stopped.append(proof.status)
            self._candidates[output] = path.candidates
            return self._rule_set(problem, weights, proof, task.weights, gap), path.solver

        sets, solvers = zip(*in_parallel(task, solved, enumerate(problems)), strict=True)
        model = RuleModel(
            attributes=task.attributes,
            classes=getattr(task, "classes", None),
            decision=task.decision(sets[0].points) if isinstance(task, Classification) else None,
            sets=tuple(sets),
            parameter=spec.parameter,
            value=float(value),
            loss=spec.loss,
            delta=huber_delta(task),
            literal_cost=problems[0].literal_cost,
            degree=degree,
            gap=gap,
            solver=min(solvers, key=lambda name: name == "newton"),  # HiGHS may finish some classes
            path=tuned.candidates,
            metric=task.metric,
            literals={"cuts": cuts} if cuts else {},
            terms=task.table.terms,
            discount=spec.discount or 0.0,
            log_odds=spec.log_odds,
            balanced=isinstance(spec.class_weight, str),
        )
        return self._with_cut(model)

    def _rule_set(
        self,
        problem: Any,
        weights: RuleWeights,
        proof: Proof,
        row_weights: np.ndarray,
        gap: float,
        solved: Points | None = None,
    ) -> RuleSet:
        """In whole points, if those are asked for: the ``solved`` ones, or the weights rounded."""
        rules = rule_set(problem, weights, proof, row_weights)
        if not (most := self.task.spec.points):
            return rules
        whole, points = solved or whole_points(problem, weights, most)
        rules = replace(rule_set(problem, whole, proof, row_weights), points=points)
        status = Status.FEASIBLE if proof.status == Status.OPTIMAL else proof.status
        return replace(rules, proof=judged(problem, rules.solution, proof, gap, status)[1])

    def _solving(self, degree: int | None) -> Solving:
        """pricing="auto" leaves to the beam search a degree that no exact search can afford."""
        spec = self.task.spec
        free = normal_name(spec.solving.pricing) == "auto" and spec.guesses
        if free and provable_degree(self.merged.table, degree) != degree:
            return replace(spec.solving, pricing=BEAM)
        return spec.solving

    def _keep_used_cuts(
        self, value: float, degree: int | None, tuned: Tuned, clock: Clock
    ) -> dict[str, list[float]]:
        """Where a proof over all fine cuts would be slow, keep those that the folds' rules use."""
        task, spec = self.task, self.task.spec
        if (
            spec.literals.max_cuts != "fine"
            or not spec.guesses
            or (tuned.stopped and not tuned.best)
        ):
            return {}
        if degree and sweep_work(self.merged.table, degree) <= _LITTLE_WORK:
            return {}
        if spec.value is None:
            models = tuned.best.models if tuned.best else []
        else:
            models = self._fold_models(value, degree, clock.share(_TUNING_SHARE))
        used = Counter[int]()
        for c, weight in (pair for model in models for pair in model.items()):
            used.update(dict.fromkeys(c.ones + c.zeros, abs(weight)))
        if not used:
            return {}
        most = int(_MOST_TESTS / task.scores ** (1 / 3))  # a sweep costs their cube, for each score
        linear = {c.column for model in models for c in model if isinstance(c, LinearTerm)}
        cuts = pruned(
            task.attributes,
            [j for j, _ in used.most_common(most)],
            [*self._own_cuts, *task.restrictions.directions],
            linear,
        )
        attributes, table = with_cuts(task.attributes, task.table, cuts)
        self.task = replace(task, attributes=attributes, table=table)
        self.merged = self.task.merged()
        return cuts

    def _fold_models(self, value: float, degree: int | None, limit: float | None) -> Any:
        """The folds' models at a given penalty, reached from stronger ones as tuning would."""
        task = self.merged if self._groups is None else self.task
        values = [*(stronger for stronger in self.merged.grid() if stronger > value), value]
        folds, models = RuleFolds(task, self._groups, values, self._max_rules, limit), []
        try:
            for trial in folds.path(degree, []) if len(folds.weights) else ():
                models = trial.models
        except Stopped as stop:
            if stop.args[0] == Status.INTERRUPTED:
                raise KeyboardInterrupt from None
        return models

    def _settings(self, clock: Clock) -> tuple[float, Any, Tuned]:
        """The strength of regularisation and the degree. Without folds, they are middling ones."""
        task, spec = self.merged, self.task.spec
        values = task.grid() if spec.value is None else [spec.value]
        if not spec.tunes:
            return values[0], spec.max_degree, Tuned()
        for problem in task.problems(values[0]):  # refuses a bad C or solver before any work
            if isinstance(problem, RuleProblem):
                engine_for(problem, spec.solving)
        degrees = degrees_to_try(task) if is_auto(spec.max_degree) else [spec.max_degree]
        tuned = self._cross_validate(values, degrees, clock.share(_TUNING_SHARE))
        if tuned.best is None:
            return (
                values[len(values) // 3],
                min(degrees[:2][-1] or 3, 3) if len(degrees) > 1 else degrees[0],
                tuned,
            )
        return tuned.best.parameters[spec.parameter], tuned.best.parameters["max_degree"], tuned

    def _cross_validate(
        self, values: list[float], degrees: Sequence[Any], limit: float | None
    ) -> Tuned:
        """The best trial's held-out outputs also calibrate a classifier."""
        task = self.merged if self._groups is None else self.task
        folds = RuleFolds(task, self._groups, values, self._max_rules, limit)
        tuned = tune(folds, degrees, folds.observations)
        if tuned.best and isinstance(task, Classification) and not task.decision().calibration:
            self._calibration = task.calibration(tuned.best.outputs, folds.y, folds.counts)
        return tuned

    def _with_cut(self, model: RuleModel) -> RuleModel:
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
        """By the folds of tuning or, where there were none, by folds that are fitted now.

        The training rows stand in where folds cannot: after an edit, which they would lack, after
        Ctrl-C, or with too few rows or too little time.
        """
        task, edited = self.task, any(rules.edit for rules in model.sets)
        assert isinstance(task, Classification) and model.decision is not None
        if exact := task.decision(model.sets[0].points).calibration:
            return replace(model, decision=replace(model.decision, calibration=exact))
        if self._calibration is None and not edited and model.status != Status.INTERRUPTED:
            limit = task.spec.solving.time_limit
            if self._cross_validate([model.value], [model.degree], limit).stopped == "interrupted":
                raise KeyboardInterrupt
        calibration = None if edited else self._calibration
        if calibration is None:
            outputs = model.scores(task.table) - [rules.middle for rules in model.sets]
            calibration = task.calibration(outputs, task.y, task.weights)
            self._calibration = self._calibration if edited else calibration
        return replace(model, decision=replace(model.decision, calibration=calibration))

    def budget_model(self, model: RuleModel, output: int) -> pyo.ConcreteModel:
        """The master over the candidate rules, with the budget and the points as rows."""
        problem, rules = self._problem(model, output), model.sets[output]
        if not isinstance(problem, RuleProblem):  # the cover model has its budget already
            return self.to_pyomo(model, output)
        if self._max_rules is None and rules.points is None:
            raise ValueError("budget=True needs a model that was fitted with max_rules or points.")
        m = problem.holding(rules.solution, self._candidates.get(output, ()))
        if self._max_rules is not None:
            add_budget(m, problem, self._max_rules)
        if rules.points is not None and self.task.spec.points:
            add_points(m, self.task.spec.points, rules.points[0])
        return m

    def to_pyomo(self, model: RuleModel, output: int) -> pyo.ConcreteModel:
        edit = model.sets[output].edit
        if edit is not None and edit.model is not None:
            return edit.model.clone()
        return self._problem(model, output).holding(model.sets[output].solution)

    def from_pyomo(self, model: RuleModel, output: int, solved: Any) -> RuleModel:
        """The solved model's weights, judged in the problem without its edits."""
        problem, earlier = self._problem(model, output), model.sets[output].proof
        require_solved(solved, problem.model_name)
        problem.table.labelled(problem.weights_in(solved))  # refuses another table's conjunctions
        if model.sets[output].edit:  # whose bound is not one for this problem
            earlier = replace(earlier, bound=math.inf if problem.maximize else -math.inf)
        weights, proof = judged(problem, used_weights(problem, solved), earlier, model.gap)
        limits = self.task.limits(output, model.degree)
        rules = ((c, limits[1 if w > 0 else -1]) for c, w in weights.items() if c.degree)
        if not all(own.admit(c, problem.table) for c, own in rules):
            proof = replace(proof, status=Status.FEASIBLE)  # the proof is not about such rules
        points = solved_points(solved)
        found = self._rule_set(problem, weights, proof, self.task.weights, model.gap, points)
        return self._with(model, output, found)

    @one_blas_thread()
    def fit_pyomo(self, model: RuleModel, output: int, edited: Any, spec: Spec) -> RuleModel:
        """Generate columns for the edited model. ``spec`` has the solvers and limits to use."""
        require_solvers(spec)
        task, problem = self.task, self._problem(model, output)
        if not isinstance(problem, RuleProblem):
            raise ValueError(
                "The cover model has whole-number variables, so it has no duals to price an edit "
                "with. Solve the model and call from_pyomo, which adds no rule."
            )
        if spec.max_rules is not None or spec.points:
            raise ValueError(
                "Pricing cannot keep to max_rules or points, so fit_pyomo cannot. Edit and solve "
                "to_pyomo(budget=True), and call from_pyomo, which adds no rule."
            )
        gap = model.gap if spec.gap is None else spec.gap
        if gap != model.gap and len(model.sets) > 1:
            raise ValueError(f"The other classes were fitted to a gap of {model.gap:g}. Keep it.")
        effort = Effort(solving=spec.solving, gap=gap, clock=Clock(spec.solving.time_limit))
        master = EditedMaster(problem, task.limits(output, model.degree), edited, effort)
        proof: Proof
        if master.changes:
            weights, proof, edit, solver = master.fit()
            rules = rule_set(problem, weights, proof, task.weights, edit)
        else:  # the fit goes on as it would have, and so with a certificate
            task, problem = self.merged, self.merged.problems(model.value)[output]
            path = path_for(task, output, model.degree, effort)
            weights, proof = path.solve(problem, master.columns, final=True)
            rules, solver = rule_set(problem, weights, proof, task.weights), path.solver
        return self._with(replace(model, gap=gap, solver=solver), output, rules)

    def _problem(self, model: RuleModel, output: int) -> ConjunctionProblem:
        """On the rows as the user gave them, so that an edit can name them by position."""
        return self.task.problems(model.value)[output]

    def _with(self, model: RuleModel, output: int, rules: RuleSet) -> RuleModel:
        sets = (*model.sets[:output], rules, *model.sets[output + 1 :])
        decision = model.decision and replace(model.decision, calibration=None)
        return self._with_cut(replace(model, sets=sets, decision=decision))
