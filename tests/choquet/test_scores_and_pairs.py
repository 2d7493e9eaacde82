"""The regressor and the ranker, against convex solves that share no code with them."""

import sqlite3
from itertools import combinations, permutations
from math import factorial
from pathlib import Path

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from scipy.optimize import linprog, minimize
from sklearn.utils.estimator_checks import check_estimator

import lpmodels as lp

NAMES = ["a", "b", "c"]
SETS = [T for size in (1, 2, 3) for T in combinations(range(3), size)]
RAW = {"scale": None, "directions": None}
pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def planted(X):
    return (0.4 * np.minimum(X.a, X.b) + 0.3 * np.maximum(X.b, X.c) + 0.3 * X.a).to_numpy()


def table(seed=0, rows=40):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.random((rows, 3)), columns=NAMES)
    return X, 5 + 10 * planted(X) + rng.normal(0, 0.7, rows)


def judged(X, count=60, noise=0.1, seed=0):
    rng, value = np.random.default_rng(seed), planted(X)
    drawn = [rng.choice(len(X), 2, replace=False).tolist() for _ in range(count)]
    leads = [value[i] - value[j] + noise * rng.logistic() for i, j in drawn]
    return [
        (i, j) if lead > 0 else (j, i)
        for (i, j), lead in zip(drawn, leads, strict=True)
        if abs(lead) > 0.03
    ]


def mobius(X, k):
    """The minima, and a row for each mu(S + i) - mu(S), with its weight in a Shapley value."""
    sets = [T for T in SETS if len(T) <= k]
    steps = [(i, {*S}) for i in range(3) for S in [(), *SETS] if i not in S]
    rises = np.array([[i in T and {*T} <= S | {i} for T in sets] for i, S in steps], float)
    shares = np.array([factorial(len(S)) * factorial(2 - len(S)) / 6 for _, S in steps])
    return np.column_stack([X.iloc[:, [*T]].min(axis=1) for T in sets]), rises, shares


def least(function, rows, size, equal=None):
    constraints = [{"type": "ineq", "fun": rows}] + [{"type": "eq", "fun": equal}] * bool(equal)
    options = {"ftol": 1e-12, "maxiter": 500}
    return minimize(function, np.full(size, 0.2), constraints=constraints, options=options).fun


WAYS = [("auto", 2, "auto"), ("orig", 3, "auto"), ("observed", 3, "auto"), ("minmax", 2, "auto")]
WAYS += [("ai", 2, "ipopt"), ("aii", 2, "ipopt")]


@pytest.mark.parametrize(("constraints", "k", "solver"), WAYS)
def test_least_squares_meet_an_independent_solve(constraints, k, solver):
    X, y = table()
    M, rises, _ = mobius(X, k)
    best = least(
        lambda v: ((y - v[0] - M @ v[1:]) ** 2).sum() / 2 + 0.3 * v[1:].sum(),
        lambda v: rises @ v[1:],
        M.shape[1] + 1,
    )
    model = lp.ChoquetRegressor(constraints=constraints, k=k, solver=solver, penalty=0.3, **RAW)
    model.fit(X, y)
    assert (model.status_, model.objective_) == ("optimal", pytest.approx(best, rel=1e-5))
    assert model.predict(X) == pytest.approx(
        model.intercept_ + model.gamma_ * model.capacity_.choquet(X)
    )
    assert lp.verify(model, X, y).ok


@pytest.mark.parametrize(("constraints", "k", "solver"), [*WAYS[:4], ("ai", 2, "highs")])
def test_the_absolute_error_meets_an_independent_lp(constraints, k, solver, tmp_path):
    X, y = table()
    M, rises, _ = mobius(X, k)
    n, m = M.shape
    best = linprog(
        np.r_[0, np.full(m, 0.3), np.ones(2 * n)],
        A_ub=np.c_[np.zeros(len(rises)), -rises, np.zeros((len(rises), 2 * n))],
        b_ub=np.zeros(len(rises)),
        A_eq=np.c_[np.ones(n), M, np.eye(n), -np.eye(n)],
        b_eq=y,
        bounds=[(None, None)] * (m + 1) + [(0, None)] * 2 * n,
    ).fun
    options = {"constraints": constraints, "k": k, "solver": solver, **RAW}
    model = lp.ChoquetRegressor(loss="absolute", penalty=0.3, **options).fit(X, y)
    assert (model.status_, model.objective_) == ("optimal", pytest.approx(best, rel=1e-6))
    lp.export(model.to_pyomo(), tmp_path / "m.lp")
    assert lp.solve(lp.read_model(tmp_path / "m.lp")).objective == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e7])
def test_a_planted_capacity_is_found_in_any_unit(loss, unit):
    X, _ = table()
    model = lp.ChoquetRegressor(loss=loss, penalty=0, **RAW).fit(X, unit * (5 + 10 * planted(X)))
    assert model.status_ == "optimal"
    assert [model.intercept_, model.gamma_] == pytest.approx([5 * unit, 10 * unit], rel=1e-4)
    assert model.capacity_.shapley().tolist() == pytest.approx([0.5, 0.35, 0.15], abs=1e-4)


@pytest.mark.parametrize(("constraints", "k", "solver"), WAYS)
def test_pairs_with_ties_meet_an_independent_solve(constraints, k, solver):
    X, _ = table()
    pairs = [*judged(X), (0, 1, "="), (2, 3, "=")]
    M, rises, _ = mobius(X, k)
    D, won = (
        np.array([M[p[0]] - M[p[1]] for p in pairs]),
        np.array([2 / (len(p) * 2 - 2) for p in pairs]),
    )
    best = least(
        lambda v: (np.logaddexp(0, D @ v) - won * (D @ v)).sum() + 0.1 * v.sum(),
        lambda v: rises @ v,
        M.shape[1],
    )
    model = lp.ChoquetRanker(constraints=constraints, k=k, solver=solver, penalty=0.1, **RAW)
    model.fit(X, pairs)
    assert (model.status_, model.objective_) == ("optimal", pytest.approx(best, rel=1e-5))
    assert model.decision_function(X) == pytest.approx(model.gamma_ * model.capacity_.choquet(X))
    assert lp.verify(model, X, pairs[::-1]).ok


@pytest.mark.parametrize(("constraints", "k"), [way[:2] for way in WAYS if way[0] != "observed"])
def test_the_least_variance_meets_an_independent_solve(constraints, k):
    X, _ = table()
    pairs = judged(X, noise=0)
    M, rises, shares = mobius(X, k)
    D = np.array([M[i] - M[j] for i, j in pairs])
    best = least(
        lambda v: shares @ (rises @ v - 1 / 3) ** 2 / 3,
        lambda v: np.r_[rises @ v, D @ v - 0.02],
        M.shape[1],
        lambda v: v.sum() - 1,
    )
    model = lp.ChoquetRanker(margin=0.02, constraints=constraints, k=k, **RAW).fit(X, pairs)
    assert best > 1e-3
    assert (model.status_, model.objective_) == ("optimal", pytest.approx(best, abs=1e-6))
    assert model.score(X, pairs) == 1
    assert lp.verify(model, X, pairs).ok


def test_necessary_preferences_are_those_of_one_lp_a_pair():
    X, _ = table(rows=9)
    pairs = judged(X, count=6, noise=0)
    M, rises, _ = mobius(X, 2)
    rows = np.r_[rises, [M[i] - M[j] for i, j in pairs]]
    wanted = {
        (i, j)
        for i, j in permutations(range(9), 2)
        if linprog(M[i] - M[j], -rows, [0] * len(rows), [[1] * 6], [1], (None, None)).fun > -1e-9
    }
    found = lp.ChoquetRanker(penalty=0.1, **RAW).fit(X, pairs).necessary_preferences(X)
    assert {*zip(found.better, found.worse, strict=True)} == wanted
    assert {*found.because} == {"stated", "dominance", "implied"}


def test_pairs_that_cannot_be_met_are_named():
    X = pd.DataFrame(np.eye(3), columns=NAMES)
    with pytest.raises(ValueError, match="No capacity of order 2 meets the pairs 2 > 0, 1 > 2, 0 "):
        lp.ChoquetRanker(margin=0.01, **RAW).fit(X, [(0, 1), (1, 2), (2, 0)])
    with pytest.raises(ValueError, match=r"widest margin .* is 0\.5,"):
        lp.ChoquetRanker(margin=0.6, **RAW).fit(X, [(0, 1), (1, 2)])
    with pytest.warns(lp.ModelWarning, match="can all be met"):
        assert lp.ChoquetRanker(penalty=0, **RAW).fit(X, [(0, 1), (1, 2)]).status_ == "unbounded"


@pytest.mark.parametrize(
    ("pairs", "words"),
    [
        ([], "empty"),
        ([(0, 40)], "holds 40, which names no single row"),
        ([(-1, 2)], "holds -1, which"),
        ([(1, 1)], "with itself"),
        ([("x", "y")], "names no single row"),
        ([(0, 1, "<")], "for a tie"),
        ([(0, 1, "=")], "Every pair is a tie"),
        ([0, 1], "Each pair is"),
    ],
)
def test_bad_pairs_are_refused(pairs, words):
    with pytest.raises(ValueError, match=words):
        lp.ChoquetRanker().fit(table()[0], pairs)


MODELS = {
    "squared": lp.ChoquetRegressor,
    "absolute": lambda **options: lp.ChoquetRegressor(loss="absolute", **options),
    "pairs": lp.ChoquetRanker,
    "margin": lambda **options: lp.ChoquetRanker(margin=0.001, scale="minmax", **options),
    "learned": lambda **options: lp.ChoquetRegressor(scale="learned", **options),
}


def sample(name):
    X, y = table()
    return X, {"pairs": judged(X), "margin": judged(X, count=6, noise=0)}.get(name, y)


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_a_model_takes_statements_and_survives_saving_sql_and_the_report(name, tmp_path):
    X, y = sample(name)
    model = MODELS[name](more_important=[("c", "b", 0.02)]).fit(X, y)
    assert np.diff(model.capacity_.shapley()[["b", "c"]]) >= 0.02 - 1e-6
    lp.save(model, tmp_path / "m.json")
    loaded = lp.load(tmp_path / "m.json")
    assert (loaded.summary(), [*loaded.predict(X)]) == (model.summary(), [*model.predict(X)])
    assert lp.verify(loaded, X, y).ok
    assert not lp.verify(loaded, X[::-1].reset_index(drop=True), y).ok
    X.to_sql("t", database := sqlite3.connect(":memory:"))
    found = database.execute(f"SELECT {loaded.to_sql()} FROM t").fetchall()
    database.close()
    assert np.ravel(found) == pytest.approx(model.predict(X))
    assert loaded.explain(X).sum(axis=1).tolist() == pytest.approx(model.predict(X))
    if name in ("pairs", "learned"):
        lp.write_report(loaded, X, y, tmp_path / "r.html", time_limit=1e-3)
        page, ends = (tmp_path / "r.html").read_text(), model.shapley_ranges().loc["a"]
        assert f"{ends.low:.2f} to {ends.high:.2f}" in page
        assert ("The ranking" in page, "not convex" in page) == (name == "pairs", name == "learned")


@pytest.mark.parametrize("name", ["squared", "absolute", "pairs", "margin"])
def test_an_edit_gives_the_optimum_of_the_same_statement(name):
    X, y = sample(name)
    options = {} if name == "margin" else {"penalty": 0.1}
    model = MODELS[name](**options).fit(X, y)
    m = model.to_pyomo()
    m.mine = pyo.Constraint(expr=m.shapley["c"] >= m.shapley["b"] + 0.1 * m.gamma)
    stated = MODELS[name](more_important=[("c", "b", 0.1)], **options).fit(X, y)
    assert stated.objective_ > model.objective_ + 1e-5
    assert model.fit_pyomo(m).objective_ == pytest.approx(stated.objective_, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_sample_still_verifies(name):
    [path] = Path(__file__).with_name("saved").glob(f"by-{name}-v?.json")
    assert lp.verify(lp.load(path), *sample(name)).ok


def test_a_weight_counts_a_pair_twice_and_pairs_are_resampled():
    X, pairs = sample("pairs")
    weights = 1 + (np.arange(len(pairs)) < 9)
    model = lp.ChoquetRanker().fit(X, pairs, weights)
    assert model.predict(X) == pytest.approx(
        lp.ChoquetRanker().fit(X, pairs + pairs[:9]).predict(X)
    )
    found = lp.stability(model, X, pairs, sample_weight=weights, resamples=4)
    assert (found.shapley["std"] > 0).all()


def test_a_classifier_given_scores_points_to_the_regressor():
    X, y = table()
    with pytest.raises(ValueError, match="ChoquetRegressor"):
        lp.ChoquisticClassifier().fit(X, y)
    with pytest.warns(lp.ModelWarning, match="ChoquetRegressor"):
        lp.ChoquisticClassifier(penalty=1).fit(X, (10 * y).astype(int))


def test_scikit_learn_checks():
    check_estimator(lp.ChoquetRegressor(penalty=0.01, scale="minmax"), on_skip=None)


def test_pairs_name_rows_by_their_labels():
    X = pd.DataFrame({"a": [1, 4, 2, 3], "b": [4, 1, 3, 0]})
    ranker = lp.ChoquetRanker(penalty=0.1, directions=[1, 1])
    wanted = ranker.fit(X.to_numpy(), [(1, 2), (2, 0), (1, 3)]).objective_
    for labels in (["w", "x", "y", 0], [3, 2, 1, 0], [10, 20, 30, 40]):
        w, x, y, z = labels
        named, pairs = X.set_axis(labels), [(x, y), (y, w), (x, z)]
        assert ranker.fit(named, pairs).objective_ == wanted
        assert lp.verify(ranker, named, pairs).ok
    assert ranker.score(named, [(x, w)]) == 1
    assert len(lp.stability(ranker, named, pairs[:2], resamples=2).refits) == 2
    with pytest.raises(ValueError, match="repeats that label"):
        ranker.score(X.set_axis(list("wxyy")), [("x", "y")])
    with pytest.raises(ValueError, match="label in the index"):
        ranker.score(named, [(0, 1)])


@pytest.mark.parametrize("margin", [1e-5, 1e-4])
def test_a_small_margin_is_met_by_default(margin):
    """On this table HiGHS's method for a QP cycles at the first margin, and fails at the second."""
    rng = np.random.default_rng(3)
    X = rng.random((20, 8))
    worth = 0.5 * X @ rng.dirichlet(np.ones(8)) + 0.5 * X[:, :2].min(axis=1)
    drawn = rng.integers(0, 20, (25, 2))
    pairs = [(i, j) if worth[i] > worth[j] else (j, i) for i, j in drawn if i != j]
    ranker = lp.ChoquetRanker(scale=None, margin=margin).fit(X, pairs)
    assert (ranker.solver_, ranker.status_) == ("ipopt", "optimal")
    scores = ranker.capacity_.choquet(X)
    assert min(scores[i] - scores[j] for i, j in pairs) == pytest.approx(margin, rel=0.01)
    assert ranker.set_params(margin=0.01, solver="highs").fit(X, pairs).solver_ == "highs"


def test_more_ties_than_masses_are_met_by_default():
    """Each tie says that the third criterion does not count, which leaves the mean of two."""
    X = np.random.default_rng(0).random((40, 3))
    X[0], X[1] = 1, 0
    X[20:, :2] = X[:20, :2]
    pairs = pd.DataFrame({"better": range(20), "worse": range(20, 40), "relation": "="})
    pairs.loc[20] = [0, 1, ">"]
    ranker = lp.ChoquetRanker(scale=None, margin=1e-4).fit(X, pairs)
    assert ranker.status_ == "optimal"
    assert ranker.capacity_.choquet(X) == pytest.approx(X[:, :2].mean(axis=1), abs=1e-5)
    model = ranker.to_pyomo()
    model.lead = pyo.Constraint(expr=model.w["x1"] >= 0.6)
    assert ranker.fit_pyomo(model).capacity_("x1") == pytest.approx(0.6, abs=1e-5)
    assert all(row.active for row in ranker.to_pyomo().met.values())
