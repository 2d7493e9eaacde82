import json
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from scipy.optimize import linprog, minimize
from scipy.special import expit

import lpmodels as lp

SMALL = {"gap": 1e-6, "max_degree": 2, "max_cuts": 2, "linear": True}
SAMPLE = Path(__file__).parent / "saved/linear-v2.json"


def table(rows=50, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"a": random.normal(size=rows), "b": random.uniform(10, 50, rows)})
    X["c"] = random.choice(["u", "v"], rows)
    y = 2 * X.a - 0.1 * X.b + 2 * ((X.c == "u") & (X.b > 30)) + random.normal(6, 0.3, rows)
    X.loc[::9, "a"] = np.nan
    return X, y


def term_values(X, column, low, high, missing):
    return X[column].fillna(missing).clip(low, high).to_numpy() - low


def every_column(fitted, X):
    """Each conjunction and term as a column of numbers, with its charge."""
    B = fitted.binarizer_.transform(X)
    rules = lp.all_conjunctions(B, 2)[1:-1]
    covers = [(B[:, c.ones] == 1).all(axis=1) & (B[:, c.zeros] == 0).all(axis=1) for c in rules]
    terms = [term_values(X, t.column, t.low, t.high, t.missing) for t in fitted._fitted.terms]
    charges = [fitted.penalty_ + fitted.literal_cost_ * c.degree for c in rules]
    charges += [(fitted.penalty_ + fitted.literal_cost_) * x.std() for x in terms]
    return np.column_stack(covers + terms), np.array(charges)


def by_hand(fitted, X):
    B, score = fitted.binarizer_.transform(X), np.full(len(X), fitted.intercept_)
    for c, weight in zip(fitted.rules_.conjunction, fitted.rules_.weight, strict=False):
        score += weight * ((B[:, c.ones] == 1).all(axis=1) & (B[:, c.zeros] == 0).all(axis=1))
    for t in fitted.terms_.itertuples():
        score += t.slope * term_values(X, t.column, t.low, t.high, t.missing)
    return score


@pytest.mark.parametrize("signed", [True, False])
def test_least_absolute_residuals_match_the_lp_over_all_columns(signed):
    X, y = table()
    fitted = lp.LADRegressor(
        loss="absolute", penalty=0.5, literal_cost=0.2, signed=signed, **SMALL
    ).fit(X, y)
    A, charges = every_column(fitted, X)
    A, charges, slack = np.c_[np.ones(len(X)), A], np.r_[0, charges], np.eye(len(X))
    costs = np.r_[charges, charges, np.ones(2 * len(X))]
    best = linprog(costs, A_eq=np.c_[A, -A * signed, slack, -slack], b_eq=y).fun
    assert fitted.status_ == "optimal" and len(fitted.terms_)
    assert fitted.objective_ == pytest.approx(best, rel=1e-5)
    assert lp.verify(fitted, X, y).ok


LOSSES = {
    "squared": lambda f, y: ((f - y) @ (f - y) / 2, f - y),
    "logistic": lambda f, y: (np.logaddexp(0, f).sum() - y @ f, expit(f) - y),
}


@pytest.mark.parametrize(("loss", "rows"), [("squared", 50), ("squared", 900), ("logistic", 50)])
def test_smooth_losses_match_a_descent_over_all_columns(loss, rows):
    X, y = table(rows)
    kind, y = (
        (lp.LADRegressor, y) if loss == "squared" else (lp.LADClassifier, 1 * (y > y.median()))
    )
    fitted = kind(loss=loss, penalty=rows / 50, **SMALL).fit(X, y)
    A, charges = every_column(fitted, X)
    scale = np.maximum(A.std(axis=0), 0.1)
    A, charges = (A - A.mean(axis=0)) / scale, charges / scale
    A, costs = np.c_[np.ones(rows), A, -A], np.r_[0, charges, charges]

    def objective(w):
        value, slopes = LOSSES[loss](A @ w, y.to_numpy())
        return value + costs @ w, slopes @ A + costs

    bounds = [(None, None)] + [(0, None)] * (len(costs) - 1)
    best = minimize(objective, 0 * costs, jac=True, bounds=bounds, tol=1e-13).fun
    assert fitted.status_ == "optimal" and len(fitted.terms_)
    assert fitted.objective_ == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("loss", [{"loss": "huber"}, {"loss": "poisson"}, {"quantile": 0.8}])
def test_the_pyomo_model_has_the_terms(loss):
    X, y = table(30)
    y = y.clip(0).round()
    fitted = lp.LADRegressor(penalty=0.5, **loss, **SMALL).fit(X, y)
    objective, m = fitted.objective_, fitted.to_pyomo()
    assert fitted.status_ == "optimal" and set(m.J) >= set(fitted.terms_.term) != set()
    assert pyo.value(m.objective) == pytest.approx(objective)
    lp.solve(m)
    assert fitted.from_pyomo(m).objective_ == pytest.approx(objective, rel=1e-4)
    assert lp.verify(fitted, X, y).ok


@pytest.mark.parametrize(
    ("rows", "given"),
    [
        (60, {"loss": "quantile", "quantile": 0.8}),
        (320, {"loss": "absolute"}),
        (320, {"loss": "quantile", "quantile": 0.2, "signed": False}),
    ],
)
def test_the_tuned_lp_masters_reach_the_optimum_of_the_pyomo_model(rows, given):
    X, y = table(rows)
    weights = np.random.default_rng(0).uniform(0.5, 2, rows)
    model = lp.LADRegressor(penalty=1, literal_cost=0.2, **given, **SMALL)
    best = model.set_params(warm=False).fit(X, y, weights).objective_
    model.set_params(warm=True).fit(X, y, weights)
    assert model.status_ == "optimal" and len(model.terms_)
    assert model.objective_ == pytest.approx(best, rel=1e-5)
    assert lp.verify(model, X, y, sample_weight=weights).optimal

    # On the larger table, the smoothed loss alone proves a wide gap.
    model.set_params(gap=0.05).fit(X, y, weights)
    assert model.solver_ == ("newton" if rows > 300 else "highs")
    assert model.bound_ <= best * (1 + 1e-6) and model.objective_ <= best / 0.95


def test_an_edit_generates_terms():
    X, y = table(30)
    wanted = lp.LADRegressor(loss="absolute", penalty=0.5, **SMALL).fit(X, y)
    fitted = lp.LADRegressor(loss="absolute", penalty=100, **SMALL)
    with pytest.warns(lp.ModelWarning, match="constant"):
        m = fitted.fit(X, y).to_pyomo()
    m.penalty = 0.5
    assert fitted.fit_pyomo(m).status_ == "optimal" and len(fitted.terms_)
    assert fitted.objective_ == pytest.approx(wanted.objective_, rel=1e-5)


@pytest.mark.slow
def test_a_tuned_model_is_the_same_everywhere(tmp_path):
    X, y = table(120)
    fitted = lp.LADRegressor(linear=True).fit(X, y)
    new = table(40, seed=1)[0].assign(b=lambda X: 3 * X.b - 60)
    predicted = fitted.predict(new)
    assert len(fitted.terms_) and predicted == pytest.approx(by_hand(fitted, new))
    assert fitted.explain(new).sum(axis=1).to_numpy() == pytest.approx(predicted)
    with sqlite3.connect(":memory:") as base:
        new.to_sql("t", base)
        query = f"SELECT {fitted.to_sql()} FROM t"
        assert [row[0] for row in base.execute(query)] == pytest.approx(predicted)
    lp.save(fitted, tmp_path / "model.json")
    loaded = lp.load(tmp_path / "model.json")
    assert (loaded.predict(new) == predicted).all() and loaded.summary() == fitted.summary()
    assert lp.verify(loaded, X, y).ok
    lp.write_report(loaded, X, y, tmp_path / "report.html")
    for text in (fitted.summary(), (tmp_path / "report.html").read_text(), fitted.explain(new)):
        assert all(term in text for term in fitted.terms_.term)
    again = lp.LADRegressor(**fitted.best_params_).fit(X, y)
    assert again.objective_ == pytest.approx(fitted.objective_, rel=fitted.gap_)


def test_verify_prices_the_terms(tmp_path):
    """A model of rules alone, passed off as the best of those with terms."""
    X, y = table()
    for name, linear in (("terms", True), ("rules", False)):
        fitted = lp.LADRegressor(penalty=0.5, **SMALL | {"linear": linear}).fit(X.round(), y)
        lp.save(fitted, tmp_path / name)
    terms, rules = (json.loads((tmp_path / name).read_text()) for name in ("terms", "rules"))
    terms["state"]["model"]["sets"] = rules["state"]["model"]["sets"]
    terms["statistics"] = rules["statistics"]
    (tmp_path / "forged").write_text(json.dumps(terms))
    failed = [
        c for c in lp.verify(lp.load(tmp_path / "forged"), X.round(), y).checks if not c.passed
    ]
    assert failed[0].name == "bound" and "distinct rows" not in failed[0].detail


def test_the_sample_file_loads():
    X, y = table()
    loaded = lp.load(SAMPLE)
    assert len(loaded.terms_) and loaded.predict(X) == pytest.approx(by_hand(loaded, X))
    assert lp.verify(loaded, X, y).ok


def test_restrictions_hold_for_terms():
    X, y = table()
    given = SMALL | {"loss": "squared", "penalty": 0.5}
    with pytest.warns(lp.ModelWarning, match="opposite"):
        rising = lp.LADRegressor(directions={"a": -1, "b": -1}, **given).fit(X, y)
    assert len(rising.terms_) and (rising.terms_.slope < 0).all() and lp.verify(rising, X, y).ok
    assert "a" not in set(lp.LADRegressor(exclude=["a"], **given).fit(X, y).terms_.column)
    few = lp.LADRegressor(max_rules=3, **given).fit(X, y)
    assert len(few.terms_) and len(few.terms_) + len(few.rules_) == 3


def test_dates_and_several_classes():
    X, y = table(90)
    X["b"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(X.b.round(), "D")
    fitted = lp.LADClassifier(penalty=0.3, **SMALL).fit(X, pd.qcut(y, 3, labels=False))
    assert fitted.terms_.term.str.contains("clip(b, 2024-", regex=False).any()
    parts = fitted.explain(X, for_class=2).sum(axis=1).to_numpy()
    assert parts == pytest.approx(fitted.decision_function(X)[:, 2])


@pytest.mark.parametrize("given", [{"nu": 0.5}, {"loss": "hamming"}, {"linear": "yes"}])
def test_other_losses_are_refused(given):
    X, y = table()
    with pytest.raises(ValueError, match="linear"):
        lp.LADClassifier(**SMALL | given).fit(X, y > 3)
