"""An OR of ANDs is held to enumeration of rule sets, which uses no solver."""

import sqlite3
from itertools import combinations

import highspy
import numpy as np
import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.lad.engines import cover, swaps
from lpmodels.lad.folds import RuleFolds
from lpmodels.solvers.result import Status
from lpmodels.tuning.search import Stopped


def case(seed, rows=40, columns=5):
    rng = np.random.default_rng(seed)
    B = rng.integers(0, 2, (rows, columns)).astype(float)
    y = (B[:, 0] * B[:, 1] + B[:, 2] * (1 - B[:, 3]) > 0) != (rng.random(rows) < 0.25)
    B[rng.random(B.shape) < 0.05 * (seed % 2)] = np.nan
    return B, y, rng.integers(1, 4, rows) if seed % 3 else rng.uniform(0.5, 2, rows)


def covers(B, degree):
    every = lp.all_conjunctions(B, degree)[:-1]
    holds = [(B[:, c.ones] == 1).all(axis=1) & (B[:, c.zeros] == 0).all(axis=1) for c in every]
    return np.array(holds), np.array([c.degree for c in every])


def least_loss(holds, charges, y, costs, most):
    sets = (list(s) for k in range(most + 1) for s in combinations(range(len(holds)), k))
    counts = [(holds[chosen].sum(axis=0), charges[chosen].sum()) for chosen in sets]
    return min(costs @ np.where(y, count == 0, count) + charge for count, charge in counts)


@pytest.mark.parametrize("seed", range(16))
def test_the_rule_set_is_the_best_of_all(seed):
    B, y, weights = case(seed)
    options = [{}, {"class_weight": {True: 2.5}}, {"min_purity": 0.7}, {"min_coverage": 0.2}][
        seed % 4
    ]
    charges = {"penalty": 1, "literal_cost": 0.25} if seed % 5 == 0 else {}
    fitted = lp.LADClassifier(loss="hamming", max_rules=3, max_degree=2, **options, **charges)
    fitted.fit(B, y, weights)
    holds, degrees = covers(B, 2)
    allowed = holds @ weights >= options.get("min_coverage", 0) * weights.sum()
    allowed &= holds @ (weights * y) >= options.get("min_purity", 0) * (holds @ weights) - 1e-9
    costs = weights * np.where(y, options.get("class_weight", {True: 1})[True], 1)
    optimum = least_loss(holds[allowed], bool(charges) * (1 + degrees[allowed] / 4), y, costs, 3)
    assert (fitted.status_, fitted.objective_) == ("optimal", pytest.approx(optimum))
    assert (fitted.history_.bound <= optimum + 1e-6).all()
    assert lp.verify(fitted, B, y, sample_weight=weights).optimal
    assert lp.solve(fitted.to_pyomo()).objective == pytest.approx(optimum)


def planted(rows=400):
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 10, (rows, 4)), columns=list("abcd"))
    return X, (X.a > 4) & (X.b <= 6) | (X.c > 7) & (X.d > 2)


@pytest.mark.filterwarnings("ignore:The fit stopped")
@pytest.mark.parametrize("seed", range(8))
def test_without_time_for_the_lp_no_swap_improves_the_rule_set(seed, monkeypatch):
    monkeypatch.setattr(cover, "_SECONDS_A_ROW", np.inf)
    B, y, weights = case(seed)
    fitted = lp.LADClassifier(loss="hamming", max_rules=3, max_degree=2, time_limit=1e6)
    fitted.fit(B, y, weights)
    assert (fitted.status_, fitted.bound_) == ("time_limit", 0)
    assert lp.verify(fitted, B, y, sample_weight=weights).ok
    holds = covers(B, 2)[0]
    tests = fitted.binarizer_.transform(B)
    own = np.array(
        [
            (tests[:, c.ones] == 1).all(axis=1) & (tests[:, c.zeros] == 0).all(axis=1)
            for c in fitted.rules_.conjunction
        ]
    )
    for rule in own:
        counts = own.sum(axis=0) - rule + holds
        assert (np.where(y, counts == 0, counts) @ weights >= fitted.objective_ - 1e-9).all()


@pytest.mark.filterwarnings("ignore:The fit stopped")
@pytest.mark.parametrize(
    "given", [{}, {"max_rules": 2}, {"min_purity": 1}, {"min_purity": 0.9, "max_degree": 3}]
)
def test_a_clock_that_has_run_out_still_gives_rules(given, monkeypatch):
    monkeypatch.setattr(swaps, "_LEAST_SECONDS", 0.0)
    X, y = planted()
    fitted = lp.LADClassifier(loss="hamming", time_limit=1e-9, **given).fit(X, y)
    assert fitted.history_.empty and (fitted.predict(X) == y).all()


def test_ctrl_c_before_the_lp_keeps_the_rules(monkeypatch):
    def interrupt(*args, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(cover, "ModelMaster", interrupt)
    X, y = planted()
    with pytest.warns(Warning, match="interrupted"):
        fitted = lp.LADClassifier(loss="hamming", penalty=1, max_degree=2).fit(X, y)
    assert fitted.status_ == "interrupted" and (fitted.predict(X) == y).all()


def test_tuning_that_had_time_for_degree_1_alone_takes_degree_2(monkeypatch):
    def path(self, order, earlier, whole=RuleFolds.path):
        if order > 1:
            raise Stopped(Status.TIME_LIMIT)
        return whole(self, order, earlier)

    monkeypatch.setattr(RuleFolds, "path", path)
    X, y = planted()
    fitted = lp.LADClassifier(loss="hamming").fit(X, y)
    assert fitted.max_degree_ == 2 and not fitted.path_.chosen.any()
    assert (fitted.predict(X) == y).all()


@pytest.mark.parametrize(("solver", "pricing"), [("highs", "bnb"), ("cbc", "highs")])
def test_the_model_over_all_conjunctions_agrees(solver, pricing):
    B, y, _ = case(1, rows=30, columns=4)
    whole = lp.cover_master(B, y, lp.all_conjunctions(B, 3), max_rules=1)
    for most in (1, 4):
        whole.max_rules = most
        fitted = lp.LADClassifier(
            loss="hamming", max_rules=most, max_degree=3, solver=solver, pricing=pricing
        ).fit(B, y)
        assert (fitted.solver_, fitted.status_) == (solver, "optimal")
        assert fitted.objective_ == pytest.approx(lp.solve(whole).objective)
        assert fitted.from_pyomo(whole).status_ == "optimal"


@pytest.mark.parametrize(
    "row", [0, 1, *(pytest.param(i, marks=pytest.mark.slow) for i in (2, 3, 4))]
)
def test_reference_optimum(row, optima, table):
    known = optima[optima.problem == "hamming"].iloc[row]
    options = {name: int(x) for name, x in (pair.split("=") for pair in known.parameters.split())}
    X, y = table(known.data)
    fitted = lp.LADClassifier(loss="hamming", positive_class=known.positive, **options).fit(X, y)
    assert (fitted.status_, fitted.objective_) == ("optimal", pytest.approx(float(known.optimum)))
    assert row > 1 or lp.verify(fitted, X, y).optimal


@pytest.mark.filterwarnings("ignore:No pure pattern")
@pytest.mark.parametrize("seed", range(4))
def test_pure_patterns_are_the_fewest_that_cover_the_class(seed):
    B, y, _ = case(2 * seed, rows=14)
    fitted = lp.LADClassifier(loss="hamming", min_purity=1, max_degree=3).fit(B, y)
    holds = covers(B, 3)[0]
    pure = np.unique(holds[~holds[:, ~y].any(axis=1)], axis=0)
    assert fitted.status_ == "optimal"
    assert (fitted.predict(B) == pure.any(axis=0)).all()
    fewer = combinations(pure, len(fitted.rules_) - 1)
    assert not any((np.any(chosen, axis=0) == pure.any(axis=0)).all() for chosen in fewer)


def test_rows_that_no_pure_pattern_covers_are_counted():
    with pytest.warns(lp.ModelWarning, match="covers 1 rows"):
        lp.LADClassifier(loss="hamming", min_purity=1, max_degree=1).fit([[0], [0], [1]], [0, 1, 1])


def test_it_prints_saves_and_exports_like_any_other(tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 10, (200, 3)), columns=list("abc"))
    y = np.where((X.a > 4) & (X.b <= 6) | (X.c > 8), "bad", "good")
    fitted = lp.LADClassifier(loss="hamming", max_rules=3, positive_class="bad").fit(X, y)
    lp.save(fitted, tmp_path / "m.json")
    loaded = lp.load(tmp_path / "m.json")
    lines = [line.split("  (")[0] for line in loaded.summary().splitlines()[:3]]
    assert lines == ["bad if a > 4 and b <= 6", "    or c > 8", "else good"]
    assert (loaded.predict(X) == y).all() and lp.verify(loaded, X, y).optimal
    assert (loaded.predict_proba(X)[y == "bad", 0] > 0.9).all()
    X.to_sql("t", database := sqlite3.connect(":memory:"))
    assert [x for (x,) in database.execute(f"SELECT {loaded.to_sql()} FROM t")] == y.tolist()
    lp.export(fitted.to_pyomo(), tmp_path / "m.lp")
    (highs := highspy.Highs()).readModel(str(tmp_path / "m.lp"))
    highs.run()
    assert highs.getObjectiveValue() == 0
    with pytest.raises(ValueError, match="from_pyomo"):
        fitted.fit_pyomo(fitted.to_pyomo())


def test_without_a_budget_the_price_of_a_rule_is_tuned():
    B, y, _ = case(0, rows=150)
    fitted = lp.LADClassifier(loss="hamming", max_degree=2).fit(B, y)
    assert len(fitted.path_) > 1 and 1 <= len(fitted.rules_) <= 4
    assert lp.LADClassifier(**fitted.best_params_).fit(B, y).objective_ == fitted.objective_


def test_verify_refutes_a_bound_that_a_better_rule_set_beats():
    B, y, _ = case(2)
    fitted = lp.LADClassifier(loss="hamming", max_rules=3, max_degree=2).fit(B, y)
    fitted.bound_ += 2
    assert not lp.verify(fitted, B, y).ok


def test_more_than_two_classes_are_refused():
    with pytest.raises(ValueError, match="y has 3"):
        lp.LADClassifier(loss="hamming").fit([[0], [1], [2]], [0, 1, 2])
