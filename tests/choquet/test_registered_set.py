"""A constraint set that is added from outside, as docs/about/architecture.md says."""

import itertools

import numpy as np
import pyomo.environ as pyo
import pytest
from scipy.optimize import minimize

import lpmodels as lp
from lpmodels.choquet.models.sets import SETS


def belief(model, m, total):
    model.belief = pyo.Constraint(model.subsets, rule=lambda _, *T: m[T] >= 0)


@pytest.fixture(autouse=True)
def registered():
    lp.register_constraints("mine", belief)
    yield
    del SETS["mine"]


@pytest.mark.parametrize("k", [2, 3])
def test_it_is_obeyed_and_proved(ratings, tmp_path, k):
    X, y = ratings()
    sets = [T for size in range(1, k + 1) for T in itertools.combinations(X, size)]
    A = np.column_stack([X[list(T)].min(axis=1) for T in sets])

    def objective(v):
        z = A @ v[1:] - v[0]
        return np.logaddexp(0, np.where(y, -z, z)).sum() + v[1:].sum()

    bounds = [(None, None)] + [(0, None)] * len(sets)
    rival = minimize(objective, np.ones(len(bounds)), bounds=bounds, tol=1e-12)
    options = {"k": k, "penalty": 1, "threshold": "free", "scale": None}
    fitted = lp.ChoquisticClassifier(constraints="mine", **options).fit(X, y)
    assert (fitted.status_, fitted.objective_) == ("optimal", pytest.approx(rival.fun))
    assert min(fitted.capacity_.mobius.values()) > 0
    assert lp.ChoquisticClassifier(**options).fit(X, y).objective_ < rival.fun - 0.1
    lp.save(fitted, tmp_path / "model.json")
    assert lp.verify(lp.load(tmp_path / "model.json"), X, y).optimal


def test_tuning_and_verify_use_its_rows(ratings):
    X, y = ratings(rows=60)

    def only_b(model, m, total):
        for T in model.subsets:
            m[T].fix(0) if T != "b" else m[T].setlb(0)

    believed = lp.ChoquisticClassifier(constraints="mine", penalty=1).fit(X, y)
    lp.register_constraints("mine", only_b)
    assert {c.name: c.passed for c in lp.verify(believed, X, y).checks}["feasibility"] is False
    fitted = lp.ChoquisticClassifier(constraints="mine").fit(X, y)
    assert fitted.capacity_.mobius == {("b",): pytest.approx(1)}
    assert fitted.path_["size"].max() == 1
    assert lp.verify(fitted, X, y).optimal


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (lambda m, total: m["a"] >= 0.1, "Multiply each constant"),
        (lambda m, total: m["a"] ** 2 <= total, "must be linear"),
        (lambda m, total: m["a"] <= -0.1 * total, "not monotone"),
        (lambda m, total: sum(m.values()) >= 2 * total, "No capacity meets"),
    ],
)
def test_rows_that_describe_no_capacities_are_refused(ratings, row, message):
    def rows(model, m, total):
        model.row = pyo.Constraint(expr=row(m, total))

    lp.register_constraints("mine", rows)
    with pytest.raises(ValueError, match=message):
        lp.ChoquisticClassifier(constraints="mine", penalty=1).fit(*ratings())
    with pytest.raises(ValueError, match="other than"):
        lp.register_constraints("aii", rows)
