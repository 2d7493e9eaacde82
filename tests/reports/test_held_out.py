import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import lpmodels as lp
from lpmodels.reports.held_out import cross_validate
from lpmodels.reports.performance import Scored, beats, confusion, measures
from lpmodels.reports.validation import sample_of
from lpmodels.tuning.folds import held_out_weights


def assign_folds(strata, weights):
    held = held_out_weights(strata, 1.0 * (weights > 0), 0, every_fold=True)
    return np.where(held.any(axis=0), held.argmax(axis=0), -1)


def scored(sample, held):
    """The model's held-out rows, and the trivial guess's."""
    truth, weights = sample.truth[held.rows], sample.weights[held.rows]
    return Scored(truth, held.model, weights), Scored(truth, held.baseline, weights)


def test_every_training_part_holds_every_class():
    rng = np.random.default_rng(0)
    for _ in range(100):
        classes, weights = rng.geometric(0.5, 20), rng.integers(0, 4, 20)
        folds = assign_folds(classes, weights)
        assert (folds[weights == 0] == -1).all()
        for each in set(classes):
            assert np.ptp(np.bincount(folds[(folds >= 0) & (classes == each)], minlength=5)) <= 1
        for fold in range(5):
            assert set(classes[(folds != fold) & (weights > 0)]) == set(classes[weights > 0])


def test_weighted_classification_agrees_with_scikit_learn(fitted):
    model, X, y = fitted["choquistic"]  # tuned, so each fold must tune again
    weights = np.random.default_rng(0).integers(1, 4, len(y))
    sample = sample_of(model, X, y, weights)
    held = cross_validate(model, sample, None)
    split = PredefinedSplit(assign_folds(sample.truth, weights))
    chance = cross_val_predict(
        model, X, y, cv=split, method="predict_proba", params={"sample_weight": weights}
    )[:, 1]
    yes, said = y == "yes", chance > 0.5
    rows, guess = scored(sample, held)
    false, true, _ = metrics.roc_curve(yes, chance, sample_weight=weights)
    assert [m.of(rows).value for m in measures(rows)] == pytest.approx(
        [
            metrics.balanced_accuracy_score(yes, said, sample_weight=weights),
            metrics.accuracy_score(yes, said, sample_weight=weights),
            metrics.brier_score_loss(yes, chance, sample_weight=weights),
            metrics.roc_auc_score(yes, chance, sample_weight=weights),
            max(true - false),
        ]
    )
    assert beats(rows, guess)
    assert (confusion(rows) == metrics.confusion_matrix(yes, said)).all()


def test_regression_and_its_baseline_agree_with_scikit_learn(fitted):
    model, X, y = fitted["lar"]
    sample = sample_of(model, X, y, None)
    rows, guess = scored(sample, cross_validate(model, sample, None))
    found, baseline = map(measures(rows)[0].of, (rows, guess))
    split = PredefinedSplit(assign_folds(np.zeros(len(y), int), sample.weights))
    errors = abs(cross_val_predict(model, X, y, cv=split) - y)
    assert found.value == pytest.approx(errors.mean())
    assert found.error == pytest.approx(errors.std(ddof=0) / len(y) ** 0.5)
    trivial = cross_val_predict(DummyRegressor(strategy="median"), X, y, cv=split)
    assert baseline.value == pytest.approx(abs(trivial - y).mean(), rel=0.02)


def test_memorised_noise_is_not_credited():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (40, 12)), rng.integers(0, 2, 40)
    model = lp.LADClassifier(C=10, max_degree=2).fit(X, y)
    sample = sample_of(model, X, y, None)
    held = cross_validate(model, sample, None)
    assert model.score(X, y) == 1
    assert not beats(*scored(sample, held))


def test_the_time_limit_ends_the_folds_and_is_reported(fitted):
    model, X, y = fitted["lar"]
    held = cross_validate(model, sample_of(model, X, y, None), 1e-9)
    assert len(held.rows) == len(y) / 5
    assert "allowed 1 of the 5 folds" in held.cautions[0]
