import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import log_loss

from lpmodels import ChoquisticClassifier, ModelWarning, choquistic_model, solve
from lpmodels.choquet.capacity.mobius import subsets
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.bound import certify

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
WORDS = np.array(["poor", "fair", "good", "best"])


@pytest.mark.parametrize("seed", range(12))
def test_newton_agrees_with_the_pyomo_model(grades, violation, seed):
    X, y = grades(seed, classes=3 + seed % 4)
    weights = np.random.default_rng(seed).uniform(0.2, 3, len(y))
    options = {
        "constraints": ("aii", "ai", "orig")[seed % 3],
        "threshold": ("bounded", "free")[seed % 2],
        "penalty": (0, 0.5, 3, 200)[seed // 3],
    }
    fitted = ChoquisticClassifier(scale=None, **options).fit(X, y, weights)
    assert (fitted.solver_, fitted.status_) == ("newton", "optimal")
    result = solve(choquistic_model(X, y, sample_weight=weights, **options), "ipopt")
    assert fitted.objective_ == pytest.approx(result.objective, rel=1e-6)
    loss = log_loss(y, fitted.predict_proba(X), sample_weight=weights, normalize=False)
    assert fitted.objective_ == pytest.approx(loss + fitted.penalty_ * fitted.gamma_)
    model = fitted.to_pyomo()
    assert violation(model) < 1e-9
    assert pyo.value(model.objective) == pytest.approx(fitted.objective_)
    assert fitted.from_pyomo(model).status_ == "optimal"


@pytest.mark.parametrize("options", [{"form": "paper"}, {"constraints": "orig", "k": 3}])
def test_the_other_forms_take_ordered_classes(grades, options):
    X, y = grades()
    optimum = ChoquisticClassifier(penalty=1).fit(X, y).objective_
    fitted = ChoquisticClassifier(penalty=1, **options).fit(X, y)
    assert fitted.bound_ == pytest.approx(fitted.objective_, rel=1e-5)
    assert 0.95 * optimum < fitted.objective_ <= optimum + 1e-4


def test_an_additive_model_is_the_proportional_odds_model(grades):
    X, y = grades(rows=300)
    X = X[["a", "b"]]

    def probabilities(theta):
        b = theta[2] + np.cumsum([0, *np.exp(theta[3:])])
        below = expit(b - (X.to_numpy() @ theta[:2])[:, None])
        return np.diff(below, prepend=0, append=1)

    rival = minimize(lambda t: -np.log(probabilities(t)[range(300), y]).sum(), np.zeros(5))
    fitted = ChoquisticClassifier(k=1, penalty=0, scale="minmax").fit(X, y)
    assert fitted.predict_proba(X) == pytest.approx(probabilities(rival.x), abs=1e-4)


@pytest.mark.parametrize("threshold", ["bounded", "free"])
def test_no_point_bounds_above_the_optimum(grades, threshold):
    fitted = ChoquisticClassifier(penalty=2, threshold=threshold).fit(*grades())
    problem, best, rng = fitted._problem, fitted._fitted.fit.solution, np.random.default_rng(0)
    for noise in np.geomspace(0.01, 0.3, 20):
        w = {
            T: best.gamma * best.capacity.mobius.get(tuple("abcd"[i] for i in T), 0)
            + noise * rng.random()
            for T in subsets(range(4), 2)
        }
        point = problem.solution(
            {Term(T): x for T, x in w.items()}, np.sort(best.b + noise * rng.normal(size=3))
        )
        certificate = certify(problem, point, "feasible")
        assert certificate.bound <= fitted.objective_ < certificate.objective


def test_the_order_comes_from_numbers_a_categorical_or_the_user(grades):
    X, y = grades()
    plain = ChoquisticClassifier().fit(X, 10 * y - 5)
    listed = ChoquisticClassifier(class_order=list(WORDS)).fit(X, WORDS[y])
    typed = ChoquisticClassifier().fit(X, pd.Categorical(WORDS[y], WORDS, ordered=True))
    for fitted in (listed, typed):
        assert fitted.classes_.tolist() == sorted(WORDS)
        assert "poor < fair < good < best" in fitted.summary()
        assert fitted.predict_proba(X) == pytest.approx(plain.predict_proba(X)[:, WORDS.argsort()])
        assert (fitted.predict(X) == fitted.classes_[fitted.predict_proba(X).argmax(axis=1)]).all()
    with pytest.raises(ValueError, match=r"no order.*class_order"):
        ChoquisticClassifier().fit(X, WORDS[y])
    with pytest.warns(ModelWarning, match="alphabetically: best < fair"):
        ChoquisticClassifier().fit(X.to_numpy(), WORDS[y])
    with pytest.raises(ValueError, match="must list the class 'best'"):
        ChoquisticClassifier(class_order=WORDS[:3]).fit(X, WORDS[y])


def test_a_class_of_one_row_survives_tuning(grades):
    X, y = grades()
    y = 2 * y
    y[0] = 3
    fitted = ChoquisticClassifier().fit(X, y)
    assert fitted.status_ == "optimal"
    assert np.isfinite(fitted.path_["score"]).all()


@pytest.mark.parametrize("seed", range(4))
def test_classes_far_apart_are_proved(seed):
    y = np.arange(60) % 3
    X = y[:, None] + np.random.default_rng(seed).normal(0, 0.1, (60, 3))
    options = {"penalty": 0.01, "threshold": "free"}
    fitted = ChoquisticClassifier(k=3, **options).fit(X, y)
    general = ChoquisticClassifier(k=3, solver="ipopt", **options).fit(X, y)
    assert fitted.status_ == general.status_ == "optimal"
    assert fitted.objective_ == pytest.approx(general.objective_, rel=1e-5)
