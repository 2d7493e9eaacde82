"""How far a run goes past ``time_limit`` on work that is too large, and what it has by then."""

from collections.abc import Iterator

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LinearRegression

import lpmodels as lp
from benchmarks.data import split
from benchmarks.measure import Row, Timed, duration, figure, once, verdict
from lpmodels.datasets.generated import classification_table, regression_table
from lpmodels.pricing.pricer import Column

LIMIT = 1.0
ROWS, COLUMNS = 10_000, 500
RULE_SET_ROWS = 50_000


def overruns() -> Iterator[Row]:
    _pricing(200, 0.2)  # warm-up
    yield _row(f"`bnb` with `max_degree=None`, {ROWS:,} rows", _pricing(ROWS, LIMIT))
    for warm, kind in [(True, "tuned"), (False, "Pyomo")]:
        _master(200, warm, 0.2)  # warm-up
        work = f"the {kind} LAR master, {ROWS:,} rows and {COLUMNS:,} columns"
        yield _row(work, _master(ROWS, warm, LIMIT))
    _observed(40, 4)  # warm-up
    yield _row('`constraints="observed"`, 1,500 rows of 25 criteria', _observed(1500, 25))
    yield from _rule_sets()
    yield from _linear_terms()


def _rule_sets() -> Iterator[Row]:
    """Against the same fit with time for its proof, on a table small enough for that."""
    model = lp.LADClassifier(loss="hamming", max_rules=3, max_degree=2, gap=1e-6)
    X, y = split(classification_table(2000, 20))
    proved = clone(model).fit(X, y)  # also the warm-up
    hurried = clone(model).set_params(time_limit=0.05).fit(X, y)
    work = f"a rule set of 2,000 rows at a limit of 0.05 s, against the {proved.status_} one"
    yield _loss_row(work, hurried.objective_, proved.objective_, 1.05)
    X, y = split(classification_table(RULE_SET_ROWS, 20))
    run = once(model.set_params(time_limit=LIMIT).fit, X, y)
    yield _row(f"a rule set, {RULE_SET_ROWS:,} rows", run)
    B = np.asarray(proved.binarizer_.transform(X))
    rules = proved.rules_.conjunction
    counts = sum((B[:, c.ones] == 1).all(axis=1) & (B[:, c.zeros] == 0).all(axis=1) for c in rules)
    hamming = np.where(y == proved.classes_[1], counts == 0, counts).sum()
    work = "its loss, against that of the small table's rules on the same rows"
    yield _loss_row(work, model.objective_, float(hamming), 1.05)


def _linear_terms() -> Iterator[Row]:
    X, y = split(regression_table(ROWS, 20))
    for given in ({"loss": "absolute"}, {"loss": "quantile", "quantile": 0.9}):
        model = lp.LADRegressor(penalty=ROWS / 100, max_degree=2, time_limit=LIMIT, **given)
        clone(model).set_params(linear=True).fit(X[:500], y[:500])  # warm-up
        plain = model.fit(X, y).objective_
        terms = model.set_params(linear=True).fit(X, y).objective_
        work = (
            f"the {given['loss']} loss at the limit, {ROWS:,} rows: with linear terms and without"
        )
        yield _loss_row(work, terms, plain, 1.01)


def _loss_row(work: str, ours: float, other: float, most: float) -> Row:
    ratio, target = f"{ours / other:.3f}x the loss", f"at most {most:g}x"
    return Row(work, figure(ours), figure(other), ratio, target, verdict(ours <= most * other))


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
