"""Blanks, codes, many categories and repeated rows, against the process that made the table."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def applicants(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 4)).round(2), columns=list("abcd"))
    return X, rng.random(rows) < expit(X.a + X.b / 2)


def later_loss(model, **more):
    X, y = applicants(4000, seed=9)
    return log_loss(y, model.predict_proba(X.assign(**more)))


@pytest.mark.parametrize("scale", ["quantile", "minmax", "learned"])
@pytest.mark.parametrize(("sign", "low", "high"), [(1, 0, 0.3), (-1, 0, 0.3), (1, 0.6, 0.8)])
def test_a_blank_lies_where_its_rows_do(scale, sign, low, high):
    rng = np.random.default_rng(1)
    X = pd.DataFrame(rng.random((300, 2)), columns=["age", "pay"])
    y, blank = sign * X.age + X.pay + rng.normal(0, 0.05, 300), X.age.between(low, high)
    X.loc[blank, "age"] = np.nan
    pull = {"pull": 1.0} if scale == "learned" else {}
    model = lp.ChoquetRegressor(scale=scale, penalty=0.01, **pull).fit(X, y)
    assert abs((model.predict(X) - y)[blank].mean()) < 0.05
    assert "a blank counts" in model.summary()


@pytest.mark.parametrize("scale", ["quantile", "minmax"])
@pytest.mark.parametrize("codes", [(-999, -998), (9999, -1), (-9, -8)])
def test_codes_get_their_own_risks(codes, scale):
    rng = np.random.default_rng(0)
    months = rng.integers(0, 60, 3000)
    months[:150], months[150:300] = codes
    risk = np.select([months == codes[0], months == codes[1]], [0.9, 0.05], 0.6 - months / 200)
    X, y = pd.DataFrame({"months": months}), rng.random(3000) < risk
    model = lp.ChoquisticClassifier(scale=scale, penalty=0.1).fit(X, y)
    found = model.predict_proba(pd.DataFrame({"months": [*codes, 0, 59]}))[:, 1]
    assert found == pytest.approx([0.9, 0.05, 0.6, 0.3], abs=0.07)


def test_a_far_value_that_follows_the_trend_stays_in_order():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.choice([1, 2, 3, 4, 20], 200)})
    model = lp.ChoquetRegressor(penalty=0.01).fit(X, np.log(X["size"]) + rng.normal(0, 0.3, 200))
    assert (np.diff(model.predict(pd.DataFrame({"size": [1, 2, 3, 4, 20]}))) > 0).all()


def test_a_box_that_is_ticked_or_blank_is_a_criterion():
    ticked = np.arange(200) % 2 == 0
    X, y = pd.DataFrame({"box": np.where(ticked, "x", None)}), ticked + np.arange(200) % 5 / 10
    found = lp.ChoquetRegressor(penalty=0).fit(X, y).predict(X[:2])
    assert found == pytest.approx([1.2, 0.2], abs=1e-4)


def test_what_training_never_had_gets_the_mean_score():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"owner": rng.random(300) < 0.8, "job": rng.choice([*"aaabc"], 300)})
    y = X.owner + (X.job == "a") + rng.normal(0, 0.1, 300)
    model = lp.ChoquetRegressor(k=1, penalty=0.01).fit(X, y)
    later = pd.DataFrame({"owner": [np.nan, np.nan], "job": ["new", None]})
    assert model.predict(later) == pytest.approx(y.mean(), abs=1e-3)


@pytest.mark.parametrize("options", [{}, *({"scale": "learned", "pull": x} for x in (0.5, np.inf))])
def test_places_survive_saving_and_sql(options, tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.integers(0, 30, 200) * 1.0, "job": rng.choice([*"xyz"], 200)})
    y = (X.job == "y") - X.a / 10 + rng.normal(0, 0.3, 200)
    X.loc[y.nlargest(20).index, "job"] = None
    X.loc[y.nsmallest(20).index, "a"] = [np.nan] * 10 + [-99] * 10
    model = lp.ChoquetRegressor(penalty=0.1, **options).fit(X, y)
    lp.save(model, tmp_path / "m.json")
    loaded = lp.load(tmp_path / "m.json")
    later = pd.DataFrame({"a": [np.nan, -99, 5, 5, -50], "job": ["x", "x", None, "new", "y"]})
    with closing(sqlite3.connect(":memory:")) as database:
        later.to_sql("t", database)
        in_sql = np.ravel(database.execute(f"SELECT {loaded.to_sql()} FROM t").fetchall())
    found = model.predict(later)
    assert found[2] > found[3]  # a blank is known to be good, and a new category is not
    assert in_sql == pytest.approx(found)
    assert loaded.predict(later).tolist() == found.tolist()
    assert lp.verify(loaded, X, y).ok


@pytest.mark.parametrize("effect", [0, 1])
def test_hundreds_of_categories_count_only_if_they_differ(effect):
    rng = np.random.default_rng(1)
    (X, _), shop = applicants(4000), rng.integers(0, 200, 4000)
    y = X.a + effect * rng.normal(size=200)[shop] + rng.normal(size=4000)
    X["shop"] = [f"s{number}" for number in shop]
    model = lp.ChoquetRegressor(scale="minmax").fit(X[:1500], y[:1500])
    assert np.mean((model.predict(X[1500:]) - y[1500:]) ** 2) < (1.35 if effect else 1.06)


def test_copies_and_survey_weights_do_not_fool_the_tuning():
    X, y = applicants(150)
    plain = lp.ChoquisticClassifier().fit(X, y)
    tripled = lp.ChoquisticClassifier().fit(pd.concat([X] * 3), np.tile(y, 3))
    assert tripled.predict_proba(X) == pytest.approx(plain.predict_proba(X), abs=1e-3)
    weights = np.random.default_rng(1).integers(200, 400, 150)
    assert later_loss(lp.ChoquisticClassifier().fit(X, y, weights)) < later_loss(plain) + 0.02


def test_a_table_of_few_distinct_rows_is_not_shrunk():
    X = pd.DataFrame({"ward": np.repeat(["east", "west"], 1500)})
    y = np.r_[np.arange(1500) < 150, np.arange(1500) < 600]
    risks = lp.ChoquisticClassifier().fit(X, y).predict_proba(X.iloc[[0, -1]])[:, 1]
    assert risks == pytest.approx([0.1, 0.4], abs=0.01)
