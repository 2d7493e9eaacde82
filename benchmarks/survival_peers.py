"""The tables that lifelines and scikit-survival ship, and scikit-survival's models on them.

It runs in those packages' own environment, so it imports nothing of ours. It reads a job as JSON
from standard input, and prints the reply as JSON. `survival.py` writes the jobs.
"""

import json
import sys
import time
from typing import Any

import lifelines.datasets
import numpy as np
import pandas as pd
import sksurv.datasets
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sksurv.ensemble import GradientBoostingSurvivalAnalysis
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.metrics import concordance_index_censored
from sksurv.util import Surv

# Every real, right-censored table with one kind of event, one row a subject, at least 100 rows and
# at least two covariates. Both packages ship gbsg2, and lifelines' lymph_node is that study again.
LIFELINES = {  # the columns of the event and the time
    "kidney_transplant": ("death", "time"),
    "lung": ("status", "time"),
    "rossi": ("arrest", "week"),
}
SKSURV = ["aids", "breast_cancer", "flchain", "gbsg2", "veterans_lung_cancer", "whas500"]
LEFT_OUT = {
    "flchain": ["chapter"],  # the cause of death
    "lung": ["inst"],  # the hospital's number
    "whas500": ["los"],  # the length of stay, which a death in hospital ends
}
MODELS = {
    # Without a ridge, a rare level or the 76 genes of breast_cancer send weights to infinity.
    "cox": lambda: CoxPHSurvivalAnalysis(alpha=1.0),
    "boosting": lambda: GradientBoostingSurvivalAnalysis(random_state=0),
}


def _load(name: str) -> tuple[pd.DataFrame, np.ndarray]:
    if name in LIFELINES:
        table, outcome = getattr(lifelines.datasets, f"load_{name}")(), LIFELINES[name]
        X, y = table.drop(columns=list(outcome)), Surv.from_dataframe(*outcome, table)
    else:
        X, y = getattr(sksurv.datasets, f"load_{name}")()
    y = Surv.from_arrays(*(y[field] for field in y.dtype.names))
    return X.drop(columns=LEFT_OUT.get(name, [])), y


def _tables() -> dict[str, Any]:
    tables = {}
    for name in sorted([*LIFELINES, *SKSURV]):
        X, y = _load(name)
        outcome = {"event": y["event"].tolist(), "time": y["time"].tolist()}
        tables[name] = {"X": X.to_dict("list"), "y": outcome}
    return tables


def _prepared(model: Any) -> Any:
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    levels = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
    coding = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=levels
    )
    return make_pipeline(coding, model)


def _concordance(y: np.ndarray, risks: Any) -> float:
    return float(concordance_index_censored(y["event"], y["time"], np.asarray(risks))[0])


def _compared(job: dict[str, Any]) -> dict[str, Any]:
    """Our risks are scored here too, so that one function scores every model."""
    X, y = _load(job["table"])
    tests = [test for _, test in job["folds"]]
    ours = [_concordance(y[test], risks) for test, risks in zip(tests, job["risks"], strict=True)]
    reply: dict[str, Any] = {"ours": {"concordance": ours}}
    for name, unfitted in MODELS.items():
        _prepared(unfitted()).fit(X.iloc[tests[0]], y[tests[0]])  # warm-up
        reply[name] = {"concordance": [], "seconds": []}
        for train, test in job["folds"]:
            began = time.process_time()
            model = _prepared(unfitted()).fit(X.iloc[train], y[train])
            reply[name]["seconds"].append(time.process_time() - began)
            reply[name]["concordance"].append(_concordance(y[test], model.predict(X.iloc[test])))
    return reply


def main() -> None:
    job = json.load(sys.stdin)
    print(json.dumps(_compared(job) if "table" in job else _tables()))


if __name__ == "__main__":
    main()
