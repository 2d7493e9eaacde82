"""`LADSurvival()` against a linear Cox model and gradient boosting, on the same folds.

The tables and the rivals come from an environment of their own:

    python -m venv sksurv && sksurv/bin/pip install lifelines==0.30.3 scikit-survival==0.28.0
    python -m benchmarks survival --sksurv sksurv/bin/python
"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold
from threadpoolctl import threadpool_limits

import lpmodels as lp
from benchmarks.measure import Row, ask_peer, duration, mean_and_error, verdict

FOLDS, REPEATS = 5, 3
MANY_ROWS = 5000  # from which the folds are not repeated
RIVALS = {"cox": "a linear Cox model", "boosting": "gradient boosting"}
MOST_BEHIND = {"cox": 0.0, "boosting": 0.01}  # the targets, in mean concordance
_PEERS = Path(__file__).with_name("survival_peers.py")

Results = dict[str, dict[str, list[float]]]  # by model and measure, a value for each fold


def survival(sksurv: str | None = None) -> Iterator[Row]:
    """``sksurv`` is a Python that has scikit-survival and lifelines."""
    if not sksurv:
        yield Row("Concordance against scikit-survival's", met="not run: give --sksurv")
        return
    found = []
    for name, table in ask_peer(sksurv, _PEERS, {}).items():
        X, y = pd.DataFrame(table["X"]), pd.DataFrame(table["y"])
        found.append(_measured(sksurv, name, X, y))
        for rival, title in RIVALS.items():
            yield _row(f"{name}, {len(X):,} rows: against {title}", found[-1:], rival)
    for rival, title in RIVALS.items():
        row = _row(f"Concordance, mean of {len(found)}: against {title}", found, rival)
        met = verdict(mean_lead(found, rival)[0] >= -MOST_BEHIND[rival])
        yield row._replace(target=f"at most {MOST_BEHIND[rival]:g} lower", met=met)


def mean_lead(tables: list[Results], rival: str) -> tuple[float, float]:
    """Our lead in concordance, and its standard error. Each table counts once, whatever its folds.

    The tables are independent, so their variances add.
    """
    differences = [np.subtract(t["ours"]["concordance"], t[rival]["concordance"]) for t in tables]
    leads, errors = np.transpose([mean_and_error(each.tolist(), FOLDS) for each in differences])
    return float(leads.mean()), float(np.linalg.norm(errors) / len(tables))


def _measured(python: str, name: str, X: pd.DataFrame, y: pd.DataFrame) -> Results:
    repeats = REPEATS if len(X) < MANY_ROWS else 1
    splitter = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    folds = [(train.tolist(), test.tolist()) for train, test in splitter.split(X, y["event"])]
    risks, rules, seconds = [], [], []
    with threadpool_limits(1):
        lp.LADSurvival().fit(X.iloc[folds[0][1]], y.iloc[folds[0][1]])  # warm-up
        for train, test in folds:
            began = time.process_time()
            model = lp.LADSurvival().fit(X.iloc[train], y.iloc[train])
            seconds.append(time.process_time() - began)
            rules.append(len(model.rules_))
            risks.append(model.predict(X.iloc[test]).tolist())
    results: Any = ask_peer(python, _PEERS, {"table": name, "folds": folds, "risks": risks})
    results["ours"] |= {"seconds": seconds, "rules": rules}
    return results


def _row(work: str, tables: list[Results], rival: str) -> Row:
    def mean(model: str, measure: str) -> float:
        return float(np.mean([np.mean(table[model][measure]) for table in tables]))

    def cell(model: str) -> str:
        return f"{mean(model, 'concordance'):.4f} in {duration(mean(model, 'seconds'))}"

    lead, error = mean_lead(tables, rival)
    ours = f"{cell('ours')}, {mean('ours', 'rules'):.1f} rules"
    return Row(work, ours, cell(rival), f"{lead:+.4f} ± {error:.4f} in concordance")
