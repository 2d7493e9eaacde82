"""How far later rows lie from the training rows: the population stability index."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.core.estimator import Estimator, require_fitted
from lpmodels.core.histograms import Rows, Score, Watched, column_histograms, score_histograms
from lpmodels.core.records import Histogram
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.frames import prediction_frame
from lpmodels.inputs.parameters import check_choice
from lpmodels.solvers.printing import WholeTable
from lpmodels.tuning.observations import row_counts

LEAST_SHARE = 1e-4  # that a band counts as holding, so that an empty one has a logarithm
_NO_COUNTS = (
    "This model was saved without counts of its training rows. Give the table to compare with, "
    "such as the training table, as against= (on the command line, --against)."
)


def drift(
    estimator: Estimator,
    X: Any,
    *,
    sample_weight: Any = None,
    against: Any = None,
    bands: bool = False,
) -> pd.DataFrame:
    """The population stability index of the score, and of each column that the model reads.

    It is the sum over the bands of ``(actual - expected) * log(actual / expected)``, where those
    are a band's shares of X and of the training rows. A share below 0.0001 counts as 0.0001.
    Blanks, unknown levels and special codes have bands of their own.

    Parameters
    ----------
    estimator : estimator
        Any fitted or loaded model.
    X : DataFrame or array
        Later rows, with the columns of the fit. No outcome is needed.
    sample_weight : array, optional
        A weight for each row of X.
    against : DataFrame or array, optional
        The table to compare with. By default it is the training table, whose counts the model has.
    bands : bool
        Whether to give a row for each band, with its part of the index.

    Returns
    -------
    DataFrame
        A row for the score and for each column: its ``psi``, and the ``band`` that adds most to
        that, with its ``expected`` and ``actual`` share. A rule model of more than two classes has
        a score for each.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 70)})
    >>> model = lp.LADClassifier(nu=0.5, max_degree=1).fit(X, X["age"] >= 40)
    >>> lp.drift(model, X)["psi"].to_dict()
    {'score': 0.0, 'age': 0.0}
    >>> lp.drift(model, X.where(X["age"] < 60)).loc["age", "band"]
    '(missing)'
    """
    require_fitted(estimator, "drift")
    check_choice("bands", bands, [False, True])
    table = band_table(estimator, X, sample_weight, against)
    return WholeTable(table if bands else summed(table))


def band_table(
    estimator: Estimator, X: Any, sample_weight: Any, against: Any, against_weight: Any = None
) -> pd.DataFrame:
    """A row for each band that holds a row of either table."""
    if against is None:
        stored = estimator._saved_statistics()
        if not stored.scores:
            raise ValueError(_NO_COUNTS)
        histograms = [*stored.scores, *stored.columns]
    else:
        histograms = _histograms_of(estimator, against, against_weight)
    scores = estimator._watched_scores(X)
    weights = row_weights(sample_weight, len(scores))
    parts = [
        _compared(watched, bands, watched.counts(bands, cells, weights))
        for (watched, cells), bands in zip(_cells(estimator, X, scores), histograms, strict=True)
    ]
    return pd.concat(parts)


def summed(bands: pd.DataFrame) -> pd.DataFrame:
    """From ``band_table``, each index with the band that adds most to it."""
    listed = bands.reset_index()
    parts = listed.groupby("name", sort=False)["psi"]
    largest = listed.loc[parts.idxmax()].set_index("name")
    return largest.assign(psi=parts.sum())[["psi", "band", "expected", "actual"]]


def _histograms_of(estimator: Estimator, X: Any, sample_weight: Any) -> list[Histogram]:
    try:
        scores = estimator._watched_scores(X)
    except ValueError as error:
        raise ValueError(f"In against: {error}") from None
    weights = row_weights(sample_weight, len(scores))
    rows, frame = Rows(weights, row_counts(weights)), prediction_frame(estimator, X, ())
    columns = column_histograms(estimator._watched_columns(), frame, rows)
    return [*score_histograms(scores, rows), *columns]


def _cells(estimator: Estimator, X: Any, scores: np.ndarray) -> Iterator[tuple[Watched, pd.Series]]:
    """Each score, under a name that no column has, and then each column."""
    frame, names = prediction_frame(estimator, X, ()), ["score"]
    if scores.shape[1] > 1:
        names = [f"score of {label}" for label in estimator.classes_]
    for name, values in zip(names, scores.T, strict=True):
        free = name
        while free in frame.columns:
            free = f"model {free}"
        yield Score(free, points=estimator._shown_scale()), pd.Series(values)
    for column in estimator._watched_columns():
        yield column, frame[column.name]


def _compared(watched: Watched, bands: Histogram, counts: Sequence[float]) -> pd.DataFrame:
    expected, actual = (np.divide(each, np.sum(each)) for each in (bands.counts, counts))
    before, after = np.maximum(expected, LEAST_SHARE), np.maximum(actual, LEAST_SHARE)
    table = pd.DataFrame(
        {
            "band": watched.labels(bands),
            "expected": expected,
            "actual": actual,
            "psi": (after - before) * np.log(after / before),
        },
        pd.Index([watched.name] * len(expected), name="name"),
    )
    return table[expected + actual > 0]
