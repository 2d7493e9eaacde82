"""The preferences that hold for every capacity that meets the pairs, as a table."""

import numpy as np
import pandas as pd

from lpmodels.choquet.models.compatible import dominates, necessary
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.models.problem import distinct_rows
from lpmodels.limits import COMPARED_ROWS


def necessary_table(problem: PairProblem, X: np.ndarray, labels: pd.Index | None) -> pd.DataFrame:
    """Of the rows of criteria X. A row that equals one in a stated pair stands for it."""
    COMPARED_ROWS.check(len(X), "necessary_preferences is given", "Give it a shortlist.")
    place = distinct_rows(np.vstack([problem.X, X]))[1]
    stated, ends = np.zeros((place.max() + 1,) * 2, bool), place[problem.pairs.ends]
    stated[*ends.T] = stated[*ends[problem.pairs.tied].T[::-1]] = True
    own = place[len(problem.X) :]
    because = np.select(
        [stated[np.ix_(own, own)], dominates(X)], ["stated", "dominance"], "implied"
    )
    better, worse = np.nonzero(necessary(problem, X) & ~np.eye(len(X), dtype=bool))
    labels = pd.RangeIndex(len(X)) if labels is None else labels
    columns = {"better": labels[better], "worse": labels[worse], "because": because[better, worse]}
    return pd.DataFrame(columns)
