"""A rounded model is its card, lies close to the fitted one, and says how close."""

import copy
import itertools
import json
import pickle
import re
import sqlite3
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import lpmodels as lp
from lpmodels.cli.app import main
from tests.lad.test_scorecard import NEW, RICH, SAVED, X, Y, Z, fitted, totals

pytestmark = pytest.mark.filterwarnings("ignore:Column .* holds categories")
NAMES = ["log-odds", "hinge", "points"]


@cache
def rounded(name):
    return fitted(name).rounded()


def exact_totals(model, rows, label):
    """On the default scale, from the probabilities alone."""
    risk = model.predict_proba(rows)[:, model.classes_.tolist().index(label)]
    return 600 + 20 * np.log2((1 - risk) / risk / 50)


def stated_bound(model):
    return float(re.search(r"no total by more than (\S+)", model.summary())[1])


@cache
def staircase():
    """Many steps in each column, an interaction, and no blank in training."""
    random = np.random.default_rng(3)
    rows = pd.DataFrame(random.integers(0, 12, (3000, 3)) * 1.0, columns=list("abc"))
    z = (rows.a - rows.b) / 2 + 2 * (rows.a > 5) * (rows.c > 5) - 0.5
    y = z + random.logistic(size=len(z)) > 0
    model = lp.LADClassifier(penalty=1, max_degree=2, directions={"a": 1, "b": -1}).fit(rows, y)
    grid = pd.DataFrame(itertools.product([*range(12), np.nan], repeat=3), columns=list("abc"))
    return model, grid


@pytest.mark.parametrize("label", ["bad", "good"])
@pytest.mark.parametrize("name", NAMES)
def test_the_printed_card_is_the_rounded_model(name, label):
    model = fitted(name).rounded(for_class=label)
    card = model.scorecard()
    [total] = totals(str(card), NEW)
    assert (card.points % 1 == 0).all() and (total % 1 == 0).all()
    assert exact_totals(model, NEW, label) == pytest.approx(total, abs=1e-8)
    one, side, cut, other = re.search(r"is (\w+) if .* (\w+) (\S+), else (\w+)", str(card)).groups()
    beyond = total > float(cut) if side == "above" else total < float(cut)
    assert (np.where(beyond, one, other) == model.predict(NEW)).all()
    assert (model.explain(NEW).sum(axis=1) == model.discriminant(NEW) - model.cut_).all()
    assert f"{cut}, else" in model.summary()
    assert re.search(rf"\+{card.points[0]:.0f} .* always", model.summary())
    assert str(model.scorecard(pdo=20)) == str(card)


@pytest.mark.parametrize("pdo", [2, 7, 20])
def test_no_band_moves_by_a_point_and_directions_hold(pdo):
    model, grid = staircase()
    whole = model.rounded(pdo=pdo)
    moved = (whole.scorecard().points - model.scorecard(pdo=pdo).points)[1:]
    assert len(moved) > 20 and moved.abs().max() < 1
    scores = whole.discriminant(grid).reshape(13, 13, 13)
    assert (scores % 1 == 0).all()
    assert (np.diff(scores[:12], axis=0) >= 0).all() and (
        np.diff(scores[:, :12], axis=1) <= 0
    ).all()


def test_the_stated_bound_holds_on_every_possible_row():
    model, grid = staircase()
    whole = model.rounded()
    moved = np.abs(exact_totals(whole, grid, True) - exact_totals(model, grid, True)).max()
    assert 1 < moved <= stated_bound(whole) < len(whole.rules_)
    card, exact = whole.scorecard(), model.scorecard(pdo=20)
    blank = card.condition.str.endswith("is missing")
    assert blank.any() and (card.points[blank] == exact.points[blank].round()).all()


def test_a_loaded_model_states_the_typical_change():
    model, grid = staircase()
    whole, rows = pickle.loads(pickle.dumps(model)).rounded(), grid.dropna()  # as in training
    moved = exact_totals(whole, rows, True) - exact_totals(model, rows, True)
    stated = float(re.search(r"moves by about (\S+)", whole.summary())[1])
    assert stated == pytest.approx(np.sqrt(np.mean(moved**2)), abs=0.1)


def test_special_codes_and_groups_get_whole_points_and_reasons_from_the_card():
    rows = X.assign(age=X.age.mask(Z > 5.5, -999))
    options = {"special": {"age": [-999, -998]}, "level_groups": {"town": [["A", "C"]]}}
    model = lp.LADClassifier(penalty=0.5, max_degree=1, positive_class="bad", **options)
    whole = model.fit(rows, Y).rounded()
    card, later = whole.scorecard().set_index("condition").points, rows.iloc[[0, 0]]
    later = later.assign(age=[-999, -998])  # of which training never had the second
    exact = model.scorecard(pdo=20).set_index("condition").points
    assert (card % 1 == 0).all() and (card - exact)[1:].abs().max() < 1
    lost = card["age = -998"] - card["age = -999"]
    assert lost > 0 and np.diff(exact_totals(whole, later, "bad")) == pytest.approx([lost])
    towards = [
        whole.reasons(later, adverse=label).filter(like="effect") for label in ("bad", "good")
    ]
    effects = towards[0].sum(axis=1) - towards[1].sum(axis=1)
    assert -np.diff(effects) * 20 / np.log(2) == pytest.approx([lost])
    assert lp.verify(whole, rows, Y).ok


def test_sql_agrees_on_blanks_that_training_never_had():
    model, grid = staircase()
    whole, database = model.rounded(), sqlite3.connect(":memory:")
    grid.to_sql("t", database)
    asked = [{"output": "score"}, {"output": "points"}, {"output": "reason", "adverse": True}]
    query = f"SELECT {', '.join(whole.to_sql(**each) for each in asked)} FROM t"
    scores, points, reasons = zip(*database.execute(query), strict=True)
    database.close()
    assert list(scores) == whole.decision_function(grid).tolist()
    assert list(points) == exact_totals(whole, grid, True).round().tolist()
    first = whole.reasons(grid, adverse=True).reason_1
    assert [x or "" for x in reasons] == first.fillna("").tolist()


@pytest.mark.parametrize("name", NAMES)
def test_the_cost_is_stated_and_no_optimum_is_claimed(name):
    model, whole = fitted(name), rounded(name)
    moved = exact_totals(whole, X, model.positive_class_) - exact_totals(
        model, X, model.positive_class_
    )
    assert abs(moved.mean()) <= 0.5 + 1e-9 and np.abs(moved).max() <= stated_bound(whole)
    before, after = (log_loss(Y, each.predict_proba(X)) for each in (model, whole))
    assert f"from {before:.5f} to {after:.5f}" in whole.summary()
    assert f"{100 * np.mean(model.predict(X) != whole.predict(X)):.3g}% of" in str(
        whole.scorecard()
    )
    assert (whole.status_, whole.bound_) == ("feasible", model.bound_)
    assert np.isnan(whole.objective_) if name == "hinge" else whole.objective_ >= whole.bound_
    verification = lp.verify(whole, X, Y)
    assert verification.ok and not verification.optimal
    assert not lp.verify(whole, X[:200], Y[:200]).ok


def test_the_original_is_unchanged_and_rounding_again_starts_from_it():
    model = fitted("log-odds")
    before = model.summary()
    twice = model.rounded(pdo=1).rounded()
    assert model.summary() == before and twice.summary() == rounded("log-odds").summary()


@pytest.mark.parametrize("name", NAMES)
def test_it_is_saved_and_pickled_whole(name, tmp_path):
    whole, path = rounded(name), tmp_path / "model.json"
    lp.save(whole, path)
    for again in (lp.load(path), pickle.loads(pickle.dumps(whole))):
        assert again.summary() == whole.summary()
        assert (again.predict_proba(NEW) == whole.predict_proba(NEW)).all()
    lp.save(fitted(name), path)
    later = lp.load(path).rounded()
    pd.testing.assert_frame_equal(later.scorecard(), whole.scorecard())
    assert np.isnan(later.objective_) and "without its training rows" in later.summary()
    assert lp.verify(later, X, Y).ok


def test_altered_points_are_found(tmp_path):
    path = tmp_path / "model.json"
    lp.save(rounded("log-odds"), path)
    saved = json.loads(path.read_text())

    def altered(by):
        document = copy.deepcopy(saved)
        document["state"]["model"]["sets"][0]["rules"][0]["weight"] += by
        path.write_text(json.dumps(document))
        return lp.load(path)

    assert "FAILED  rounding" in str(lp.verify(altered(1), X, Y))
    with pytest.raises(ValueError, match="not whole"):
        altered(0.5)


@pytest.mark.parametrize("name", ["logistic-v1", "tuned-balanced-v1", "tuned-logistic-v2"])
def test_older_files_are_rounded_from_the_command_line(name, tmp_path, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["round", str(SAVED / f"{name}.json"), str(tmp_path / "whole.json"), "--pdo", "40"])
    card = lp.load(tmp_path / "whole.json").scorecard()
    assert capsys.readouterr().out.strip() == str(card)
    moved = card.points - lp.load(SAVED / f"{name}.json").scorecard(pdo=40).points
    assert (card.points % 1 == 0).all() and moved[1:].abs().max() < 1


def test_what_cannot_be_rounded_is_refused_by_name():
    linear = lp.LADClassifier(linear=True, **RICH).fit(X[["age"]], X.age + 10 * Z > 90)
    for model, words in [
        (fitted("classes"), "two classes"),
        (fitted("hamming"), "rule set"),
        (linear, "linear terms of 'age'"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.rounded()
    for name, value in [("pdo", 0), ("pdo", None), ("pdo", 1e300), ("base_odds", -1)]:
        with pytest.raises(ValueError, match=name):
            fitted("log-odds").rounded(**{name: value})
    with pytest.raises(ValueError, match="round it afterwards"):
        rounded("log-odds").to_pyomo()


@pytest.mark.parametrize("label", ["bad", "good"])
@pytest.mark.parametrize("name", NAMES)
def test_a_card_and_the_table_of_cuts_name_one_whole_cut(name, label):
    models = [fitted(name).rounded(for_class=label)] + [fitted(name)] * (name == "points")
    for model in models:
        card = str(model.scorecard(for_class=label))
        side, cut = re.search(rf"is {label} if the total is (\w+) (-?\d+),", card).groups()
        table = lp.cutoff_table(model, X, Y, for_class=label)
        assert table.cut[table.model_cut].tolist() == [int(cut)]
        [total] = totals(card, X)
        refused = total > int(cut) if side == "above" else total < int(cut)
        assert (refused == (model.predict(X) == label)).all()


def test_the_common_class_is_not_taken_for_the_bad_one():
    y = np.where(Z.quantile(0.8) < Z, "bad", "good")
    model = lp.LADClassifier(penalty=1, max_degree=1).fit(X, y)
    with pytest.raises(ValueError, match=r"for_class.*'bad' or 'good'.* 80% of the"):
        model.rounded()
    assert "against the class good" in model.rounded(for_class="good").rounded(pdo=40).summary()
    named = model.set_params(positive_class="good").fit(X, y)
    assert "against the class good" in named.rounded().summary()


@pytest.mark.parametrize("name", [*NAMES, "hamming", "classes", "rounded", "ordinal"])
def test_totals_are_those_of_the_printed_card(name):
    if name == "ordinal":
        model = lp.LADClassifier(loss="ordinal", **RICH).fit(X, np.digitize(Z, [3, 4.5]))
    else:
        model = rounded("log-odds") if name == "rounded" else fitted(name)
    on_paper = np.column_stack(totals(str(model.scorecard()), X)).squeeze()
    assert model.totals(X) == pytest.approx(on_paper, abs=1e-4)
    assert (model.totals(X).dtype == int) == (name == "rounded")
