"""The papers' data sets, and the settings that the benchmarks share."""

import os
from pathlib import Path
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
LARGE = ["adult", "ames", "bank", "churn", "magic"]
NOT_SEPARABLE = ["esl", "era", "lev", "mmg", "cev", "mpg", "dbs", "bcc", "swd"]
LAD: dict[str, Any] = {"max_degree": 2, "max_cuts": 9, "gap": 0.01}
PAPER: dict[str, Any] = {"scale": "minmax", "threshold": "bounded"}  # of choquistic regression


def split(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    return table.iloc[:, :-1], table.iloc[:, -1]


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    if name in LARGE:
        return split(pd.read_parquet(Path(os.environ["LPMODELS_DATA"]) / f"large/{name}.parquet"))
    return split(lp.load_dataset(name))


def two_classes(name: str) -> tuple[pd.DataFrame, pd.Series]:
    X, y = load(name)
    return X, y > 21.2 if name == "boston" else y == max(y)
