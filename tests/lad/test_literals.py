"""Tests for missing cells, sets of categories, the user's own cuts, and round ones."""

import re
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.kernels.binning import bins_of
from lpmodels.lad.features.binarizer import binary_table
from lpmodels.lad.features.learning import Literals, learn_attributes
from lpmodels.lad.features.level_order import regrouped
from lpmodels.lad.features.pruning import pruned, with_cuts
from lpmodels.pricing.table import BinaryTable

rng, ROWS = np.random.default_rng(0), 240
X = pd.DataFrame(
    {
        "town": rng.choice([*"abcdefg", "o'x"], ROWS),
        "albumin": rng.uniform(2, 5, ROWS).round(2),
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, ROWS), "D"),
        "sex": rng.choice(["F", "M"], ROWS),
        "flat": 7.0,
    }
).mask(rng.random((ROWS, 5)) < 0.15)
Y = 3 * X.town.isin([*"adg"]) + 2 * X.albumin.isna() + (X.albumin > 3.5) + rng.normal(0, 0.1, ROWS)
Y += X.sex.isna() - 1.0 * X.flat.isna() + X.town.isna()
NEW = {"is_missing": True, "category_sets": True}
ONES = np.ones(ROWS)


def names(X, y=None, **options):
    return list(lp.Binarizer(**options).fit(X, y).get_feature_names_out())


@pytest.fixture(scope="module")
def fitted():
    cuts = {"albumin": [3.5], "day": [np.datetime64("2024-02-01")]}
    return lp.LADRegressor(penalty=1, literal_cost=0.1, max_degree=2, cuts=cuts, **NEW).fit(X, Y)


def holds(text, X):
    """A printed rule, read as a person would."""
    true = pd.Series(True, X.index)
    for part in text.split(" and "):
        name, test, value = re.fullmatch(r"(\w+) (is not|is|not in|in|\S+) (.*)", part).groups()
        column = X[name].where(X.sex.isin(["F", "M"])) if name == "sex" else X[name]
        if test in (">", "<="):
            passed = column > (float(value) if name == "albumin" else value)
        else:
            passed = column.isin(value.strip("{}").split(", ")) | (value == "missing")
        if test == "is":
            true &= column.isna()
        else:
            true &= column.notna() & (~passed if test in ("<=", "!=", "not in") else passed)
    return true


def test_words_sql_and_a_saved_model_agree_on_new_rows(fitted, tmp_path):
    assert {"albumin is missing", "albumin is not missing"} & set(fitted.rules_.rule)
    assert fitted.rules_.rule.str.contains(r"town (?:not )?in \{").any()
    new = X.assign(town=X.town.replace("b", "unseen"), sex=X.sex.mask(X.index < 30, "other"))
    by_hand = sum(x.weight * holds(x.rule, X) for x in fitted.rules_.itertuples())
    assert np.allclose(fitted.predict(X), by_hand + fitted.intercept_)
    lp.save(fitted, tmp_path / "model.json")
    loaded = lp.load(tmp_path / "model.json")
    with closing(sqlite3.connect(":memory:")) as database:
        new.to_sql("people", database)
        in_sql = np.ravel(database.execute(f"SELECT {loaded.to_sql()} FROM people").fetchall())
    with pytest.warns(lp.ModelWarning, match="does not know"):
        found = [fitted.predict(new), loaded.predict(new), fitted.explain(new).sum(axis=1), in_sql]
    assert np.allclose(found, found[0])
    assert loaded.best_params_ == fitted.best_params_ and lp.verify(loaded, X, Y).ok


@pytest.mark.parametrize(
    "other", [{"is_missing": False}, {"category_sets": False}, {"cuts": {"albumin": [3]}}]
)
def test_verify_holds_the_literals_to_the_parameters(fitted, other, monkeypatch):
    monkeypatch.setattr(fitted, "_given", fitted._given | other)
    assert not lp.verify(fitted, X, Y).ok


def test_the_optimum_is_that_over_all_conjunctions():
    part = X[["town", "albumin"]]
    fitted = lp.LADRegressor(loss="absolute", penalty=1, max_degree=2, max_cuts=1, **NEW).fit(
        part[:70], Y[:70]
    )
    B = fitted.binarizer_.transform(part[:70])
    model = lp.lar_master(B, Y[:70], lp.all_conjunctions(B, 2), penalty=1, signed=True)
    assert lp.solve(model, "highs").objective == pytest.approx(fitted.objective_, rel=1e-5)


@pytest.mark.parametrize("y", [Y, pd.qcut(Y, 3, labels=False)], ids=["numbers", "classes"])
def test_a_smooth_loss_turns_them_on_and_its_parameters_refit(y):
    kind, part = lp.LADRegressor if y is Y else lp.LADClassifier, X.drop(columns="flat")
    tuned = kind(max_degree=1).fit(part, y)
    assert tuned.best_params_.items() >= NEW.items()
    again = kind(**tuned.best_params_).fit(part, y)
    assert again.best_params_ == tuned.best_params_
    pd.testing.assert_frame_equal(again.rules_, tuned.rules_)
    source = {"loss": "absolute"} if y is Y else {"nu": "auto"}
    plain = kind(max_degree=1, **source).fit(part, y).binarizer_.get_feature_names_out()
    assert list(plain) == names(part)


def test_monotone_leaves_the_missing_test_free():
    for sign in (1, -1):
        y = sign * X.albumin.isna() + 1.0 * (X.albumin > 3.5)
        options = {"directions": {"albumin": 1}, "cuts": {0: [3.5]}, "is_missing": True}
        model = lp.LADRegressor(loss="absolute", penalty=0.1, max_degree=1, **options).fit(
            X[["albumin"]], y
        )
        assert model.predict(X[["albumin"]]) == pytest.approx(y)


def test_sets_follow_the_effect_and_not_the_mean():
    rng = np.random.default_rng(1)
    grade = rng.integers(0, 6, 3000)
    table = pd.DataFrame({"grade": np.array([*"abcdef"])[grade], "size": rng.normal(grade / 2)})
    y = table["size"] + 0.6 * (grade % 2)
    found = names(table, y, category_sets=True)
    assert {"grade in {b, d, f}", "grade not in {a, c, e}"} & set(found)
    assert len(set(found)) == len(found)
    assert names(table[::-1], y[::-1], category_sets=True) == found


def test_a_fold_learns_its_sets_without_the_held_out_targets():
    attributes = learn_attributes(X, ONES, Literals(max_cuts=15, **NEW), target=Y.to_numpy())
    table, weights = binary_table(attributes, X), 1.0 * (X.index < 150)
    assert np.array_equal(regrouped(table, attributes, Y.to_numpy(), ONES).bins, table.bins)
    one, other = (regrouped(table, attributes, np.where(weights, Y, y), weights) for y in (Y, -Y))
    assert np.array_equal(one.bins, other.bins)
    assert not np.array_equal(one.bins, regrouped(table, attributes, -Y.to_numpy(), weights).bins)


@pytest.mark.parametrize("seed", range(12))
def test_pruning_gives_what_a_fit_with_those_cuts_learns(seed):
    def learned(**cuts):
        attributes = learn_attributes(X, ONES, Literals(max_cuts=6, **cuts, **NEW), (), Y.values)
        return attributes, binary_table(attributes, X)

    attributes, table = learned()
    used = set(np.random.default_rng(seed).choice(len(table.names), seed).tolist())
    cuts = pruned(attributes, used)
    (fewer, smaller), (fresh, expected) = with_cuts(attributes, table, cuts), learned(cuts=cuts)
    assert fewer == fresh and np.array_equal(smaller.bins, expected.bins)
    assert {table.names[j] for j in used} <= set(smaller.names)


def test_own_cuts_are_exactly_those():
    cuts = {1: (4, 3.5, 4.0), "day": ["2024-02-01"], "town": [], "flat": []}
    assert names(X, cuts=cuts) == ["albumin > 3.5", "albumin > 4", "day > 2024-02-01", "sex = M"]


@pytest.mark.parametrize(
    ("cuts", "message"),
    [
        ([3.5], "must be a dict"),
        ({"age": [1]}, "does not have"),
        ({"albumin": 3.5}, "must be a list"),
        ({"albumin": [np.nan]}, "finite numbers"),
        ({"albumin": ["high"]}, "finite numbers"),
        ({"albumin": [3], 1: [4]}, "twice"),
        ({"day": [3.5]}, "dates like"),
        ({"day": ["soon"]}, "dates like"),
        ({"town": [1]}, "holds categories"),
    ],
)
def test_bad_cuts_are_refused(cuts, message):
    with pytest.raises(ValueError, match=message):
        lp.LADRegressor(cuts=cuts).fit(X, Y)


def test_a_cut_has_the_fewest_digits_that_split_the_rows_alike():
    def digits(number):
        return len(Decimal(str(number)).normalize().as_tuple().digits)

    thousandths = np.unique(np.random.default_rng(0).integers(-9000, 30000, 300))
    values = thousandths[:, None] / 1000
    binarizer = lp.Binarizer(max_cuts=None).fit(values)
    for at, name in enumerate(binarizer.get_feature_names_out()):
        alike = np.arange(*thousandths[at : at + 2]) / 1000
        cut = float(name.split()[-1])
        assert cut in alike and digits(cut) == min(map(digits, alike))
    assert np.array_equal(binarizer.transform(values.astype("f4")), binarizer.transform(values))
    assert names([[3.4], [3.51]]) == ["x1 > 3.5"]
    assert names(np.float32([[3.3], [3.4]])) == ["x1 > 3.3"]


def test_a_saved_sample_keeps_its_meaning():
    model = lp.load(Path(__file__).parent / "saved/literals-v2.json")
    by_hand = sum(x.weight * holds(x.rule, X) for x in model.rules_.itertuples())
    assert np.allclose(model.predict(X), by_hand + model.intercept_)
    assert model.score(X, Y) > 0.95


def test_finer_cuts_move_to_round_numbers():
    table = pd.DataFrame({"a": np.random.default_rng(0).uniform(10, 99, 5000)})
    weights = np.ones(len(table))
    (moved,) = learn_attributes(table, weights, Literals(max_cuts=40, finer=True))
    assert len(moved.cuts) == 40 and all(cut == round(cut) for cut in moved.cuts)
    shares = [np.mean(table.a <= cut) for cut in moved.cuts]
    assert shares == pytest.approx(np.arange(1, 41) / 41, abs=0.5 / 41)


def test_many_rows_are_predicted_as_few_are(fitted):
    many = X.iloc[np.tile(np.arange(ROWS), 150)]
    assert np.array_equal(fitted.predict(many), np.tile(fitted.predict(X), 150))


@pytest.mark.parametrize("count", [0, 1, 7, 8, 100])
def test_the_kernel_bins_as_numpy_does(count):
    values, cuts = np.tile([np.nan, *range(-1, 102)], 200), np.arange(count, dtype=float)
    expected = np.where(np.isnan(values), count + 1, np.searchsorted(cuts, values))
    assert np.array_equal(bins_of(values, cuts), expected)


@pytest.mark.parametrize("copies", [1, 3])
def test_rows_are_ranked_in_the_order_that_saved_duals_have(copies):
    rng = np.random.default_rng(0)
    bins = np.tile(rng.choice([0, 501], (30, 200), p=[0.8, 0.2]).astype(np.int32), copies)
    y = np.tile(rng.integers(0, 2, 200), copies)
    table = BinaryTable(bins, np.full(30, 500), np.ones(30, bool), [], str)
    expected = np.unique(np.vstack([y, bins[::-1]]).T, axis=0, return_inverse=True)[1]
    assert np.array_equal(table.ranks(y), expected.ravel())


def test_your_own_sets_are_the_tests():
    own = {"town": [["a", "c"], ["b"], ["d", None]]}
    found = lp.Binarizer(category_sets=own).fit(X[["town"]]).get_feature_names_out()
    assert list(found[4:]) == ["town not in {a, c}", "town not in {a, b, c}"]
    fitted = lp.LADRegressor(category_sets=own, max_degree=1).fit(X[["town"]], Y)
    assert list(fitted.binarizer_.get_feature_names_out()[:6]) == list(found)
    with pytest.raises(ValueError, match="each once"):
        lp.Binarizer(category_sets={"town": [["a", "b"], ["b", "c"]]}).fit(X)


def test_the_levels_of_a_table_of_counts_are_no_identifier():
    rates = np.linspace(0.1, 0.9, 30)
    region = pd.DataFrame({"region": np.tile([f"r{i}" for i in range(30)], 2)})
    counts = (1000 * np.r_[rates, 1 - rates]).round()
    fitted = lp.LADClassifier().fit(region, np.arange(60) < 30, counts)
    assert fitted.predict_proba(region[:30])[:, 1] == pytest.approx(rates, abs=0.08)
