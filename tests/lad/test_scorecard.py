"""The printed card is the model, and its counts are those of the rows."""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, softmax

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore:Column .* holds categories")
SAVED = Path(__file__).parent / "saved"
SIZES = ["small", "medium", "large"]
LEVELS = {"town": list("ABCDE"), "record": ["no", "yes"], "size": SIZES}


def table(rows, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({name: random.choice(levels, rows) for name, levels in LEVELS.items()})
    X = X.assign(age=random.integers(18, 80, rows) * 1.0)
    z = 2 * (X.record == "yes") + X.age / 30 + X.town.isin(["A", "C"]) * (1 + (X.age > 50))
    z += (X["size"] == "large") + random.logistic(size=rows) / 2
    X = X.mask(random.random(X.shape) < 0.06)
    X["size"] = pd.Categorical(X["size"], SIZES, ordered=True)
    return X, z + 2 * X.age.isna()


X, Z = table(300, 0)
NEW = table(60, 1)[0].astype({"size": object})
NEW.loc[:2, ["town", "record", "size"]] = "other"
Y = np.where(Z > 4, "bad", "good")
PLAIN = {"max_degree": 2, "max_cuts": 4}
RICH = PLAIN | {"penalty": 1, "literal_cost": 1, "is_missing": True, "category_sets": True}
MODELS = {
    "log-odds": (lp.LADClassifier(class_weight="balanced", positive_class="bad", **RICH), Y),
    "hinge": (lp.LADClassifier(nu=0.4, **PLAIN), Y),
    "hamming": (lp.LADClassifier(loss="hamming", penalty=3, positive_class="bad", **PLAIN), Y),
    "points": (lp.LADClassifier(points=5, max_rules=4, positive_class="bad", **RICH), Y),
    "classes": (lp.LADClassifier(**RICH), np.digitize(Z, [3, 4.5])),
    "linear": (lp.LADRegressor(loss="squared", linear=True, **RICH), Z),
    "poisson": (lp.LADRegressor(loss="poisson", **RICH), Z.clip(0).round()),
}


@cache
def fitted(name):
    model, y = MODELS[name]
    return model.fit(X, y)


def met(condition, rows):
    """Which rows meet a printed condition, from its words alone."""
    passed = np.ones(len(rows), bool)
    for part in [] if condition == "always" else condition.split(" and "):
        if between := re.fullmatch(r"(\S+) < (\w+) (<= \S+)", part):
            passed &= met(f"{between[2]} > {between[1]} and {between[2]} {between[3]}", rows)
            continue
        name, test, value = re.fullmatch(r"(\w+) (is not|is|not in|\S+) (.*)", part).groups()
        cells = rows[name].astype(float if name == "age" else object)
        if name in ("record", "size"):
            cells = cells.where(cells.isin(LEVELS[name]))
        if value.startswith("missing"):
            passed &= (cells.isna() == (test == "is")).to_numpy()
        elif test in ("<=", ">"):
            rank = float if name == "age" else SIZES.index
            above = cells.map(rank, na_action="ignore").astype(float) > rank(value)
            passed &= (cells.notna() & (above == (test == ">"))).to_numpy()
        else:
            inside = cells.isin(value.strip("{}").split(", "))
            passed &= (cells.notna() & (inside == (test in ("=", "in")))).to_numpy()
    return passed


def totals(page, rows):
    """Each class's total, from the printed page."""
    sums = {}
    line = r"^(\S*) *(base|band|linear|interaction) +(.*?) +([-+][\d.e+-]+)(  .*)?$"
    for label, kind, condition, points, rest in re.findall(line, page, re.MULTILINE):
        if kind == "linear":
            name, low, high, fill = re.match(
                r"clip\((\w+), (\S+), (\S+)\).*\((\S+) if missing", condition
            ).groups()
            value = rows[name].fillna(float(fill)).clip(float(low), float(high)) - float(low)
        elif share := re.search(r"town (\S+)", rest):  # the one column that can be unseen here
            parts = condition.split(" and ")
            town = " and ".join(x for x in parts if x.startswith("town"))
            others = " and ".join(x for x in parts if not x.startswith("town"))
            known = rows.town != "other"
            value = met(others, rows) * np.where(known, met(town, rows), float(share[1]))
        else:
            value = met(condition, rows)
            if kind == "interaction" and "town" in condition:  # of a rule set
                value &= (rows.town != "other").to_numpy()
        amounts = float(points) * np.asarray(value)
        if kind == "interaction" and (unit := re.search(r"multiple of ([\d.]+\d|\d)", page)):
            amounts = np.round(amounts / float(unit[1])) * float(unit[1])
        sums[label] = sums.get(label, 0) + amounts
    return list(sums.values())


def log_odds(page, rows):
    formulas = re.findall(r" z = ([^;\n]*)", page)
    return [eval(z, {"total": t}) for z, t in zip(formulas, totals(page, rows), strict=True)]


@pytest.mark.parametrize("options", [{}, {"pdo": 20}, {"pdo": 15, "for_class": "good"}])
@pytest.mark.parametrize("name", ["log-odds", "hinge", "hamming", "points"])
def test_the_page_gives_the_probability_and_the_prediction(name, options):
    model = fitted(name)
    page = str(model.scorecard(**options))
    at = model.classes_.tolist().index(re.search(r"P\((\w+)\)", page)[1])
    assert expit(log_odds(page, NEW)[0]) == pytest.approx(model.predict_proba(NEW)[:, at], abs=1e-4)
    one, side, cut, other = re.search(r"is (\w+) if .* (\w+) (\S+), else (\w+)", page).groups()
    beyond = (totals(page, NEW)[0] > float(cut)) == (side == "above")
    assert (np.where(beyond, one, other) == model.predict(NEW)).all()
    assert "intercept" not in page


def test_the_page_gives_the_probabilities_of_several_classes():
    model = fitted("classes")
    chances = softmax(log_odds(str(model.scorecard()), NEW), axis=0).T
    assert chances == pytest.approx(model.predict_proba(NEW), abs=1e-5)
    with pytest.raises(ValueError, match="two classes"):
        model.scorecard(pdo=20)


@pytest.mark.parametrize(("name", "link"), [("linear", np.array), ("poisson", np.exp)])
def test_the_page_gives_a_regression(name, link):
    model = fitted(name)
    assert (model.scorecard().kind == "linear").any() == (name == "linear")
    assert link(totals(str(model.scorecard()), NEW)[0]) == pytest.approx(model.predict(NEW), 1e-5)


def test_points_double_the_odds_against_the_class():
    model = fitted("log-odds")
    [total] = totals(str(model.scorecard(pdo=20, base_score=500, base_odds=10)), NEW)
    bad, good = model.predict_proba(NEW).T
    assert 10 * 2 ** ((total - 500) / 20) == pytest.approx(good / bad, 1e-4)


@pytest.mark.parametrize("name", ["hamming", "points"])
def test_whole_points_have_a_table_of_risks(name):
    model = fitted(name)
    risks = model.scorecard().risks.set_index("total").risk
    assert risks[model.discriminant(NEW)].to_numpy() == pytest.approx(
        model.predict_proba(NEW)[:, 0]
    )
    assert fitted("hinge").scorecard().risks is None


@pytest.mark.parametrize("name", ["log-odds", "points"])
def test_the_summary_gives_the_probability(name):
    model = fitted(name)
    z = eval(re.search(r" z = (.*)", model.summary())[1], {"sum": model.discriminant(NEW)})
    assert expit(z) == pytest.approx(model.predict_proba(NEW)[:, 0], abs=1e-5)
    assert "training rows" in model.summary() and "explain" not in model.summary()


@pytest.mark.parametrize("name", ["log-odds", "hinge", "poisson"])
def test_bands_part_the_rows_and_carry_their_outcome(name):
    model, y = fitted(name), MODELS[name][1]
    card, outcome = model.scorecard(), y if name == "poisson" else y == model.positive_class_
    for _, bands in card[card.kind == "band"].groupby("column"):
        assert (sum(met(x, NEW) for x in bands.condition) == 1).all()
    for condition, rows, rate in card.iloc[:, [2, 4, 5]].to_numpy():
        covered = pd.Series(outcome)[met(condition, X)]
        assert (rows, rate) == pytest.approx((len(covered), covered.mean()), nan_ok=True)


def test_purity_and_its_interval_on_training_and_new_rows():
    model, (later, z) = fitted("hinge"), table(100, 2)
    y = np.where(z > 4, "bad", "good")
    for rules, rows, labels in [(model.rules_, X, Y), (model.score_rules(later, y), later, y)]:
        for x in rules[rules.rows > 0].itertuples():
            right = labels[met(x.rule, rows)] == ("good" if x.weight > 0 else "bad")
            wilson = stats.binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
            expected = len(right) / len(rows), len(right), right.mean(), *wilson
            assert (x.coverage, x.rows, x.purity, x.purity_low, x.purity_high) == pytest.approx(
                expected
            )
    assert model.score_rules(later[y == "bad"], y[y == "bad"]).purity.dropna().isin([0, 1]).all()
    with pytest.raises(ValueError, match="'fair'"):
        model.score_rules(later, ["fair"] * 100)


def test_a_mean_has_students_interval_and_a_weight_counts_rows():
    model, times = fitted("linear"), np.arange(300) % 3
    x = model.score_rules(X, Z, times).iloc[0]
    own = np.repeat(Z, times * met(x.rule, X))
    expected = len(own), *stats.ttest_1samp(own, 0).confidence_interval()
    assert (x.rows, x.mean_low, x.mean_high) == pytest.approx(expected)


@pytest.mark.parametrize("name", MODELS)
def test_a_loaded_model_has_the_same_card_and_reasons(name, tmp_path):
    model, path = fitted(name), tmp_path / "model.json"
    lp.save(model, path)
    assert str(lp.load(path).scorecard()) == str(model.scorecard())
    pd.testing.assert_frame_equal(lp.load(path).reasons(NEW), model.reasons(NEW))
    document = json.loads(path.read_text())
    document["statistics"]["counts"][0]["rules"].pop()
    path.write_text(json.dumps(document))
    with pytest.raises(ValueError, match="damaged"):
        lp.load(path)


@pytest.mark.parametrize("name", ["logistic", "three", "regressor"])
def test_a_file_of_version_1_has_a_card_without_counts(name):
    card = lp.load(SAVED / f"{name}-v1.json").scorecard()
    assert len(card) > 1 and card.points.notna().all() and card["rows"].isna().all()
    assert "no counts" in str(card)


def test_the_stored_counts_are_read():
    card = lp.load(SAVED / "counts-v1.json").scorecard()
    assert (card["rows"][0], card.rate[0]) == (40, 0.4)
