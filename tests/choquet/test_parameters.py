"""One parameter means one thing: it is honoured or refused, and changes no other."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
KINDS = [lp.ChoquisticClassifier, lp.ChoquetRegressor, lp.ChoquetRanker]
# A value other than the default, and how a fitted model shows that it was honoured.
VALUES = {
    "penalty": (0.3, lambda m: m.penalty_ == 0.3),
    "k": (3, lambda m: m.k_ == 3),
    "constraints": ("orig", lambda m: m.constraints_ == "orig"),
    "interaction_cost": (0.5, lambda m: _charged(m)),
    "more_important": ([("c", "a", 0.02)], lambda m: _shapley(m)["c"] > _shapley(m)["a"] + 0.019),
    "scale": ("minmax", lambda m: m.scale_ == "minmax"),
    "directions": ({"c": -1}, lambda m: m.directions_["c"] == -1),
    "blanks": ("median", lambda m: "a blank" not in m.summary()),
    "threshold": ("bounded", lambda m: m.threshold_ == "bounded" and 0 <= m.beta_ <= 1),
    "form": ("paper", lambda m: hasattr(m.to_pyomo(), "beta")),
    "loss": ("absolute", lambda m: hasattr(m.to_pyomo(), "underfit")),
    "margin": (0.001, lambda m: m.gamma_ == pytest.approx(1)),
    "min_importance": (0.25, lambda m: _shapley(m).min() > 0.249),
    "solver": ("ipopt", lambda m: m.solver_ == "ipopt"),
    "pricing": ("highs", lambda m: m.status_ == "optimal"),
    "warm": (False, lambda m: m.solver_ not in ("newton", "simplex")),
}
# What each resolves to by default, and the only parameters that may say otherwise.
RESOLVED = {
    "scale_": ("quantile", {"scale", "margin"}),
    "threshold_": ("free", {"threshold"}),
    "k_": (2, {"k"}),
    "constraints_": ("aii", {"constraints", "k", "interaction_cost"}),
}


def _shapley(model):
    return model.capacity_.shapley()


def _charged(model):
    m = model.to_pyomo()
    before = m.objective()
    m.extra_criteria.expr += 1
    return m.objective() - before == pytest.approx(0.5 * model.penalty_)


def sample(kind, rows=24):
    rng = np.random.default_rng(3)
    X = pd.DataFrame(rng.random((rows, 3)), columns=list("abc"))
    merit = np.minimum(X.a, X.b) + X.a / 2 - X.c
    X.loc[0, "b"] = np.nan
    if kind is lp.ChoquetRanker:
        order = merit[1:].sort_values(ascending=False).index.tolist()
        return X, list(zip(order, order[rows // 3 :], strict=False))
    scores = merit + rng.normal(0, 0.2, rows)
    return X, scores if kind is lp.ChoquetRegressor else scores > scores.median()


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_two_parameters_are_both_honoured_or_refused(kind):
    X, y = sample(kind)
    names, refused = [name for name in VALUES if name in kind().get_params()], 0
    for two in combinations(names, 2):
        given = {name: VALUES[name][0] for name in two}
        untuned = {} if "margin" in two else {"penalty": 0.2}
        try:
            model = kind(**untuned | given).fit(X, y)
        except ValueError as error:
            assert any(name in str(error) for name in two), (two, error)
            refused += 1
            continue
        assert all(VALUES[name][1](model) for name in two), two
        for attribute, (usual, causes) in RESOLVED.items():
            assert causes & {*two} or getattr(model, attribute, usual) == usual, (two, attribute)
    assert 0 < refused < len(names)


@pytest.mark.slow
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *((kind, {}) for kind in KINDS),
        (lp.ChoquetRegressor, {"loss": "absolute"}),
        (lp.ChoquetRanker, {"min_importance": 0.3}),
    ],
)
def test_every_solver_and_pricer_reaches_one_optimum(kind, options, k):
    X, y = sample(kind)
    ways = [{}, {"solver": "ipopt"}, {"pricing": "highs"}, {"warm": False}]
    ways += [{"warm": False, "pricing": "highs"}]
    ways += [{"form": "paper"}] * (kind is lp.ChoquisticClassifier and k == 2)
    models = [kind(penalty=0.2, k=k, **options, **way).fit(X, y) for way in ways]
    for way, model in zip(ways, models, strict=True):
        assert model.objective_ == pytest.approx(models[0].objective_, rel=1e-5), way
        assert model.constraints_ == models[0].constraints_
        assert lp.verify(model, X, y).ok, way


@pytest.mark.parametrize("kind", KINDS)
def test_the_tuned_penalty_gives_the_tuned_model(kind):
    X, y = sample(kind, rows=60)
    tuned = kind(k="auto").fit(X, y)
    again = kind(k=tuned.k_, penalty=tuned.penalty_).fit(X, y)
    assert again.explain(X).to_numpy() == pytest.approx(tuned.explain(X).to_numpy(), abs=1e-6)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"penalty": 0, "interaction_cost": 1}, "interaction_cost"),
        ({"margin": 0.01, "pricing": "highs"}, "pricing"),
        ({"min_importance": 0.4}, "at most 0.3333"),
        ({"min_importance": 0.1, "constraints": "observed"}, "min_importance"),
        ({"scale": None, "special": {"a": [9]}}, "special"),
        ({"special": {"z": [9]}}, "'z'"),
        ({"blanks": "mean"}, "blanks"),
    ],
)
def test_what_would_be_ignored_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        lp.ChoquetRanker(**options).fit(*sample(lp.ChoquetRanker))
