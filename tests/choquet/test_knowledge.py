import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from lpmodels import ChoquisticClassifier, choquistic_model, load, save, solve, verify

# The data says the opposite of each.
KNOWN = {
    "more_important": [("d", "b"), ("a", "c", 0.1)],
    "complements": [("b", "c", 0.05)],
    "substitutes": [("a", "b")],
}


def assert_known(mu):
    shapley, pairs = mu.shapley(), mu.interactions()
    assert shapley.d >= shapley.b - 1e-8 and shapley.a >= shapley.c + 0.1 - 1e-8
    assert pairs.b.c >= 0.05 - 1e-8 and pairs.a.b <= 1e-8
    assert mu.is_monotone()


@pytest.mark.parametrize("penalty", [0, 0.5])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"constraints": "ai", "solver": "ipopt"},
        {"constraints": "orig", "k": 3},
        {"constraints": "minmax", "k": 4, "interaction_cost": 0.2, "threshold": "free"},
        {"constraints": "minmax", "k": 3, "solver": "ipopt"},
    ],
)
def test_statements_hold_at_a_proved_optimum(ratings, violation, options, penalty):
    X, y = ratings()
    options = {"threshold": "bounded"} | options | {"penalty": penalty}
    if not penalty:
        options.pop("interaction_cost", None)  # which is a share of the penalty
    plain = ChoquisticClassifier(scale=None, **options).fit(X, y)
    fitted = ChoquisticClassifier(scale=None, **options, **KNOWN).fit(X, y)
    assert_known(fitted.capacity_)
    assert fitted.status_ == "optimal" and fitted.bound_ > plain.objective_ + 1
    assert violation(fitted.to_pyomo()) < 1e-7
    options.pop("solver", None)
    reference = solve(choquistic_model(X, y, **options, **KNOWN), "ipopt").objective
    assert (fitted.objective_, fitted.bound_) == pytest.approx((reference,) * 2, rel=1e-5)


def test_statements_survive_tuning_a_limit_and_saving(grades, tmp_path):
    X, y = grades()
    fitted = ChoquisticClassifier(k="auto", **KNOWN).fit(X, y)
    assert fitted.status_ == "optimal" and fitted.path_.k.min() == 2
    optimum = fitted.objective_
    save(fitted, tmp_path / "model.json")
    early = load(tmp_path / "model.json").set_params(max_iter=1)
    with pytest.warns(ConvergenceWarning, match="not proved"):
        assert early.fit(X, y).bound_ <= optimum < early.objective_
    assert_known(fitted.capacity_)
    assert_known(early.capacity_)


def test_a_milp_prices_statements_too(ratings):
    options = {
        "k": 3,
        "penalty": 1,
        "more_important": [("d", "b")],
        "substitutes": [("a", "d", 0.1)],
    }
    own, milp = (
        ChoquisticClassifier(pricing=name, **options).fit(*ratings(rows=40))
        for name in ("bnb", "highs")
    )
    assert (milp.status_, milp.objective_) == ("optimal", pytest.approx(own.objective_))


def test_two_criteria_can_be_made_equal(ratings):
    fitted = ChoquisticClassifier(more_important=[("b", "d"), ("d", "b")]).fit(*ratings())
    shapley = fitted.capacity_.shapley()
    assert fitted.status_ == "optimal" and shapley.b == pytest.approx(shapley.d, abs=1e-6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"more_important": [("a", "z")]}, "names 'z'"),
        ({"more_important": ("a", "b")}, "two different column names"),
        ({"complements": "ab"}, "list of pairs"),
        ({"complements": [("a", "b", -1)]}, "margin"),
        ({"complements": [("a", "b", 0.1)], "substitutes": [("b", "a")]}, "contradicts"),
        ({"complements": [("a", "b", 0.1)], "k": 1}, "No 1-additive"),
        ({"complements": [("a", "b")], "constraints": "observed"}, "takes no statements"),
    ],
)
def test_bad_statements_are_refused(ratings, options, message):
    with pytest.raises(ValueError, match=message):
        ChoquisticClassifier(**options).fit(*ratings())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(12))
def test_on_nearly_separable_rows_a_fit_ends_and_claims_what_verify_confirms(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (25, 3))
    y = X @ rng.random(3) > 2.2
    X[0], y[:2] = X[1], (True, False)
    options = {"k": 1 + seed % 2, "penalty": [0, 1e-6][seed // 6], "threshold": "free"}
    fitted = ChoquisticClassifier(more_important=[("x1", "x2", 0.1)], max_iter=2000, **options)
    assert fitted.fit(X, y, np.full(25, 100)).status_ != "iteration_limit"
    assert verify(fitted, X, y, sample_weight=np.full(25, 100)).ok
