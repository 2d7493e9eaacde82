"""The counts of the training rows against which a Choquet model's drift is measured."""

from dataclasses import replace

from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.table import ChoquetTable, PairedTable
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.core.histograms import (
    Category,
    Quantity,
    Rows,
    Watched,
    column_histograms,
    score_histograms,
)
from lpmodels.core.records import Histogram


def watched_columns(model: ChoquetModel) -> list[Watched]:
    columns: list[Watched] = []
    for criterion in in_use(model.criteria):
        if criterion.levels is None:
            columns.append(Quantity(criterion.name, criterion.kind, tuple(criterion.codes)))
        else:
            columns.append(Category(criterion.name, criterion.levels))
    return columns


def own_copy(table: ChoquetTable) -> ChoquetTable:
    """The rows are counted on demand, to keep a small fit quick, so the user's may have changed."""
    return replace(table, frame=table.frame.copy(), weights=table.weights.copy())


def histograms_of(
    model: ChoquetModel, table: ChoquetTable
) -> tuple[tuple[Histogram, ...], tuple[Histogram, ...]]:
    """Those of the score, and those of the columns."""
    observations = table.row_weights
    if not isinstance(table, PairedTable):  # whose counts are of pairs
        identifiers = [each.name for each in model.criteria if each.unused == "identifier"]
        observations = table.counted(identifiers).counts
    rows = Rows(table.row_weights, observations)
    scores = model.scores(table.scaled(model.criteria))
    columns = column_histograms(watched_columns(model), table.frame, rows)
    return score_histograms(scores[:, None], rows), columns
