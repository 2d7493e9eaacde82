import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from lpmodels import ChoquisticClassifier, load, save
from lpmodels.choquet.result.saved import ChoquetState

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
CASES = [
    {},
    {"scale": "minmax", "positive_class": "it's bad"},
    {"class_order": ["it's bad", "so-so", "fine"]},
    {"class_order": ["it's bad", "so-so", "fine"], "penalty": 1},
    {"penalty": 1e4, "positive_class": "fine"},
    {"penalty": 1e4},
]


def spreadsheet(seed, classes):
    rng, n = np.random.default_rng(seed), 200
    u = rng.random((7, n))
    towns = np.array(["O'Hara", 'say "x"', "3", "Zürich"])
    X = pd.DataFrame(
        {
            'a`"; DROP TABLE t; --': -1e6 * u[0] * (1 + seed),
            "intercept": towns[(4 * u[1]).astype(int)],
            "score": pd.Timestamp("2020-01-01") + pd.to_timedelta((900 * u[2]).round(), "D"),
            "band": pd.cut(u[3], [0, 0.3, 0.6, 1]),
            "flag": u[4] > 0.5,
            "code": pd.Categorical((3 * u[5]).astype(int)),
            "sent": (np.datetime64("2021-01-01") + (50 * u[6]).astype(int)).astype(str),
            "id": range(n),
        }
    )
    utility = u.sum(axis=0) + 2 * u[:2].min(axis=0) + rng.normal(0, 0.2, n)
    labels = ["it's bad", "so-so", "fine"] if classes == 3 else ["it's bad", "fine"]
    y = np.asarray(pd.qcut(utility, classes, labels=labels))
    for name in X.columns[:4]:
        X[name] = X[name].mask(rng.random(n) < 0.05)
    return X, y


def in_sqlite(X, expression):
    X = X.assign(**{c: X[c].astype(object).map(str, na_action="ignore") for c in X if c == "band"})
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("t", database)
        return [value for (value,) in database.execute(f"SELECT {expression} FROM t")]


@pytest.fixture(scope="module", params=CASES, ids=str)
def fitted_and_later(request):
    classes = 3 if "class_order" in request.param else 2
    later = spreadsheet(1, classes)[0]
    later.loc[:5, "intercept"] = "never seen"
    return ChoquisticClassifier(**request.param).fit(*spreadsheet(0, classes)), later


def test_sqlite_gives_the_predictions_and_the_sum_of_the_reasons(fitted_and_later):
    fitted, X = fitted_and_later
    reasons = fitted.explain(X[X.columns[::-1]])
    assert reasons.columns[[1, -1]].tolist() == ["intercept_", "intercept"]
    lowest = fitted.predict_proba(X)[:, fitted.classes_ == fitted.class_order_[0]].ravel()
    log_odds = pytest.approx(np.log((1 - lowest) / lowest), abs=1e-7)
    assert reasons.sum(axis=1).tolist() == log_odds
    assert in_sqlite(X, fitted.to_sql(output="score")) == log_odds
    assert in_sqlite(X, fitted.to_sql()) == fitted.predict(X).tolist()
    assert (reasons["id"] == 0).all()


def test_a_restored_model_is_the_same(fitted_and_later, tmp_path):
    fitted, X = fitted_and_later
    save(fitted, tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert (loaded.predict_proba(X) == fitted.predict_proba(X)).all()
    assert (loaded.predict(X) == fitted.predict(X)).all()
    assert loaded.explain(X).equals(fitted.explain(X))
    assert loaded.path_.equals(fitted.path_)
    assert (loaded.summary(), loaded.to_sql()) == (fitted.summary(), fitted.to_sql())
    with pytest.raises(ValueError, match="no training rows"):
        loaded.to_pyomo()


@pytest.mark.parametrize(
    "damage", [{"b": []}, {"order": [0, 0]}, {"gamma": -1}, {"classes": [1, 0]}, {"mobius": []}]
)
def test_a_damaged_state_is_refused(ratings, damage):
    adapter = TypeAdapter(ChoquetState)
    state = adapter.dump_python(ChoquisticClassifier(penalty=1).fit(*ratings())._saved(True))
    with pytest.raises(ValueError, match=r"must|negative"):
        ChoquisticClassifier()._restore(adapter.validate_python(state | damage))


def test_a_wide_model_stays_within_sqlite_s_limits():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((400, 200))).add_prefix("c")
    fitted = ChoquisticClassifier(penalty=0.5, scale="quantile").fit(X, X.mean(axis=1) > 0.5)
    assert len(fitted.capacity_.mobius) > 100
    assert in_sqlite(X[:40], fitted.to_sql()) == fitted.predict(X[:40]).tolist()
