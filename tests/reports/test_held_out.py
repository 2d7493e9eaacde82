import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import lpmodels as lp
from lpmodels.reports.held_out import cross_validate, predictions
from lpmodels.reports.model_report import _sample
from lpmodels.reports.performance import confusion, measures
from lpmodels.tuning import held_out_weights


def assign_folds(strata, weights):
    held = held_out_weights(strata, 1.0 * (weights > 0), 0, every_fold=True)
    return np.where(held.any(axis=0), held.argmax(axis=0), -1)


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
    sample = _sample(model, X, y, weights)
    held = cross_validate(model, sample, None)
    split = PredefinedSplit(assign_folds(sample.truth, weights))
    chance = cross_val_predict(
        model, X, y, cv=split, method="predict_proba", params={"sample_weight": weights}
    )[:, 1]
    yes, said = y == "yes", chance > 0.5
    found = measures(sample, held, predictions(model, X, model.classes_))
    assert [m.held_out for m in found] == pytest.approx(
        [
            metrics.balanced_accuracy_score(yes, said, sample_weight=weights),
            metrics.accuracy_score(yes, said, sample_weight=weights),
            metrics.brier_score_loss(yes, chance, sample_weight=weights),
        ]
    )
    assert found[1].training == pytest.approx(model.score(X, y, sample_weight=weights))
    assert all(m.beats_baseline for m in found)
    assert (confusion(sample, held) == metrics.confusion_matrix(yes, said)).all()


def test_regression_and_its_baseline_agree_with_scikit_learn(fitted):
    model, X, y = fitted["lar"]
    sample = _sample(model, X, y, None)
    found = measures(sample, cross_validate(model, sample, None), predictions(model, X, None))[0]
    split = PredefinedSplit(assign_folds(np.zeros(len(y), int), sample.weights))
    errors = abs(cross_val_predict(model, X, y, cv=split) - y)
    assert found.held_out == pytest.approx(errors.mean())
    assert found.error == pytest.approx(errors.std(ddof=0) / len(y) ** 0.5)
    trivial = cross_val_predict(DummyRegressor(strategy="median"), X, y, cv=split)
    assert found.baseline == pytest.approx(abs(trivial - y).mean(), rel=0.02)


def test_memorised_noise_is_not_credited():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 2, (40, 12)), rng.integers(0, 2, 40)
    model = lp.LADClassifier(C=10, max_degree=2).fit(X, y)
    sample = _sample(model, X, y, None)
    held = cross_validate(model, sample, None)
    found = measures(sample, held, predictions(model, X, model.classes_))[0]
    assert found.training == 1
    assert not found.beats_baseline


def test_the_time_limit_ends_the_folds_and_is_reported(fitted):
    model, X, y = fitted["lar"]
    held = cross_validate(model, _sample(model, X, y, None), 1e-9)
    assert len(held.rows) == len(y) / 5
    assert "allowed 1 of the 5 folds" in held.cautions[0]
