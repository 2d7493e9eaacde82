"""Ordered classes: one list of rules, and rising thresholds."""

import json
import pickle
from functools import cache
from itertools import combinations, product

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import expit

import lpmodels as lp

GRADES = ["poor", "fair", "good", "best"]
PLAIN = {"penalty": 0.7, "literal_cost": 0.2, "max_degree": 2, "gap": 1e-7}


def table(rows=90):
    """Three columns of 0, 1 and 2, and each row's rank."""
    rng = np.random.default_rng(3)
    X = pd.DataFrame(rng.integers(0, 3, (rows, 3)), columns=list("abc"))
    z = X.a + np.minimum(X.b, X.c) - 1.5 * (X.b == 2) + rng.logistic(size=rows) / 2
    return X, pd.qcut(z, 4, labels=False).to_numpy()


X, RANKS = table()
Y = pd.Series(np.array(GRADES)[RANKS], name="grade")
WEIGHTS = np.random.default_rng(0).uniform(0.2, 3, len(X))


def ordinal(**given):
    return lp.LADClassifier(**{"loss": "ordinal", "class_order": GRADES, **PLAIN, **given})


@cache
def fitted():
    return ordinal().fit(X, Y)


def log_loss(scores, thresholds, weights=1.0):
    below = expit(np.r_[-np.inf, thresholds, np.inf] - scores[:, None])
    return -(weights * np.log(np.diff(below)[np.arange(len(X)), RANKS])).sum()


def optimum(weights=1.0, rising=(), thresholds=None):
    """Over every conjunction of one or two literals, each with a weight of each allowed sign."""
    literals = list(product(X, [0.5, 1.5], [1, -1]))
    columns, charges = [], []
    for rule in [*combinations(literals, 1), *combinations(literals, 2)]:
        holds = np.all([side * (X[name] - cut) > 0 for name, cut, side in rule], axis=0)
        for sign in (1, -1):
            if all(side == sign for name, _, side in rule if name in rising):
                columns.append(sign * holds)
                charges.append(PLAIN["penalty"] + PLAIN["literal_cost"] * len(rule))
    A, own = np.transpose(columns), np.eye(5)

    def objective(x):
        theta = x[:3].cumsum() if thresholds is None else thresholds
        below = expit(np.r_[-np.inf, theta, np.inf] - (A @ x[3:])[:, None])
        signs = own[RANKS + 1] - own[RANKS]
        chances = (signs * below).sum(axis=1)
        slopes = -(weights / chances)[:, None] * signs * below * (1 - below)
        of_steps = slopes.sum(axis=0)[3:0:-1].cumsum()[::-1] * (thresholds is None)
        value = -(weights * np.log(chances)).sum() + x[3:] @ charges
        return value, np.r_[of_steps, charges - slopes.sum(axis=1) @ A]

    start = np.r_[-1, 1, 1, np.zeros(len(charges))]
    bounds = [(None, None), *[(0.01, None)] * 2, *[(0, None)] * len(charges)]
    return minimize(objective, start, jac=True, bounds=bounds, tol=1e-14).fun


@pytest.mark.filterwarnings("ignore:The monotone direction")
@pytest.mark.parametrize("solver", ["newton", pytest.param("ipopt", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("weights", "rising"), [(None, ""), (WEIGHTS, ""), (WEIGHTS, "ab")])
def test_the_optimum_is_that_over_all_conjunctions(solver, weights, rising):
    model = ordinal(solver=solver, directions=dict.fromkeys(rising, 1)).fit(X, Y, weights)
    weights = 1.0 if weights is None else weights
    best = optimum(weights, rising)
    assert (model.status_, model.solver_) == ("optimal", solver)
    assert model.objective_ == approx(best, rel=1e-6) and model.bound_ <= best + 1e-7
    charge = model.rules_.weight.abs() @ (0.7 + 0.2 * model.rules_.degree)
    assert log_loss(model.discriminant(X), model.thresholds_, weights) + charge == approx(best)


@pytest.mark.filterwarnings("ignore:The monotone direction")
def test_a_direction_holds_for_the_whole_distribution():
    grid = pd.DataFrame(list(product(range(3), repeat=3)), columns=list("abc"))

    def worst_step(model):
        chances = pd.DataFrame(model.predict_proba(grid), columns=model.classes_)[GRADES]
        return np.diff(chances.cumsum(axis=1).to_numpy().reshape(3, 3, 3, 4), axis=1).max()

    assert worst_step(ordinal(directions={"b": 1}).fit(X, Y)) < 1e-12 < 0.05 < worst_step(fitted())


def test_probabilities_follow_classes_and_the_likeliest_is_predicted():
    model = fitted()
    assert model.classes_.tolist() == sorted(GRADES) and model.class_order_.tolist() == GRADES
    chances = pd.DataFrame(model.predict_proba(X), columns=model.classes_)
    below = expit(model.thresholds_ - model.discriminant(X)[:, None])
    assert chances[GRADES[:3]].cumsum(axis=1).to_numpy() == approx(below)
    assert model.predict(X).tolist() == model.decide(X).tolist() == chances.idxmax(axis=1).tolist()
    assert model.decision_function(X) == approx(np.log(chances.to_numpy()))


@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
@pytest.mark.parametrize("order", ["abc", "cba", "bac", "acb"])
def test_a_tie_does_not_go_to_a_rare_class_in_between(order):
    y, given = np.repeat(list(order), [40, 10, 40]), {"penalty": 1e4, "class_order": list(order)}
    for model in (ordinal(**given), lp.ChoquisticClassifier(**given)):
        assert set(model.fit(X, y).predict(X)) == {min(order[0], order[2])}


def test_the_order_is_declared_or_numeric_and_never_guessed():
    model = ordinal(class_order=None)
    for y in (RANKS, pd.Categorical(Y, ["unused", *GRADES], ordered=True)):
        assert model.fit(X, y).thresholds_ == approx(fitted().thresholds_)
    assert lp.verify(model, X, Y).ok  # text, as a file gives it
    with pytest.raises(ValueError, match=r"no order.*class_order"):
        model.fit(X, Y)
    with pytest.warns(lp.ModelWarning, match="alphabetically"):
        assert model.fit(X.to_numpy(), Y.to_numpy()).class_order_.tolist() == sorted(GRADES)


@pytest.mark.parametrize("positive", [None, "no"])
def test_two_classes_agree_with_the_logistic_loss(positive):
    y, given = np.where(RANKS > 1, "yes", "no"), {"class_order": None, "positive_class": positive}
    own, other = (ordinal(loss=x, **given).fit(X, y, WEIGHTS) for x in ("ordinal", "logistic"))
    assert own.objective_ == approx(other.objective_) and own.positive_class_ == (positive or "yes")
    assert own.decision_function(X) == approx(other.decision_function(X), abs=1e-3)
    assert own.predict_proba(X) == approx(other.predict_proba(X), abs=1e-3)
    assert own.predict(X).tolist() == other.predict(X).tolist()
    sums = [model.explain(X).sum(axis=1).to_numpy() for model in (own, other)]
    assert sums[0] == approx(sums[1], abs=1e-3)
    assert lp.verify(own, X, y, sample_weight=WEIGHTS).ok
    assert lp.cutoff_table(own, X, y).columns.equals(lp.cutoff_table(other, X, y).columns)


def test_a_class_weight_is_a_factor_on_its_rows():
    model = ordinal(class_weight={"fair": 3}).fit(X, Y)
    assert model.objective_ == approx(optimum(np.where(Y == "fair", 3.0, 1.0)))
    assert lp.verify(model, X, Y).ok


@pytest.mark.parametrize(
    "given",
    [
        {"C": 1, "penalty": "auto"},
        {"nu": 0.5, "penalty": "auto"},
        {"threshold": "zero"},
        {"log_odds": True},
        {"log_odds": False},
        {"points": 5},
        {"min_purity": 0.6},
        {"positive_class": "best"},
        {"class_order": GRADES[:3]},
        {"class_order": GRADES, "loss": "logistic"},
        {"class_order": GRADES, "loss": "auto"},
    ],
    ids=str,
)
def test_a_parameter_that_does_not_fit_is_refused_by_name(given):
    with pytest.raises(ValueError, match=rf"\b{next(iter(given))}\b"):
        ordinal(**given).fit(X, Y)


def test_an_option_of_one_class_is_refused():
    model = fitted()
    for call in (
        model.rounded,
        lambda: model.scorecard(pdo=20),
        lambda: model.explain(X, for_class="best"),
        lambda: model.to_pyomo(for_class="best"),
        lambda: model.to_sql(output="score", for_class="best"),
        lambda: model.to_sql(output="probability"),
        lambda: model.reasons(X, adverse="fair"),
    ):
        with pytest.raises(ValueError, match=r"rounded|for_class|adverse"):
            call()


@pytest.mark.slow
def test_it_is_tuned_within_a_budget():
    model = lp.LADClassifier(loss="ordinal", max_rules=2, linear=True).fit(X, RANKS)
    assert 0 < len(model.rules_) + len(model.terms_) <= 2 and len(model.path_) > 1
    again = lp.LADClassifier(max_rules=2, **model.best_params_).fit(X, RANKS)
    assert again.objective_ == approx(model.objective_, rel=0.01)
    assert lp.verify(model, X, RANKS).ok


def test_explanations_add_up():
    model = fitted()
    scores = model.discriminant(X)
    assert model.explain(X).sum(axis=1).to_numpy() == approx(scores - model.thresholds_[0])
    means = [RANKS[model.explain(X)[rule] != 0].mean() for rule in model.rules_.rule]
    assert model.rules_["mean"].tolist() == approx(means, nan_ok=True)
    assert model.score_rules(X, Y)["mean"].tolist() == approx(means)
    up, down = (model.reasons(X, adverse=x).filter(like="effect") for x in ("best", "poor"))
    net = (up.sum(axis=1) - down.sum(axis=1)).to_numpy()
    assert np.corrcoef(net, scores)[0, 1] == approx(1) and np.ptp(net) == approx(np.ptp(scores))
    assert set(model.reasons(X).towards) == {"poor", "best"}
    for text in (model.summary(), repr(model.scorecard())):
        assert "P(above good)" in text and f"{abs(model.thresholds_[2]):.7g}" in text


def test_stability_and_drift():
    found = lp.stability(fitted(), X, Y, resamples=2)
    assert found.predictions.prediction.tolist() == fitted().predict(X).tolist()
    assert found.rules.rule.tolist() == fitted().rules_.rule.tolist()
    assert lp.drift(fitted(), X).psi.max() < 1e-9 < lp.drift(fitted(), X.assign(a=2)).psi.iloc[0]


@pytest.mark.slow
def test_a_study_fits_it(tmp_path):
    X.assign(grade=Y).to_csv(tmp_path / "grades.csv", index=False)
    parameters = {"loss": "ordinal", "class_order": [GRADES], "penalty": 0.7, "literal_cost": 0.2}
    grid = {"problem": "classifier", "data": {"file": str(tmp_path / "grades.csv")}}
    grid["parameters"] = parameters | {"max_degree": 2}
    [run] = lp.run_study({"gap": 1e-6, "grid": grid}, tmp_path / "out").to_dict("records")
    assert (run["loss"], run["status"], run["flag"]) == ("ordinal", "optimal", "")
    assert run["objective"] == approx(optimum(), rel=1e-5)


def stored(tmp_path, model, change=None):
    lp.save(model, path := tmp_path / "model.json")
    saved = json.loads(path.read_text())
    if change:
        change(saved["state"]["model"], saved["state"]["model"]["sets"][0])
    path.write_text(json.dumps(saved))
    return lp.load(path)


def test_it_is_saved_and_pickled(tmp_path):
    for copy in (stored(tmp_path, fitted()), pickle.loads(pickle.dumps(fitted()))):
        assert np.array_equal(copy.predict_proba(X), fitted().predict_proba(X))
        assert copy.summary() == fitted().summary() and lp.verify(copy, X, Y).ok
        assert pyo.value(copy.to_pyomo(X, Y).objective) == approx(copy.objective_)


@pytest.mark.parametrize(
    "damage",
    [
        lambda model, rules: rules["free"].pop(),
        lambda model, rules: rules["free"].reverse(),
        lambda model, rules: rules.update(intercept=1.0),
        lambda model, rules: model["labels"].pop(),
        lambda model, rules: model.update(labels=["poor", "poor", "good", "best"]),
        lambda model, rules: model.update(loss="logistic"),
        lambda model, rules: model["sets"].append(rules),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    with pytest.raises(ValueError, match="classes"):
        stored(tmp_path, fitted(), damage)


def raised(by):
    return lambda model, rules: rules["free"].append(rules["free"].pop() + by)


@pytest.mark.parametrize("tamper", [raised(1e-3), lambda model, rules: model["labels"].reverse()])
def test_verify_sees_other_thresholds_and_another_order(tmp_path, tamper):
    assert not lp.verify(stored(tmp_path, fitted(), tamper), X, Y).ok


@pytest.mark.slow
@pytest.mark.parametrize("thresholds", [[-1.0, 0.0, 2.5], [-4.0, -3.0, -1.0]])
def test_rules_are_generated_for_fixed_thresholds(tmp_path, thresholds):
    model = ordinal(gap=1e-6).fit(X, Y)
    m = model.to_pyomo()
    m.given = pyo.Constraint(m.cuts, rule=lambda m, c: m.theta[c] == thresholds[c])
    model.fit_pyomo(m)
    assert model.status_ == "optimal" and model.thresholds_ == approx(thresholds, abs=1e-6)
    assert model.objective_ == approx(optimum(thresholds=thresholds), rel=1e-5)
    charge = model.rules_.weight.abs() @ (0.7 + 0.2 * model.rules_.degree)
    assert log_loss(model.discriminant(X), thresholds) + charge == approx(model.objective_)
    assert all(check.passed is not False for check in lp.verify(model, X, Y).checks)
    tampered = lp.verify(stored(tmp_path, model, raised(0.1)), X, Y)
    assert any(check.passed is False for check in tampered.checks)


@pytest.mark.slow
def test_a_solved_model_gives_back_its_thresholds():
    model = ordinal(gap=1e-5).fit(X, Y)
    m = model.to_pyomo()
    lp.solve(m)
    assert model.from_pyomo(m).status_ == "optimal" and lp.verify(model, X, Y).ok
    m.wide = pyo.Constraint(expr=m.theta[1] - m.theta[0] >= 4)
    objective = lp.solve(m).objective
    model.from_pyomo(m)
    assert np.diff(model.thresholds_)[0] == approx(4) and model.status_ == "feasible"
    assert model.objective_ == approx(objective) and objective > fitted().objective_ + 1
    assert all(check.passed is not False for check in lp.verify(model, X, Y).checks)
