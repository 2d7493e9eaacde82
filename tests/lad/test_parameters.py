"""One parameter, one meaning: none changes another, and none is ignored."""

import itertools

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def table(rows=70, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.integers(0, 5, rows), "b": rng.normal(size=rows).round(1)})
    X["town"] = rng.choice(list("pqrs"), rows)
    y = X.a / 2 + (X.b > 0) + X.town.isin(["p", "r"]) + rng.normal(size=rows) / 2
    return X.assign(b=X.b.mask(rng.random(rows) < 0.15)), np.exp(y / 3).to_numpy()


def fit(kind, rows=70, **parameters):
    X, y = table(rows)
    return kind(**parameters).fit(X, y if kind is lp.LADRegressor else y > np.quantile(y, 0.6))


def columns_tested(model):
    return " ".join(model.binarizer_.get_feature_names_out())


def has_risen(model):
    X = table()[0]
    scores = getattr(model, "discriminant", model.predict)
    return (scores(X.assign(a=X.a - 1)) >= scores(X) - 1e-9).all()


def purest(model):
    return model.score_rules(table()[0], table()[1] > np.quantile(table()[1], 0.6)).purity


# Each setting, with how a fitted model shows that it was honoured
SHARED = [
    ("penalty", 0.3, lambda m: m.penalty_ == 0.3),
    ("literal_cost", 0.01, lambda m: m.literal_cost_ == 0.01),
    ("linear", True, lambda m: m.best_params_["linear"]),
    ("coverage_discount", 0.5, lambda m: m.best_params_["coverage_discount"] == 0.5),
    ("max_cuts", 2, lambda m: columns_tested(m).count("a >") <= 2),
    ("cuts", {"b": [0.25]}, lambda m: "b > 0.25" in columns_tested(m)),
    ("is_missing", True, lambda m: "is missing" in columns_tested(m)),
    ("category_sets", False, lambda m: "{" not in columns_tested(m)),
    ("max_rules", 2, lambda m: len(m.rules_) + len(m.terms_) <= 2),
    ("directions", {"a": -1}, has_risen),
    ("exclude", ["town"], lambda m: "town" not in columns_tested(m)),
    ("min_coverage", 0.3, lambda m: (m.rules_.coverage >= 0.3 - 1e-9).all()),
    ("gap", 0.003, lambda m: m.gap_ == 0.003),
    ("solver", "highs", lambda m: m.solver_ == "highs"),
    ("solver", "newton", lambda m: m.solver_ == "newton"),
    ("pricing", "beam", lambda m: m.status_ in ("optimal", "feasible")),
    ("warm", False, lambda m: m.solver_ != "newton"),
]
SETTINGS = {
    lp.LADClassifier: [
        *SHARED,
        *(("loss", x, lambda m, x=x: m.loss_ == x) for x in ("squared_hinge", "hamming")),
        ("nu", 0.5, lambda m: m.nu_ == 0.5),
        ("nu", "auto", lambda m: "nu" in m.path_),
        ("C", 1.0, lambda m: m.best_params_["C"] == 1),
        ("log_odds", True, lambda m: m.best_params_["log_odds"]),
        ("threshold", "zero", lambda m: m.cut_ == 0),
        ("positive_class", False, lambda m: m.positive_class_ is False),
        ("points", 3, lambda m: set(m.rules_.weight) <= set(range(-3, 4))),
        ("min_purity", 0.7, lambda m: (purest(m) >= 0.7 - 1e-9).all()),
    ],
    lp.LADRegressor: [
        *SHARED,
        *(("loss", x, lambda m, x=x: m.loss_ == x) for x in ("absolute", "poisson")),
        ("signed", False, lambda m: (m.rules_.weight > 0).all()),
        ("quantile", 0.8, lambda m: m.loss_ == "quantile"),
        ("delta", 0.2, lambda m: m.delta_ == 0.2),
    ],
}
NAME_A_LOSS = {"nu": "hinge", "C": "hinge", "quantile": "quantile"}
SMOOTH = ("logistic", "huber", "squared", "poisson")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "at"), [(kind, at) for kind in SETTINGS for at in range(len(SETTINGS[kind]) - 1)]
)
def test_any_two_parameters_are_both_honoured_or_refused(kind, at):
    for pair in itertools.product([SETTINGS[kind][at]], SETTINGS[kind][at + 1 :]):
        given = {name: value for name, value, _ in pair}
        if len(given) < 2:
            continue
        try:
            model = fit(kind, max_degree=1, **given)
        except ValueError as error:
            assert any(f"{x}" in str(error) for x in [*given, *given.values()]), given
            continue
        assert all(honoured(model) for _, _, honoured in pair), given

        usual = "logistic" if kind is lp.LADClassifier else "huber"
        named = [NAME_A_LOSS[name] for name in given if name in NAME_A_LOSS]
        assert model.loss_ == given.get("loss", [*named, usual][0]), given
        smooth = model.loss_ in SMOOTH
        follows_the_loss = {
            "literal_cost": model.penalty_ if smooth else 0,
            "gap": 0.01 if smooth else 1e-6,
            "is_missing": smooth,
            "category_sets": smooth,
        }
        for name in follows_the_loss.keys() - given.keys():
            assert model.best_params_[name] == follows_the_loss[name], (given, name)


@pytest.mark.parametrize(
    ("kind", "problem", "solvers"),
    [
        (lp.LADClassifier, {"penalty": 0.5}, ["newton", "ipopt"]),
        (lp.LADClassifier, {"nu": 0.5}, ["highs", "cbc", "ipopt"]),
        (lp.LADRegressor, {"penalty": 0.05}, ["newton", "highs", "ipopt"]),
        (lp.LADRegressor, {"penalty": 2, "loss": "absolute"}, ["highs", "cbc"]),
    ],
)
def test_every_solver_and_pricer_reaches_the_same_optimum(kind, problem, solvers):
    common = {"rows": 40, "max_degree": 1, "max_cuts": 2, "gap": 1e-6, **problem}
    usual = fit(kind, **common)
    ways = [{"solver": name} for name in solvers]
    for way in [*ways, {"pricing": "bnb"}, {"pricing": "highs"}, {"warm": False}]:
        model = fit(kind, **common, **way)
        assert (model.status_, model.best_params_) == ("optimal", usual.best_params_), way
        assert model.objective_ == pytest.approx(usual.objective_, rel=1e-5), way


@pytest.mark.parametrize(
    ("kind", "loss"),
    [
        (lp.LADClassifier, "logistic"),
        (lp.LADClassifier, "hamming"),
        (lp.LADRegressor, "huber"),
        (lp.LADRegressor, "absolute"),
    ],
)
@pytest.mark.parametrize("rows", [150, pytest.param(2500, marks=pytest.mark.slow)])
def test_the_tuned_penalty_gives_the_tuned_model(kind, loss, rows):
    if rows > 150 and loss not in SMOOTH:
        rows = 400
    tuned = fit(kind, rows, loss=loss)
    again = fit(kind, rows, loss=loss, penalty=tuned.penalty_, max_degree=tuned.max_degree_)
    assert again.objective_ == pytest.approx(tuned.objective_, rel=0.01)
    assert abs(len(again.rules_) - len(tuned.rules_)) <= 0.2 * len(tuned.rules_) + 1


@pytest.mark.parametrize(
    ("kind", "given", "words"),
    [
        (lp.LADClassifier, {"solver": "highs"}, "highs"),
        (lp.LADClassifier, {"nu": "auto", "penalty": 1}, "nu and penalty"),
        (lp.LADClassifier, {"loss": "logistic", "nu": "auto"}, "nu"),
        (lp.LADClassifier, {"threshold": "zero", "class_weight": "balanced"}, "class_weight"),
        (lp.LADClassifier, {"loss": "hamming", "warm": False}, "warm"),
        (lp.LADClassifier, {"loss": "hamming", "max_rules": 2, "points": 3}, "points"),
        (lp.LADClassifier, {"nu": 0.5, "literal_cost": "penalty"}, "literal_cost"),
        (lp.LADRegressor, {"loss": "squared", "delta": 1}, "delta"),
        (lp.LADRegressor, {"loss": "absolute", "quantile": 0.9}, "quantile"),
        (lp.LADRegressor, {"rows": 1600, "pricing": "highs"}, "coverage_discount=0"),
    ],
)
def test_what_the_problem_cannot_use_is_refused(kind, given, words):
    with pytest.raises(ValueError, match=f"(?i){words}"):
        fit(kind, **given)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("given", [{}, {"penalty": 0.5}, {"log_odds": False}])
def test_the_logistic_loss_predicts_the_likeliest_class(classes, given):
    X, y = table(200)
    y = np.digitize(y, np.quantile(y, [0.85, 0.6][: classes - 1]))
    model = lp.LADClassifier(max_degree=1, **given).fit(X, y)
    assert list(model.predict(X)) == list(model.classes_[model.predict_proba(X).argmax(axis=1)])
