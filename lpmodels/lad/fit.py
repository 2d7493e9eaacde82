"""One fit of a rule model, from top to bottom. ``spec`` has resolved its parameters."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from lpmodels.core.estimator import Solving
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.groups import group_numbers
from lpmodels.inputs.parameters import is_auto
from lpmodels.kernels.threads import one_blas_thread
from lpmodels.lad.engines.choose import engine_for
from lpmodels.lad.engines.generation import Effort
from lpmodels.lad.engines.searches import BEAM, provable_degree
from lpmodels.lad.features.binarizer import binary_table
from lpmodels.lad.features.learning import Literals, learn_attributes
from lpmodels.lad.features.linear import learn_terms, with_terms
from lpmodels.lad.features.pruning import pruned
from lpmodels.lad.folds import degrees_to_try, in_parallel, path_for
from lpmodels.lad.models.problem import ConjunctionProblem, RuleProblem, RuleWeights
from lpmodels.lad.policy import POLICY
from lpmodels.lad.result.rules import RuleModel, RuleSet
from lpmodels.lad.spec import Spec
from lpmodels.lad.tasks import (
    Classification,
    Grading,
    Task,
    huber_delta,
    response_of,
    target_of,
    task_of,
)
from lpmodels.lad.training import RuleTraining
from lpmodels.pricing.exhaustive import sweep_work
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.pricer import require_pricer
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.registry import normal_name, require
from lpmodels.solvers.result import Status
from lpmodels.tuning.observations import observation_counts
from lpmodels.tuning.search import Stopped, Tuned

_AFTER_CTRL_C = 0.5  # seconds for each score, so that an interrupted fit still has a model


class Chosen(NamedTuple):
    """The value of the regularising parameter, the degree, and the record of their tuning."""

    value: float
    degree: int | None
    tuned: Tuned


def fit_rules(
    spec: Spec, frame: pd.DataFrame, y: Any, sample_weight: Any, groups: Any, clock: Clock
) -> tuple[RuleModel, RuleTraining]:
    """The fitted model, and its training rows."""
    with one_blas_thread(spec.solving.n_jobs):
        training, literals = binarise(spec, frame, y, sample_weight, groups)
        chosen = choose_settings(training, clock)
        kept_cuts = keep_used_cuts(training, chosen, literals.cuts, clock)
        sets, solver = generate_rules(training, chosen, clock)
        needed = literals.parameters(training.task.attributes, kept_cuts)
        return finish(training, chosen, sets, solver, needed), training


def require_solvers(spec: Spec) -> None:
    """Refuse an unknown or missing solver before any work."""
    if normal_name(spec.solving.solver) != "newton":
        require(spec.solving.solver, duals=True)
    if normal_name(spec.solving.pricing) != BEAM:
        require_pricer(spec.solving.pricing)


def binarise(
    spec: Spec, frame: pd.DataFrame, y: Any, sample_weight: Any, groups: Any
) -> tuple[RuleTraining, Literals]:
    """Step 1: learn each column's binary tests, and pose the task on the table that they give."""
    weights = row_weights(sample_weight, len(frame))
    limits, target = spec.restrictions.on(frame.columns), target_of(spec, y, weights)
    usable = frame.drop(columns=list(limits.exclude)) if limits.exclude else frame
    counts = observation_counts(usable, target.values, weights)
    rows = round(counts.sum())
    spec, literals = spec.for_rows(rows), spec.literals.on(frame, rows)

    response = response_of(spec, target.values, weights)
    attributes = learn_attributes(usable, weights, literals, limits.directions, response, counts)
    terms = learn_terms(attributes, frame, weights) if spec.linear else ()
    table = with_terms(binary_table(attributes, frame), terms, frame)
    task = task_of(
        spec, y, weights, table=table, attributes=attributes, restrictions=limits, counts=counts
    )
    return RuleTraining(task, group_numbers(groups, weights, frame)), literals


def choose_settings(training: RuleTraining, clock: Clock) -> Chosen:
    """Step 2: tune what the parameters leave open, by cross-validation."""
    task, spec = training.merged, training.task.spec
    values = task.grid() if spec.value is None else [spec.value]
    if not spec.tunes:
        return Chosen(values[0], spec.max_degree, Tuned())
    for problem in task.problems(values[0]):  # refuses a bad C or solver before any work
        if isinstance(problem, RuleProblem):
            engine_for(problem, spec.solving)
    degrees = degrees_to_try(task) if is_auto(spec.max_degree) else [spec.max_degree]
    tuned = training.cross_validate(values, degrees, clock.share(POLICY.time_share))
    middling = min(degrees[1], POLICY.deep_degrees[0]) if len(degrees) > 1 else degrees[0]
    if tuned.best is None:  # too few rows, or too little time for folds
        return Chosen(values[len(values) // 3], middling, tuned)
    best = tuned.best.parameters
    tried = {candidate.parameters["max_degree"] for candidate in tuned.candidates}
    if tuned.stopped == Status.TIME_LIMIT and middling not in tried:  # degree 1 had no rival
        unchosen = tuple(replace(candidate, chosen=False) for candidate in tuned.candidates)
        return Chosen(best[spec.parameter], middling, replace(tuned, candidates=unchosen))
    return Chosen(best[spec.parameter], best["max_degree"], tuned)


def keep_used_cuts(
    training: RuleTraining, chosen: Chosen, own_cuts: Collection[str], clock: Clock
) -> dict[str, list[float]]:
    """Step 3: where a proof over all fine cuts would be slow, keep those that the folds' rules use.

    The columns in ``own_cuts`` keep the user's. Returns what is left of the others.
    """
    task, spec = training.task, training.task.spec
    if spec.literals.max_cuts != "fine" or not spec.guesses:
        return {}
    if chosen.degree and sweep_work(training.merged.table, chosen.degree) <= POLICY.little_work:
        return {}
    models = _fold_models(training, chosen, clock)
    used = Counter[int]()
    for model in models:
        for rule, weight in model.items():
            used.update(dict.fromkeys(rule.ones + rule.zeros, abs(weight)))
    if not used:
        return {}
    most = int(POLICY.most_tests / task.scores ** (1 / 3))  # each score's sweep costs their cube
    tests = [test for test, _ in used.most_common(most)]
    linear = {c.column for model in models for c in model if isinstance(c, LinearTerm)}
    cuts = pruned(task.attributes, tests, [*own_cuts, *task.restrictions.directions], linear)
    training.keep_cuts(cuts)
    return cuts


def _fold_models(training: RuleTraining, chosen: Chosen, clock: Clock) -> list[RuleWeights]:
    """Those of tuning. A penalty that was given is reached from stronger ones, as tuning would."""
    tuned = chosen.tuned
    if training.task.spec.value is None or (tuned.stopped and not tuned.best):
        return tuned.best.models if tuned.best else []
    stronger = [value for value in training.merged.grid() if value > chosen.value]
    folds = training.folds([*stronger, chosen.value], clock.share(POLICY.time_share))
    models = []
    try:
        for trial in folds.path(chosen.degree, []) if len(folds.weights) else ():
            models = trial.models
    except Stopped as stop:
        if stop.args[0] == Status.INTERRUPTED:
            raise KeyboardInterrupt from None
    return models


def generate_rules(
    training: RuleTraining, chosen: Chosen, clock: Clock
) -> tuple[list[RuleSet], str]:
    """Step 4: column generation on all rows, for each score. Gives the solver that ran too."""
    task = training.merged
    gap, solving = task.spec.gap_for(task.table.rows), _solving(task, chosen.degree)
    problems, statuses = task.problems(chosen.value), [chosen.tuned.stopped]

    def solved(output: int, problem: ConjunctionProblem) -> tuple[RuleSet, str]:
        interrupted = Status.INTERRUPTED in statuses
        seconds = _AFTER_CTRL_C if interrupted else clock.share(1 / (len(problems) - output))
        effort = Effort(
            solving=solving, gap=gap, clock=Clock(seconds), max_rules=training.max_rules
        )
        path = path_for(task, output, chosen.degree, effort)
        weights, proof = path.solve(problem, final=True)
        if interrupted:
            proof = replace(proof, status=Status.INTERRUPTED)
        statuses.append(proof.status)
        training.candidates[output] = path.candidates
        return training.rule_set(problem, weights, proof, task.weights, gap), path.solver

    sets, solvers = zip(*in_parallel(task, solved, enumerate(problems)), strict=True)
    general = [name for name in solvers if name != "newton"]  # HiGHS may finish some classes
    return list(sets), general[0] if general else "newton"


def _solving(task: Task, degree: int | None) -> Solving:
    """pricing="auto" leaves to the beam search a degree that no exact search can afford."""
    solving = task.spec.solving
    free = normal_name(solving.pricing) == "auto" and task.spec.guesses
    if free and provable_degree(task.table, degree) != degree:
        return replace(solving, pricing=BEAM)
    return solving


def finish(
    training: RuleTraining,
    chosen: Chosen,
    sets: Sequence[RuleSet],
    solver: str,
    literals: dict[str, Any],
) -> RuleModel:
    """Step 5: the rules with the problem that they solve, and for classes with their cut."""
    task, spec = training.merged, training.task.spec
    classes = task.classes if isinstance(task, Classification | Grading) else None
    decision = task.decision(sets[0].points) if isinstance(task, Classification) else None
    model = RuleModel(
        attributes=task.attributes,
        classes=classes,
        decision=decision,
        sets=tuple(sets),
        parameter=spec.parameter,
        value=float(chosen.value),
        loss=spec.loss,
        delta=huber_delta(task),
        literal_cost=float(spec.literal_cost_at(chosen.value)),
        degree=chosen.degree,
        gap=spec.gap_for(task.table.rows),
        solver=solver,
        path=chosen.tuned.candidates,
        metric=task.metric,
        literals=literals,
        terms=task.table.terms,
        discount=spec.discount or 0.0,
        log_odds=spec.log_odds,
        labels=task.labels,
        balanced=isinstance(spec.class_weight, str),
    )
    model = training.with_cut(model)
    return replace(
        model, shares=model.columns.shares_in(training.task.table, training.task.weights)
    )
