"""A blank or a level that training never had gets the expected score."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
RANDOM = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "debt": RANDOM.integers(0, 6, 400) * 1.0,
        "owner": RANDOM.choice(["no", "yes"], 400),
        "town": RANDOM.choice(["Ayr", "Ely", "Rye"], 400),
    }
)
RISK = X.debt / 2 + (X.owner == "no") * (1 + X.debt / 2) + 2 * (X.town == "Ely")
Y = RISK + RANDOM.logistic(size=400) / 2
UNSEEN = [("debt", np.nan), ("owner", None), ("owner", "rents"), ("town", None), ("town", "Wick")]


def fitted(name):
    if name == "regressor":
        return lp.LADRegressor(max_degree=2).fit(X, Y)
    given = {
        "logistic": {},
        "margin": {"nu": 0.4},
        "points": {"points": 4, "max_rules": 5},
        "rule set": {"loss": "hamming", "max_rules": 3},
    }
    return lp.LADClassifier(max_degree=2, **given[name]).fit(X, Y > 3)


def scores(model, rows):
    return getattr(model, "discriminant", model.predict)(rows)


@pytest.mark.parametrize("name", ["regressor", "logistic", "margin"])
def test_it_scores_as_the_mean_over_the_training_cells(name):
    model = fitted(name)
    for column, cell in UNSEEN:
        for row in (X.iloc[[0]], X.iloc[[1]]):
            filled = X.assign(**{x: row[x].item() for x in X if x != column})
            found = scores(model, row.assign(**{column: cell}))
            assert found == pytest.approx([scores(model, filled).mean()])


def test_a_rule_of_a_rule_set_does_not_fire_on_it():
    model = lp.LADClassifier(loss="hamming", max_rules=1, max_degree=1).fit(X, X.town != "Ely")
    assert list(model.rules_.rule) == ["town != Ely"]
    assert list(model.predict(X[:3].assign(town=["Ayr", "Wick", None]))) == [True, False, False]


@pytest.mark.parametrize("name", ["regressor", "logistic", "margin", "points", "rule set"])
def test_every_view_of_the_model_agrees_on_it(name, tmp_path):
    lp.save(original := fitted(name), tmp_path / "model.json")
    model = lp.load(tmp_path / "model.json")
    new = pd.concat([X[:9].assign(**{c: x}) for c, x in UNSEEN] + [X[:1].assign(**dict(UNSEEN))])
    expected = scores(original, new) - getattr(model, "cut_", 0)
    assert model.explain(new).sum(axis=1).to_numpy() == pytest.approx(expected)
    with closing(sqlite3.connect(":memory:")) as database:
        new.to_sql("t", database)
        found = database.execute(f"SELECT {model.to_sql(output='score')} FROM t").fetchall()
    assert np.ravel(found) == pytest.approx(expected)
    if name == "points":
        assert not (scores(model, new) % 1).any() and not (model.scorecard().points % 1).any()


def test_the_card_gives_a_blank_the_mean_of_its_column():
    card = lp.LADRegressor(max_degree=1).fit(X, Y).scorecard()
    for _, bands in card[card.kind == "band"].groupby("column"):
        mean = np.average(bands.points, weights=bands.rows)
        assert bands.points[bands.rows == 0].to_numpy() == pytest.approx(mean)
