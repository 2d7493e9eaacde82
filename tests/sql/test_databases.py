"""Each database gives what the estimator gives."""

from dataclasses import replace
from functools import cache
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lpmodels as lp
from lpmodels import sql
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
    "codes": (
        lp.LADClassifier(
            penalty=0.3,
            max_degree=2,
            linear=True,
            special={"x0": [0, 8], "select": ["100%s"]},
            level_groups={"select": [["O'Neil", "back\\"]]},
        ),
        2,
    ),
    "ordinal": (
        lp.LADClassifier(
            loss="ordinal", penalty=0.4, max_degree=2, linear=True, class_order=[*LABELS]
        ),
        3,
    ),
    "two grades": (
        lp.LADClassifier(loss="ordinal", penalty=0.5, max_degree=1, class_order=[*LABELS[:2]]),
        2,
    ),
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


def reasons(model, X, rank, adverse=None):
    listed = model.reasons(X, top=rank, adverse=adverse).get(f"reason_{rank}", [None] * len(X))
    return [None if pd.isna(name) else name for name in listed]


@pytest.mark.parametrize("name", [name for name in MODELS if name != "observed"])
def test_reasons(database, name):
    model, X = fitted(name), awkward(1, 40)[0]
    X.loc[:2, "select"] = "never seen"
    database.load(X)
    order = getattr(model, "class_order_", None)
    lowest = getattr(model, "classes_", ["low"])[0] if order is None else order[0]
    for rank, adverse in [(1, None), (2, lowest), (3, lowest), (7, None)]:
        found = database(model, output="reason", rank=rank, adverse=adverse)
        assert found == reasons(model, X, rank, adverse)


@pytest.mark.parametrize("degree", [1, 2])
def test_tied_reasons_go_to_the_earlier_column(database, degree):
    X = pd.DataFrame(list(product([0, 1], repeat=4)), columns=list("dbca"))
    y = X.sum(axis=1) + (degree - 1) * (X.a * X.b + X.c * X.d)
    model = lp.LADRegressor(loss="absolute", penalty=0.01, max_degree=degree).fit(X, y)
    assert model.rules_.degree.max() == degree
    with_rules(model, [replace(x, weight=round(x.weight, 3)) for x in model._fitted.sets[0].rules])
    database.load(X)
    for rank, adverse in product([1, 2, 3, 4], [None, "low", "high"]):
        found = database(model, output="reason", rank=rank, adverse=adverse)
        assert found == reasons(model, X, rank, adverse)
    assert found == [None] * 15 + ["a"]


def card_totals(model, X, **options):
    """From ``explain``, whose sum lies on one line with the total, and the card's own points."""
    card, parts = model.scorecard(**options), model.explain(X)
    [weight] = model.rules_.weight[model.rules_.rule == card.condition.iloc[-1]]
    slope = card.points.iloc[-1] / weight  # of an interaction
    return (card.points[0] + slope * parts.drop(columns="intercept").sum(axis=1)).tolist()


@pytest.mark.parametrize(
    ("name", "options"), [("margin", {}), ("codes", {"for_class": "50%"}), ("poisson", {})]
)
def test_points_are_the_total_of_the_card(database, name, options):
    model, X = fitted(name), awkward(1, 40)[0]
    database.load(X)
    assert database(model, output="points", **options) == approx(card_totals(model, X, **options))


@cache
def loans():
    """A card with codes, groups and interactions, and later rows that training never had."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "months": rng.choice([-999, -998, *range(0, 60, 6)], 400),
            "job": rng.choice(["clerk", "sales", "driver", "Köchin", "none"], 400),
            "debt": rng.random(400).round(2),
            "owner": rng.random(400) < 0.5,
            "opened": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, 400), "D"),
            "branch": pd.Categorical(rng.choice([10, 20, 30], 400)),
        }
    )
    odds = 2 * (X.months == -999) - X.months.clip(0) / 30 + (X.job == "driver") + (X.branch == 10)
    odds += 4 * (X.debt > 0.5) * ~X.owner + X.opened.dt.month - 3
    model = lp.LADClassifier(
        penalty=0.5,
        max_degree=2,
        special={"months": [-999, -998, -997]},
        level_groups={"job": [["clerk", "sales"]]},
    ).fit(X, np.where(odds + rng.logistic(size=400) > 0, "bad", "good"))
    later = X[:80].astype({"branch": int})
    later.loc[::7, "debt"], later.loc[::9, "job"], later.loc[::11, "job"] = np.nan, "pilot", None
    later.loc[::13, "months"], later.loc[::17, "branch"] = -997, 40
    return model, later


@pytest.mark.parametrize("event", ["bad", "good"])
def test_a_rounded_card_agrees_exactly(database, event, tmp_path):
    lp.save(loans()[0].rounded(for_class=event), tmp_path / "card.json")
    model, X = lp.load(tmp_path / "card.json"), loans()[1]
    database.load(X)
    points = database(model, output="points")
    assert {type(total) for total in points} == {int}
    assert points == card_totals(model, X)
    risks = model.predict_proba(X)[:, model.classes_.tolist().index(event)]
    assert risks == approx(1 / (1 + 50 * 2 ** ((np.array(points) - 600) / 20)), rel=1e-12)
    assert database(model, output="probability", for_class=event) == approx(risks, rel=1e-12)
    assert database(model) == model.predict(X).tolist()
    for rank in (1, 2, 4):
        found = database(model, output="reason", rank=rank, adverse=event)
        assert found == reasons(model, X, rank, event)


@cache
def small_models():
    model, X = loans()
    y = model.predict(X)
    card = lp.LADClassifier(penalty=0.3, max_degree=2, max_rules=8).fit(X, y).rounded()
    return card, lp.ChoquisticClassifier(penalty=0.1, k=1, scale="minmax").fit(X, y)


def test_a_generated_column_holds_each_output(database):
    (model, X), (card, choquet) = loans(), small_models()
    for each in (model, choquet):
        assert database.generated(each, X, "TEXT") == each.predict(X).tolist()
        found = database.generated(
            each, X, "DOUBLE PRECISION", output="probability", for_class="bad"
        )
        assert found == approx(each.predict_proba(X)[:, 0].tolist())
    assert database.generated(card, X, "INTEGER", output="points") == card_totals(card, X)
    found = database.generated(card, X, "TEXT", output="reason", rank=2, adverse="bad")
    assert found == reasons(card, X, 2, "bad")


@pytest.mark.parametrize("name", ["three", "codes"])
def test_a_generated_column_keeps_awkward_names_and_levels(database, name):
    model, X = fitted(name), awkward(1, 40)[0]
    options = {"for_class": "50%", "output": "probability"}
    found = database.generated(model, X, "DOUBLE PRECISION", **options)
    assert found == approx(model.predict_proba(X)[:, 0].tolist())
    assert database.generated(model, X, "TEXT") == model.predict(X).tolist()


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb", "postgres", "mariadb"])
def test_the_score_is_written_once(dialect):
    model = loans()[0]
    score = model.to_sql(dialect=dialect, output="score")
    for output in ("prediction", "probability", "points"):
        text = model.to_sql(dialect=dialect, output=output)
        assert text.count("CASE") <= score.count("CASE") + 1
        assert "SELECT" not in text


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
    "large codes": ("DOUBLE PRECISION", pd.Categorical([0.1, 1e15, 1e20])),
    "codes as text": ("TEXT", pd.Categorical(["1", "2", "3"])),
    "leading zeros": ("TEXT", pd.Categorical(["007", "7", "70"])),
    "date": ("DATE", pd.date_range("2024-02-25", periods=12).date),
    "timestamp": ("TIMESTAMP", HOURS),
    "zoned": ("TIMESTAMPTZ", HOURS.tz_localize("Asia/Tokyo")),
    "time": ("TIME", HOURS.time),
    "duration": ("INTERVAL", pd.to_timedelta(np.arange(12) * 7, "h")),
}


NO_TYPE = [("sqlite", "duration"), ("mariadb", "duration"), ("mariadb", "zoned")]


@cache
def typed_models(kind):
    model, X = steps(TYPED[kind][1])
    lines = lp.ChoquetRegressor(penalty=0.1, scale="minmax").fit(X, np.arange(len(X)))
    return X, model, lines


@pytest.mark.parametrize("kind", TYPED)
def test_a_column_of_each_type_at_its_cuts(database, kind):
    X, model, lines = typed_models(kind)
    if (database.dialect, kind) in NO_TYPE:
        with pytest.raises(ValueError, match="no type for column"):
            database(model)
        return
    database.load(X, {"A b": TYPED[kind][0]})
    assert len(set(model.predict(X))) == len(X)
    assert database(model) == approx(model.predict(X).tolist())
    assert database(lines) == approx(lines.predict(X).tolist())
    for each in (model, lines):
        found = database.generated(each, X, "DOUBLE PRECISION", {"A b": TYPED[kind][0]})
        assert found == approx(each.predict(X).tolist())


@pytest.mark.parametrize("sql_type", ["REAL", "DOUBLE PRECISION", "NUMERIC(30, 20)"])
def test_a_cell_that_equals_a_cut_is_not_above_it(database, sql_type):
    cuts = [-2.7, 3e-7, 0.1, 0.8828569, 3.4, 123456.0]
    train = pd.DataFrame({"a": [-3, 0, 0.05, 0.5, 1, 4, 2e5]})
    model = lp.LADRegressor(penalty=0.01, max_degree=1, cuts={"a": cuts}).fit(train, range(7))
    cells = np.array(cuts, "float32" if sql_type == "REAL" else float)
    if sql_type != "NUMERIC(30, 20)":
        cells = np.append(cells, np.nextafter(cells, cells.dtype.type("inf")))
    X = pd.DataFrame({"a": cells})
    database.load(X if sql_type[0] != "N" else X.astype(str), {"a": sql_type})
    assert database(model) == approx(model.predict(X).tolist())


def test_sqlite_reads_every_constant_exactly(sqlite):
    rng = np.random.default_rng(0)
    numbers = [
        *rng.random(30_000).round(7),
        *rng.normal(size=1000) * 10.0 ** rng.integers(-99, 99, 1000),
    ]
    rows = ", ".join(f"({sql.Row().number(x)})" for x in numbers)
    assert [x for (x,) in sqlite.execute(f"VALUES {rows}")] == numbers


def outcome(database, model):
    """The first row's prediction, and None for an error."""
    try:
        return database(model)[0]
    except database.errors:
        return None


CELLS = {
    "TEXT": "3.5x",
    "VARCHAR(9)": "3.5",
    "INTEGER": 7,
    "DATE": "2024-03-10",
    "TIME": "21:00:00",
}


@pytest.mark.parametrize(
    ("kind", "types"),
    [
        ("numeric", ["TEXT", "DATE", "TIME"]),
        ("integer", ["VARCHAR(9)"]),
        ("leading zeros", ["INTEGER"]),
        ("codes", ["TEXT", "DATE"]),
        ("boolean", ["DATE"]),
        ("timestamp", ["TEXT", "INTEGER", "TIME"]),
        ("time", ["TEXT", "INTEGER", "DATE"]),
    ],
)
def test_a_column_of_the_wrong_type_gives_no_score(database, kind, types):
    for sql_type in types:
        database.load(pd.DataFrame({"A b": [CELLS[sql_type]]}), {"A b": sql_type})
        assert [outcome(database, model) for model in typed_models(kind)[1:]] == [None, None]


def test_infinity_and_a_code_with_a_leading_zero_give_no_score(database):
    database.load(pd.DataFrame({"A b": ["02"]}))
    assert database(typed_models("codes")[1]) == [None]
    if database.dialect != "mariadb":  # which holds no infinity
        database.load(pd.DataFrame({"A b": [np.inf, -np.inf]}))
        assert database(typed_models("numeric")[1]) == [None, None]


def test_a_column_that_is_absent_is_an_error(database):
    database.load(pd.DataFrame({"other": [1.0]}))
    with pytest.raises(database.errors, match="A b"):
        database(typed_models("numeric")[1])


@pytest.mark.parametrize(
    ("column", "source", "cell"),
    [
        (TENTHS, {"missing": ("-999", "none")}, -999.0),
        (TENTHS, {"missing": ("-9,5",), "decimal": ","}, -9.5),
        (HOURS, {"missing": ("01/02/1900", "-999"), "day_first": True}, pd.Timestamp("1900-02-01")),
        (pd.Categorical([*"abc", None]), {"missing": ("none",)}, "none"),
        (pd.Categorical([1, 2, 3, None]), {"missing": ("-1",)}, -1),
    ],
)
def test_the_missing_values_of_the_fit(database, column, source, cell):
    model, _ = steps(column)
    model._source = replace(model._source, **source)
    database.load(pd.DataFrame({"A b": [cell]}))
    assert database(model) == approx(model.predict(pd.DataFrame({"A b": [None]})).tolist())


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


def test_the_command_line_gives_a_reason(tmp_path, capfd):
    model = fitted("flags")
    lp.save(model, tmp_path / "m.json")
    sql_command(tmp_path / "m.json", "mariadb", "reason", None, 2, "true")
    expected = model.to_sql(dialect="mariadb", output="reason", rank=2, adverse=True)
    assert capfd.readouterr().out == expected + "\n"


@pytest.mark.slow
def test_sql_that_would_be_too_long_is_refused():
    with pytest.raises(ValueError, match="limit is 5,000,000"):
        thousand_rules()[0].to_sql(output="reason", rank=4)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("margin", {"dialect": "snowflake"}, "dialect"),
        ("margin", {"rank": 2}, "rank"),
        ("margin", {"output": "reason", "rank": 0}, "rank"),
        ("margin", {"output": "reason", "adverse": "other"}, "adverse"),
        ("margin", {"for_class": "50%"}, "for_class"),
        ("poisson", {"output": "reason", "adverse": "up"}, "adverse"),
        ("ordered", {"output": "reason", "adverse": "50%"}, "lowest or the highest"),
        ("minmax", {"output": "points"}, "no scorecard"),
        ("observed", {"output": "reason"}, "observed"),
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


LAX = {
    "sqlite": ["TEXT COLLATE NOCASE", "TEXT COLLATE RTRIM"],
    "duckdb": ["TEXT COLLATE NOCASE.NOACCENT", "ENUM ('a', 'A', 'é', 'e', 'b', 'a ')"],
    "postgres": ["VARCHAR(5)"],
    "mariadb": ["VARCHAR(5) COLLATE utf8mb4_general_ci", "VARCHAR(5) CHARACTER SET latin1"],
}


def test_a_collation_makes_no_two_levels_one(database):
    model, X = steps(pd.Categorical.from_codes(range(5), ["a", "A", "é", "e", "a "], ordered=True))
    assert len(set(model.predict(X))) == 5
    for sql_type in LAX[database.dialect]:
        database.load(X, {"A b": sql_type})
        assert database(model) == approx(model.predict(X).tolist())


@pytest.mark.slow
def test_a_backslash_in_mariadb_is_text_in_either_mode(mariadb):
    with mariadb.cursor() as cursor:
        for mode in ("'NO_BACKSLASH_ESCAPES'", "DEFAULT"):
            cursor.execute(f"SET sql_mode = {mode}")
            cursor.execute(f"SELECT {sql.Row('mariadb').dialect.texts(WORDS)}")
            assert list(cursor.fetchone()) == WORDS.tolist()


def test_the_case_and_spaces_of_plain_levels_are_ignored(database):
    model, _ = steps(pd.Categorical(["Own", "rent", "x", None]))
    X = pd.DataFrame({"A b": ["OWN", " own ", "Rent", "", None, "rént", "other"]})
    for sql_type in ("TEXT", LAX[database.dialect][0]):
        database.load(X, {"A b": sql_type})
        assert database(model) == approx(model.predict(X).tolist())


def test_another_spelling_of_a_level_or_a_blank_gives_null(database):
    model, _ = steps(pd.Categorical(["Köln", "ЩЮЯ", "é*[x]?", "yes", "Straße", "3", "mW", "MW"]))
    spelled = ["KÖLN", "щюя", "É*[X]?", "YES", "yes\t", "3.0", "?"]
    X = pd.DataFrame(
        {"A b": [*spelled, " Köln", "", " ", "mW", "MW", "Éa[X]?", "Koln", "STRASSE", "4", None]}
    )
    database.load(X)
    assert database(model) == approx([None] * len(spelled) + [*model.predict(X[len(spelled) :])])


@pytest.mark.parametrize("zones", [(None, "Asia/Tokyo"), ("Asia/Tokyo", None)])
def test_a_time_zone_on_one_side_only_gives_no_score(database, zones):
    if database.dialect == "mariadb":
        pytest.skip("no type of MariaDB keeps a time zone")
    model, _ = steps(HOURS.tz_localize(zones[0]))
    later = pd.DataFrame({"A b": HOURS.tz_localize(zones[1])})
    for sql_type in ["TIMESTAMPTZ"] if zones[1] else ["TIMESTAMP", "DATE"]:
        database.load(later, {"A b": sql_type})
        assert outcome(database, model) is None
