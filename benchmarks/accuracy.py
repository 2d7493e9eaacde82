"""The estimators with no arguments, beside a forest, RuleFit and EBM, on the same five folds."""

import statistics
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import balanced_accuracy_score, mean_absolute_error, zero_one_loss
from sklearn.model_selection import KFold, StratifiedKFold

import lpmodels as lp
from benchmarks.data import CLASSIFICATION, NOT_SEPARABLE, REGRESSION, split, two_classes
from benchmarks.measure import Row, duration, once, slower, verdict

SLIDES_BEST = {"abalone": 1.54, "boston": 2.94, "mpg": 2.37, "servo": 0.29}


class Run(NamedTuple):
    """Means over the folds."""

    score: float
    seconds: float

    def __str__(self) -> str:
        return f"{self.score:.3f}, {duration(self.seconds)}"


def cross_validate(model: Any, X: Any, y: pd.Series, metric: Callable[..., float]) -> Run:
    folds = (StratifiedKFold if is_classifier(model) else KFold)(5, shuffle=True, random_state=0)
    runs = []
    for train, test in folds.split(X, y):
        fit = once(clone(model).fit, X.iloc[train], y.iloc[train])
        runs.append((metric(y.iloc[test], fit.result.predict(X.iloc[test])), fit.seconds))
    return Run(*np.mean(runs, axis=0))


def _contest(
    ours: Any, X: pd.DataFrame, y: pd.Series, metric: Callable[..., float]
) -> dict[str, Run]:
    """The rivals get one-hot text and medians for missing cells; we get the raw table."""
    from imodels import RuleFitClassifier, RuleFitRegressor
    from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor

    forest, rulefit, ebm = (
        (RandomForestClassifier, RuleFitClassifier, ExplainableBoostingClassifier)
        if is_classifier(ours)
        else (RandomForestRegressor, RuleFitRegressor, ExplainableBoostingRegressor)
    )
    rivals = {
        "forest": forest(random_state=0),
        "RuleFit": rulefit(random_state=0),
        "EBM": ebm(outer_bags=1, n_jobs=1),
    }
    numbers = pd.get_dummies(X, drop_first=True).astype(float).dropna(axis=1, how="all")
    numbers = numbers.fillna(numbers.median())
    numbers.columns = [f"x{j}" for j in range(numbers.shape[1])]
    clone(ours).fit(X.iloc[::4], y.iloc[::4])  # warm-up
    runs = {"ours": cross_validate(ours, X, y, metric)}
    with warnings.catch_warnings(action="ignore"):
        return runs | {name: cross_validate(m, numbers, y, metric) for name, m in rivals.items()}


def _row(work: str, runs: dict[str, Run]) -> Row:
    others = "; ".join(f"{name} {run}" for name, run in runs.items() if name != "ours")
    return Row(work, str(runs["ours"]), others)


def _against_rulefit(name: str, results: list[dict[str, Run]]) -> Row:
    ours, theirs = (
        statistics.geometric_mean(r[who].seconds for r in results) for who in ("ours", "RuleFit")
    )
    return slower(f"`{name}()` against RuleFit, geometric mean", ours, theirs, 2)


def classifier() -> Iterator[Row]:
    results = []
    for name in CLASSIFICATION:
        X, y = two_classes(name)
        results.append(_contest(lp.LADClassifier(), X, 1 * y, balanced_accuracy_score))
        yield _row(f"Balanced accuracy: {name}", results[-1])
    means = {who: Run(*np.mean([r[who] for r in results], axis=0)) for who in results[0]}
    met = verdict(means["ours"].score >= 0.853)
    yield _row("Balanced accuracy: mean", means)._replace(target="at least .853", met=met)
    yield _against_rulefit("LADClassifier", results)


def regressor() -> Iterator[Row]:
    results = []
    for name in REGRESSION:
        runs = _contest(lp.LADRegressor(), *split(lp.load_dataset(name)), mean_absolute_error)
        results.append(runs)
        met = verdict(runs["ours"].score <= SLIDES_BEST[name])
        row = _row(f"Mean absolute error: {name}", runs)
        yield row._replace(target=f"at most {SLIDES_BEST[name]}", met=met)
    ratio = float(np.mean([r["ours"].score / r["forest"].score for r in results]))
    work = "Mean absolute error against the forest's, mean ratio"
    yield Row(work, ratio=f"{ratio:.3f}", target="at most 1.03", met=verdict(ratio <= 1.03))
    yield _against_rulefit("LADRegressor", results)


def choquistic() -> Iterator[Row]:
    runs = []
    for name in [*NOT_SEPARABLE, "cpu"]:
        X, y = split(lp.load_dataset(f"monotone/{name}"))
        runs.append(cross_validate(lp.ChoquisticClassifier(), X, y, zero_one_loss))
        yield Row(f"Error of `ChoquisticClassifier()`: {name}", str(runs[-1]))
    mean = Run(*np.mean(runs, axis=0))
    work = "Error of `ChoquisticClassifier()`: mean"
    yield Row(work, str(mean), target="at most .146", met=verdict(mean.score <= 0.146))
