"""optbinning's scorecard on each fold of one table.

It runs in optbinning's own environment, so it imports nothing of ours. It reads a job as JSON
from standard input, and prints a result for each fold as JSON. `scorecards.py` writes the job.
"""

import json
import sys
import time
from typing import Any

import numpy as np
import pandas as pd
from optbinning import BinningProcess, Scorecard
from sklearn.linear_model import LogisticRegression

# Its tutorial also drops a column whose information value is above 1, or whose quality score is
# low, which a very high information value makes it. That would cost each table its best column.
SELECTION = {"iv": {"min": 0.02}}


def _unfitted(job: dict[str, Any]) -> Scorecard:
    names, categorical = list(job["columns"]), job["categorical"]
    options: dict[str, Any] = {}
    if job["fine"]:
        any_shape = {name: {"monotonic_trend": None} for name in names if name not in categorical}
        options = {"min_prebin_size": 0.01, "binning_fit_params": any_shape}
    binning = BinningProcess(
        names, categorical_variables=categorical, selection_criteria=SELECTION, **options
    )
    scale = job["scale"]
    return Scorecard(
        binning,
        LogisticRegression(),
        scaling_method="pdo_odds",
        scaling_method_params={
            "pdo": scale["pdo"],
            "odds": scale["base_odds"],
            "scorecard_points": scale["base_score"],
        },
        rounding=True,
    )


def _fold(job: dict[str, Any], X: pd.DataFrame, train: list[int], test: list[int]) -> Any:
    y = np.array(job["y"])
    began = time.process_time()
    model = _unfitted(job).fit(X.iloc[train], y[train], metric_missing="empirical")
    seconds = time.process_time() - began
    card = model.table(style="detailed")
    return {
        "totals": model.score(X.iloc[test]).tolist(),
        "seconds": seconds,
        "bands": {
            "column": card["Variable"].tolist(),
            "points": card["Points"].tolist(),
            "rows": card["Count"].tolist(),
        },
    }


def main() -> None:
    job = json.load(sys.stdin)
    X = pd.DataFrame(job["columns"]).astype(dict.fromkeys(job["categorical"], object))
    _fold(job, X, *job["folds"][0])  # warm-up
    folds = [_fold(job, X, train, test) for train, test in job["folds"]]
    print(json.dumps(folds))


if __name__ == "__main__":
    main()
