from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import lpmodels as lp
from lpmodels.lad import folds
from lpmodels.tuning.folds import held_out_weights
from lpmodels.tuning.search import Trial, choose


@parametrize_with_checks(
    [
        lp.Binarizer(),
        lp.LADClassifier(max_degree=1, max_cuts=5),
        lp.LADClassifier(nu=0.3, max_degree=2),
        lp.LADRegressor(max_degree=1, max_cuts=5),
    ]
)
@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
@pytest.mark.slow
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def rare_events(seed, rows):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (rows, 3))
    chance = 1 / (1 + np.exp(3.5 - 2 * (X[:, 0] > 1) - 1.5 * (X[:, 1] > 2)))
    return X, rng.random(rows) < chance, chance


@pytest.mark.parametrize("options", [{}, {"nu": 0.75, "max_degree": 1}], ids=str)
def test_probabilities_are_calibrated_on_rare_events(options):
    X, y, _ = rare_events(0, 3000)
    new, _, truth = rare_events(1, 3000)
    chances = lp.LADClassifier(**options).fit(X, y).predict_proba(new)[:, 1]
    assert chances.mean() == pytest.approx(truth.mean(), abs=0.02)
    among_like_rows = pd.Series(truth).groupby(chances).transform("mean")
    assert np.abs(chances - among_like_rows).mean() < 0.04


def test_class_weights_move_the_cut():
    X, y, _ = rare_events(0, 1000)
    equal, plain = (lp.LADClassifier(class_weight=w).fit(X, y) for w in ("balanced", None))
    assert recall_score(y, equal.predict(X)) > recall_score(y, plain.predict(X))
    assert list(plain.predict(X)) == list(plain.predict_proba(X)[:, 1] > 0.5)


def test_the_positive_class_turns_the_rules_and_no_prediction():
    X, y, _ = rare_events(0, 500)
    one, other = (
        lp.LADClassifier(penalty=2, max_degree=1, positive_class=c).fit(X, y) for c in (True, False)
    )
    assert one.discriminant(X) == pytest.approx(-other.discriminant(X), abs=1e-2)
    assert one.predict_proba(X) == pytest.approx(other.predict_proba(X), abs=1e-2)


def test_tuning_finds_the_degree_and_repeats_exactly():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (200, 5))
    xor, noise = X[:, 0] ^ X[:, 1], rng.normal(0, 0.1, 200)
    assert lp.LADClassifier().fit(X, X[:, 0]).max_degree_ == 1
    assert lp.LADClassifier().fit(X, xor).score(X, xor) == 1
    first, again = (lp.LADRegressor(random_state=3).fit(X, xor + noise) for _ in "ab")
    pd.testing.assert_frame_equal(first.path_, again.path_, check_exact=True)
    assert first.summary() == again.summary()
    chosen = first.path_[first.path_.chosen].squeeze()
    assert (chosen.penalty, chosen.max_degree) == (first.penalty_, first.max_degree_)
    assert first.max_degree_ >= 2


@pytest.mark.parametrize(
    ("options", "loss"),
    [
        ({}, "logistic"),
        ({"nu": "auto"}, "hinge"),
        ({"C": 1}, "hinge"),
    ],
)
def test_a_parameter_that_only_the_hinge_has_names_it(options, loss):
    X = np.arange(20)[:, None]
    assert lp.LADClassifier(max_degree=1, **options).fit(X, X[:, 0] > 9).loss_ == loss


def test_a_pipeline_in_a_grid_search():
    X, y, _ = rare_events(0, 300)
    steps = make_pipeline(lp.Binarizer(), lp.LADClassifier(max_degree=1))
    grid = {"ladclassifier__nu": [0.7, 0.9]}
    search = GridSearchCV(steps, grid, cv=2, scoring="roc_auc", error_score="raise").fit(X, y)
    assert search.best_score_ > 0.65


def test_folds_deal_out_every_row_once_and_keep_a_lone_class():
    strata, weights = np.array([0] * 8 + [1] * 3 + [2]), np.array([1.0] * 10 + [7, 1])
    held = held_out_weights(strata, weights, 0)
    assert held.sum(axis=0).tolist() == [*weights[:-1], 0]
    assert np.ptp(held[:, strata == 1].sum(axis=1)) <= 1


def test_a_tie_goes_to_the_smaller_model():
    merits = np.array([[1, 0, 1, 0.01], [0, 1, 0, 1], [0, 0, 0, 0]])
    trials = [
        Trial(parameters={}, size=size, row_scores=row, score=row.mean())
        for size, row in zip([9, 5, 1], merits, strict=True)
    ]
    assert choose(trials, np.ones(4)).size == 5


@pytest.mark.parametrize(("most", "degrees"), [(1e9, {1, 2, 3}), (0, {1, 2})])
def test_a_degree_past_the_budget_of_work_is_not_tried(most, degrees, monkeypatch):
    monkeypatch.setattr(folds, "POLICY", replace(folds.POLICY, most_work=((2, 1e9), (3, most))))
    X = np.random.default_rng(0).integers(0, 2, (200, 5))
    fitted = lp.LADClassifier(nu="auto").fit(X, X[:, :3].all(axis=1) | (X[:, 3] > X[:, 4]))
    assert set(fitted.path_.max_degree) == degrees
