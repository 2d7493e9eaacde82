"""Learned utilities against the quantile scale, on the ten sets of choquistic regression."""

import time
from collections.abc import Iterator

import numpy as np
from sklearn.model_selection import StratifiedKFold

import lpmodels as lp
from benchmarks.data import NOT_SEPARABLE, split
from benchmarks.measure import Row, slower, verdict

_SCALES = ("learned", "quantile")


def _measured(name: str, scale: str) -> tuple[float, float]:
    """The mean error of five folds, each tuned within its training rows, and their CPU seconds."""
    X, y = split(lp.load_dataset(f"monotone/{name}"))
    errors, seconds = [], 0.0
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        began = time.process_time()
        model = lp.ChoquisticClassifier(scale=scale).fit(X.iloc[train], y.iloc[train])
        seconds += time.process_time() - began
        errors.append(1 - model.score(X.iloc[test], y.iloc[test]))
    return float(np.mean(errors)), seconds


def _errors(name: str, found: np.ndarray, most: float | None) -> Row:
    (ours, seconds), (theirs, fixed) = found
    cells = f"{ours:.4f}", f"{theirs:.4f}", f"{seconds / fixed:.1f} times the CPU time"
    target = (f"at most {most:.3f}", verdict(ours <= most)) if most else ()
    return Row(f"Error of learned utilities against the quantile scale: {name}", *cells, *target)


def utilities() -> Iterator[Row]:
    _measured("dbs", "learned")  # warm-up
    found = []
    for name in [*NOT_SEPARABLE, "cpu"]:
        found.append(np.array([_measured(name, scale) for scale in _SCALES]))
        yield _errors(name, found[-1], 0.040 if name == "cev" else None)
    yield _errors("mean of ten", np.mean(found, axis=0), 0.136)
    ours, theirs = np.sum(found, axis=0)[:, 1]
    yield slower("Learned utilities against the quantile scale, 50 tuned fits", ours, theirs, 10)
