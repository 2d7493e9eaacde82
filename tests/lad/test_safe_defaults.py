"""Tables that fool a naive fit: copies, noise in many levels, codes, and rules that say nothing."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.lad.features.attributes import Levels
from lpmodels.lad.features.cuts import choose_cuts, with_bands
from lpmodels.lad.features.level_order import level_sets
from lpmodels.solvers import registry

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def noisy(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["u", "v", "w"])
    return X, (X.u - X.v / 2 + rng.normal(size=rows)).to_numpy()


@pytest.mark.parametrize("loss", ["huber", "absolute"])
def test_a_table_seven_times_is_tuned_as_the_table_once(loss):
    X, y = noisy(120)
    once, often = (
        lp.LADRegressor(loss=loss, max_degree=1).fit(X, y, np.full(120, times)) for times in (1, 7)
    )
    assert often.penalty_ == pytest.approx(7 * once.penalty_, rel=0.5)
    assert len(often.binarizer_.get_feature_names_out()) == 27


@pytest.mark.parametrize("weight", [1.0, 0.37])
def test_few_distinct_rows_keep_their_rates(weight):
    X = pd.DataFrame({"site": np.repeat(["x", "y", "z"], 1500)})
    y = np.tile(np.arange(1500), 3) < np.repeat([150, 600, 1200], 1500)
    model = lp.LADClassifier().fit(X, y, np.full(4500, weight))
    assert model.predict_proba(X[::1500])[:, 1] == pytest.approx([0.1, 0.4, 0.8], abs=0.015)


@pytest.mark.parametrize("seed", range(5))
def test_many_levels_get_sets_only_if_they_differ(seed):
    rng = np.random.default_rng(seed)
    shop, bins = Levels("shop", tuple(map(str, range(200)))), rng.integers(0, 200, 2400)
    noise, ones = rng.normal(size=2400), np.ones(2400)
    assert not level_sets([shop], [bins], noise, ones)
    parts = np.array(level_sets([shop], [bins], noise + 2 * (bins % 2), ones)["shop"].parts)
    assert np.corrcoef(parts[:-1], np.arange(200) % 2)[0, 1] > 0.8


@pytest.mark.parametrize("codes", [(-999, -998), (-2, -1), (9997, 9998, 9999), (40.5,)])
def test_a_code_gets_a_band_of_its_own(codes):
    plain, ones = np.random.default_rng(0).uniform(0, 90, 2000), np.ones(2000)
    values = np.append(np.repeat(codes, 15), plain)[:2000]
    cuts = choose_cuts(values, "number", ones, 9, "x", False)
    bins = np.searchsorted(with_bands(cuts, values, ones), values)
    assert all(set(values[bins == bins[values == code][0]]) == {code} for code in codes)
    assert with_bands(cuts, plain, ones) == cuts


@pytest.mark.parametrize("way", [{}, {"max_iter": 200}, {"warm": False}])
def test_weak_and_negated_rules_go_however_it_is_solved(way):
    X, y = noisy(150)
    given = {"penalty": 0.7, "max_degree": 1, "coverage_discount": 0.8}
    usual = lp.LADRegressor(**given).fit(X, y)
    model = lp.LADRegressor(**given, **way).fit(X, y)
    holds = model.explain(X).drop(columns="intercept").to_numpy().T != 0
    assert not any((one != other).all() for one, other in combinations(holds, 2))
    assert model.rules_.weight.abs().min() > 0.01 * model.rules_.weight.abs().max()
    assert abs(len(model.rules_) - len(usual.rules_)) <= 2
    assert model.status_ == "optimal"
    assert model.objective_ - model.bound_ <= model.gap_ * model.objective_


def test_a_literal_and_its_negation_both_stay_beside_blanks():
    X = pd.DataFrame({"x": np.tile([0, 1, np.nan], 40)})
    y = np.tile([3.0, 5.0, 0.0], 40)
    model = lp.LADRegressor(loss="squared", penalty=0.01, is_missing=False).fit(X, y)
    assert np.asarray(model.predict(X[:3])) == pytest.approx([3, 5, 0], abs=0.05)


@pytest.mark.parametrize("max_rules", [1, 2, 4])
def test_a_budget_that_leaves_no_margin_still_predicts(max_rules):
    (X, y), (later, truth) = noisy(200), noisy(2000, seed=1)
    model = lp.LADClassifier(nu=0.1, max_rules=max_rules, max_degree=2).fit(X, y > 0)
    assert 0 < len(model.rules_) <= max_rules
    assert model.score(later, truth > 0) > 0.65


def test_solved_points_come_back_as_they_are(need):
    need(registry.locate("scip"), "scip is not installed")
    X, y = noisy(100)
    model = lp.LADClassifier(points=6, penalty=1, max_rules=2, max_degree=1, max_cuts=1)
    m = model.fit(X, y > 0).to_pyomo(budget=True)
    wanted = dict(zip(model.rules_.rule, np.sign(model.rules_.weight) * [4, 2], strict=True))
    for rule in m.J:
        m.points[rule].fix(wanted.get(rule, 0))
    lp.solve(m)
    assert dict(zip(model.from_pyomo(m).rules_.rule, model.rules_.weight, strict=True)) == wanted
