"""One fit from top to bottom: learn the criteria, tune what is open, solve."""

import warnings
from dataclasses import replace

from lpmodels.choquet.engines.choose import chosen_solver, fit_by
from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.learning import Learner, warn_of_unused
from lpmodels.choquet.features.table import RankedTable, Table
from lpmodels.choquet.folds import ChoquetFolds
from lpmodels.choquet.learned import UtilityFolds, learn_utilities
from lpmodels.choquet.models.bound import certify
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.result.diagnosis import opposed_directions, opposed_statements
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.common.exceptions import ModelWarning
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Tuned, tune


def fit_choquet(
    spec: ChoquetSpec, rows: Table, *, solve: bool = True
) -> tuple[ChoquetModel, ChoquetProblem, Table]:
    """The model of these rows, the problem that it solves, and the rows as it counted them.

    Without ``solve``, the model is the problem's starting point.
    """
    if len(rows.frame) == 1:
        raise ValueError("X has 1 sample, and a capacity compares rows. Give at least two.")
    clock = Clock(spec.solving.time_limit)
    learner = Learner.checked(list(rows.frame), **spec.scaling)
    identifiers = learner.identifiers(rows.columns)
    rows = rows.counted(identifiers)
    criteria = learner.criteria(
        rows.columns, rows.ranks, rows.row_weights, rows.row_unit, identifiers
    )
    warn_of_unused(criteria)
    if not (used := in_use(criteria)):
        raise ValueError(
            "Every column of X is constant or an identifier. Give at least one criterion."
        )
    names = [each.name for each in used]
    spec = spec.for_pairs(names, rows.counts.sum())
    problem = rows.problem(used, spec.formulation(names), spec.penalty or 0.0)

    orders = spec.tuned_orders(names, len(problem.X))
    solver = chosen_solver(orders[-1] if orders else problem.formulation, spec.solving)
    tuned, pull, learned = Tuned(), spec.pull, None
    if spec.penalty is None or pull is None or orders:
        folds = (UtilityFolds if spec.scale == "learned" else ChoquetFolds)(
            problem, rows.canonical(used), learner, spec, solver, Clock(clock.share(0.5))
        )
        tuned = tune(folds, orders or [problem.formulation], folds.observations)
        best = tuned.best.parameters if tuned.best else {"penalty": folds.usual_penalty}
        chosen = next((each for each in orders if each.k == best.get("k")), problem.formulation)
        problem = replace(problem, penalty=best["penalty"], formulation=chosen)
        pull = best.get("pull", pull)
    if spec.scale == "learned":
        share = Clock(clock.share(0.7) if solve else 0)
        problem, criteria, learned = learn_utilities(
            problem, criteria, learner, pull, solver, spec.solving, share
        )
        criteria = learner.with_expected(criteria, rows.columns, rows.row_weights)

    if solve:
        fit = fit_by(solver, problem, spec.solving, clock)
    else:
        fit = certify(problem, problem.equal_weights(), Status.FEASIBLE, bound=0.0)
    model = ChoquetModel(
        **{"classes": rows.classes, "order": rows.order} if isinstance(rows, RankedTable) else {},
        loss=problem.formulation.loss,
        criteria=criteria,
        scale=spec.scale,
        constraints=problem.capacities.name,
        k=problem.formulation.k,
        threshold=problem.formulation.threshold,
        penalty=problem.penalty,
        min_importance=problem.formulation.knowledge.floor,
        solver=solver,
        tuned=replace(tuned, best=None),  # the trial holds a score for each training row
        fit=fit,
        learned=learned,
    )
    given = [each for each in used if each.name in learner.given]
    for message in (
        *(opposed_directions(given, rows, model) if solve else ()),
        *opposed_statements(problem, fit, rows.unit, clock),
    ):
        warnings.warn(message, ModelWarning, stacklevel=4)
    return model, problem, rows
