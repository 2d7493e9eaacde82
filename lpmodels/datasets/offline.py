"""Data sets that come with the install."""

from collections.abc import Callable

import pandas as pd
from sklearn.datasets import load_breast_cancer, load_diabetes


def _slides() -> pd.DataFrame:
    rows = [
        (1, 0, 0, 0, 0, 1, 1, "+"),
        (0, 1, 1, 1, 0, 0, 1, "+"),
        (1, 1, 0, 1, 0, 1, 0, "+"),
        (0, 0, 0, 1, 0, 1, 0, "-"),
        (0, 1, 1, 0, 1, 1, 1, "-"),
        (1, 0, 1, 1, 1, 0, 0, "-"),
    ]
    frame = pd.DataFrame(rows, columns=[*(f"x{j}" for j in range(1, 8)), "class"])
    frame.attrs = {
        "credit": "T. O. Bonates, Large Margin LAD Models and LAD-Based Regression, 2009",
        "source": "lpmodels",
    }
    return frame


def _breast_cancer() -> pd.DataFrame:
    bunch = load_breast_cancer(as_frame=True)
    frame = bunch.data.assign(diagnosis=bunch.target_names[bunch.target])
    frame.attrs = {
        "credit": "W. H. Wolberg, W. N. Street, O. L. Mangasarian, University of Wisconsin, 1995",
        "source": "scikit-learn",
    }
    return frame


def _diabetes() -> pd.DataFrame:
    bunch = load_diabetes(as_frame=True, scaled=False)
    frame = bunch.data.assign(progression=bunch.target)
    frame.attrs = {
        "credit": "B. Efron, T. Hastie, I. Johnstone, R. Tibshirani, 2004",
        "source": "scikit-learn",
    }
    return frame


OFFLINE: dict[str, Callable[[], pd.DataFrame]] = {
    "breast_cancer": _breast_cancer,
    "diabetes": _diabetes,
    "slides": _slides,
}
