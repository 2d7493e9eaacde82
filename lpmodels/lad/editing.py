"""From a fitted model to its Pyomo model, and the two ways back."""

import math
from dataclasses import replace
from typing import Any

import pyomo.environ as pyo

from lpmodels.core.edits import Edit
from lpmodels.core.proof import Proof
from lpmodels.inputs.solved import require_solved
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.lad.engines.edited import EditedMaster
from lpmodels.lad.engines.generation import Effort, judged
from lpmodels.lad.fit import require_solvers
from lpmodels.lad.folds import path_for
from lpmodels.lad.models.budget import add_budget, add_points, solved_points, used_weights
from lpmodels.lad.models.problem import ConjunctionProblem, RuleProblem, scores_of
from lpmodels.lad.result.rules import RuleModel, RuleSet, rule_set
from lpmodels.lad.spec import Spec
from lpmodels.lad.tasks import Task
from lpmodels.lad.training import RuleTraining
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status

_SOLVED = 1e-10  # of the objective: thresholds that cost less differ by a solver's tolerance


def to_pyomo(training: RuleTraining, model: RuleModel, output: int) -> pyo.ConcreteModel:
    """One score's master over its fitted rules, with any edit, holding the solution."""
    rules = model.sets[output]
    if rules.edit is not None and rules.edit.model is not None:
        return rules.edit.model.clone()
    return _problem(training, model, output).holding(rules.solution)


def budget_model(training: RuleTraining, model: RuleModel, output: int) -> pyo.ConcreteModel:
    """The master over the candidate rules, with the budget and the points as rows."""
    problem, rules = _problem(training, model, output), model.sets[output]
    if not isinstance(problem, RuleProblem):  # the cover model has its budget already
        return to_pyomo(training, model, output)
    if training.max_rules is None and rules.points is None:
        raise ValueError("budget=True needs a model that was fitted with max_rules or points.")
    m = problem.holding(rules.solution, training.candidates.get(output, ()))
    if training.max_rules is not None:
        add_budget(m, problem, training.max_rules)
    if rules.points is not None and training.task.spec.points:
        add_points(m, training.task.spec.points, rules.points[0])
    return m


def from_pyomo(training: RuleTraining, model: RuleModel, output: int, solved: Any) -> RuleModel:
    """The solved model's weights, judged in the problem without its edits."""
    task, problem = training.task, _problem(training, model, output)
    require_solved(solved, problem.model_name)
    problem.table.labelled(problem.weights_in(solved))  # refuses another table's conjunctions
    earlier = model.sets[output].proof
    if model.sets[output].edit:  # whose bound is not one for this problem
        earlier = replace(earlier, bound=math.inf if problem.maximize else -math.inf)
    weights, proof = judged(problem, used_weights(problem, solved), earlier, model.gap)
    limits = task.limits(output, model.degree)
    rules = ((c, limits[1 if w > 0 else -1]) for c, w in weights.items() if c.degree)
    if not all(own.admit(c, problem.table) for c, own in rules):
        proof = replace(proof, status=Status.FEASIBLE)  # the proof is not about such rules
    points = solved_points(solved)
    found = training.rule_set(problem, weights, proof, task.weights, model.gap, points)
    return _with_rules(training, model, output, _with_free_values(task, problem, found, solved))


def _with_free_values(
    task: Task, problem: ConjunctionProblem, rules: RuleSet, solved: pyo.ConcreteModel
) -> RuleSet:
    """Thresholds that an edit kept from their best values stay as they were solved."""
    scores, proof = scores_of(problem.table, rules.solution), rules.proof
    free = tuple(problem.free_values(scores, solved).tolist())
    cost = task.free_cost(scores, free)
    if cost <= _SOLVED * abs(proof.objective):
        return rules
    objective = proof.objective + cost
    proof = replace(proof, objective=objective, status=Status.FEASIBLE, duals=None)
    edit = Edit(("its thresholds were set",), objective, solved.clone())
    return replace(rules, free=free, proof=proof, edit=edit)


@one_blas_thread()
def fit_pyomo(
    training: RuleTraining, model: RuleModel, output: int, edited: Any, spec: Spec
) -> RuleModel:
    """Generate columns for the edited model. ``spec`` has the solvers and limits to use."""
    require_solvers(spec)
    task, problem = training.task, _problem(training, model, output)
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
        cost = task.free_cost(scores_of(problem.table, rules.solution), rules.free)
        rules = replace(
            rules, edit=replace(edit, unedited_objective=edit.unedited_objective + cost)
        )
    else:  # the fit goes on as it would have, and so with a certificate
        task, problem = training.merged, training.merged.problems(model.value)[output]
        path = path_for(task, output, model.degree, effort)
        weights, proof = path.solve(problem, master.columns, final=True)
        rules, solver = rule_set(problem, weights, proof, task.weights), path.solver
    return _with_rules(training, replace(model, gap=gap, solver=solver), output, rules)


def _problem(training: RuleTraining, model: RuleModel, output: int) -> ConjunctionProblem:
    """On the rows as the user gave them, so that an edit can name them by position."""
    return training.task.problems(model.value)[output]


def _with_rules(training: RuleTraining, model: RuleModel, output: int, rules: RuleSet) -> RuleModel:
    """The model with these rules for one score, and with its cut placed afresh."""
    sets = (*model.sets[:output], rules, *model.sets[output + 1 :])
    decision = model.decision and replace(model.decision, calibration=None)
    return training.with_cut(replace(model, sets=sets, decision=decision))
