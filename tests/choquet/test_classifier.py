import warnings

import numpy as np
import pyomo.environ as pyo
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import check_estimator

from lpmodels import ChoquisticClassifier, ModelWarning, choquistic_model
from lpmodels.solvers.solve import solve

pytestmark = pytest.mark.filterwarnings("error::lpmodels.ModelWarning")


def test_the_objective_is_the_loss_of_the_predictions(ratings):
    X, y = ratings()
    fitted = ChoquisticClassifier(penalty=0.5, scale=None).fit(X, y)
    loss = log_loss(y, fitted.predict_proba(X), normalize=False)
    assert fitted.objective_ == pytest.approx(loss + 0.5 * fitted.gamma_)
    scores = fitted.gamma_ * (fitted.capacity_.choquet(X) - fitted.beta_)
    assert fitted.decision_function(X[["d", "c", "b", "a"]]) == pytest.approx(scores)


def test_an_additive_model_with_a_free_threshold_is_logistic_regression(ratings):
    X, y = ratings(rows=300)
    X = X[["a", "b"]]
    weights = np.where(y == 1, 0.01, 1)
    fitted = ChoquisticClassifier(k=1, penalty=0, scale="minmax").fit(X, y, weights)
    rival = LogisticRegression(C=np.inf, tol=1e-10).fit(X, y, weights)
    assert fitted.beta_ > 1
    assert fitted.decision_function(X) == pytest.approx(rival.decision_function(X), abs=1e-4)


@pytest.mark.parametrize("solver", ["newton", "ipopt"])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_weights_count_rows_on_any_scale(ratings, unit, solver):
    X, y = ratings()
    counts = np.random.default_rng(0).integers(0, 3, len(X))
    rows = np.repeat(np.arange(len(X)), counts)
    repeated = ChoquisticClassifier(penalty=1).fit(X.iloc[rows], y.iloc[rows])
    weighted = ChoquisticClassifier(penalty=unit, solver=solver).fit(X, y, counts * unit)
    assert weighted.status_ == "optimal"
    assert weighted.objective_ / unit == pytest.approx(repeated.objective_)


@pytest.mark.parametrize("constraints", ["orig", "ai", "aii"])
@pytest.mark.parametrize("form", ["convex", "paper"])
def test_the_solution_is_feasible_in_its_pyomo_model(ratings, violation, constraints, form):
    fitted = ChoquisticClassifier(constraints=constraints, form=form, penalty=0).fit(*ratings())
    assert fitted.status_ == {"convex": "optimal", "paper": "locally_optimal"}[form]
    model, objective = fitted.to_pyomo(), fitted.objective_
    assert violation(model) < 1e-9
    assert pyo.value(model.objective) == pytest.approx(objective)
    assert fitted.from_pyomo(model).objective_ == pytest.approx(objective)


def test_an_edited_model_comes_back(ratings):
    X, y = ratings()
    fitted = ChoquisticClassifier(penalty=1).fit(X, y)
    model, optimum = fitted.to_pyomo(), fitted.objective_
    model.d_counts = pyo.Constraint(expr=model.w["d"] >= 0.3 * model.gamma)
    with pytest.raises(ValueError, match="violate d_counts"):
        fitted.from_pyomo(model)
    result = solve(model)
    fitted.from_pyomo(model)
    assert fitted.capacity_("d") == pytest.approx(0.3, abs=1e-5)
    assert fitted.objective_ == pytest.approx(result.objective)
    assert fitted.status_ == "feasible"
    assert fitted.bound_ <= optimum < fitted.objective_

    model.w["a"] = -1
    with pytest.raises(ValueError, match="not monotone"):
        fitted.from_pyomo(model)
    for other in (choquistic_model(X[["a", "b"]], y), choquistic_model(X, y, k=1), None):
        with pytest.raises(ValueError, match="not the estimator's model"):
            fitted.from_pyomo(other)


def test_alternating_admits_that_it_stalls(table, violation):
    X, y = table("monotone/esl")
    options = {"constraints": "ai", "penalty": 0, "scale": None}
    with pytest.warns(ConvergenceWarning, match="heuristic"):
        fitted = ChoquisticClassifier(solver="alternating", **options).fit(X, y)
    with pytest.warns(ConvergenceWarning, match="not proved"):
        first = ChoquisticClassifier(solver="alternating", max_iter=1, **options).fit(X, y)
    optimum = ChoquisticClassifier(**options).fit(X, y).objective_
    assert (fitted.status_, first.status_) == ("stalled", "iteration_limit")
    assert fitted.bound_ <= optimum < fitted.objective_ < first.objective_
    assert violation(fitted.to_pyomo()) < 1e-9


def test_alternating_is_optimal_where_alpha_has_no_choice(ratings):
    X, y = ratings()
    fitted = ChoquisticClassifier(constraints="ai", solver="alternating").fit(X[["b", "c"]], y)
    assert fitted.status_ == "optimal"
    assert fitted.objective_ == pytest.approx(
        ChoquisticClassifier().fit(X[["b", "c"]], y).objective_
    )


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"time_limit": 1e-6}, "time_limit"),
        ({"time_limit": 1e-6, "constraints": "ai", "solver": "alternating"}, "time_limit"),
        ({"time_limit": 1e-6, "solver": "ipopt"}, "time_limit"),
        ({"max_iter": 1}, "iteration_limit"),
        ({"max_iter": 2, "solver": "ipopt"}, "iteration_limit"),
    ],
)
def test_a_limit_leaves_a_usable_model(ratings, options, status):
    X, y = ratings()
    with pytest.warns(ConvergenceWarning, match="not proved"):
        fitted = ChoquisticClassifier(**options).fit(X, y)
    assert fitted.status_ == status
    assert fitted.capacity_.is_monotone()
    assert fitted.score(X, y) > 0.6


def test_separable_data_gives_a_warning_and_a_finite_model(table):
    X, y = table("monotone/cpu")
    with pytest.warns(ModelWarning, match="separable.*penalty"):
        fitted = ChoquisticClassifier(penalty=0, scale=None).fit(X, y)
    assert fitted.status_ == "unbounded"
    assert np.isfinite(fitted.predict_proba(X)).all()
    assert fitted.score(X, y) == 1


def test_a_criterion_that_decides_some_rows_is_named(ratings):
    X, y = ratings()
    with pytest.warns(ModelWarning, match="partly separable: 'prize'"):
        ChoquisticClassifier(penalty=0).fit(X.assign(prize=y * (X.d == 1)), y)


@pytest.mark.parametrize("threshold", ["bounded", "free"])
def test_gamma_of_zero_is_said_and_never_nan(ratings, threshold):
    X, y = ratings()
    with pytest.warns(ModelWarning, match="no signal.*undefined"):
        fitted = ChoquisticClassifier(penalty=1000, threshold=threshold).fit(X, y)
    assert (fitted.gamma_, fitted.beta_, fitted.status_) == (0, 0.5, "optimal")
    share = y.mean() if threshold == "free" else 0.5
    assert fitted.predict_proba(X)[:, 1] == pytest.approx(np.full(len(X), share))
    assert "no criterion matters" in fitted.summary()


def test_no_signal_with_a_positive_gamma():
    X, y = [[0.0]] * 4 + [[1.0]] * 4, [0, 0, 0, 1] * 2
    with pytest.warns(ModelWarning, match="no signal.*class shares"):
        assert ChoquisticClassifier(penalty=0, threshold="bounded").fit(X, y).gamma_ > 0


def test_a_constant_column_changes_nothing(ratings):
    X, y = ratings()
    with pytest.warns(ModelWarning, match="Constant.*'flat', 'empty'"):
        fitted = ChoquisticClassifier().fit(X.assign(flat=7, empty=np.nan), y)
    assert fitted.objective_ == pytest.approx(ChoquisticClassifier().fit(X, y).objective_)
    assert fitted.capacity_.shapley()[["flat", "empty"]].tolist() == [0, 0]


def test_the_summary_speaks_in_the_table_s_names(ratings):
    X, y = ratings(rows=600)
    raw = X.assign(a=100 - 30 * X.a).rename(columns={"a": "price", "b": "comfort"})
    fitted = ChoquisticClassifier().fit(raw, np.where(y, "sold", "kept"))
    assert fitted.objective_ == pytest.approx(ChoquisticClassifier().fit(X, y).objective_)
    lines = [" ".join(line.split()) for line in fitted.summary().splitlines()]
    shapley = fitted.capacity_.shapley()["price"]
    index = fitted.capacity_.interaction(["price", "comfort"])
    assert "class sold" in lines[0]
    assert "criterion Shapley value on the data what raises class sold" in lines
    price = next(line for line in lines if line.startswith(f"price {shapley:.3f} "))
    assert price.endswith("lower values (inferred)")
    assert f"price & comfort +{index:.3f} complements" in lines
    assert lines[-1] == "status optimal"


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({}, [1, 1, 1], "one class"),
        ({}, ["a", "b", "c"], "3 classes with no order"),
        ({"positive_class": 2}, [0, 1, 0], "positive_class"),
        ({"positive_class": 0, "class_order": [0, 1]}, [0, 1, 0], "last in class_order"),
        ({}, [0, 1, np.nan], "missing"),
        ({}, [0, 1, np.inf], "infinity"),
        ({"solver": "highs"}, [0, 1, 0], "ipopt"),
        ({"solver": "alternating"}, [0, 1, 0], "constraints='ai'"),
        ({"constraints": "orig"}, [0, 1, 0], "On 20 criteria.*limit"),
        ({"time_limit": -1}, [0, 1, 0], "time_limit"),
    ],
)
def test_bad_input_is_named(options, y, message):
    with pytest.raises(ValueError, match=message):
        ChoquisticClassifier(**options).fit(np.arange(60).reshape(3, 20), y)


def test_scikit_learn_checks():
    with warnings.catch_warnings(action="ignore", category=ModelWarning):
        check_estimator(ChoquisticClassifier(), on_skip=None)
