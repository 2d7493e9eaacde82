"""One fit from top to bottom: parameters, table, tune, solve, finish.

The estimator brings its parameters as a ``ChoquetSpec``, and X and y as a ``ChoquetTable``.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pyomo.environ as pyo

from lpmodels.choquet.engines.choose import chosen_solver, fit_by
from lpmodels.choquet.features.criterion import Criterion, in_use
from lpmodels.choquet.features.learning import Learner, warn_of_unused
from lpmodels.choquet.features.table import ChoquetTable, RankedTable
from lpmodels.choquet.folds import ChoquetFolds
from lpmodels.choquet.learned import UtilityFolds, learn_utilities
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.choquistic import build_model
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation
from lpmodels.choquet.models.utilities import Learned
from lpmodels.choquet.policy import TUNING
from lpmodels.choquet.result.diagnosis import (
    opposed_directions,
    opposed_statements,
    thin_directions,
)
from lpmodels.choquet.result.effects import mean_row
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.importance import Sample, sample_rows
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.common.exceptions import ModelWarning
from lpmodels.core.records import Statistics
from lpmodels.solvers.clock import Clock
from lpmodels.tuning.search import Tuned, tune


@dataclass(frozen=True, kw_only=True, eq=False)
class Plan:
    """What a fit has decided so far. Each step returns a plan with more decided."""

    spec: ChoquetSpec
    learner: Learner  # of criteria from columns
    rows: ChoquetTable
    criteria: tuple[Criterion, ...]  # one for each column, used or not
    directed: list[Criterion]  # those whose direction the user gave, as first scaled
    problem: ChoquetProblem
    solver: str
    orders: list[Formulation]  # among which k="auto" chooses; else empty
    pull: float | None  # None until it is tuned
    tuned: Tuned = field(default_factory=Tuned)
    learned: Learned | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Finished:
    """The model, and what an estimator keeps of the training rows beside it."""

    model: ChoquetModel
    problem: ChoquetProblem
    statistics: Statistics
    sample: Sample
    unit: float  # the weight of one observation, or of one subject


def fit_choquet(spec: ChoquetSpec, rows: ChoquetTable) -> Finished:
    """The model of these rows. A default fit skips ``_learn_utilities``."""
    clock = Clock(spec.solving.time_limit)
    learner = _check_parameters(spec, rows)
    plan = _table_to_problem(spec, learner, rows)
    plan = _tune(plan, clock)
    if spec.scale == "learned":
        plan = _learn_utilities(plan, Clock(clock.share(TUNING.utilities_time_share)))
    fit = _solve(plan, clock)
    return _finish(plan, fit, clock)


def starting_model(spec: ChoquetSpec, rows: ChoquetTable) -> pyo.ConcreteModel:
    """The whole Pyomo model that a fit would solve, after any tuning, at the solvers' start."""
    clock = Clock(spec.solving.time_limit)
    learner = _check_parameters(spec, rows)
    plan = _table_to_problem(spec, learner, rows)
    plan = _tune(plan, clock)
    if spec.scale == "learned":  # with no time to search, the utilities stay at their start
        plan = _learn_utilities(plan, Clock(0))
    return build_model(plan.problem, plan.problem.equal_weights())


def problem_of(spec: ChoquetSpec, rows: ChoquetTable) -> tuple[ChoquetProblem, Sequence[Criterion]]:
    """The capacities that a fit would allow, and its criteria in use. The penalty plays no part."""
    if spec.tunes_k or spec.scale == "learned":
        done = fit_choquet(spec, rows)
        return done.problem.without_floor(), in_use(done.model.criteria)
    plan = _table_to_problem(spec, _check_parameters(spec, rows), rows)
    binding = spec.margin is not None  # then a floor can make the fit fail, and so it counts
    return plan.problem if binding else plan.problem.without_floor(), in_use(plan.criteria)


def _check_parameters(spec: ChoquetSpec, rows: ChoquetTable) -> Learner:
    """Check those that name columns. ``ChoquetSpec.of`` has checked the rest."""
    if len(rows.frame) == 1:
        raise ValueError("X has 1 sample, and a capacity compares rows. Give at least two.")
    return Learner.checked(list(rows.frame), **spec.scaling)


def _table_to_problem(spec: ChoquetSpec, learner: Learner, rows: ChoquetTable) -> Plan:
    """Turn each column into a criterion in [0, 1], pose the problem, and choose its solver."""
    identifiers = learner.identifiers(rows.columns)
    spec = spec.for_observations(len(rows.weights))
    if not len(rows.weights):
        learner.require_directions(rows.columns, identifiers)
    rows = rows.counted(identifiers)
    criteria = learner.criteria(
        rows.columns, rows.ranks, rows.row_weights, rows.row_unit, identifiers
    )
    warn_of_unused(criteria, stacklevel=5)
    used = in_use(criteria)
    if not used:
        raise ValueError(
            "Every column of X is constant or an identifier. Give at least one criterion."
        )

    names = [each.name for each in used]
    spec = spec.for_pairs(names, rows.counts.sum())
    problem = rows.problem(used, spec.formulation(names), spec.penalty or 0.0)
    orders = spec.tuned_orders(names, len(problem.X))
    widest = orders[-1] if orders else problem.formulation
    return Plan(
        spec=spec,
        learner=learner,
        rows=rows,
        criteria=criteria,
        directed=[each for each in used if each.name in learner.given],
        problem=problem,
        solver=chosen_solver(widest, spec.solving),
        orders=orders,
        pull=spec.pull,
    )


def _tune(plan: Plan, clock: Clock) -> Plan:
    """Choose by cross-validation whichever of the penalty, k and the pull are open."""
    spec, problem = plan.spec, plan.problem
    if spec.penalty is not None and spec.pull is not None and not plan.orders:
        return plan

    kind = UtilityFolds if spec.scale == "learned" else ChoquetFolds
    rows = plan.rows.canonical(in_use(plan.criteria))
    share = Clock(clock.share(TUNING.time_share))
    folds = kind(problem, rows, plan.learner, spec, plan.solver, share)
    tuned = tune(folds, plan.orders or [problem.formulation], folds.observations)

    best = tuned.best.parameters if tuned.best else {"penalty": folds.usual_penalty}
    formulation = next((f for f in plan.orders if f.k == best.get("k")), problem.formulation)
    return replace(
        plan,
        problem=replace(problem, penalty=best["penalty"], formulation=formulation),
        pull=best.get("pull", plan.pull),
        tuned=replace(tuned, best=None),  # the trial holds a score for each training row
    )


def _learn_utilities(plan: Plan, clock: Clock) -> Plan:
    """Put a learned utility in place of each criterion's quantile scale."""
    problem, criteria, learned = learn_utilities(
        plan.problem, plan.criteria, plan.learner, plan.pull, plan.solver, plan.spec.solving, clock
    )
    criteria = plan.learner.with_expected(criteria, plan.rows.columns, plan.rows.row_weights)
    return replace(plan, problem=problem, criteria=criteria, learned=learned)


def _solve(plan: Plan, clock: Clock) -> Fit:
    """Find the capacity on all the rows, and a bound that says how good it is."""
    return fit_by(plan.solver, plan.problem, plan.spec.solving, clock)


def _finish(plan: Plan, fit: Fit, clock: Clock) -> Finished:
    """Keep the model, and warn where the data speak against what the user gave."""
    rows, model = plan.rows, _model(plan, fit)
    scaled = rows.scaled(model.criteria)
    for message in (
        *opposed_directions(plan.directed, rows, model),
        *opposed_statements(plan.problem, fit, rows.unit, clock),
        *thin_directions(model.criteria, scaled, rows.row_weights / rows.row_unit),
    ):
        warnings.warn(message, ModelWarning, stacklevel=5)
    return Finished(
        model=model,
        problem=plan.problem,
        statistics=Statistics(means=mean_row(scaled, rows.row_weights)),
        sample=sample_rows(scaled, rows.row_weights),
        unit=rows.independent_unit,
    )


def _model(plan: Plan, fit: Fit) -> ChoquetModel:
    formulation = plan.problem.formulation
    model = ChoquetModel(
        loss=formulation.loss,
        criteria=plan.criteria,
        scale=plan.spec.scale,
        constraints=formulation.capacities.name,
        k=formulation.k,
        threshold=formulation.threshold,
        penalty=plan.problem.penalty,
        min_importance=formulation.knowledge.floor,
        solver=plan.solver,
        tuned=plan.tuned,
        fit=fit,
        learned=plan.learned,
    )
    if isinstance(plan.rows, RankedTable):
        return replace(model, classes=plan.rows.classes, order=plan.rows.order)
    return model
