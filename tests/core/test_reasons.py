"""Reasons against Shapley values by enumeration, and stability on tables whose truth is known."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.core.reasons import quantity_reasons

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.integers(0, 3, (240, 3)), columns=["a", "b", "c"], index=range(240, 0, -1))
Z = X.a + 2 * X.min(axis=1) + X[["b", "c"]].max(axis=1) + RANDOM.logistic(size=240) / 2
GRID = pd.DataFrame(itertools.product(range(3), repeat=3), columns=X.columns)


def shapley(score, rows, background, weights):
    """The mean gain over every order, with absent cells from the background."""
    effects, orders = np.zeros(rows.shape), list(itertools.permutations(range(rows.shape[1])))

    def value(present):
        inside = np.isin(range(rows.shape[1]), present)
        mixed = np.where(inside, rows[:, None], background).reshape(-1, rows.shape[1])
        return score(mixed).reshape(len(rows), -1) @ weights

    for order in orders:
        effects[:, order] += np.diff([value(order[:n]) for n in range(len(order) + 1)], axis=0).T
    return effects / len(orders)


def by_column(reasons, names):
    effects = np.zeros((len(reasons), len(names)))
    for place in range(1, reasons.shape[1] // 2 + 1):
        named = reasons[f"reason_{place}"].to_numpy(object)[:, None] == np.array(names, object)
        effects += named * reasons[[f"effect_{place}"]].fillna(0).to_numpy()
    return effects


def log_odds(model, at):
    def score(rows):
        logs = model.predict_log_proba(pd.DataFrame(rows, columns=X.columns))
        return logs[:, at] - np.delete(logs, at, axis=1).mean(axis=1)

    return score


@pytest.mark.parametrize("kind", ["two", "three", "number"])
def test_a_rule_models_effects_are_shapley_values(kind):
    if kind == "number":
        model, adverse = (
            lp.LADRegressor(penalty=0.5, literal_cost=0, max_degree=3, linear=True).fit(X, Z),
            "low",
        )
        score = lambda rows: -model.predict(pd.DataFrame(rows, columns=X.columns))  # noqa: E731
    else:
        y = np.digitize(Z, [3] if kind == "two" else [2, 4])
        model, adverse = lp.LADClassifier(penalty=0.5, literal_cost=0, max_degree=3).fit(X, y), 0
        score = log_odds(model, 0)
    assert model.rules_.degree.max() == 3
    for against in (None, X[:30]):
        typical = X if against is None else against
        chances = np.prod([GRID[c].map(typical[c].value_counts(normalize=True)) for c in X], axis=0)
        expected = shapley(score, GRID.to_numpy(), GRID.to_numpy(), chances)
        reasons = model.reasons(GRID, adverse=adverse, against=against)
        assert by_column(reasons, X.columns) == pytest.approx(expected.clip(0), abs=1e-9)
        assert reasons.effect_1.fillna(0).tolist() == pytest.approx(expected.max(1).clip(0))


@pytest.mark.parametrize("constraints", ["auto", "minmax", "observed"])
def test_a_choquet_models_effects_are_shapley_values(constraints, tmp_path):
    k = {"auto": 2, "minmax": 3, "observed": None}[constraints]
    model = lp.ChoquisticClassifier(constraints=constraints, k=k, penalty=0.1, scale="minmax").fit(
        X, Z > 3
    )
    lp.save(model, tmp_path / "model.json")
    expected = shapley(log_odds(model, 0), GRID.to_numpy(), X.mean().to_numpy(), [1.0])
    for each in (model, lp.load(tmp_path / "model.json")):
        reasons = each.reasons(GRID, adverse=False)
        assert by_column(reasons, X.columns) == pytest.approx(expected.clip(0), abs=1e-8)


def test_sampled_orders_keep_the_sum():
    wide = np.random.default_rng(1).integers(0, 2, (60, 9))
    model = lp.ChoquisticClassifier(constraints="observed", k=None, penalty=0.5, directions=None)
    model.fit(wide, wide.sum(axis=1) > 4)
    rows = np.array([np.ones(9), wide.mean(axis=0)])
    total = model.reasons(rows, top=9, adverse=True).filter(like="effect").sum(axis=1)
    assert total.tolist() == pytest.approx([-np.diff(model.decision_function(rows))[0], 0])


@pytest.mark.parametrize(
    "model",
    [lp.LADClassifier(loss="hamming", penalty=1, max_degree=2), lp.ChoquisticClassifier(penalty=1)],
)
def test_a_refusal_names_the_bad_record(model, tmp_path):
    rows = X.assign(record=np.where(X.c == 0, "yes", "no")).drop(columns="c")
    model.fit(rows, np.where((rows.record == "no") & (rows.a > 0), "lend", "deny"))
    lp.save(model, tmp_path / "model.json")
    bare = json.loads((tmp_path / "model.json").read_text())
    del bare["statistics"]
    (tmp_path / "model.json").write_text(json.dumps(bare))
    refused = rows[(rows.record == "yes") & (rows.a == 2)]
    for reasons in (
        model.reasons(refused, top=1),
        lp.load(tmp_path / "model.json").reasons(refused, top=1, against=rows),
    ):
        assert reasons.index.equals(refused.index)
        assert set(zip(reasons.towards, reasons.reason_1, strict=True)) == {("deny", "record")}
    if hasattr(model, "rules_"):
        with pytest.warns(lp.ModelWarning, match="against="):
            assert set(lp.load(tmp_path / "model.json").reasons(refused).reason_1) == {"record"}
    else:
        assert set(lp.load(tmp_path / "model.json").reasons(refused).reason_1) == {"record"}
    for bad in ({"top": 0}, {"adverse": "maybe"}):
        with pytest.raises(ValueError, match=next(iter(bad))):
            model.reasons(refused, **bad)


def test_a_true_rule_comes_back_and_noise_does_not():
    noise = np.random.default_rng(2).normal(size=(240, 4))
    rows = X[["a"]].assign(**dict(zip("wxyz", noise.T, strict=True)))
    y = (X.a > 1) ^ (np.random.default_rng(3).random(240) < 0.15)
    model = lp.LADClassifier(penalty=1.5, log_odds=True, max_degree=2, max_cuts=6)
    found = lp.stability(model, rows, y, resamples=8)
    true = found.rules.rule.isin(["a > 1", "a <= 1"])
    assert found.rules.similar[true].min() > 0.8 > found.rules.similar[~true].mean()
    assert (found.rules.same <= found.rules.similar).all() and not hasattr(model, "rules_")
    assert found.purity.held_out[0] < found.purity.training[0]
    assert found.predictions.index.equals(X.index) and "8 refits" in str(found)


def test_the_spread_of_a_mean_is_its_standard_error_and_groups_are_drawn_whole():
    rows, y = X[["a"]] > 0, Z.to_numpy()
    model = lp.LADRegressor(loss="squared", penalty=1e-6, max_degree=1).fit(rows, y)
    copies = rows.iloc[np.repeat(range(240), 9)], np.repeat(y, 9)
    found = lp.stability(model, *copies, groups=np.repeat(range(240), 9), resamples=40)
    assert found.predictions["std"][copies[0].a.to_numpy()].mean() == pytest.approx(
        Z[rows.a].sem(), rel=0.3
    )
    assert set(found.rules.same) == {1} and found.purity is None


def test_shapley_values_and_several_classes_under_resampling():
    y = np.digitize(Z, [2, 4])
    found = lp.stability(lp.ChoquisticClassifier(penalty=0.1), X, y, resamples=10)
    assert (found.shapley.low < found.shapley.shapley).all()
    assert (found.shapley.high > found.shapley.shapley).all()
    model = lp.LADClassifier(penalty=3, max_degree=1).fit(X, y)
    found = lp.stability(model, X, y, resamples=2, sample_weight=np.full(240, 0.9))
    assert found.rules["class"].equals(model.rules_["class"])
    assert found.predictions.probability.tolist() == pytest.approx(
        model.predict_proba(X)[range(240), model.predict(X)]
    )
    with pytest.raises(ValueError, match="classes"):
        lp.stability(model, X, Z > 3)


def test_effects_that_differ_by_rounding_are_tied():
    effects = np.array([[0.3, 0.1 + 0.2, -0.6]])
    found = quantity_reasons(effects, ["a", "b", "c"], "high", 2, None)
    assert [found.reason_1[0], found.reason_2[0]] == ["a", "b"]
    assert quantity_reasons(effects, ["a", "b", "c"], None, 2, None).towards[0] == "low"
