"""The preferences that hold for every capacity that meets the pairs, as a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.models.compatible import dominates, necessary
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.models.rows import distinct_rows


def necessary_table(
    problem: PairProblem, criteria: Sequence[Criterion], frame: pd.DataFrame, X: np.ndarray
) -> pd.DataFrame:
    """Of the raw rows, whose ``criteria`` are X. A row that equals a stated one stands for it."""
    place = distinct_rows(np.vstack([problem.X, X]))[1]
    stated, ends = np.zeros((place.max() + 1,) * 2, bool), place[problem.pairs.ends]
    stated[*ends.T] = stated[*ends[problem.pairs.tied].T[::-1]] = True
    own = place[len(problem.X) :]
    behind, unmeasured = shortfalls(criteria, frame)
    because = np.select(
        [stated[np.ix_(own, own)], dominates(X) & ~behind], ["stated", "dominance"], "implied"
    )
    holds = necessary(problem, X) & ~unmeasured
    better, worse = np.nonzero(holds & ~np.eye(len(X), dtype=bool))
    labels = frame.index
    columns = {"better": labels[better], "worse": labels[worse], "because": because[better, worse]}
    return pd.DataFrame(columns)


def shortfalls(criteria: Sequence[Criterion], frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Whether row a is behind row b in some raw column; and whether it is so beyond the training
    range, where the scale is level and so cannot say what the shortfall costs."""
    behind, unmeasured = np.zeros((2, len(frame), len(frame)), bool)
    for each in criteria:
        values = each.numbers(frame[each.name])
        values = np.where(each.ordinary(values), values, np.nan)
        excess = values - values.clip(each.knots[0], each.knots[-1])
        values, excess = each.direction * values, each.direction * excess
        behind |= values[:, None] < values
        unmeasured |= excess[:, None] < excess
    return behind, unmeasured
