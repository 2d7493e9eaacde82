"""What users expect of all three estimators alike."""

import pickle
import sqlite3

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

import lpmodels as lp

rng = np.random.default_rng(0)
DAYS = rng.permutation(400)[:150]
X = pd.DataFrame(
    {
        "plan": rng.choice(["basic", "plus", "pro"], 150),
        "calls": rng.integers(0, 6, 150),
        "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(DAYS, "D"),
        "dose": pd.Categorical(rng.choice([1e-5, 0.1 + 0.2, 3.0], 150)),
    }
)
SPEND = 2 * (X.plan == "pro") + X.calls / 2 + DAYS / 200 + (X.dose == 1e-5) + rng.normal(0, 1, 150)
LEFT = SPEND.gt(SPEND.quantile(0.7))


@pytest.fixture(
    scope="module",
    params=[
        (lp.LADClassifier(), LEFT),
        (lp.LADClassifier(nu="auto", max_degree=1), LEFT),
        (lp.LADRegressor(), SPEND),
        (lp.ChoquisticClassifier(k="auto"), LEFT),
    ],
    ids=["logistic", "margin", "regressor", "choquistic"],
)
def tuned(request):
    estimator, y = request.param
    return clone(estimator).fit(X, y), y


def test_the_tuned_parameters_fit_the_same_model(tuned):
    fitted, y = tuned
    again = type(fitted)(**fitted.best_params_).fit(X, y)
    assert again.path_.empty
    pd.testing.assert_frame_equal(again.explain(X), fitted.explain(X))
    assert fitted.path_.query("chosen").params.item() == fitted.best_params_
    other = fitted.path_.query("not chosen").params.iloc[0]
    assert type(fitted)(**other).fit(X, y).best_params_ == other != fitted.best_params_


def test_dates_as_text_or_objects_are_dates(tuned):
    fitted, y = tuned
    for joined in (X.joined.dt.strftime("%Y-%m-%d"), X.joined.dt.date):
        again = type(fitted)(**fitted.best_params_).fit(X.assign(joined=joined), y)
        assert again.objective_ == pytest.approx(fitted.objective_)


def test_an_unknown_category_warns(tuned):
    with pytest.warns(lp.ModelWarning, match="'plan'.*does not know.*'basic plus'"):
        tuned[0].predict(X.assign(plan=X.plan.replace("basic", "basic plus")))


def test_a_column_that_was_left_out_is_not_needed(tuned):
    fitted, y = tuned
    with pytest.warns(lp.ModelWarning, match="left out"):
        wider = type(fitted)(**fitted.best_params_).fit(X.assign(id=range(150), flat=1), y)
    assert np.array_equal(wider.predict(X), fitted.predict(X))
    assert lp.verify(wider, X, y).ok
    with pytest.raises(ValueError, match=r"lacks.*'calls'"):
        wider.predict(X.drop(columns="calls"))


def test_rows_as_dicts(tuned):
    fitted, _ = tuned
    assert np.array_equal(fitted.predict(X[:3].to_dict("records")), fitted.predict(X[:3]))
    with pytest.raises(ValueError, match="one row is"):
        fitted.predict(X.iloc[0])


def test_sql_knows_categories_that_are_fractions(tuned):
    fitted, database = tuned[0], sqlite3.connect(":memory:")
    X.astype({"dose": float}).to_sql("people", database)
    scores = database.execute(f"SELECT {fitted.to_sql(output='score')} FROM people").fetchall()
    database.close()
    assert np.ravel(scores) == pytest.approx(fitted.explain(X).sum(axis=1))


def test_a_report_refuses_other_data(tuned, tmp_path):
    fitted, y = tuned
    with pytest.raises(ValueError, match="of the fit"):
        lp.write_report(fitted, X, np.roll(y, 1), tmp_path / "report.html")


def test_a_failed_fit_leaves_no_part_of_the_last(tuned):
    fitted, y = tuned
    again = type(fitted)(**fitted.best_params_).fit(X, y)
    with pytest.raises(ValueError, match="149 values"):
        again.fit(X, y[1:])
    assert not hasattr(again, "objective_")
    with pytest.raises(NotFittedError):
        again.predict(X)
    assert len(pickle.dumps(again)) < 3000  # so it holds no training rows


def test_a_saved_model_keeps_the_cut_of_its_fit(tmp_path):
    fitted = lp.LADClassifier(nu=0.8, max_degree=1, class_weight=None).fit(X, LEFT)
    lp.save(fitted.set_params(threshold="zero"), tmp_path / "model.json")
    assert lp.load(tmp_path / "model.json").cut_ == fitted.cut_ != 0


def test_a_heavier_class_is_predicted_more_often():
    weights = [None, {True: 2}, {True: 10}]
    fits = [lp.LADClassifier(max_degree=1, class_weight=w).fit(X, LEFT) for w in weights]
    assert np.diff([fit.predict(X).sum() for fit in fits]).min() > 0
    assert np.array_equal(fits[0].predict(X), fits[0].predict_proba(X)[:, 1] > 0.5)


@pytest.mark.parametrize(
    ("given", "loss"),
    [({"quantile": 0.9}, "quantile"), ({"delta": 3}, "huber"), ({"loss": "absolute"}, "absolute")],
)
def test_a_loss_follows_its_own_parameter(given, loss):
    fitted = lp.LADRegressor(penalty=1, literal_cost=0, max_degree=1, gap=1e-6, **given).fit(
        X, SPEND
    )
    assert (fitted.loss_, fitted.delta_) == (loss, given.get("delta"))
    B, options = fitted.binarizer_.transform(X), {"penalty": 1, "signed": True, **given}
    optimum = pytest.approx(fitted.objective_, rel=1e-5)
    model = lp.lar_master(B, SPEND, lp.all_conjunctions(B, 1), **options)
    assert lp.solve(model, "ipopt").objective == optimum
    pricer = lp.ConjunctionPricer(B, max_degree=1)
    assert lp.generate_columns(lp.LARMaster(B, SPEND, **options), pricer).objective == optimum


@pytest.mark.parametrize(
    ("estimator", "y"),
    [
        (lp.LADClassifier(nu=0.6), LEFT),
        (lp.LADClassifier(penalty=3), LEFT),
        (lp.LADRegressor(penalty=3.3), SPEND),
        (lp.LADRegressor(penalty=3.3, signed=False), SPEND),
    ],
)
def test_an_interior_point_leaves_no_junk_rules(estimator, y):
    fitted = clone(estimator).set_params(max_degree=1, solver=" IPOPT").fit(X, y)
    assert (fitted.solver_, lp.verify(fitted, X, y).optimal) == ("ipopt", True)
    assert fitted.rules_.weight.abs().min() > 1e-6
    if fitted.loss_ != "hinge":  # there, a rule and its complement may each be needed for (3)
        covers = (fitted.explain(X) != 0).to_numpy(float)[:, : len(fitted.rules_)]
        assert np.linalg.matrix_rank(covers) == len(fitted.rules_)


def test_every_general_solver_gets_the_same_problem():
    fits = [
        lp.LADClassifier(nu="auto", max_degree=1, solver=s).fit(X, LEFT) for s in ("highs", "ipopt")
    ]
    assert fits[0].best_params_ == fits[1].best_params_


def test_mistakes_name_their_cure(tmp_path):
    fitted = lp.LADRegressor(penalty=5, max_degree=1).fit(X, SPEND)
    search = GridSearchCV(fitted, {"penalty": [5]}, cv=2).fit(X, SPEND)
    for cure, call in {
        "to_pyomo": lambda: lp.solve(fitted),
        "ConcreteModel, not str": lambda: lp.export("a.lp", fitted.to_pyomo()),
        "best_estimator_": lambda: lp.save(search, tmp_path / "a.json"),
        "LADRegressor": lambda: lp.LADClassifier().fit(X, SPEND),
        "y == ": lambda: lp.margin_master([[0], [1]], ["a", "b"], [], [], nu=1),
        "different losses": lambda: lp.LADRegressor(quantile=0.9, delta=1).fit(X, SPEND),
    }.items():
        with pytest.raises(ValueError, match=cure):
            call()


@pytest.mark.parametrize("kind", [lp.Binarizer, lp.CriteriaScaler])
def test_a_transformer_forgets_its_last_fit_too(kind):
    transformer = kind().fit(X, LEFT)
    with pytest.raises(ValueError, match="infinity"):
        transformer.fit(pd.DataFrame({"other": [0, np.inf]}))
    with pytest.raises(NotFittedError):
        transformer.transform(X)
