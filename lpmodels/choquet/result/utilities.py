"""Learned utilities as a table and as a Pyomo model, and what may be said of them."""

from collections.abc import Sequence

import pandas as pd
import pyomo.environ as pyo

from lpmodels.choquet.features.criterion import Criterion, in_use
from lpmodels.choquet.models.joint import build_joint_model
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.inputs.quantities import spelled
from lpmodels.solvers.result import Status


def utility_table(criteria: Sequence[Criterion]) -> pd.DataFrame:
    """A row for each knot: a number, a category, or the text of a date or a duration."""
    rows = [
        (each.name, knot_value(each, knot), utility)
        for each in in_use(criteria)
        for knot, utility in zip(each.knots, each.utilities.tolist(), strict=True)
    ]
    return pd.DataFrame(rows, columns=["criterion", "value", "utility"])


def knot_value(criterion: Criterion, knot: float) -> float | str:
    if criterion.levels:
        return criterion.levels[int(knot)]
    return knot if criterion.kind == "number" else spelled(knot, criterion.kind)


def joint_model(fitted: ChoquetModel) -> pyo.ConcreteModel:
    """The joint problem, at the fitted capacity and utilities."""
    learned = fitted.learned
    if learned is None or learned.joint is None or learned.rises is None:
        raise ValueError("joint=True needs learned utilities. Fit with scale='learned'.")
    if fitted.fit.edit:
        raise ValueError("The joint model cannot hold an edit. Take it before fit_pyomo.")
    return build_joint_model(learned.joint, learned.rises, fitted.fit.solution)


def claims(fitted: ChoquetModel) -> list[str]:
    """Sentences on what is proved of a model with learned utilities."""
    if fitted.learned is None:
        return []
    proved = "is proved" if fitted.fit.status == Status.OPTIMAL else "is not proved"
    return [
        "Learning the utilities is not convex, so other utilities may fit better.",
        f"The objective and the bound are for these utilities, and the capacity {proved} best "
        "for them.",
    ]
