"""The papers' data sets, and the settings that the benchmarks share."""

from typing import Any

import pandas as pd

import lpmodels as lp

CLASSIFICATION = [
    "breast-w",
    "credit-a",
    "hepatitis",
    "krkp",
    "boston",
    "bupa",
    "heart",
    "pima",
    "sick",
    "voting",
]
REGRESSION = ["abalone", "boston", "mpg", "servo"]
NOT_SEPARABLE = ["esl", "era", "lev", "mmg", "cev", "mpg", "dbs", "bcc", "swd"]
LAD: dict[str, Any] = {"max_degree": 2, "max_cuts": 9, "gap": 0.01}
PAPER: dict[str, Any] = {"scale": "minmax", "threshold": "bounded"}  # of choquistic regression


def split(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    return table.iloc[:, :-1], table.iloc[:, -1]


def two_classes(name: str) -> tuple[pd.DataFrame, pd.Series]:
    X, y = split(lp.load_dataset(name))
    return X, y > 21.2 if name == "boston" else y == max(y)
