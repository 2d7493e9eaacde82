"""fit_pyomo against the same edit over all terms. LPMODELS_CASES sets how many."""

import os
import pickle

import numpy as np
import pyomo.environ as pyo
import pytest
from sklearn.exceptions import ConvergenceWarning

import lpmodels as lp
from lpmodels.choquet.engines.choose import fitted_model

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def edit(model, seed):
    rng, kind = np.random.default_rng(seed), seed % 6
    i, j = sorted(rng.choice(list(model.criteria), 2, replace=False).tolist())
    rows = rng.choice(len(model.rows), 6, replace=False).tolist()
    difference = sum(model.utility[r] * (-1) ** n for n, r in enumerate(rows))
    if kind == 0:
        model.parity = pyo.Constraint(expr=difference == 0)
    elif kind == 1:
        model.share = pyo.Constraint(expr=model.shapley[i] >= 0.55 * model.gamma)
    elif kind == 2:  # no single criterion interacts, so the first master is infeasible
        model.joint = pyo.Constraint(expr=rng.choice([-1, 1]) * model.interaction[i, j] >= 1)
    elif kind == 3:
        model.excess = pyo.Var()
        model.measured = pyo.Constraint(expr=model.excess == difference)
        model.objective.expr += model.excess**2 - 30
    elif kind == 4:
        model.objective.expr -= 0.4 * model.shapley[j] + 0.1 * model.extra_criteria
    else:
        model.penalty = rng.choice([0.1, 2])
        model.gamma.setub(4)
    return model


NO_WIDTH = pytest.param(204, marks=pytest.mark.slow)  # single criteria allow only gamma = 0
DRIFT = pytest.param(888, marks=pytest.mark.slow)  # phase 1 has optima at any distance


@pytest.mark.parametrize(
    "seed", [*range(int(os.environ.get("LPMODELS_CASES", 12))), NO_WIDTH, DRIFT]
)
def test_generated_terms_reach_the_optimum_over_all_terms(grades, violation, seed):
    rng = np.random.default_rng(seed)
    X, y = grades(seed, 40, rng.choice([2, 2, 3]))
    options = {"constraints": "minmax", "k": 3 + seed % 2, "interaction_cost": rng.choice([0, 0.2])}
    options["threshold"] = str(rng.choice(["bounded", "free"]))
    full = lp.solve(edit(lp.choquistic_model(X, y, penalty=0.5, **options), seed), "ipopt")
    fitted = lp.ChoquisticClassifier(scale=None, penalty=0.5, **options).fit(X, y)
    model = fitted_model(fitted._problem, fitted._problem.equal_weights(), True)  # no interaction
    before = model.alpha.get_values()
    fitted.set_params(pricing="highs" if seed % 12 in (6, 7) else "bnb").fit_pyomo(
        edit(model, seed)
    )
    assert (fitted.status_, fitted.objective_) == (
        "optimal",
        pytest.approx(full.objective, abs=1e-4),
    )
    rounds = fitted._fitted.fit.history
    assert max(each.bound for each in rounds) <= full.objective + 1e-6
    assert (rounds[0].objective == np.inf) == (seed % 6 == 2)
    assert model.alpha.get_values() == before
    again = fitted.to_pyomo()
    assert violation(again) < 1e-6
    assert pyo.value(again.objective) == pytest.approx(fitted.objective_)
    assert lp.solve(again, "ipopt").objective == pytest.approx(fitted.objective_)


@pytest.mark.slow
def test_an_edit_that_leaves_a_middle_class_no_room(grades):
    """No capacity but zero meets this parity row, and the thresholds lie between 0 and gamma."""
    X, y = grades(156, 40, 3)
    options = {"constraints": "minmax", "k": 3, "threshold": "bounded"}
    fitted = lp.ChoquisticClassifier(scale=None, penalty=0.5, **options).fit(X, y)
    model = fitted_model(fitted._problem, fitted._problem.equal_weights(), True)
    with pytest.raises(ValueError, match="no room for the class"):
        fitted.fit_pyomo(edit(model, 156))


@pytest.mark.parametrize("constraints", ["orig", "ai", "aii", "observed", "minmax"])
def test_the_edit_is_kept_and_reported(ratings, tmp_path, constraints):
    X, y = ratings()
    fitted = lp.ChoquisticClassifier(constraints=constraints, penalty=1).fit(X, y)
    model, optimum = fitted.to_pyomo(), fitted.objective_
    assert lp.verify(fitted.fit_pyomo(model), X, y).optimal
    model.gentle = pyo.Constraint(rule=lambda m: m.utility[len(m.rows) - 1] <= 2)
    fitted.fit_pyomo(model)
    assert fitted.objective_ == pytest.approx(lp.solve(fitted.to_pyomo()).objective)
    assert fitted.status_ == "optimal" and fitted.bound_ > optimum + 1
    assert "added gentle" in pickle.loads(pickle.dumps(fitted)).summary()
    lp.save(fitted, tmp_path / "model.json")
    loaded = lp.load(tmp_path / "model.json")
    assert "added gentle" in loaded.summary()
    passed = {check.name: check.passed for check in lp.verify(loaded, X, y).checks}
    assert (passed["objective"], passed["edit"], passed["optimality"]) == (True, None, None)
    assert not hasattr(fitted.fit(X, y).to_pyomo(), "gentle")


def add(model, row):
    model.extra = pyo.Constraint(expr=row)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: add(m, m.alpha["a"] <= 1), "extra binds the weights"),
        (lambda m: m.alpha["a"].fix(1), "alpha binds the weights"),
        (lambda m: m.alpha["a"].setub(1), "alpha binds the weights"),
        (lambda m: setattr(m.gamma, "domain", pyo.NonNegativeIntegers), "integer"),
        (lambda m: add(m, m.shapley["a"] * m.gamma == 1), "convex"),
        (lambda m: add(m, m.shapley["a"] <= -1), "infeasible"),
        (lambda m: m.normalised.deactivate(), "normalised"),
        (lambda m: m.objective.deactivate(), "objective"),
    ],
)
def test_a_refused_edit_changes_nothing(ratings, change, message):
    fitted = lp.ChoquisticClassifier(k=3, penalty=1).fit(*ratings(rows=40))
    model, before = fitted.to_pyomo(), fitted.summary()
    change(model)
    with pytest.raises(ValueError, match=message):
        fitted.fit_pyomo(model)
    assert fitted.summary() == before


def test_a_model_of_other_rows_is_refused(ratings):
    ours, other = (lp.ChoquisticClassifier(penalty=1).fit(*ratings(seed)) for seed in (0, 1))
    with pytest.raises(ValueError, match="Start from to_pyomo"):
        ours.fit_pyomo(other.to_pyomo())


@pytest.mark.parametrize("options", [{}, {"k": 3}, {"k": 3, "more_important": [("d", "b")]}])
def test_the_plain_route_reaches_the_same_optimum(ratings, options):
    X, y = ratings()
    quick, plain = (
        lp.ChoquisticClassifier(penalty=1, warm=warm, **options).fit(X, y) for warm in (True, False)
    )
    assert (quick.solver_, plain.solver_) == ("newton", "ipopt")
    assert plain.objective_ == pytest.approx(quick.objective_)
    assert lp.verify(plain, X, y).optimal
    with pytest.warns(ConvergenceWarning):
        assert plain.set_params(max_iter=1).fit(X, y).bound_ <= quick.objective_
