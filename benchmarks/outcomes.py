"""The ordinal loss on graded tables, and the time that ordered and censored outcomes take."""

import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss
from sklearn.model_selection import RepeatedStratifiedKFold
from threadpoolctl import threadpool_limits

import lpmodels as lp
from benchmarks.data import load, split
from benchmarks.measure import Row, Timed, duration, mean_and_error, slower, verdict
from lpmodels.datasets.generated import regression_table

GRADED = ["esl", "era", "lev", "swd"]
FOLDS, REPEATS = 5, 3
ROWS, GRADES = 50_000, 5
GENERATED = [(20, 0), (10, 1), (30, 2)]  # each table's attributes and seed


def ordinal() -> Iterator[Row]:
    for name in GRADED:
        X, y = load(name)
        with threadpool_limits(1):
            ours, theirs = _held_out(X, y, loss="ordinal"), _held_out(X, y)
        change, error = mean_and_error((ours["loss"] - theirs["loss"]).tolist(), FOLDS)
        yield Row(
            f"{name}: the ordinal loss against one class against the rest",
            _cell(ours),
            _cell(theirs),
            f"{change:+.4f} ± {error:.4f} in log loss",
            "lower, with fewer rules",
            verdict(change < 0 and ours["rules"].mean() < theirs["rules"].mean()),
        )


def times(rows: int = ROWS) -> Iterator[Row]:
    _fits(2000, 5, 0)  # warm-up
    for attributes, seed in GENERATED:
        fits = _fits(rows, attributes, seed)
        against = fits.pop("LADClassifier()")
        for title, ours in fits.items():
            rules = f"{len(ours.result.rules_)} rules against {len(against.result.rules_)}"
            work = f"`{title}` against two classes, {rows:,} rows of {attributes}: {rules}"
            statuses = ours.result.status_, against.result.status_
            yield slower(work, ours.seconds, against.seconds, 2, *statuses)


def generated_outcomes(rows: int, attributes: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One X, and a class, a grade and a censored time that all follow one planted score."""
    X, score = split(regression_table(rows, attributes, seed=seed))
    random = np.random.default_rng(seed)
    latent = 2 * score + random.logistic(size=rows)
    event_time, censoring_time = random.exponential(np.exp(-score)), random.exponential(2, rows)
    outcomes = {
        "class": latent > latent.median(),
        "grade": pd.qcut(latent, GRADES, labels=False),
        "event": event_time < censoring_time,
        "time": np.minimum(event_time, censoring_time),
    }
    return X, pd.DataFrame(outcomes)


def _fits(rows: int, attributes: int, seed: int) -> dict[str, Timed]:
    X, y = generated_outcomes(rows, attributes, seed)
    with threadpool_limits(1):
        return {
            "LADClassifier()": _fit(lp.LADClassifier(), X, y["class"]),
            'LADClassifier(loss="ordinal")': _fit(lp.LADClassifier(loss="ordinal"), X, y["grade"]),
            "LADSurvival()": _fit(lp.LADSurvival(), X, y[["event", "time"]]),
        }


def _fit(model: Any, X: pd.DataFrame, y: Any) -> Timed:
    began = time.process_time()
    model.fit(X, y)
    return Timed(time.process_time() - began, model)


def _held_out(X: pd.DataFrame, y: pd.Series, **parameters: Any) -> pd.DataFrame:
    """A row for each fold. The folds are stratified, so that training has every grade."""
    lp.LADClassifier(**parameters).fit(X, y)  # warm-up
    folds = []
    splitter = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=REPEATS, random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # esl has a grade of two
        splits = list(splitter.split(X, y))
    for train, test in splits:
        seconds, model = _fit(lp.LADClassifier(**parameters), X.iloc[train], y.iloc[train])
        loss = log_loss(y.iloc[test], model.predict_proba(X.iloc[test]), labels=model.classes_)
        folds.append({"loss": loss, "rules": len(model.rules_), "seconds": seconds})
    return pd.DataFrame(folds)


def _cell(folds: pd.DataFrame) -> str:
    mean = folds.mean()
    return f"{mean['loss']:.4f} in {duration(mean['seconds'])}, {mean['rules']:.1f} rules"
