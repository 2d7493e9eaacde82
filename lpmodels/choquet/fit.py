"""One fit from top to bottom: rank the classes, learn the criteria, tune what is open, solve."""

import warnings
from dataclasses import replace
from typing import Any

import pandas as pd

from lpmodels.choquet.engines.choose import chosen_solver, fit_by
from lpmodels.choquet.features.classes import order_of_bare_arrays, ranked_classes
from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.learning import Learner
from lpmodels.choquet.features.table import RankedTable
from lpmodels.choquet.folds import ChoquetFolds
from lpmodels.choquet.learned import UtilityFolds, learn_utilities
from lpmodels.choquet.models.bound import certify
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.result.diagnosis import opposed_directions, opposed_statements
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.classes import encode_classes
from lpmodels.inputs.groups import group_numbers, warn_of_repeats
from lpmodels.tuning import Tuned, tune
from solvers.clock import Clock
from solvers.result import Status


def fit_choquistic(
    spec: ChoquetSpec,
    X: Any,
    frame: pd.DataFrame,
    y: Any,
    sample_weight: Any,
    groups: Any,
    *,
    solve: bool = True,
) -> tuple[ChoquetModel, ChoquetProblem]:
    """The model of ``frame``, which is X as a table, and the problem that it solves.

    Without ``solve``, the model is the problem's starting point.
    """
    clock, weights = Clock(spec.solving.time_limit), row_weights(sample_weight, len(frame))
    classes, labels = encode_classes(y, weights)
    listed = order_of_bare_arrays(classes, X, y) if spec.class_order is None else spec.class_order
    order = ranked_classes(classes, y, listed, spec.positive_class)
    rows = RankedTable.of(
        frame, labels, weights, classes, order, spec.class_weight, group_numbers(groups, weights)
    )

    learner = Learner.checked(spec.scale, spec.directions, list(frame), spec.knots)
    criteria = learner.criteria(rows.columns, rows.ranks, rows.weights)
    if not (used := in_use(criteria)):
        raise ValueError(
            "Every column of X is constant or an identifier. Give at least one criterion."
        )
    names = [each.name for each in used]
    problem = rows.problem(used, spec.formulation(names), spec.penalty or 0.0)

    orders = spec.tuned_orders(names, len(problem.X))
    solver = chosen_solver(orders[-1] if orders else problem.formulation, spec.solving)
    tuned, pull, learned = Tuned(), spec.pull, None
    if spec.penalty is None or pull is None or orders:
        if rows.groups is None:
            warn_of_repeats(rows.frame[names])
        folds = (UtilityFolds if spec.scale == "learned" else ChoquetFolds)(
            problem, rows.canonical(used), learner, spec, solver, Clock(clock.share(0.5))
        )
        tuned = tune(folds, orders or [problem.formulation])
        best = tuned.best.parameters if tuned.best else {"penalty": folds.usual_penalty}
        chosen = next((each for each in orders if each.k == best.get("k")), problem.formulation)
        problem = replace(problem, penalty=best["penalty"], formulation=chosen)
        pull = best.get("pull", pull)
    if spec.scale == "learned":
        share = Clock(clock.share(0.7) if solve else 0)
        problem, criteria, learned = learn_utilities(
            problem, criteria, learner, pull, solver, spec.solving, share
        )

    if solve:
        fit = fit_by(solver, problem, spec.solving, clock)
    else:
        fit = certify(problem, problem.equal_weights(), Status.FEASIBLE, bound=0.0)
    model = ChoquetModel(
        classes=classes,
        order=order,
        criteria=criteria,
        scale=spec.scale,
        constraints=problem.capacities.name,
        k=problem.formulation.k,
        threshold=problem.formulation.threshold,
        penalty=problem.penalty,
        solver=solver,
        tuned=replace(tuned, best=None),  # the trial holds a score for each training row
        fit=fit,
        learned=learned,
    )
    given = [each for each in used if each.name in learner.given] if solve else []
    for message in (
        *opposed_directions(given, rows, model),
        *opposed_statements(problem, fit, rows.importance, clock),
    ):
        warnings.warn(message, ModelWarning, stacklevel=3)
    return model, problem
