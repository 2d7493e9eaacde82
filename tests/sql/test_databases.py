"""Each database gives what the estimator gives."""

import sqlite3
from dataclasses import replace
from functools import cache
from itertools import combinations

import duckdb
import numpy as np
import pandas as pd
import psycopg
import pytest
from pytest import approx

import lpmodels as lp
from lpmodels.cli.saved import sql as sql_command
from lpmodels.pricing.conjunction import Conjunction

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")

NAMES = ["a\"b'c`\\ %s\n-- Größe", "select", "cell_0", "score", "x0", "step"]
WORDS = np.array(["O'Neil", "back\\", "100%s", "Zürich\n北", 'say "x"', " pad"])
LABELS = np.array(["it's \\", "50%", "Ünf"])
MODELS = {
    "margin": (lp.LADClassifier(nu=0.4, max_degree=2, positive_class="50%"), 2),
    "flags": (lp.LADClassifier(penalty=0.3, max_degree=1, linear=True), bool),
    "three": (lp.LADClassifier(penalty=0.5, max_degree=1, is_missing=True, category_sets=True), 3),
    "no rules": (lp.LADClassifier(penalty=1e4, max_degree=1), 2),
    "poisson": (lp.LADRegressor(loss="poisson", penalty=1, max_degree=2, linear=True), None),
    "minmax": (lp.ChoquisticClassifier(penalty=0.1, scale="minmax"), 2),
    "ordered": (lp.ChoquisticClassifier(penalty=0.1, scale="quantile", class_order=[*LABELS]), 3),
    "scores": (lp.ChoquetRegressor(penalty=0.1, scale="learned", pull=1), None),
    "observed": (lp.ChoquisticClassifier(penalty=0.1, k=6, constraints="observed"), 2),
}


def awkward(seed, rows):
    rng = np.random.default_rng(seed)
    u = rng.random((6, rows))
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta((20 * u[3]).round(), "D")
    grades = pd.Categorical.from_codes((3 * u[5]).astype(int), ["S", "M", "L"], ordered=True)
    columns = [
        u[0].round(1),
        WORDS[(6 * u[1]).astype(int)],
        u[2] > 0.5,
        days,
        (9 * u[4]).astype(int),
    ]
    X = pd.DataFrame(dict(zip(NAMES, [*columns, grades], strict=True)))
    holes = [NAMES[at] for at in (0, 1, 3, 5)]
    X[holes] = X[holes].mask(rng.random((rows, 4)) < 0.1)
    return X, u.sum(axis=0) + u[:2].min(axis=0) + X[NAMES[0]].isna().to_numpy()


@cache
def fitted(name):
    (model, classes), (X, y) = MODELS[name], awkward(0, 120)
    if classes is bool:
        return model.fit(X, y > 3.4)
    return model.fit(X, LABELS[pd.qcut(y, classes, labels=False)] if classes else y)


@pytest.mark.parametrize("name", MODELS)
def test_predictions_scores_and_probabilities(database, name):
    model, X = fitted(name), awkward(1, 40)[0]
    X.loc[:2, "select"] = "never seen"
    database.load(X)
    predicted = model.predict(X).tolist()
    assert database(model) == (approx(predicted) if name in ("poisson", "scores") else predicted)
    last = {"for_class": model.classes_[-1]} if name == "three" else {}
    scores = model.explain(X, **last).sum(axis=1).tolist()
    assert database(model, output="score", **last) == approx(scores, abs=1e-9)
    for at, label in enumerate(getattr(model, "classes_", [])):
        found = database(model, output="probability", for_class=label)
        assert found == approx(model.predict_proba(X)[:, at].tolist(), rel=1e-8)


def steps(column):
    """A regressor with a rule at every value, so that a cell misread by one bit shows."""
    X = pd.DataFrame({"A b": column})
    y = np.arange(len(X)) % 2 * 10.0 + np.arange(len(X))
    return lp.LADRegressor(penalty=0.01, max_degree=1, max_cuts=None).fit(X, y), X


TENTHS = np.arange(30, 42) / 10
HOURS = pd.date_range("2024-03-09 20:00", periods=12, freq="h")
TYPED = {
    "real": ("REAL", TENTHS.astype("float32")),
    "long real": ("REAL", (0.1234561 + np.arange(12) * 1e-7).astype("float32")),
    "numeric": ("NUMERIC(20, 10)", TENTHS),
    "adjacent": ("DOUBLE PRECISION", 0.1 + np.arange(12) * np.spacing(0.1)),
    "huge": ("DOUBLE PRECISION", TENTHS * 1e300),
    "integer": ("SMALLINT", np.arange(-6, 6)),
    "boolean": ("BOOLEAN", np.array([False, True])),
    "codes": ("DOUBLE PRECISION", pd.Categorical([1, 2, 3])),
    "date": ("DATE", pd.date_range("2024-02-25", periods=12).date),
    "timestamp": ("TIMESTAMP", HOURS),
    "zoned": ("TIMESTAMPTZ", HOURS.tz_localize("Asia/Tokyo")),
    "time": ("TIME", HOURS.time),
    "duration": ("INTERVAL", pd.to_timedelta(np.arange(12) * 7, "h")),
}


@pytest.mark.parametrize("kind", TYPED)
def test_a_column_of_each_type_at_its_cuts(database, kind):
    sql_type, column = TYPED[kind]
    model, X = steps(column)
    if database.dialect == "sqlite" and kind == "duration":
        with pytest.raises(ValueError, match="no type for column"):
            database(model)
        return
    if database.dialect == "sqlite" and kind == "real":  # its REAL is a double
        X = pd.DataFrame({"A b": TENTHS})
    database.load(X, {"A b": sql_type})
    assert len(set(model.predict(X))) == len(X)
    assert database(model) == approx(model.predict(X).tolist())


def test_text_among_numbers_and_a_column_that_is_absent(database):
    model, _ = steps(TENTHS)
    X = pd.DataFrame({"A b": [" 3.4\t", "", "NA", None, "TRUE", "35e-1", "3,4"]})
    database.load(X)
    assert database(model) == approx([*model.predict(X[:-1]), None])
    database.load(X.rename(columns={"A b": "other"}))
    with pytest.raises((sqlite3.Error, duckdb.Error, psycopg.Error), match="A b"):
        database(model)


def test_the_missing_values_of_the_fit(database):
    model, _ = steps(TENTHS)
    model._source = replace(model._source, missing=("-999", "none"))
    expected = approx(model.predict(pd.DataFrame({"A b": [None, 3.1]})).tolist())
    for cells in ([-999.0, 3.1], ["none", "3.1"]):
        database.load(pd.DataFrame({"A b": cells}))
        assert database(model) == expected


def test_an_unscaled_criterion_outside_its_range_gives_null(database):
    X = pd.DataFrame(np.random.default_rng(0).random((40, 2)), columns=["a", "b"])
    model = lp.ChoquisticClassifier(penalty=0.1, scale=None).fit(X, X.min(axis=1) > 0.3)
    database.load(pd.DataFrame({"a": [X.a[0], 1.5, np.nan], "b": X.b[0]}))
    assert database(model, output="probability") == approx(
        [model.predict_proba(X)[0, 1], None, None]
    )
    assert database(model)[1:] == [None, None]


def with_rules(model, rules):
    [only] = model._fitted.sets
    return model._keep(replace(model._fitted, sets=(replace(only, rules=tuple(rules)),)))


def test_exp_neither_overflows_nor_underflows(database):
    X = pd.DataFrame({"a": np.arange(40)})
    model = lp.LADClassifier(penalty=0.1, max_degree=1).fit(X, (X.a < 10) | (X.a > 29))
    model.predict_proba(X)
    with_rules(model, [replace(r, weight=1e6 * r.weight) for r in model._fitted.sets[0].rules])
    database.load(X)
    for at, label in enumerate(model.classes_):
        found = database(model, output="probability", for_class=label)
        assert found == approx(model.predict_proba(X)[:, at].tolist(), rel=1e-9, abs=1e-300)
    assert model.predict_proba(X).min() == 0


@cache
def thousand_rules():
    """Each is three fitted rules of one condition, joined."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((100, 20))).add_prefix("c")
    model = lp.LADRegressor(penalty=0.01, max_degree=1, max_cuts=1).fit(X, X.sum(axis=1))
    rules = [
        replace(
            a, conjunction=joined(a.conjunction, b.conjunction, c.conjunction), weight=rng.normal()
        )
        for a, b, c in combinations(model._fitted.sets[0].rules, 3)
    ]
    return with_rules(model, rules[:1000]), X


def joined(*conjunctions):
    return Conjunction(
        sum((c.ones for c in conjunctions), ()), sum((c.zeros for c in conjunctions), ())
    )


@pytest.mark.slow
def test_a_thousand_rules(database):
    model, X = thousand_rules()
    database.load(X)
    assert len(model.rules_) == 1000
    assert database(model) == approx(model.predict(X).tolist())


def test_the_command_line_finds_a_class_by_its_text(tmp_path, capfd):
    model = fitted("flags")
    lp.save(model, tmp_path / "m.json")
    sql_command(tmp_path / "m.json", "postgresql", "probability", "false")
    expected = model.to_sql(dialect="postgres", output="probability", for_class=False)
    assert capfd.readouterr().out == expected + "\n"


def test_another_dialect_is_marked_untested():
    assert fitted("margin").to_sql(dialect="snowflake").startswith("/* Untested on snowflake")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("margin", {"dialect": "excel"}, "dialect"),
        ("margin", {"output": "probability", "for_class": "other"}, "for_class"),
        ("three", {"output": "probability"}, "for_class"),
        ("ordered", {"output": "probability"}, "for_class"),
        ("poisson", {"output": "probability"}, "output"),
    ],
)
def test_bad_options_are_refused(name, options, message):
    with pytest.raises(ValueError, match=message):
        fitted(name).to_sql(**options)


def test_names_that_differ_only_in_case_are_refused_where_they_are_one():
    X = pd.DataFrame({"a": [0, 0, 1, 1], "A": [0, 1, 0, 1]})
    model = lp.LADRegressor(penalty=0.01, max_degree=1).fit(X, X.a + X.A)
    with pytest.raises(ValueError, match="ignore case"):
        model.to_sql(dialect="duckdb")


@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
def test_a_category_in_another_case(database):
    model, _ = steps(pd.Categorical(["Köln", "ЩЮЯ", "é*[x]?", "yes", "Straße", "mW", "MW"]))
    known = ["KÖLN", " köln", "щюя", "É*[X]?", "YES", "STRAßE", "mW", "MW"]
    X = pd.DataFrame({"A b": [*known, "mw", "Éa[X]?", "Koln", "STRASSE", "other"]})
    predicted = model.predict(X)
    assert len(set(predicted[: len(known)])) == 7
    assert len(set(predicted[len(known) :])) == 1
    database.load(X)
    assert database(model) == approx(predicted.tolist())


@pytest.mark.parametrize("zones", [(None, "Asia/Tokyo"), ("Asia/Tokyo", None)])
def test_a_time_zone_on_one_side_only_gives_null(database, zones):
    model, _ = steps(HOURS.tz_localize(zones[0]))
    later = pd.DataFrame({"A b": HOURS.tz_localize(zones[1])})
    database.load(later, {"A b": "TIMESTAMPTZ" if zones[1] else "TIMESTAMP"})
    assert database(model) == [None] * len(later)
