"""Our cards of whole points against optbinning's, on the same folds.

optbinning runs in an environment of its own:

    python -m venv optbinning && optbinning/bin/pip install optbinning==1.0.0
    python -m benchmarks scorecards --optbinning optbinning/bin/python
"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold
from threadpoolctl import threadpool_limits

import lpmodels as lp
from benchmarks.data import two_classes
from benchmarks.measure import Row, ask_peer, duration, mean_and_error, verdict

FOLDS = 5
REPEATS = {"credit-a": 5, "adult": 1, "bank": 1}
SCALE: dict[str, Any] = {"pdo": 20, "base_score": 600, "base_odds": 50}
_RIVAL = Path(__file__).with_name("optbinning_cards.py")

Fold = tuple[np.ndarray, np.ndarray]  # the training rows, and the held-out ones


class Result(NamedTuple):
    """One card, on one fold."""

    auc: float
    bands: int
    interactions: int
    seconds: float


def scorecards(optbinning: str | None = None) -> Iterator[Row]:
    """``optbinning`` is a Python that has that package."""
    if not optbinning:
        yield Row("Scorecards against optbinning's", met="not run: give --optbinning")
        return
    with threadpool_limits(1):
        X, y = two_classes("credit-a")
        fit_within(X, y, most_bands=20)  # warm-up, as is the next line
        lp.LADClassifier().fit(X, y)
        for name in REPEATS:
            yield from _compare(name, optbinning)


def count_bands(bands: pd.DataFrame) -> int:
    """The bands that hold a training row, in the columns where such bands differ in points.

    Both sides' cards also have lines for cells that training never had, which do not count.
    Ours leaves a count of one to four rows blank, and such a band does count.
    """
    used = bands[bands["rows"] != 0]
    values_in_column = used.groupby("column")["points"].transform("nunique")
    return int((values_in_column > 1).sum())


def fit_within(X: pd.DataFrame, y: pd.Series, most_bands: int) -> lp.LADClassifier:
    """A card with no interactions. For each band too many, the next fit gets one rule fewer."""
    max_rules = None
    while True:
        model = lp.LADClassifier(max_degree=1, max_rules=max_rules).fit(X, y)
        rounded = model.rounded(**SCALE)
        excess = _size(rounded)[0] - most_bands
        if excess <= 0:
            return rounded
        if len(model.rules_) == 1:
            raise ValueError(f"Even one rule makes more than {most_bands} bands.")
        max_rules = max(len(model.rules_) - excess, 1)


def paired_difference(first: list[Result], second: list[Result]) -> tuple[float, float]:
    """The mean difference in AUC, and its standard error."""
    return mean_and_error([a.auc - b.auc for a, b in zip(first, second, strict=True)], FOLDS)


def _compare(name: str, python: str) -> Iterator[Row]:
    X, y = two_classes(name)
    splitter = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=REPEATS[name], random_state=0)
    folds = list(splitter.split(X, y))

    theirs = _optbinning(python, X, y, folds, fine=False)
    yield Row(f"{name}: optbinning", against=_cell(theirs))
    finer = _optbinning(python, X, y, folds, fine=True)
    change = _difference_cell(*paired_difference(finer, theirs))
    yield Row(f"{name}: optbinning with finer bins", against=_cell(finer), ratio=change)

    additive = [_ours(X, y, fold, rival.bands) for fold, rival in zip(folds, theirs, strict=True)]
    lead, error = paired_difference(additive, theirs)
    yield Row(
        f"{name}: no interactions, and no more bands",
        ours=_cell(additive),
        ratio=_difference_cell(lead, error),
        target="no lower",
        met=verdict(lead >= 0),
    )
    default = [_ours(X, y, fold, most_bands=None) for fold in folds]
    lead, error = paired_difference(default, theirs)
    yield Row(
        f"{name}: the default fit",
        ours=_cell(default),
        ratio=_difference_cell(lead, error),
        target="higher by two standard errors",
        met=verdict(lead > 2 * error),
    )


def _ours(X: pd.DataFrame, y: pd.Series, fold: Fold, most_bands: int | None) -> Result:
    train, test = fold
    began = time.process_time()
    if most_bands is None:
        model = lp.LADClassifier().fit(X.iloc[train], y.iloc[train]).rounded(**SCALE)
    else:
        model = fit_within(X.iloc[train], y.iloc[train], most_bands)
    seconds = time.process_time() - began
    auc = roc_auc_score(y.iloc[test], model.predict_proba(X.iloc[test])[:, 1])
    return Result(auc, *_size(model), seconds)


def _size(model: lp.LADClassifier) -> tuple[int, int]:
    """The bands and the interactions."""
    card = pd.DataFrame(model.scorecard())
    return count_bands(card[card["kind"] == "band"]), int((card["kind"] == "interaction").sum())


def _optbinning(
    python: str, X: pd.DataFrame, y: pd.Series, folds: list[Fold], fine: bool
) -> list[Result]:
    job = {
        "columns": X.to_dict("list"),
        "categorical": list(X.select_dtypes(exclude="number")),
        "y": y.astype(int).tolist(),
        "folds": [(train.tolist(), test.tolist()) for train, test in folds],
        "scale": SCALE,
        "fine": fine,
    }
    results = []
    for (_, test), card in zip(folds, ask_peer(python, _RIVAL, job), strict=True):
        auc = roc_auc_score(y.iloc[test], -np.array(card["totals"]))  # a high total is a low risk
        results.append(Result(auc, count_bands(pd.DataFrame(card["bands"])), 0, card["seconds"]))
    return results


def _cell(results: list[Result]) -> str:
    auc, bands, interactions, seconds = np.mean(results, axis=0)
    size = f"{bands:.1f} bands, {interactions:.1f} interactions"
    return f"AUC {auc:.4f}, {size}, {duration(seconds)}"


def _difference_cell(difference: float, error: float) -> str:
    return f"{difference:+.4f} ± {error:.4f} in AUC"
