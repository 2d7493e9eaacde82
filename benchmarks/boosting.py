"""The rule models with no arguments, against gradient boosting."""

import os
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import joblib
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

import lpmodels as lp
from benchmarks.data import split
from benchmarks.measure import Row, duration, figure, once, slower, timed, verdict
from lpmodels.datasets.generated import classification_table, regression_table

STUDY = Path(__file__).parents[1] / "instances/studies/large.toml"
BOOSTING = {"max_iter": 1000, "learning_rate": 0.05, "early_stopping": True}
RACES: dict[str, tuple[Any, Any, Any]] = {
    "classifier": (lp.LADClassifier, HistGradientBoostingClassifier, classification_table),
    "regressor": (lp.LADRegressor, HistGradientBoostingRegressor, regression_table),
}
MILLION, ATTRIBUTES = 1_000_000, 30
_ROOM = {"memory_limit": 16_000, "time_limit": 7200}
TRAINING = 20_000  # rows of the models whose predictions are timed
GAP = 0.01  # what counts as optimal
_HELD_OUT = 0.1  # of the generated rows that a run draws


def tables(study: Path = STUDY) -> Iterator[Row]:
    ours, theirs = _results(tomllib.loads(study.read_text()))
    for name in ours.index:
        yield _scored(ours.loc[name], theirs.loc[name])
    ratios, count = ours["score"] / theirs["score"], len(ours)
    yield _at_most(f"Held-out loss against boosting's, mean of {count}", ratios.mean(), 1.01)
    yield _at_most(f"The same, at worst: {ratios.idxmax()}", ratios.max(), 1.12)
    seconds = [geometric_mean(runs["cpu_seconds"]) for runs in (ours, theirs)]
    yield slower("CPU time against boosting's, geometric mean", seconds[0], seconds[1], 4)
    slowest = (ours["cpu_seconds"] / theirs["cpu_seconds"]).idxmax()
    seconds = [runs["cpu_seconds"][slowest] for runs in (ours, theirs)]
    yield slower(f"The same, at worst: {slowest}", seconds[0], seconds[1], 10)
    rules, proved = ours["rules"].median(), (ours["status"] == "optimal").sum()
    yield Row("Rules, median", f"{rules:g}", target="at most 131", met=verdict(rules <= 131))
    yield Row("`optimal`", f"{proved} of {count}", target="all", met=verdict(proved == count))


def cores(study: Path = STUDY) -> Iterator[Row]:
    """Wall time on 70% of each table's rows. Each side has one thread, and then all the cores."""
    totals: dict[str, list[tuple[float, float]]] = {}
    grids = [g for g in tomllib.loads(study.read_text())["grid"] if g["problem"] in RACES]
    for grid in grids:
        model, rival, table = RACES[grid["problem"]]
        model().fit(*split(table(5000, 8)))  # warm-up
        for data in grid["data"]:
            rows = pd.read_parquet(os.path.expandvars(data["file"]))
            X, y = split(rows.sample(frac=0.7, random_state=0))
            typed = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
            for threads, title in ((1, "one thread"), (joblib.cpu_count(), "all cores")):
                with threadpool_limits(threads):
                    ours = once(model().fit, X, y).seconds
                    theirs = once(rival(random_state=0, **BOOSTING).fit, typed, y).seconds
                totals.setdefault(title, []).append((ours, theirs))
                yield slower(f"{data['label']}, wall time on {title}", ours, theirs, None)
    for title, pairs in totals.items():
        ours, theirs = (geometric_mean(seconds) for seconds in zip(*pairs, strict=True))
        yield slower(f"Wall time on {title}, geometric mean", ours, theirs, None)


def million(rows: int = MILLION) -> Iterator[Row]:
    for problem, (model, rival, table) in RACES.items():
        kind, drawn = table.__name__.removesuffix("_table"), round(rows / (1 - _HELD_OUT))
        data = {"data": {"generate": kind, "rows": drawn, "attributes": ATTRIBUTES}, "rows": rows}
        other = {"problem": "estimator", "estimator": rival, "parameters": BOOSTING}
        own = {"problem": problem, "check": False, "gap": GAP, "parameters": {"gap": "auto"}}
        grids = [data | own, data | other | {"encode": False}]
        ours, theirs = (runs.iloc[0] for runs in _results({"grid": grids} | _ROOM))
        work = f"`{model.__name__}()` against boosting on {rows:,} rows of {ATTRIBUTES} attributes"
        yield slower(work, ours["cpu_seconds"], theirs["cpu_seconds"], 4)
        peaks = [f"{run['peak_mb']:,.0f} MB" for run in (ours, theirs)]
        met = verdict(ours["peak_mb"] < 4000)
        yield Row("The same: peak memory", peaks[0], peaks[1], target="under 4 GB", met=met)
        yield _scored(ours, theirs)


def predict(rows: int = MILLION, training: int = TRAINING) -> Iterator[Row]:
    for model, rival, table in RACES.values():
        X, y = split(table(rows, ATTRIBUTES))
        with threadpool_limits(1):
            ours = model().fit(X[:training], y[:training])
            theirs = rival(random_state=0, **BOOSTING).fit(X[:training], y[:training])
            seconds = [timed(each.predict, X).seconds for each in (ours, theirs)]
        work = f"`{model.__name__}.predict` on {rows:,} rows, {len(ours.rules_)} rules"
        yield slower(f"{work}, against {theirs.n_iter_} trees", seconds[0], seconds[1], 1)


def _results(study: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Our runs and boosting's, by table. The score is the log loss or the mean absolute error."""
    for model, _, table in RACES.values():  # fills numba's cache for the workers
        model().fit(*split(table(5000, 8)))
    with tempfile.TemporaryDirectory() as folder:
        runs = lp.run_study(study, folder).set_index("data", drop=False)
    runs["score"] = runs["log_loss"].fillna(runs["mean_absolute_error"])
    if len(failed := runs[runs["score"].isna()]):
        raise RuntimeError(f"Runs failed:\n{failed[['method', 'status', 'reason']].to_string()}")
    rivals = runs["problem"] == "estimator"
    return runs[~rivals], runs[rivals]


def _scored(ours: pd.Series, theirs: pd.Series) -> Row:
    cells = [f"{run['score']:.5g} in {duration(run['cpu_seconds'])}" for run in (ours, theirs)]
    loss, time = (ours[key] / theirs[key] for key in ("score", "cpu_seconds"))
    work = f"{ours['data']}: {ours['rules']} rules, {ours['status']}"
    return Row(work, cells[0], cells[1], f"{loss:.3f}x the loss, {figure(time)}x the time")


def _at_most(work: str, ratio: float, most: float) -> Row:
    return Row(work, ratio=f"{ratio:.3f}x", target=f"at most {most}x", met=verdict(ratio <= most))
