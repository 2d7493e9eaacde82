"""The histogram searches and the discount for coverage, held to enumeration."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris

import lpmodels as lp
from lpmodels.core.estimator import Solving
from lpmodels.datasets.generated import classification_table
from lpmodels.lad.engines import searches
from lpmodels.lad.engines.newton import NewtonMaster
from lpmodels.lad.models.regression import checked_lar
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.problem import Admissible
from lpmodels.pricing.table import BinaryTable


def random_table(rng, rows=60):
    widths = rng.integers(1, 4, 3)
    bins = rng.integers(0, widths[:, None] + 2, (3, rows)).astype(np.int32)
    for own in bins:  # some get one bin with most of the rows, which the sweep goes round
        own[rng.random(rows) < rng.choice([0, 0.6])] = own[0]
    names = [f"x{j}" for j in range(widths.sum())]
    return BinaryTable(bins, widths, rng.random(3) < 0.6, names, str)


@pytest.mark.parametrize("seed", range(40))
def test_the_sweep_finds_the_best_of_all_conjunctions(seed):
    rng = np.random.default_rng(seed)
    table, degree, discount = random_table(rng), 1 + seed % 5, [0, 0.5, 0.99][seed % 3]
    v, mass = rng.normal(size=table.rows), rng.uniform(0.5, 2, table.rows)
    masks = rng.random((2, 2 * len(table.names))) < (0.7 if seed % 2 else 1)
    least = 0.15 * (seed % 4 == 0)
    limits = {
        sign: Admissible(max_degree=degree, literals=mask, mass=mass, min_coverage=least)
        for sign, mask in zip((1, -1), masks, strict=True)
    }
    signs = (1, -1) if seed % 7 else (1,)

    def value(sign, c):
        q, narrow = np.average(table.cover(c), weights=mass), (1 - discount) ** 2
        factor = np.sqrt(narrow + (1 - narrow) * 4 * q * (1 - q))
        return sign * v @ table.cover(c) / factor - 0.2 * c.degree

    every = lp.all_conjunctions(np.eye(len(table.names)), degree)[1:-1]
    values = [value(s, c) for s in signs for c in every if limits[s].admit(c, table)]
    empty = [s * v.sum() / (1 - discount) for s in signs]  # a literal may exclude no row
    pricer, prices = (
        HistogramPricer(table, limits, discount),
        Prices(v, dict.fromkeys(signs, 0.5), 0.2),
    )
    exact, guessed = pricer.price(prices, None), pricer.guess(prices, [])
    if degree <= 3 or max(values) > max(empty):
        assert max(exact.bounds) == pytest.approx(max(0.5, *values))
    assert max(guessed.bounds) <= max(0.5, *values, *empty) + 1e-4
    for sign, c in [*exact.columns, *guessed.columns]:
        assert limits[sign].admit(c, table) and value(sign, c) > 0.5 - 1e-4


def test_one_sweep_finds_every_single_literal_that_would_improve():
    """With only the best of them a round, a proof took a round for each."""
    table = BinaryTable.from_matrix(np.eye(6))
    limits = dict.fromkeys((1, -1), Admissible(max_degree=1))
    prices = Prices(np.array([3.0, -3, 2, -2, 0.1, -0.1]), {1: 1.0}, 0.0)
    found = HistogramPricer(table, limits, 0.0).price(prices, None)
    assert {str(c) for _, c in found.columns} == {"x1", "x3", "not x2", "not x4"}


def binary_case(rows=120):
    rng = np.random.default_rng(1)
    B = rng.integers(0, 2, (rows, 4))
    return B, B[:, 0] * B[:, 1] * (1 - B[:, 2]) * 3 - B[:, 3] + rng.normal(size=rows)


@pytest.mark.parametrize("loss", ["absolute", "squared", "logistic"])
def test_a_discounted_fit_has_the_optimum_over_all_conjunctions(loss):
    (B, y), given = binary_case(), {"penalty": 1, "literal_cost": 0.5, "coverage_discount": 0.7}
    every = lp.all_conjunctions(B, 3)
    if loss == "logistic":
        y = y > 0
        whole = lp.logistic_master(B, y, every, **given)
        fitted = lp.LADClassifier(max_degree=3, gap=1e-6, **given).fit(B, y)
    else:
        whole = lp.lar_master(B, y, every, signed=True, loss=loss, **given)
        fitted = lp.LADRegressor(max_degree=3, gap=1e-6, loss=loss, **given).fit(B, y)
    optimum = lp.solve(whole).objective
    assert (fitted.status_, fitted.objective_) == ("optimal", pytest.approx(optimum, rel=1e-5))
    assert (fitted.history_.bound <= optimum * (1 + 1e-6)).all()
    assert lp.verify(fitted, B, y).optimal
    edited = fitted.to_pyomo()
    edited.penalty, whole.penalty = 0.25, 0.25
    assert fitted.fit_pyomo(edited).objective_ == pytest.approx(lp.solve(whole).objective, rel=1e-5)


@pytest.fixture(scope="module")
def large():
    table = classification_table(2500, 6)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    return X, y, lp.LADClassifier().fit(X, y)


def test_tuned_weights_are_log_odds_and_class_weight_moves_only_the_cut(large):
    X, y, fitted = large
    scores = fitted.discriminant(X)
    assert fitted.predict_proba(X)[:, 1] == pytest.approx(expit(scores))
    assert expit(scores).mean() == pytest.approx(y.mean(), abs=2e-3)
    balanced = lp.LADClassifier(class_weight="balanced", **fitted.best_params_).fit(X, y)
    assert balanced.discriminant(X) == pytest.approx(scores)
    assert (balanced.predict(X) == (expit(scores) > y.mean())).all()


def test_a_large_tuned_model_is_proved_refitted_and_saved(large, tmp_path):
    X, y, fitted = large
    again = lp.LADClassifier(**fitted.best_params_).fit(X, y)
    pd.testing.assert_frame_equal(again.rules_, fitted.rules_)
    lp.save(fitted, tmp_path / "m.json")
    loaded = lp.load(tmp_path / "m.json")
    assert loaded.best_params_ == fitted.best_params_ and loaded.best_params_["coverage_discount"]
    assert lp.verify(loaded, X, y).optimal
    exact = lp.LADClassifier(**fitted.best_params_ | {"gap": 1e-5}).fit(X, y)
    assert fitted.bound_ <= exact.objective_ <= fitted.objective_ <= fitted.bound_ / 0.99
    assert len(fitted.rules_) < len(exact.rules_)


@pytest.mark.slow
def test_threads_change_nothing():
    X, y = load_iris(return_X_y=True)
    one, two = (lp.LADClassifier(n_jobs=n, max_degree=2).fit(X, y) for n in (None, 2))
    pd.testing.assert_frame_equal(one.rules_, two.rules_)


def test_a_deep_signal_is_found_and_a_partial_proof_says_so(monkeypatch, tmp_path):
    rng = np.random.default_rng(0)
    B = rng.integers(0, 2, (4000, 14))
    y = 5 * B[:, :5].all(axis=1) + rng.normal(size=len(B))
    monkeypatch.setattr(searches, "_ANY_WORK", 0)
    monkeypatch.setattr(searches, "_WORK_A_CELL", 100)
    fitted = lp.LADRegressor().fit(B, y)
    assert fitted.rules_.conjunction[0] == lp.Conjunction(range(5))
    assert (fitted.status_, fitted.bound_) == ("feasible", 0)
    assert "no model whose rules have at most 3 literals" in fitted.summary()
    shallow = lp.LADRegressor(**fitted.best_params_ | {"max_degree": 3, "pricing": "bnb"}).fit(B, y)
    assert 0 < fitted._fitted.sets[0].proof.partial[1] <= shallow.objective_
    lp.save(fitted, tmp_path / "m.json")
    checked = lp.verify(lp.load(tmp_path / "m.json"), B, y)
    assert {c.name: c.passed for c in checked.checks}["partial bound"] and not checked.optimal
    assert lp.LADRegressor(**fitted.best_params_).fit(B, y).objective_ == fitted.objective_


@pytest.mark.parametrize(
    "given",
    [
        {"nu": 0.2, "coverage_discount": 0.5},
        {"penalty": 1, "coverage_discount": 0.5, "pricing": "highs"},
        {"penalty": 1, "coverage_discount": 1},
        {"nu": 0.2, "pricing": "beam"},
        {"nu": 0.2, "log_odds": True},
    ],
)
def test_what_cannot_be_combined_is_refused(given):
    with pytest.raises(ValueError, match=r"coverage_discount|beam|log_odds"):
        lp.LADClassifier(**given).fit([[0], [1]], [0, 1])


def test_a_master_leaves_a_start_at_which_most_rules_cover_only_flat_rows():
    """Under the Huber loss, rows far from their target have no curvature."""
    rng = np.random.default_rng(0)
    B = rng.random((1500, 6)) < 0.1
    y = B @ np.arange(50.0, 56) + rng.normal(size=1500)
    problem = checked_lar(B, y, 1.0, True, "huber", None, 1.0, 0.0, None)
    master = NewtonMaster(problem, Solving())
    master.add([Column(1, lp.Conjunction((j,))) for j in range(6)])
    weights = master.solve(None).values
    assert [weights[lp.Conjunction((j,))] for j in range(6)] == pytest.approx(
        range(50, 56), abs=0.3
    )


def test_the_model_does_not_depend_on_the_searches_threads(large, monkeypatch):
    X, y, fitted = large
    monkeypatch.setattr("lpmodels.kernels.threads._WORTH_A_THREAD", 1)
    one, three = (lp.LADClassifier(n_jobs=n, **fitted.best_params_).fit(X, y) for n in (1, 3))
    pd.testing.assert_frame_equal(one.rules_, three.rules_)
    assert one.bound_ == three.bound_


@pytest.mark.parametrize("loss", ["logistic", "huber", "poisson"])
def test_weights_of_very_unlike_sizes_still_give_a_close_proof(loss):
    """Light rows must neither share a curvature with heavy ones, nor be damped like them."""
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(2000, 4)).round(1), np.exp(3 * rng.normal(size=2000))
    z = 2 * (X[:, 0] > 0) * (X[:, 1] > 0.5) + X[:, 2] + rng.logistic(size=2000)
    y = {"logistic": z > 1, "huber": z, "poisson": rng.poisson(np.exp(z / 3))}[loss]
    kind = lp.LADClassifier if loss == "logistic" else lp.LADRegressor
    model = kind(loss=loss, penalty=10, max_degree=2, max_cuts=5, gap=1e-6).fit(X, y, weights)
    assert model.status_ == "optimal" and lp.verify(model, X, y, sample_weight=weights).optimal
