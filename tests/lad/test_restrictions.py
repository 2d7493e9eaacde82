import itertools

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")


def covered(B, conjunction):
    ones, zeros = list(conjunction.ones), list(conjunction.zeros)
    return (B[:, ones] == 1).all(axis=1) & (B[:, zeros] == 0).all(axis=1)


def case(seed, rows=40):
    rng = np.random.default_rng(seed)
    B = rng.integers(0, 2, (rows, 4)).astype(float)
    target = B[:, 0] * B[:, 1] - B[:, 2] * B[:, 3] + rng.normal(0, 0.3, rows)
    B[rng.random(B.shape) < 0.05] = np.nan
    return B, target, rng.integers(1, 3, rows)


@pytest.mark.parametrize("pricing", ["bnb", "highs"])
@pytest.mark.parametrize(
    "limits",
    [
        {"min_purity": 1},
        {"min_purity": 0.8, "min_coverage": 0.15},
        {"min_coverage": 0.3, "literal_cost": 0.02},
        {"directions": {0: -1, 2: -1}, "exclude": ["x2"]},
    ],
    ids=str,
)
def test_restricted_pricing_equals_the_filtered_enumeration(limits, pricing):
    for seed, degree in enumerate([2, 3, None] if pricing == "bnb" else [2]):
        B, target, weights = case(seed)
        y = target > 0

        def admissible(c, sign, B=B, y=y, weights=weights):
            mass = weights * covered(B, c)
            against = {*(c.ones if sign > 0 else c.zeros)} & {*limits.get("directions", ())}
            return (c.degree == 0 or not mass.any()) or (
                mass.sum() >= limits.get("min_coverage", 0) * weights.sum()
                and mass[y == (sign > 0)].sum() >= limits.get("min_purity", 0) * mass.sum() - 1e-9
                and not against
                and not ("exclude" in limits and 1 in c.ones + c.zeros)
            )

        every = lp.all_conjunctions(B, degree)
        sides = ([c for c in every if admissible(c, sign)] for sign in (1, -1))
        common = {"nu": 0.7, "literal_cost": limits.get("literal_cost", 0)}
        optimum = lp.solve(
            lp.margin_master(B, y, *sides, sample_weight=weights, **common)
        ).objective
        fitted = lp.LADClassifier(max_degree=degree, pricing=pricing, **common | limits)
        fitted.fit(B, y, weights)
        assert (fitted.status_, fitted.objective_) == ("optimal", pytest.approx(optimum, abs=1e-6))
        if "exclude" not in limits:
            rules = fitted.rules_
            assert all(map(admissible, rules.conjunction, np.sign(rules.weight)))


@pytest.mark.parametrize(
    "estimator",
    [
        lp.LADRegressor(penalty=0.3),
        lp.LADRegressor(loss="absolute", penalty=1, solver="cbc"),
        lp.LADRegressor(penalty=0.1, loss="huber", max_rules=6),
        lp.LADClassifier(nu=0.3),
        lp.LADClassifier(penalty=0.1, positive_class=False),
    ],
    ids=repr,
)
def test_monotone_holds_for_every_input_against_the_data(estimator):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"up": rng.normal(size=60), "down": rng.integers(0, 2, 60)})
    X["free"] = rng.normal(size=60)
    y = np.sin(3 * X.up) + X.down * X.free
    regress = isinstance(estimator, lp.LADRegressor)
    estimator.set_params(max_degree=2, max_cuts=4, directions={"up": 1, "down": -1})
    estimator.fit(X, y if regress else y > 0)
    score = estimator.predict if regress else estimator.discriminant
    new = pd.DataFrame(rng.normal(0, 2, (2000, 3)), columns=X.columns)
    new["free"] = new.free.mask(rng.random(2000) < 0.1)
    changes = []
    for column, sign in (("up", 1), ("down", -1)):
        change = sign * (score(new.assign(**{column: new[column] + rng.random(2000)})) - score(new))
        changes.extend(change)
    assert min(changes) >= -1e-12
    assert max(changes) > 1e-6


def test_a_budget_holds_and_the_bound_holds_against_the_best_subset():
    B, target, _ = case(0)
    options = {"penalty": 0.2, "signed": True, "loss": "absolute"}
    fitted = lp.LADRegressor(max_degree=1, max_rules=2, **options).fit(B, target)
    best = min(
        lp.solve(lp.lar_master(B, target, pair, **options)).objective
        for pair in itertools.combinations(lp.all_conjunctions(B, 1), 2)
    )
    assert (len(fitted.rules_), fitted.status_) == (2, "feasible")
    assert fitted.bound_ < best <= fitted.objective_ + 1e-7
    assert lp.solve(fitted.to_pyomo()).objective == pytest.approx(fitted.objective_)
    assert "at most" in fitted.summary()


@pytest.mark.parametrize(
    "options", [{}, {"nu": 0.5}, {"nu": 0.1, "loss": "squared_hinge"}], ids=str
)
def test_a_budget_is_shared_among_classes(options):
    B, target, _ = case(1, rows=120)
    y = np.digitize(target, [-0.4, 0.4])
    assert 3 <= len(lp.LADClassifier(max_degree=2, max_rules=7, **options).fit(B, y).rules_) <= 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"directions": {"nope": 1}}, "'nope'"),
        ({"directions": {"a": 2}}, r"\+1 or -1"),
        ({"directions": {"town": 1}}, "needs an order"),
        ({"exclude": "a"}, "list of columns"),
        ({"min_purity": 2}, "min_purity"),
        ({"max_rules": 0}, "max_rules"),
    ],
)
def test_bad_restrictions_are_named(options, message):
    X = pd.DataFrame({"a": range(6), "town": list("xyzxyz")})
    with pytest.raises(ValueError, match=message):
        lp.LADClassifier(**options).fit(X, [0, 0, 0, 1, 1, 1])
