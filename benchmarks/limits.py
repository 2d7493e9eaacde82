"""How far a run goes past ``time_limit``, on work that is far too large for it."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LinearRegression

import lpmodels as lp
from benchmarks.data import split
from benchmarks.measure import Row, Timed, duration, figure, once, verdict
from lpmodels.datasets.generated import classification_table, regression_table
from lpmodels.pricing.pricer import Column

LIMIT = 1.0
ROWS, COLUMNS = 10_000, 500


def overruns() -> Iterator[Row]:
    _pricing(200, 0.2)  # warm-up
    yield _row(f"`bnb` with `max_degree=None`, {ROWS:,} rows", _pricing(ROWS, LIMIT))
    for warm, kind in [(True, "tuned"), (False, "Pyomo")]:
        _master(200, warm, 0.2)  # warm-up
        work = f"the {kind} LAR master, {ROWS:,} rows and {COLUMNS:,} columns"
        yield _row(work, _master(ROWS, warm, LIMIT))
    _observed(40, 4)  # warm-up
    yield _row('`constraints="observed"`, 1,500 rows of 25 criteria', _observed(1500, 25))


def _observed(rows: int, criteria: int) -> Timed:
    X = np.random.default_rng(0).random((rows, criteria + 1))
    model = lp.ChoquisticClassifier(constraints="observed", time_limit=LIMIT)
    return once(model.fit, X[:, 1:], X[:, 0] + X[:, 1] > 1)


def _pricing(rows: int, limit: float) -> Timed:
    """The weights are a linear fit's residuals, which leave the search nothing easy to find."""
    X, y = split(classification_table(rows, 20))
    B = lp.Binarizer(max_cuts=9).fit_transform(X)
    weights = y - LinearRegression().fit(B, y).predict(B)
    return once(lp.best_conjunction, B, weights, max_degree=None, time_limit=limit)


def _master(rows: int, warm: bool, limit: float) -> Timed:
    """The master starts with many columns, and pricing at degree 1 takes next to no time."""
    X, y = split(regression_table(rows, 20))
    B = lp.Binarizer(max_cuts=9).fit_transform(X)
    pairs = np.random.default_rng(0).integers(B.shape[1] // 2, size=(COLUMNS, 2)).tolist()
    master = lp.LARMaster(B, y, penalty=0.1, signed=True, warm=warm)
    master.add([Column(1, lp.Conjunction(ones=(2 * i,), zeros=(2 * j + 1,))) for i, j in pairs])
    return once(
        lp.generate_columns, master, lp.ConjunctionPricer(B, max_degree=1), time_limit=limit
    )


def _row(work: str, run: Timed) -> Row:
    status = getattr(run.result, "status", None) or run.result.status_
    reached = status == "time_limit"
    return Row(
        f"`time_limit` inside {work}",
        duration(run.seconds),
        f"{duration(LIMIT)} (limit)",
        f"{figure(run.seconds / LIMIT)}x the limit",
        "at most 1 s over",
        verdict(run.seconds <= LIMIT + 1) if reached else f"not shown: {status}",
    )
