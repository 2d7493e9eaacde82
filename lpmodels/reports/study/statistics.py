"""The statistics by which a study compares methods."""

import numpy as np
import pandas as pd
from scipy import stats

SHIFT = 1.0  # seconds
LEVEL = 0.05
_TICK = 1e-6  # seconds; no time counts as shorter, so that ratios exist


def shifted_geometric_mean(seconds: pd.Series) -> float:
    """exp(mean(log(t + s))) - s."""
    return float(np.exp(np.log(seconds + SHIFT).mean()) - SHIFT)


def charged(runs: pd.DataFrame, clock: str) -> pd.Series:
    """A success costs its time, and a failure the largest limit on its instance.

    Without a limit, a failure costs the longest time of any of the runs.
    """
    limit = runs.groupby("instance")["time_limit"].transform("max").fillna(runs[clock].max())
    return runs[clock].where(runs["success"], limit).clip(lower=_TICK)


def performance_ratios(runs: pd.DataFrame) -> pd.DataFrame:
    """Instance by method: time over the quickest success, infinite for a failure (Dolan-Moré)."""
    cells = runs.groupby(["instance", "method"], sort=False)
    seconds = cells["charged"].mean().where(cells["success"].all()).unstack()
    return seconds.div(seconds.min(axis=1), axis=0).fillna(np.inf)[runs["method"].unique()]


def p_value(differences: pd.Series, folds: int) -> float:
    """Two-sided paired t-test, with Nadeau and Bengio's correction for overlapping training sets.

    t = mean(d) / sqrt((1/n + n_test/n_train) var(d)),  n_test/n_train = 1/(folds - 1).
    """
    n = len(differences)
    if differences.abs().max() < 1e-12:  # rounding alone
        return 1.0
    overlap = 1 / (folds - 1) if folds > 1 else 0
    error = np.sqrt((1 / n + overlap) * differences.var())
    return float(2 * stats.t.sf(abs(differences.mean()) / error, n - 1)) if error else 0.0


def borda(merits: pd.DataFrame) -> pd.Series:
    """On each row the worst of k methods gets 1 point and the best k; equals share theirs."""
    return merits.round(12).rank(axis=1).sum()
