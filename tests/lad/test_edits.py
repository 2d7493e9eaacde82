"""An edited master's optimum is held to the same edit over all conjunctions."""

import copy

import highspy
import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest

import lpmodels as lp

KINDS = {
    "margin": {"nu": 0.7},
    "squared margin": {"nu": 0.7, "loss": "squared_hinge", "literal_cost": 0.01},
    "logistic": {"penalty": 0.5},
    "lar": {"penalty": 1.0},
    "unsigned": {"penalty": 0.0, "signed": False},
    "huber": {"penalty": 0.2, "loss": "huber", "delta": 0.5, "literal_cost": 0.1},
    "poisson": {"penalty": 0.5, "loss": "poisson"},
}


def case(kind, seed, rows=24, **options):
    """A fitted estimator, its data, and its problem over every conjunction."""
    rng, given = np.random.default_rng(seed), KINDS[kind]
    B = rng.integers(0, 2, (rows, 4)).astype(float)
    y = np.abs(2 + 2 * B[:, 0] * B[:, 1] - B[:, 2] + rng.normal(0, 0.5, rows))
    every, classes = lp.all_conjunctions(B, 2), y > np.sort(y)[rows // 2 - 1]
    if "margin" in kind:
        y, whole = classes, lp.margin_master(B, classes, every, every, **given)
    elif kind == "logistic":
        y, whole = classes, lp.logistic_master(B, classes, every, **given)
    else:
        whole = lp.lar_master(B, y, every, **{"signed": True} | given)
    estimator = lp.LADClassifier if y is classes else lp.LADRegressor
    usual = {"literal_cost": 0, "gap": 1e-6} | ({} if y is classes else {"loss": "absolute"})
    return estimator(max_degree=2, **usual | given | options).fit(B, y), B, y, whole


def scores(m):
    return m.Delta if m.component("Delta") is not None else m.f


def mean(m, rows):
    return sum(scores(m)[i] for i in np.flatnonzero(rows).tolist()) / rows.sum()


def parity(m, B):
    m.fair = pyo.Constraint(expr=mean(m, B[:, 0] == 1) == mean(m, B[:, 0] == 0))


def against_the_fit(m, B):
    """No model of the rules that the fit kept need meet this."""
    m.reverse = pyo.Constraint(expr=mean(m, B[:, 3] * B[:, 2] == 1) >= mean(m, B[:, 3] == 0) + 0.3)


def soft(m, B):
    m.excess = pyo.Var(domain=pyo.NonNegativeReals)
    m.capped = pyo.Constraint(m.Omega, rule=lambda m, i: scores(m)[i] - scores(m)[0] <= m.excess)
    m.objective.expr += m.objective.sense.value * 0.7 * m.excess


def reward(m, B):
    """A new objective, with a term that can be negative."""
    m.objective.deactivate()
    gain = 0.2 * (mean(m, B[:, 1] == 1) - mean(m, B[:, 1] == 0)) + 50
    m.other = pyo.Objective(expr=2 * m.objective.sense.value * m.objective.expr - gain)


def literal_budget(m, B):
    m.budget = pyo.Constraint(expr=m.total_literals <= 1.5)


def quadratic_row(m, B):
    m.near = pyo.Constraint(expr=(mean(m, B[:, 0] == 1) - mean(m, B[:, 0] == 0)) ** 2 <= 0.01)


def assert_solves_the_edit(fitted, B, whole, edit):
    model = fitted.to_pyomo()
    for m in (model, whole):
        edit(m, B)
    optimum, before = lp.solve(whole).objective, model.nvariables()
    assert fitted.fit_pyomo(model) is fitted
    assert model.nvariables() == before
    tolerance = 2e-5 * max(abs(optimum), 0.1)
    assert (fitted.status_, fitted.objective_) == ("optimal", pytest.approx(optimum, abs=tolerance))
    [objective] = model.component_data_objects(pyo.Objective, active=True)
    assert (objective.sense.value * (fitted.history_.bound - optimum) <= tolerance).all()
    assert (objective.sense.value * (fitted.history_.objective - optimum) >= -tolerance).all()
    kept = fitted.to_pyomo()
    given = fitted.explain(B).sum(axis=1) + getattr(fitted, "cut_", 0)
    assert [pyo.value(score) for score in scores(kept).values()] == pytest.approx(given, abs=1e-7)
    assert lp.solve(kept).objective == pytest.approx(optimum, abs=tolerance)


@pytest.mark.parametrize("edit", [parity, against_the_fit, soft, reward, literal_budget])
@pytest.mark.parametrize("kind", KINDS)
def test_an_edit_gives_its_optimum_over_all_conjunctions(kind, edit):
    linear = kind in ("margin", "lar", "unsigned")
    for seed in range(3 if linear else 1):
        fitted, B, _, whole = case(kind, seed, gap=1e-6 if linear else 1e-5)
        assert_solves_the_edit(fitted, B, whole, edit)


@pytest.mark.parametrize("seed", range(12))
def test_random_rows_give_the_optimum_or_are_proved_infeasible(seed):
    fitted, B, _, whole = case(["margin", "lar", "unsigned"][seed % 3], seed)
    rng = np.random.default_rng(seed)
    A, b = rng.normal(size=(3, len(B))) / 5, rng.normal(size=3) * (1 + seed)

    def edit(m, _):
        m.random = pyo.Constraint(
            range(3), rule=lambda m, k: A[k] @ list(scores(m).values()) >= b[k]
        )

    edit(trial := whole.clone(), B)
    if lp.solve(trial).status == "optimal":
        return assert_solves_the_edit(fitted, B, whole, edit)
    edit(model := fitted.to_pyomo(), B)
    with pytest.raises(ValueError, match="No weighting of any rules meets the edit"):
        fitted.fit_pyomo(model)


def test_phase_one_finds_the_rules_that_make_the_edit_feasible():
    fitted, B, _, whole = case("lar", 0)
    fitted.set_params(penalty=1e3).fit(B, np.array(list(whole.y.values())))
    whole.penalty = 1e3
    assert_solves_the_edit(fitted, B, whole, against_the_fit)
    assert np.isinf(fitted.history_.objective[0])


@pytest.mark.parametrize(
    ("solver", "pricing"), [("cbc", "bnb"), ("glpk", "cbc"), ("ipopt", "bnb"), ("highs", "highs")]
)
@pytest.mark.parametrize("kind", ["margin", "lar"])
def test_any_solver_and_pricer(kind, solver, pricing, need):
    need(solver in lp.available_solvers().query("available").index, f"{solver} is not installed")
    fitted, B, y, whole = case(kind, 1, rows=14)
    fitted.set_params(
        solver=solver, pricing=pricing, gap=1e-5, max_degree=1
    )  # the fit's degree stays
    assert_solves_the_edit(fitted, B, whole, against_the_fit)
    assert fitted.solver_ == solver
    assert False not in [check.passed for check in lp.verify(fitted, B, y).checks]


def test_a_convex_quadratic_row():
    fitted, B, _, whole = case("lar", 0, gap=1e-5)
    assert_solves_the_edit(fitted, B, whole, quadratic_row)


def test_equal_scores_for_both_sexes_on_heart(table):
    X, y = table("heart")
    fitted = lp.LADClassifier(nu=0.4, max_degree=2, max_cuts=2).fit(X, y)
    model, men = fitted.to_pyomo(), X.sex.to_numpy() == X.sex[0]
    model.fair = pyo.Constraint(expr=mean(model, men) == mean(model, ~men))
    assert fitted.fit_pyomo(model).objective_ == pytest.approx(0.1312, abs=1e-4)
    assert fitted.discriminant(X)[men].mean() == pytest.approx(fitted.discriminant(X)[~men].mean())


@pytest.mark.parametrize("edit", [parity, soft, reward, quadratic_row])
@pytest.mark.parametrize("kind", ["margin", "lar", "logistic"])
def test_pricing_weights_find_no_gain_in_a_master_that_has_every_column(kind, edit):
    _, B, _, whole = case(kind, 2)
    edit(whole, B)
    lp.solve(whole)
    v, scale = lp.pricing_weights(whole), 1 + (edit is reward)
    best = [lp.best_conjunction(B, sign * v, max_degree=2).value for sign in (1, -1)]
    if kind == "margin":
        thetas = [abs(whole.dual[row]) for row in (whole.alpha_sum, whole.beta_sum)]
        assert best == pytest.approx(thetas, abs=1e-5)
    else:
        assert max(best) == pytest.approx(scale * KINDS[kind]["penalty"], abs=1e-5)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (
            lambda m: m.add_component("cap", pyo.Constraint(m.J, rule=lambda m, j: m.beta[j] <= 1)),
            "cap",
        ),
        (lambda m: m.add_component("level", pyo.Constraint(expr=m.beta0 == 0)), "level"),
        (lambda m: m.beta[m.J.first()].setub(0.1), "beta binds"),
        (lambda m: m.beta.fix(), "beta binds"),
        (lambda m: m.f[0].set_value(m.beta0 + 1), "scores or totals"),
        (lambda m: m.e[0].__setattr__("domain", pyo.Integers), "integer"),
        (lambda m: m.add_component("odd", pyo.Constraint(expr=m.f[0] * m.f[1] <= 1)), "convex"),
        (lambda m: m.objective.deactivate(), "one active objective"),
        (lambda m: m.objective.set_value(-m.f[0]), "unbounded"),
        (lambda m: m.add_component("no", pyo.Constraint(expr=m.e[0] <= -1)), "infeasible"),
        (lambda m: m.add_component("big", pyo.Constraint(expr=m.total_weight >= 99)), "rewards"),
    ],
)
def test_what_pricing_cannot_honour_is_refused_and_changes_nothing(edit, reason):
    fitted, *_ = case("lar", 0)
    before, model = fitted.summary(), fitted.to_pyomo()
    edit(model)
    with pytest.raises(ValueError, match=reason):
        fitted.fit_pyomo(model)
    assert fitted.summary() == before


def test_another_model_and_a_budget_are_refused():
    fitted, B, y, _ = case("lar", 0)
    with pytest.raises(ValueError, match="takes the lar_master"):
        fitted.fit_pyomo(case("margin", 0)[0].to_pyomo())
    with pytest.raises(ValueError, match="outside the limits"):
        fitted.fit_pyomo(lp.lar_master(B, y, lp.all_conjunctions(B, 3), signed=True))
    with pytest.raises(ValueError, match="max_rules"):
        fitted.set_params(max_rules=2).fit(B, y).fit_pyomo(fitted.to_pyomo())


@pytest.mark.parametrize("kind", ["margin", "lar"])
def test_an_edit_is_kept_and_told(kind, tmp_path):
    fitted, B, y, whole = case(kind, 0)
    unedited = fitted.objective_
    assert_solves_the_edit(fitted, B, whole, parity)
    assert_solves_the_edit(copy.deepcopy(fitted), B, whole, soft)  # both edits hold
    lp.save(fitted, tmp_path / "m.json")
    loaded = lp.load(tmp_path / "m.json")
    assert "added fair" in loaded.summary()
    assert (loaded.predict(B) == fitted.predict(B)).all()
    verdict = lp.verify(loaded, B, y)
    passed = {check.name: check.passed for check in verdict.checks}
    assert (passed["feasibility"], passed["objective"], passed["edit"]) == (True, True, None)
    assert "added fair" in str(verdict) and not verdict.optimal
    assert fitted.from_pyomo(fitted.to_pyomo()).status_ == "feasible"
    assert fitted.fit(B, y).objective_ == unedited and "edit" not in fitted.summary()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_model_without_an_edit_goes_on_to_a_certificate():
    fitted, B, y, whole = case("lar", 0, max_iter=1)
    fitted.set_params(max_iter=None).fit_pyomo(fitted.to_pyomo())
    assert fitted.objective_ == pytest.approx(lp.solve(whole).objective)
    assert lp.verify(fitted, B, y).optimal


def test_monotone_columns_and_one_of_three_classes():
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (40, 2)), columns=["a", "b"])
    fitted = lp.LADRegressor(loss="absolute", penalty=0.5, max_degree=2, directions={"a": 1}).fit(
        X, X.a + X.b
    )
    model = fitted.to_pyomo()
    model.low = pyo.Constraint(expr=mean(model, X.a.to_numpy() == 2) <= 1)
    assert (fitted.fit_pyomo(model).predict(X.assign(a=X.a + 1)) >= fitted.predict(X) - 1e-9).all()
    three = lp.LADClassifier(nu=0.5, max_degree=2).fit(X, X.a)
    before, model = three.objective_, three.to_pyomo(for_class=1)
    model.r.setub(0)
    three.fit_pyomo(model, for_class=1)
    assert three.r_[1] == 0 and (three.objective_[[0, 2]] == before[[0, 2]]).all()


def test_a_sweep_needs_no_rebuild():
    _, B, y, _ = case("lar", 0)
    every, rng = lp.all_conjunctions(B, 2), np.random.default_rng(0)
    lar, margin = (
        lp.lar_master(B, y, every, signed=True),
        lp.margin_master(B, y > 2, every, every, C=1),
    )
    pricing = lp.pricing_model(B, np.zeros(len(B)), max_degree=2)
    for value in (0.2, 0.5, 3):
        weights = rng.normal(size=len(B))
        lar.penalty, margin.C[:] = value, value
        pricing.weight.store_values(dict(enumerate(weights)))
        fresh = [
            lp.LADRegressor(loss="absolute", penalty=value, max_degree=2).fit(B, y).objective_,
            lp.LADClassifier(C=value, max_degree=2).fit(B, y > 2).objective_,
            lp.best_conjunction(B, weights, max_degree=2).value,
        ]
        assert [lp.solve(m).objective for m in (lar, margin, pricing)] == pytest.approx(fresh, 1e-5)


def test_warm_false_runs_the_pyomo_model_with_highs(monkeypatch):
    fitted, B, y, _ = case("lar", 0)
    monkeypatch.delattr("lpmodels.kernels.cover_lp.CoverLP.solve")
    plain = lp.LADRegressor(loss="absolute", penalty=1, max_degree=2, warm=False).fit(B, y)
    assert (plain.solver_, plain.objective_) == ("highs", pytest.approx(fitted.objective_))


@pytest.mark.parametrize("suffix", [".lp", ".mps", ".nl"])
@pytest.mark.parametrize("penalty", [0, 1])
def test_a_file_has_only_the_rows_that_the_parameters_need(penalty, suffix, tmp_path):
    B, path = [[0], [1]], tmp_path / f"m{suffix}"
    models = {
        4 + 2 * penalty: lp.lar_master(
            B, [0, 1], [lp.Conjunction((0,))], signed=True, penalty=penalty
        ),
        2: lp.pricing_model(B, [penalty + 1, -1]),
    }
    for rows, model in models.items():
        lp.export(model, path)
        if suffix == ".nl":
            assert int(path.read_text().splitlines()[1].split()[1]) == rows
        else:
            (highs := highspy.Highs()).readModel(str(path))
            assert highs.getNumRow() == rows
