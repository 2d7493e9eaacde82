"""Small rule models: what a budget costs, and whole-number points against FastRiskScore."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import lpmodels as lp
from benchmarks.data import load, two_classes
from benchmarks.measure import Row, duration, slower, verdict

SEVEN = ["breast-w", "voting", "pima", "bupa", "heart", "credit-a", "krkp"]
BUDGETS = (5, 10, 20)


def _cpu(model: Any, X: Any, y: Any) -> float:
    began = time.process_time()
    model.fit(X, y)
    return time.process_time() - began


def budget() -> Iterator[Row]:
    """The slowest of the budgets, against no budget. Both are tuned."""
    tables = {x: load(x) for x in ("churn", "magic", "ames")}
    tables |= {"heart": two_classes("heart"), "mpg": load("mpg")}
    lp.LADClassifier(max_rules=3).fit(*tables["churn"])  # warm-up
    for name, (X, y) in tables.items():
        kind = lp.LADClassifier if y.nunique() == 2 else lp.LADRegressor
        ours = max(_cpu(kind(max_rules=most), X, y) for most in BUDGETS)
        yield slower(f"5, 10 or 20 rules against no budget: {name}", ours, _cpu(kind(), X, y), 3)


def points() -> Iterator[Row]:
    """The rival gets one-hot text, and the training median for a missing cell."""
    from imodels import FastRiskScoreClassifier

    rival = _scores(FastRiskScoreClassifier(k=5), encode=True)
    for degree, allowed in (("auto", 0.0), (1, 0.005)):
        ours = _scores(lp.LADClassifier(points=5, max_rules=5, max_degree=degree), encode=False)
        cells = [f"AUC {x[0]:.4f}, log loss {x[1]:.4f}, {duration(x[2])}" for x in (ours, rival)]
        met = ours[0] >= rival[0] - allowed and bool(allowed or ours[1] < rival[1])
        target = "AUC within .005" if allowed else "better in both"
        work = f"Five rules of points, max_degree={degree}, against FastRiskScore, mean of seven"
        yield Row(work, cells[0], cells[1], target=target, met=verdict(met))


def _scores(model: Any, encode: bool) -> tuple[float, float, float]:
    """Mean AUC and log loss, and the median seconds of a fit, which leaves compiling out."""
    rows = []
    for X, y in map(two_classes, SEVEN):
        X = pd.get_dummies(X).astype(float) if encode else X
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
            known = X.fillna(X.iloc[train].median()) if encode else X
            seconds = _cpu(model, known.iloc[train], 1 * y.iloc[train])
            chances, truth = model.predict_proba(known.iloc[test])[:, 1], y.iloc[test]
            rows.append((roc_auc_score(truth, chances), log_loss(truth, chances), seconds))
    auc, loss, times = np.transpose(rows)
    return auc.mean(), loss.mean(), float(np.median(times))
