import re

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from sklearn.exceptions import ConvergenceWarning

import lpmodels as lp


def classifier(**options):
    return lp.LADClassifier(**{"nu": 0.3, "max_degree": 2} | options)


def regressor(**options):
    return lp.LADRegressor(**{"loss": "absolute", "penalty": 0.5, "max_degree": 2} | options)


def applies(rule, X):
    """A printed rule, read as a person would read it."""
    holds = pd.Series(True, X.index)
    for part in rule.split(" and "):
        if span := re.fullmatch(r"(\S+) < (\S+) <= (\S+)", part):
            holds &= X[span[2]].between(float(span[1]), float(span[3]), inclusive="right")
            continue
        name, operator, value = part.split(" ")
        value = float(value) if pd.api.types.is_numeric_dtype(X[name]) else value
        test = {"=": "eq", "!=": "ne", "<=": "le", ">": "gt"}[operator]
        holds &= getattr(X[name], test)(value) & X[name].notna()
    return holds.to_numpy()


@pytest.fixture
def people():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 80, 120).astype(float),
            "dose": rng.lognormal(size=120),
            "sex": rng.choice(["F", "M"], 120),
            "town": rng.choice(["Ayr", "Bath", "Cork"], 120),
            "smoker": rng.integers(0, 2, 120),
        }
    )
    y = 2.0 * X.age.between(30, 55) + (X.sex == "F") * (X.town != "Ayr") - X.smoker * (X.dose > 1)
    return X.mask(rng.random(X.shape) < 0.05), y + rng.normal(0, 0.1, 120)


def test_printed_rules_give_the_scores_on_new_rows_too(people):
    X, y = people
    new = X.assign(town=X.town[::-1].to_numpy(), age=X.age + 0.5)
    for fitted, method in (
        (regressor(max_degree=3).fit(X, y), "predict"),
        (classifier().fit(X, y > 1), "discriminant"),
    ):
        rules = fitted.rules_
        for rows in (X, new):
            by_hand = sum(rule.weight * applies(rule.rule, rows) for rule in rules.itertuples())
            assert getattr(fitted, method)(rows) == pytest.approx(by_hand + fitted.intercept_)
        covers = [applies(rule, X) for rule in rules.rule]
        assert list(rules.coverage) == pytest.approx([cover.mean() for cover in covers])
        assert len({cover.tobytes() for cover in covers}) == len(rules)
        assert not rules.rule.str.contains(
            r"not |sex !=|age <= \S+ and age|age > \S+ and age"
        ).any()


def test_a_range_reads_as_one():
    X = pd.DataFrame({"a": np.arange(9).repeat(3)})
    fitted = regressor().fit(X, X.a.between(3, 5) * 1.0)
    assert list(fitted.rules_.rule) == ["2 < a <= 5"]


def test_four_points_are_all_right():
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    fitted = classifier().fit(X, y)
    assert list(fitted.predict(X)) == y
    assert fitted.objective_ == pytest.approx(2)


def test_a_missing_cell_satisfies_neither_literal_and_the_slides_rule_abstains():
    X = pd.DataFrame({"vote": ["yes", "yes", "no", "no", None]})
    fitted = classifier(nu=1, threshold="zero").fit(X, ["a", "a", "b", "b", "a"])
    assert list(fitted.decide(X)) == ["a", "a", "b", "b", None]
    assert list(fitted.predict(X)) == ["a", "a", "b", "b", "a"]


def test_a_plain_binary_table_is_used_as_it_is():
    B = np.array([[0, 1], [1, np.nan], [1, 0]])
    np.testing.assert_array_equal(lp.Binarizer().fit_transform(B), B)


def test_ordered_categories_and_dates_get_thresholds():
    size = pd.Categorical(["S", "M", "L", "M"], ["S", "M", "L"], ordered=True)
    X = pd.DataFrame({"size": size, "day": pd.to_datetime(["2024-01-01"] * 2 + ["2024-01-02"] * 2)})
    binarizer = lp.Binarizer().fit(X)
    assert list(binarizer.get_feature_names_out()) == ["size > S", "size > M", "day > 2024-01-01"]
    assert binarizer.transform(X).tolist() == [[0, 0, 0], [1, 0, 0], [1, 1, 1], [1, 0, 1]]


@pytest.mark.parametrize("scale", [1e-300, 1e-6, 1, 1e9, 1e300])
def test_every_cut_separates_its_neighbours(scale):
    values = np.sort(np.random.default_rng(0).normal(size=40)) * scale
    values = np.r_[values, np.nextafter(values[-1], np.inf)]
    B = lp.Binarizer(max_cuts=None).fit_transform(values[:, None])
    assert B.sum(axis=1).tolist() == list(range(41))


def test_an_edited_model_comes_back(people):
    X, y = people
    fitted = regressor().fit(X, y)
    before, top = fitted.objective_, fitted.rules_.rule[0]
    model = fitted.to_pyomo()
    model.cap = pyo.Constraint(expr=pyo.inequality(-0.01, model.beta[top], 0.01))
    with pytest.raises(ValueError, match="Solve it"):
        fitted.from_pyomo(model)
    result = lp.solve(model)
    fitted.from_pyomo(model)
    assert fitted.objective_ == pytest.approx(result.objective)
    assert fitted.objective_ > before
    assert fitted.status_ == "feasible"
    assert fitted.predict(X) == pytest.approx([pyo.value(f) for f in model.f.values()])


@pytest.mark.parametrize(
    ("limit", "status"),
    [({"max_iter": 2}, "iteration_limit"), ({"time_limit": 1e-9}, "time_limit")],
)
def test_a_limit_leaves_a_usable_model_and_says_so(people, limit, status):
    X, y = people
    with pytest.warns(ConvergenceWarning, match=status):
        fitted = regressor(**limit).fit(X, y)
    assert fitted.status_ == status
    assert fitted.bound_ <= regressor().fit(X, y).objective_ < fitted.objective_
    penalty = 0.5 * fitted.rules_.weight.abs().sum()
    assert np.abs(fitted.predict(X) - y).sum() + penalty == pytest.approx(fitted.objective_)


@pytest.mark.parametrize(
    ("estimator", "y", "message"),
    [
        (classifier(), [1, 1, 1, 1], "one class"),
        (lp.LADClassifier(C=0.1), [0, 0, 1, 1], "unbounded"),
        (lp.LADClassifier(C=1, nu=0.5), [0, 0, 1, 1], "not both"),
        (classifier(nu=1.5), [0, 0, 1, 1], "nu must be"),
        (classifier(solver="nope"), [0, 0, 1, 1], "highs"),
        (classifier(pricing="ipopt"), [0, 0, 1, 1], "bnb"),
        (classifier(solver_options={"nope": 1}), [0, 0, 1, 1], "nope"),
        (classifier(), [0, np.nan, 1, 1], "position 1"),
        (regressor(), [0, 1, np.inf, 1], "position 2"),
        (regressor(penalty=-1), [0, 1, 2, 1], "penalty"),
    ],
)
def test_bad_input_is_named(estimator, y, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit([[0], [1], [2], [3]], y)


@pytest.mark.parametrize("make", [classifier, regressor])
def test_no_signal_and_constant_columns_warn(make):
    with pytest.warns(lp.ModelWarning, match="No rule is worth having"):
        make().fit([[0], [0], [1], [1]], [0, 1, 0, 1])
    with pytest.warns(lp.ModelWarning) as caught:
        fitted = make().fit(pd.DataFrame({"same": [7] * 4}), [0, 1, 0, 1])
    assert "'same'" in str(caught[0].message)
    assert len(set(fitted.predict(pd.DataFrame({"same": [7, 8]})))) == 1
