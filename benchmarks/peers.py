"""Against what a user would run instead."""

import math
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold

import lpmodels as lp
from benchmarks.data import (
    CLASSIFICATION,
    LAD,
    NOT_SEPARABLE,
    PAPER,
    REGRESSION,
    split,
    two_classes,
)
from benchmarks.measure import Row, Timed, faster, slower, timed

NUS = [0.05, 0.1, 0.2, 0.4, 0.6]
PENALTIES = [0.05, 0.1, 0.2, 0.4]  # times the square root of the number of rows


def classifier() -> Iterator[Row]:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    forest, races = RandomForestClassifier(100, random_state=0), []
    for name in CLASSIFICATION:
        model = lp.LADClassifier(nu=NUS[0], **LAD)
        search = GridSearchCV(model, {"nu": NUS}, scoring="balanced_accuracy", cv=folds)
        races.append(race := _race(search, forest, *two_classes(name)))
        ours, theirs = race
        work = f"`LADClassifier` against the forest: {name}, nu={ours.result.nu}"
        yield slower(work, ours.seconds, theirs.seconds, None)
    yield _mean("`LADClassifier`", races, 2)


def regressor() -> Iterator[Row]:
    folds = KFold(5, shuffle=True, random_state=0)
    forest, races = RandomForestRegressor(100, random_state=0), []
    for name in REGRESSION:
        X, y = split(lp.load_dataset(name))
        grid = [round(share * math.sqrt(len(X)), 1) for share in PENALTIES]
        model = lp.LADRegressor(loss="absolute", penalty=grid[0], **LAD)
        search = GridSearchCV(model, {"penalty": grid}, scoring="neg_mean_absolute_error", cv=folds)
        races.append(race := _race(search, forest, X, y))
        ours, theirs = race
        work = f"LAR against the forest: {name}, penalty={ours.result.penalty}"
        yield slower(work, ours.seconds, theirs.seconds, None)
    yield _mean("LAR", races, 3)


def _race(search: Any, forest: Any, X: pd.DataFrame, y: pd.Series) -> tuple[Timed, Timed]:
    """One fit each. Neither the search nor the forest's one-hot encoding is timed."""
    best = search.set_params(refit=False, error_score="raise").fit(X, y).best_params_
    encoded = pd.get_dummies(X).to_numpy(float)
    return timed(search.estimator.set_params(**best).fit, X, y), timed(forest.fit, encoded, y)


def _mean(name: str, races: list[tuple[Timed, Timed]], most: float) -> Row:
    return slower(
        f"{name} against a 100-tree random forest, geometric mean of {len(races)} sets",
        geometric_mean(ours.seconds for ours, _ in races),
        geometric_mean(theirs.seconds for _, theirs in races),
        most,
        *(ours.result.status_ for ours, _ in races),
    )


def logistic() -> Iterator[Row]:
    """Both get the same plain arrays, and scikit-learn keeps its defaults."""
    frames = [split(lp.load_dataset(f"monotone/{name}")) for name in NOT_SEPARABLE]
    tables = [(X.to_numpy(float), y.to_numpy()) for X, y in frames]
    ours = [timed(lp.ChoquisticClassifier(k=2, penalty=0, **PAPER).fit, X, y) for X, y in tables]
    yield slower(
        f"The paper's unpenalised choquistic model against `LogisticRegression`, {len(ours)} sets",
        sum(run.seconds for run in ours),
        sum(timed(LogisticRegression().fit, X, y).seconds for X, y in tables),
        1.5,
        *(run.result.status_ for run in ours),
    )


def newton() -> Iterator[Row]:
    X, y = split(lp.load_dataset("monotone/swd"))
    problem: dict[str, Any] = {"constraints": "orig", "k": 2, "penalty": 0}
    problem |= PAPER | {"scale": None}
    ours = timed(lp.ChoquisticClassifier(solver="newton", **problem).fit, X, y)
    ipopt = timed(lp.ChoquisticClassifier(solver="ipopt", **problem).fit, X, y)
    if not math.isclose(ours.result.objective_, ipopt.result.objective_, rel_tol=1e-5):
        raise RuntimeError(
            f"newton gives {ours.result.objective_}, IPOPT {ipopt.result.objective_}."
        )
    work = "`newton` against IPOPT on CR-orig, swd, build included"
    yield faster(work, ours, ipopt, 50, ours.result.status_, math.inf)


def command_line() -> Iterator[Row]:
    script = Path(sysconfig.get_path("scripts"), "lpmodels")
    ours, theirs = (
        timed(subprocess.run, command, check=True, capture_output=True).seconds
        for command in ([script, "--help"], [sys.executable, "-c", "import pandas"])
    )
    yield slower('`lpmodels --help` against `python -c "import pandas"`', ours, theirs, 1)
