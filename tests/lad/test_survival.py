"""Rules for the time to an event, against plain computations from the definitions."""

import json
import pickle
import sqlite3
import struct
from contextlib import closing
from functools import cache
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pyomo.environ as pyo
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import minimize
from sklearn.model_selection import cross_val_score

import lpmodels as lp
from lpmodels.core.censored import concordance, kaplan_meier, pooled_steps
from lpmodels.lad.result.baseline import Baseline

PLAIN = {"penalty": 0.7, "literal_cost": 0.2, "max_degree": 2, "gap": 1e-7}
SAMPLE = Path(__file__).parent / "saved/survival-v3.json"


def table(rows=90):
    """Three columns of 0, 1 and 2. The times are whole numbers, so many are tied."""
    rng = np.random.default_rng(3)
    X = pd.DataFrame(rng.integers(0, 3, (rows, 3)), columns=list("abc"))
    hazard = np.exp(0.6 * X.a + np.minimum(X.b, X.c) - 1.5 * (X.b == 2)) / 12
    time, last_seen = np.ceil(rng.exponential(1 / hazard)), rng.integers(0, 20, rows)
    return X, pd.DataFrame({"event": time <= last_seen, "time": np.minimum(time, last_seen)})


X, Y = table()
EVENTS, TIMES = Y.event.to_numpy(), Y.time.to_numpy()
ONES = np.ones(len(X))
WEIGHTS = np.random.default_rng(0).uniform(0.2, 3, len(X)) * (X.index.to_numpy() % 11 > 0)


def survival(**given):
    return lp.LADSurvival(**PLAIN | given)


@cache
def fitted():
    return survival().fit(X, Y)


def cox_loss(scores, weights):
    """Minus the log partial likelihood with Breslow's ties, and its gradient."""
    observed = (weights * EVENTS)[counted := weights * EVENTS > 0]
    at_risk = (TIMES[counted, None] <= TIMES) * weights * np.exp(scores)
    sums = at_risk.sum(axis=1)
    return observed @ (np.log(sums) - scores[counted]), observed / sums @ at_risk - weights * EVENTS


def optimum(weights=ONES, rising=()):
    """Over every conjunction of one or two literals, each with a weight of each allowed sign."""
    literals = list(product(X, [0.5, 1.5], [1, -1]))
    rules = [*combinations(literals, 1), *combinations(literals, 2)]
    signed = [
        (rule, sign)
        for rule, sign in product(rules, (1, -1))
        if all(side == sign for name, _, side in rule if name in rising)
    ]
    A = np.transpose([s * np.all([d * (X[n] - c) > 0 for n, c, d in r], axis=0) for r, s in signed])
    charges = np.array([0.7 + 0.2 * len(rule) for rule, _ in signed])

    def objective(x):
        value, gradient = cox_loss(A @ x, weights)
        return value + charges @ x, gradient @ A + charges

    bounds = [(0, 10)] * len(charges)
    return minimize(objective, 0 * charges, jac=True, bounds=bounds, tol=1e-14).fun


@pytest.mark.filterwarnings("ignore:The monotone direction")
@pytest.mark.parametrize("solver", ["newton", pytest.param("ipopt", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("weights", "rising"), [(ONES, ""), (WEIGHTS, ""), (WEIGHTS, "ab")])
def test_the_optimum_is_that_over_all_conjunctions(solver, weights, rising):
    model = survival(solver=solver, directions=dict.fromkeys(rising, 1)).fit(X, Y, weights)
    best = optimum(weights, rising)
    assert (model.status_, model.solver_) == ("optimal", solver)
    assert model.objective_ == approx(best, rel=1e-6) and model.bound_ <= best + 1e-7
    charge = model.rules_.weight.abs() @ (0.7 + 0.2 * model.rules_.degree)
    assert cox_loss(model.predict(X), weights)[0] + charge == approx(best)
    assert lp.verify(model, X, Y, sample_weight=weights).optimal


def test_a_weight_counts_a_row_so_many_times():
    times = X.index.to_numpy() % 3
    rows = X.index.repeat(times)
    own, other = survival().fit(X, Y, times), survival().fit(X.loc[rows], Y.loc[rows])
    assert own.objective_ == approx(other.objective_)
    assert own.score(X, Y, times) == approx(own.score(X.loc[rows], Y.loc[rows]))


@pytest.mark.parametrize("weights", [ONES, WEIGHTS])
def test_the_baseline_is_breslows(weights):
    model = survival().fit(X, Y, weights)
    ratios, times = np.exp(model.predict(X)), np.unique(TIMES[EVENTS & (weights > 0)])
    steps = [
        weights @ (EVENTS & (t == TIMES)) / (weights * ratios)[t <= TIMES].sum() for t in times
    ]
    hazard, stated = np.cumsum(steps), model.baseline_.cumulative_hazard
    assert stated.to_numpy() == approx([hazard[times <= t][-1] for t in stated.index])
    pooled = np.histogram(TIMES[EVENTS & (weights > 0)], np.r_[0, stated.index + 0.5, 99])[0]
    assert pooled[:-1].min() >= 5 > pooled[-1]
    curves = model.predict_survival(X, [0, 2, 2.5])  # at least five had the event at 1, and at 2
    between = np.interp(2.5, stated.index, stated)
    assert hazard[1] < between < hazard[2]
    assert curves.to_numpy() == approx(np.exp(-np.outer(ratios, [0, hazard[1], between])))
    with pytest.warns(lp.ModelWarning, match="followed past"):
        assert model.predict_survival(X, TIMES.max() + 1).isna().all(axis=None)


@pytest.mark.parametrize("visits", [1, 6])
def test_no_patients_time_is_kept(tmp_path, visits):
    exact = Y.assign(time=TIMES + np.random.default_rng(0).random(len(X)))
    rows = X.index.repeat(visits)
    model = survival().fit(X.loc[rows], exact.loc[rows], groups=rows)
    lp.save(model, tmp_path / "m.json")
    text, pickled = (tmp_path / "m.json").read_text(), pickle.dumps(model)
    for time in exact.time:
        assert repr(time)[:10] not in text
        assert struct.pack(">d", time) not in pickled and struct.pack("<d", time) not in pickled
    assert len(model.baseline_) == EVENTS.sum() // 5
    assert lp.verify(lp.load(tmp_path / "m.json"), X.loc[rows], exact.loc[rows]).ok


def test_pooling_does_not_flatter_survival():
    rng, errors, asked = np.random.default_rng(0), [], np.array([0.2, 0.5, 1.0])
    for _ in range(300):
        time, last_seen = rng.exponential(size=60), rng.uniform(0.5, 3, 60)
        events, time = time <= last_seen, np.minimum(time, last_seen)
        steps, exact = (
            pooled_steps(events, time, ONES[:60]),
            kaplan_meier(events, time, ONES[:60], 60),
        )
        hazard = -np.log(exact.at(steps).survival[1:-1].clip(1e-9))
        baseline = Baseline(steps.times, np.log(hazard), steps.end)
        errors.append(baseline.survival(np.zeros(1), asked)[0] - np.exp(-asked))
    assert np.abs(np.mean(errors, axis=0)).max() < 0.015


def test_pooled_steps_by_hand():
    times = np.array([1, 2, 3, 4, 10.12, 10.5, *[12.25] * 5, 13, 14, *[30] * 5])
    steps = pooled_steps(times < 30, times, np.ones(len(times)))
    curve = kaplan_meier(times < 30, times, np.ones(len(times)), len(times)).at(steps)
    assert curve.times.tolist() == [0, 10.2, 12.25, 30]
    assert curve.survival == approx([1, 13 / 18, 7 / 18, 7 / 18])
    few = pooled_steps(times < 3, times + 0.123, np.ones(len(times)))
    assert few.times.tolist() == [2.2]


@pytest.mark.parametrize("levels", [1, 2, 7, 1000])
def test_concordance_is_that_of_all_pairs(levels):
    risks = np.random.default_rng(levels).integers(0, levels, len(X))
    outlasts = (TIMES[:, None] < TIMES) | ((TIMES[:, None] == TIMES) & ~EVENTS)
    pairs = np.outer(WEIGHTS * EVENTS, WEIGHTS) * outlasts
    share = (pairs * (1 + np.sign(risks[:, None] - risks)) / 2).sum() / pairs.sum()
    assert concordance(EVENTS, TIMES, risks, WEIGHTS) == approx(share)


@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")
def test_kaplan_meier_is_scipys():
    curve = kaplan_meier(EVENTS, TIMES, ONES, len(X))
    other = stats.ecdf(stats.CensoredData.right_censored(TIMES, ~EVENTS)).sf
    assert curve.survival[1:] == approx(other.probabilities)
    inside, ends = other.probabilities % 1 > 0, other.confidence_interval(method="log-log")
    for own, end in zip((curve.low, curve.high), ends, strict=True):
        assert own[1:][inside] == approx(end.probabilities[inside])


def test_other_forms_of_the_target():
    for y in (
        np.rec.fromarrays([EVENTS, TIMES], names="died,days"),
        pd.DataFrame({"Time": pd.to_timedelta(TIMES, "D"), "Event": np.where(EVENTS, "Yes", "no")}),
    ):
        assert survival().fit(X, y).baseline_.equals(fitted().baseline_)


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        (Y.assign(time=TIMES - 1), "'time' is negative"),
        (Y.assign(event=0), "no event"),
        (Y.assign(event=X.a), "more than two values"),
        (Y.assign(event=EVENTS + 1), "which is the event"),
        (Y.assign(event=np.where(EVENTS, "dead", "alive")), "which is the event"),
        (Y.rename(columns={"event": "censored"}), "rename"),
        (Y.time, "event and time"),
    ],
)
def test_a_doubtful_target_is_refused(y, cause):
    with pytest.raises(ValueError, match=cause):
        survival().fit(X, y)


def test_explanations_and_sql_add_up():
    model, risks = fitted(), fitted().predict(X)
    assert model.explain(X).sum(axis=1).to_numpy() == approx(risks)
    up, down = (model.reasons(X, adverse=x).filter(like="effect") for x in ("high", "low"))
    assert np.ptp(up.sum(axis=1) - down.sum(axis=1) - risks) < 1e-9
    assert f"{np.exp(model.rules_.weight[0]):#.3g}" in model.summary()
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("patients", database)
        found = database.execute(f"SELECT {model.to_sql()} FROM patients").fetchall()
    assert np.ravel(found) == approx(risks)


def test_stability_drift_and_cross_validation():
    found = lp.stability(fitted(), X, Y, resamples=2)
    assert found.rules.rule.tolist() == fitted().rules_.rule.tolist()
    middle = (found.predictions.low + found.predictions.high) / 2
    assert middle.mean() == approx(fitted().predict(X).mean())
    assert lp.drift(fitted(), X).psi.max() < 1e-9 < lp.drift(fitted(), X.assign(a=2)).psi.iloc[0]
    by_hand = survival().fit(X[45:], Y[45:]).score(X[:45], Y[:45])
    assert cross_val_score(survival(), X, Y, cv=2)[0] == approx(by_hand)


def test_it_is_saved_and_pickled(tmp_path):
    lp.save(fitted(), tmp_path / "m.json")
    curves = fitted().predict_survival(X, [3, 9]).to_numpy()
    pickled = pickle.loads(pickle.dumps(fitted()))
    for model in (lp.load(tmp_path / "m.json"), lp.load(SAMPLE), pickled):
        assert model.predict_survival(X, [3, 9]).to_numpy() == approx(curves, abs=1e-3)
        assert lp.verify(model, X, Y).optimal
        assert pyo.value(model.to_pyomo(X, Y).objective) == approx(model.objective_)


def test_another_baseline_is_noticed(tmp_path):
    saved, path = json.loads(SAMPLE.read_text()), tmp_path / "m.json"
    hazards = saved["state"]["model"]["sets"][0]["free"]
    hazards[-1] += 0.01
    path.write_text(json.dumps(saved))
    assert not lp.verify(lp.load(path), X, Y).ok
    assert not lp.verify(fitted(), X, Y.assign(time=2 * TIMES)).ok
    hazards.reverse()
    path.write_text(json.dumps(saved))
    with pytest.raises(ValueError, match="baseline"):
        lp.load(path)


@pytest.mark.slow
def test_it_is_tuned_within_a_budget():
    model = lp.LADSurvival(max_rules=2, linear=True).fit(X, Y, WEIGHTS)
    assert 0 < len(model.rules_) + len(model.terms_) <= 2 and len(model.path_) > 1
    assert lp.verify(model, X, Y, sample_weight=WEIGHTS).ok


@pytest.mark.slow
def test_rules_are_generated_under_an_edit():
    model = survival(gap=1e-5).fit(X, Y)
    m, low, high = model.to_pyomo(), model.predict(X).argmin(), model.predict(X).argmax()
    m.alike = pyo.Constraint(expr=m.f[int(high)] - m.f[int(low)] <= 0.5)
    risks = model.fit_pyomo(m).predict(X)
    assert model.status_ == "optimal" and risks[high] - risks[low] == approx(0.5, abs=1e-4)
    assert model.objective_ > fitted().objective_ + 0.1
    assert all(check.passed is not False for check in lp.verify(model, X, Y).checks)


@pytest.mark.slow
def test_a_study_skips_a_model_of_another_target(tmp_path):
    X.join(Y).to_csv(tmp_path / "trial.csv", index=False)
    data = {"file": str(tmp_path / "trial.csv"), "target": "time", "event": "event"}
    grids = [
        {"problem": ["regressor", "classifier"], "data": data},
        {"problem": "estimator", "estimator": "sklearn.linear_model:Ridge", "data": data},
    ]
    runs = lp.run_study({"grid": grids}, tmp_path / "out")
    assert list(runs.status) == ["skipped"] * 3 and runs.reason.str.contains("an event").all()


@pytest.mark.slow
def test_a_study_fits_and_scores_it(tmp_path):
    X.join(Y).to_csv(tmp_path / "trial.csv", index=False)
    data = {"file": str(tmp_path / "trial.csv"), "target": "time", "event": "event"}
    given = {name: value for name, value in PLAIN.items() if name != "gap"}
    grid = {"problem": "survival", "data": data, "parameters": given}
    grids = [grid, grid | {"folds": 2}]
    runs = lp.run_study({"gap": 1e-6, "grid": grids}, tmp_path / "out")
    assert set(runs.status) == {"optimal"} and set(runs.flag) == {""}
    assert runs.objective.max() == approx(optimum(), rel=1e-5)
    assert (runs.concordance > 0.55).sum() == 2
    assert "oncordance" in (tmp_path / "out/report.html").read_text()
