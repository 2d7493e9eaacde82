"""A rule model's scores and columns, as a cut is chosen on them and as they are watched."""

import numpy as np

from lpmodels.core.histograms import Category, Quantity, Rows, Watched
from lpmodels.core.totals import Totals
from lpmodels.lad.features.attributes import sources
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.result.scale import Line, card_scale, event_odds, scaled_points, whole_points
from lpmodels.lad.tasks import Task
from lpmodels.pricing.table import BinaryTable


def rows_of(task: Task) -> Rows:
    return Rows(task.weights, task.observed)


def watched_columns(model: RuleModel) -> list[Watched]:
    """Each column that has tests, whether or not a rule uses them."""
    columns: list[Watched] = []
    for source in sources(model.attributes):
        if source.quantity is None:
            columns.append(Category(source.name, source.categories))
        else:
            columns.append(Quantity(source.name, source.quantity, source.codes))
    return columns


def watched_scores(model: RuleModel, table: BinaryTable) -> np.ndarray:
    """A column for each rule set: the total on its card. The model must be calibrated.

    A rounded model has the scores of the one that was fitted. So their counts stay exact when it is
    rounded without the training rows.
    """
    fitted = model.unrounded
    sums = fitted.scores(table)
    return np.column_stack([card_scale(fitted, at)(own) for at, own in enumerate(sums.T)])


def shown_scale(model: RuleModel) -> Line | None:
    """For a rounded model, from ``watched_scores`` to the points on its own card."""
    if model.rounding is None:
        return None
    fitted, event = model.unrounded, model.rounding.scale.event
    odds = event_odds(fitted, event).of(card_scale(fitted).inverse())
    return scaled_points(model.rounding.scale).of(odds)


def card_totals(model: RuleModel, sums: np.ndarray, refused: np.ndarray, event: int) -> Totals:
    """From the sums of a calibrated model of two classes. ``event`` is a position among those."""
    odds, whole = event_odds(model, event), model.rounding is not None or whole_points(model)
    total = card_scale(model) if whole else odds
    link, values = odds.of(total.inverse()), total(sums)
    return Totals(
        values=values,
        event=event,
        refused=refused,
        cut=total(model.cuts[0]),
        slope=link.slope,
        offset=link.offset,
        whole=whole and not (values % 1).any(),
    )
