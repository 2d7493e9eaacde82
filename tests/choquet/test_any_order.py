import itertools
import json
import sqlite3
from pathlib import Path

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from lpmodels import (
    Capacity,
    ChoquisticClassifier,
    choquistic_model,
    export,
    load,
    save,
    solve,
    write_report,
)
from lpmodels.choquet.capacity import observed
from lpmodels.choquet.models.classes import ClassProblem
from lpmodels.choquet.models.sets import checked_formulation
from lpmodels.choquet.models.term_search import BestTerms, BooleanSearch, TermPrices, TermSearch
from lpmodels.common.limits import Limit
from lpmodels.solvers.clock import Clock

SAVED = Path(__file__).parent / "saved"
FAMILIES = [{"constraints": "minmax", "k": None}, {"constraints": "observed"}]


def planted(rows, count, seed=0, levels=None):
    """The worst of a, b and c counts, and so does the best of c, d and e."""
    rng = np.random.default_rng(seed)
    cells = rng.random((rows, count))
    cells = cells if levels is None else np.floor(cells * levels) / (levels - 1)
    X = pd.DataFrame(cells, columns=list("abcdefghijklmnopqrstuvwxyz")[:count])
    score = 10 * X[["a", "b", "c"]].min(axis=1) + 8 * X[["c", "d", "e"]].max(axis=1) - 8.5
    return X, (rng.random(rows) < expit(score)).astype(int)


@pytest.mark.parametrize(
    ("name", "constraints", "k"),
    [
        ("esl", "minmax", 3),
        ("cev", "minmax", 3),
        ("cev", "minmax", 6),
        ("swd", "minmax", 3),
        ("esl", "observed", None),
        ("cev", "observed", None),
    ],
)
def test_the_reference_optima(table, optima, name, constraints, k):
    parameters = f"constraints={constraints!r}" + (f" k={k}" if k else "")
    row = optima[(optima.data == f"monotone/{name}") & (optima.parameters == parameters)]
    fitted = ChoquisticClassifier(constraints=constraints, k=k, penalty=0, scale=None)
    fitted.fit(*table(f"monotone/{name}"))
    assert fitted.objective_ == pytest.approx(row.optimum.item(), rel=1e-5)
    assert fitted.status_ == "optimal"


@pytest.mark.parametrize("seed", range(12))
def test_every_search_finds_what_enumeration_does(seed):
    rng = np.random.default_rng(seed)
    k, cost = [1, 2, 3, 5][seed % 4], 0.1 * (seed // 4 > 0)
    options = {"form": "convex", "threshold": "free", "interaction_cost": cost}
    formulation = checked_formulation("abcde", constraints="minmax", k=k, **options)
    X, y = planted(14, 5, seed, levels=5)
    problem = ClassProblem.from_rows(
        X.values, X.columns, np.arange(14) % 2, y + 1.0, 1, formulation
    )
    u = rng.normal(size=len(problem.X)) + rng.normal(0, 0.5)
    prices, shapley, pairs = TermPrices.of(problem, u), np.zeros(5), np.zeros((5, 5))
    if seed >= 8:  # as under an edit, which prices the indices and may reward size
        shapley, pairs, cost = rng.normal(size=5), np.triu(rng.normal(size=(5, 5)), 1), -cost
        prices = TermPrices(u=u, size_cost=cost, shapley=shapley, interaction=pairs + pairs.T)
    best = max(
        u @ extreme(problem.X[:, T], axis=1)
        - cost * (len(T) - 1)
        + shapley[list(T)].mean()
        + pairs[np.ix_(T, T)].sum() / max(size - 1, 1) * (1 if extreme is np.min else -1)
        for size in range(1, k + 1)
        for T in itertools.combinations(range(5), size)
        for extreme in (np.min, np.max)
    )
    for search in TermSearch(problem), *(BooleanSearch(problem, s) for s in ("bnb", "highs")):
        finds, hurried = BestTerms(best - 1, 5), BestTerms(best - 1, 5)
        for side in search.sides(prices):
            search.prove(side, finds, Clock(None))
            search.prove(side, hurried, Clock(0))
        assert (finds.best, finds.bound) == pytest.approx((best, best), abs=1e-5)
        assert hurried.bound >= best - 1e-9


@pytest.mark.parametrize(
    ("k", "cost", "threshold", "pricing"),
    [(3, 0, "bounded", "bnb"), (None, 0.5, "free", "bnb"), (3, 0.3, "bounded", "highs")],
)
def test_generated_columns_reach_the_full_models_optimum(
    grades, violation, tmp_path, k, cost, threshold, pricing
):
    X, y = grades(rows=60, classes=3)
    options = {"k": k, "interaction_cost": cost, "threshold": threshold, "penalty": 0.5}
    full = choquistic_model(X, y, constraints="minmax", **options)
    export(full, tmp_path / "minmax.nl")
    fitted = ChoquisticClassifier(scale=None, pricing=pricing, **options).fit(X, y)
    assert fitted.status_ == "optimal"
    assert fitted.objective_ == pytest.approx(solve(full, "ipopt").objective, rel=1e-6)
    model = fitted.to_pyomo()
    assert model.nvariables() < full.nvariables() and violation(model) < 1e-9
    assert pyo.value(model.objective) == pytest.approx(fitted.objective_)
    assert fitted.from_pyomo(full).objective_ == pytest.approx(pyo.value(model.objective), rel=1e-6)


def test_a_planted_four_way_interaction_is_recovered():
    rng = np.random.default_rng(0)
    X = rng.random((2000, 25))
    y = rng.random(2000) < expit(12 * X[:, [2, 7, 11, 20]].min(axis=1) - 2.5)
    fitted = ChoquisticClassifier(k=4, penalty=5, threshold="free", scale=None).fit(X, y)
    assert fitted.status_ == "optimal"
    assert fitted.capacity_.minima["x3", "x8", "x12", "x21"] > 0.5
    assert "x3, x8, x12, x21" in fitted.summary()
    early = fitted.set_params(max_iter=2)
    optimum = fitted.objective_
    with pytest.warns(ConvergenceWarning, match="not proved"):
        assert early.fit(X, y).bound_ <= optimum < early.objective_


@pytest.mark.parametrize("threshold", ["bounded", "free"])
@pytest.mark.parametrize("solver", ["newton", "ipopt"])
def test_observed_is_the_full_capacity(grades, violation, solver, threshold):
    X, y = grades(rows=50, classes=3)
    options = {"penalty": 0.5, "threshold": threshold}
    full = ChoquisticClassifier(constraints="orig", k=4, **options).fit(X, y)
    fitted = ChoquisticClassifier(constraints="observed", solver=solver, **options).fit(X, y)
    assert fitted.status_ == "optimal" and violation(fitted.to_pyomo()) < 1e-9
    assert fitted.objective_ == pytest.approx(full.objective_, rel=1e-6)


def test_too_many_level_sets_are_refused():
    with pytest.raises(ValueError, match="level sets"):
        choquistic_model(*planted(4000, 26), constraints="observed")


def test_an_unseen_set_gets_the_mean_of_the_two_extensions(monkeypatch):
    X, y = planted(12, 7)
    mu = ChoquisticClassifier(constraints="observed", penalty=0.1).fit(X, y).capacity_
    known = {frozenset(A): value for A, value in mu.known.items()} | {frozenset(): 0}
    values = mu.values()
    assert len(known) < len(values)
    for A, value in values.items():
        least = max(v for B, v in known.items() if set(A) >= B)
        greatest = min(v for B, v in known.items() if set(A) <= B)
        assert (value, mu(A)) == pytest.approx(((least + greatest) / 2,) * 2, abs=1e-9)
    exact = mu.shapley(), mu.interactions()
    monkeypatch.setattr(observed, "ENUMERATED", Limit(0, "criteria"))
    mu = observed.ObservedCapacity(mu.known, criteria=mu.criteria)
    np.testing.assert_allclose(mu.shapley(), exact[0], atol=0.02)
    np.testing.assert_allclose(mu.interactions(), exact[1], atol=0.02)


def test_a_wide_maximum_needs_no_subsets():
    mu = Capacity({0: 0.5}, maxima={range(50): 0.5})
    assert mu.is_monotone() and mu.k == 50 and mu([7]) == 0.5
    assert mu.shapley()[[0, 1]].tolist() == pytest.approx([0.51, 0.01])
    assert mu.interactions().at[3, 4] == pytest.approx(-0.5 / 49)


@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
@pytest.mark.parametrize("options", FAMILIES)
def test_a_model_is_the_same_in_every_form(options, tmp_path):
    X, y = planted(150, 6, levels=4)
    X.insert(1, "x0", 1.0)
    fitted = ChoquisticClassifier(penalty=0.3, scale=None, **options).fit(X, y)
    mu, new = fitted.capacity_, planted(40, 6, seed=1, levels=5)[0].assign(x0=1.0)
    listed = Capacity.from_values({A: mu(A) for A in mu.values() if A}, criteria=mu.criteria)
    assert listed.is_monotone() and listed.k > 2
    np.testing.assert_allclose(mu.shapley(), listed.shapley(), atol=1e-9)
    np.testing.assert_allclose(mu.interactions(), listed.interactions(), atol=1e-9)
    assert mu.interaction(list("cde")) == pytest.approx(listed.interaction(list("cde")))
    scores = fitted.gamma_ * listed.choquet(new) + fitted.intercept_
    np.testing.assert_allclose(fitted.decision_function(new), scores, atol=1e-8)
    parts = fitted.explain(new)
    np.testing.assert_allclose(parts.sum(axis=1), scores, atol=1e-8)
    assert not parts.x0.any()
    database = sqlite3.connect(":memory:")
    new.to_sql("capacity", database)
    query = f"SELECT {fitted.to_sql(output='score')} FROM capacity"
    np.testing.assert_allclose(np.ravel(database.execute(query).fetchall()), scores, atol=1e-8)
    database.close()
    save(fitted, tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.capacity_ == mu and loaded.summary() == fitted.summary()
    write_report(fitted, X, y, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert ("highest counts" in page) == (options["constraints"] == "minmax")


@pytest.mark.parametrize("name", ["minmax", "observed"])
def test_saved_samples_still_load(name):
    expected = json.loads((SAVED / "scores-v1.json").read_text())[name]
    scores = load(SAVED / f"{name}-v1.json").decision_function(planted(5, 5, seed=1)[0])
    np.testing.assert_allclose(scores, expected)


@pytest.mark.parametrize("options", FAMILIES)
def test_a_users_constraint_comes_back(ratings, options):
    fitted = ChoquisticClassifier(penalty=1, **options).fit(*ratings())
    optimum, model = fitted.objective_, fitted.to_pyomo()
    alone = model.mu["d"] if options["constraints"] == "observed" else model.alpha["d"]
    model.own = pyo.Constraint(expr=alone >= 0.5 * model.gamma)
    with pytest.raises(ValueError, match="own"):
        fitted.from_pyomo(model)
    objective = solve(model, "ipopt").objective
    assert fitted.from_pyomo(model).capacity_("d") > 0.4999
    assert fitted.objective_ == pytest.approx(objective)
    assert fitted.status_ == "feasible" and fitted.bound_ <= optimum < objective


def test_the_order_is_tuned():
    fitted = ChoquisticClassifier(k="auto").fit(*planted(800, 5))
    assert (fitted.k_, fitted.constraints_, fitted.status_) == (3, "minmax", "optimal")
    assert set(fitted.path_.k) == {1, 2, 3, 4}
    assert fitted.path_[fitted.path_.chosen].penalty.item() == fitted.penalty_
    fitted.set_params(constraints="aii", penalty=1).fit(*planted(800, 5))
    assert fitted.path_[["k", "penalty"]].to_numpy().tolist() == [[1, 1], [2, 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"constraints": "minmax", "form": "paper"}, "form='convex'"),
        ({"constraints": "aii", "interaction_cost": 1}, "interaction_cost"),
        ({"constraints": "observed", "k": 3}, "no limit on the order"),
        ({"constraints": "orig", "k": "auto"}, "k='auto' needs"),
        ({"constraints": "observed", "pricing": "highs"}, "or constraints='minmax'"),
        ({"k": None, "solver": "ipopt", "penalty": 1}, "Lower k"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        ChoquisticClassifier(**options).fit(*planted(30, 26))
