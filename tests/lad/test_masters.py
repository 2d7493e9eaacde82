import highspy
import numpy as np
import pyomo.environ as pyo
import pytest

import lpmodels as lp
from lpmodels.core.estimator import Solving
from lpmodels.lad.engines import smoothed
from lpmodels.lad.engines.path import Effort, RulePath
from lpmodels.lad.models.margin import MarginProblem, slack_costs
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.losses.residual import Absolute
from lpmodels.pricing.pricer import Column
from lpmodels.pricing.problem import Admissible
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.registry import locate


def random_case(seed, rows=30, columns=4):
    rng = np.random.default_rng(seed)
    B = rng.integers(0, 2, (rows, columns)).astype(float)
    target = B[:, 0] * B[:, 1] - B[:, 2] + rng.normal(0, 0.4, rows)
    B[rng.random(B.shape) < rng.choice([0, 0.15])] = np.nan
    return B, target, (target > np.median(target)).astype(int), rng.integers(1, 4, rows)


def pair(kind, B, target, y, weights, degree, **how):
    """A master for the driver, and the same problem over every conjunction."""
    every = lp.all_conjunctions(B, degree)
    options = {**kind, "sample_weight": weights}
    if "penalty" in kind:
        return lp.LARMaster(B, target, **options, **how), lp.lar_master(B, target, every, **options)
    return lp.MarginMaster(B, y, **options, **how), lp.margin_master(B, y, every, every, **options)


KINDS = [{"nu": 0.6}, {"nu": 1.0}, {"C": 0.1}] + [
    {"penalty": penalty, "signed": signed} for penalty in (0, 1.5) for signed in (False, True)
]


@pytest.mark.parametrize("path", ["smoothed", "warm", "plain"])
@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_each_path_reaches_the_enumerated_optimum_behind_a_valid_bound(kind, path, monkeypatch):
    monkeypatch.setattr(smoothed, "_FEWEST_ROWS", {"margin_master": 0, "lar_master": 0})
    how = {"smoothed": {}, "warm": {"solver": "highs"}, "plain": {"warm": False}}[path]
    for seed in range(6):
        case, degree = random_case(seed), [1, 2, None][seed % 3]
        master, whole = pair(kind, *case, degree, **how)
        engine = {"smoothed": "Smoothed", "warm": "Simplex", "plain": "Pyomo"}[path]
        engine = "Simplex" if path == "smoothed" and kind.get("penalty") == 0 else engine
        assert type(master._inner).__name__ == f"{engine}Master"
        optimum = lp.solve(whole, "highs").objective
        outcome = lp.generate_columns(master, lp.ConjunctionPricer(case[0], max_degree=degree))
        assert outcome.status == "optimal"
        assert outcome.objective == pytest.approx(optimum, rel=1e-5, abs=1e-7)
        sense = 1 if master.maximize else -1
        for past in outcome.history:
            assert sense * (past.objective - optimum) < 1e-6
            assert sense * (past.bound - optimum) > -1e-6


@pytest.mark.slow
@pytest.mark.parametrize("pricing", ["bnb", "highs", "cbc", "glpk", "scip"])
@pytest.mark.parametrize("solver", ["highs", "cbc", "glpk"])
def test_every_solver_with_every_pricer_gives_one_optimum(solver, pricing, need):
    for name in {solver, pricing} - {"bnb"}:
        need(locate(name), f"{name} is not installed")
    B, target, y, weights = random_case(1, rows=14, columns=3)
    for kind, estimator, goal in (
        ({"nu": 0.7}, lp.LADClassifier, y),
        ({"penalty": 1.0, "signed": True, "loss": "absolute"}, lp.LADRegressor, target),
    ):
        optimum = lp.solve(pair(kind, B, target, y, weights, 2)[1]).objective
        fitted = estimator(**kind, max_degree=2, solver=solver, pricing=pricing)
        fitted.fit(B, goal, sample_weight=weights)
        assert (fitted.status_, fitted.objective_) == ("optimal", pytest.approx(optimum, rel=1e-5))


@pytest.mark.parametrize("solver", ["auto", "highs", "cbc"])
def test_a_warm_path_gives_the_cold_optima(solver, monkeypatch):
    monkeypatch.setattr(smoothed, "_FEWEST_ROWS", {"margin_master": 0, "lar_master": 0})
    B, target, y, weights = case = random_case(4, rows=60)
    table, limits = BinaryTable.from_matrix(B), dict.fromkeys((1, -1), Admissible(max_degree=2))
    effort = Effort(solving=Solving(solver=solver), gap=1e-6, clock=Clock())
    margins, lars = (RulePath(limits, effort) for _ in "ab")
    for value in (0.9, 0.6, 0.3):
        costs = slack_costs(y, weights, None, value, "linear")
        _, proof = margins.solve(MarginProblem(table, y == 1, costs))
        expected = lp.solve(pair({"nu": value}, *case, 2)[1]).objective
        assert (proof.status, proof.objective) == ("optimal", pytest.approx(expected, abs=1e-6))
        _, proof = lars.solve(PenalisedProblem(table, Absolute(target, 1.0 * weights), 5 * value))
        expected = lp.solve(pair({"penalty": 5 * value, "signed": True}, *case, 2)[1]).objective
        assert (proof.status, proof.objective) == ("optimal", pytest.approx(expected, rel=1e-5))


def test_columns_may_be_added_before_the_first_solve():
    B, target, _, _ = random_case(0, rows=400)
    for solver in ("auto", "highs"):
        master = lp.LARMaster(B, target, penalty=1, signed=True, solver=solver)
        assert master.add([Column(1, lp.Conjunction((0, 1)))] * 2) == 1
        outcome = lp.generate_columns(master, lp.ConjunctionPricer(B, max_degree=0))
        assert outcome.solution.values[lp.Conjunction((0, 1))] > 0


def test_the_slides_weights_give_the_slides_margins():
    frame = lp.load_dataset("slides")
    B, y = frame.iloc[:, :-1], frame.iloc[:, -1] == "+"
    positive = [lp.Conjunction((0,), (2,)), lp.Conjunction((1, 3)), lp.Conjunction((6,), (4,))]
    negative = [lp.Conjunction((2, 4)), lp.Conjunction((5,), (0,))]
    for count, width in ((2, 1.0), (3, 7 / 6)):
        model = lp.margin_master(B, y, positive[:count], negative, C=10)
        model.alpha.fix(1 / count)
        model.beta.fix(1 / 2)
        assert lp.solve(model).objective == pytest.approx(width)


@pytest.mark.parametrize("kind", [{"nu": 0.6}, {"penalty": 1.0, "signed": True}], ids=str)
def test_pricing_weights_prove_the_optimum_of_a_full_master(kind):
    B, target, y, weights = random_case(2)
    model = pair(kind, B, target, y, weights, 2)[1]
    with pytest.raises(ValueError, match="Solve it first"):
        lp.pricing_weights(model)
    lp.solve(model)
    v = lp.pricing_weights(model)
    best = [lp.best_conjunction(B, sign * v, max_degree=2).value for sign in (1, -1)]
    assert (sum(best) if "nu" in kind else target @ v) == pytest.approx(pyo.value(model.objective))


def test_highs_running_clock_does_not_end_a_fit_early(monkeypatch):
    B, target, _, _ = random_case(0, rows=200, columns=8)
    limits, setter = [], highspy.Highs.setOptionValue

    def record(highs, name, value):
        if name == "time_limit":
            limits.append(value - highs.getRunTime())
        return setter(highs, name, value)

    monkeypatch.setattr(highspy.Highs, "setOptionValue", record)
    fitted = lp.LADRegressor(loss="absolute", penalty=1, max_degree=2, time_limit=600).fit(
        B, target
    )
    assert fitted.status_ == "optimal"
    assert len(limits) > 3
    assert limits == pytest.approx([limits[0]] * len(limits), abs=1e-9)


@pytest.mark.parametrize("failures", [1, 2])
def test_unknown_from_highs_gets_one_cold_retry(failures, monkeypatch):
    B, target, _, _ = random_case(0)
    estimator = lp.LADRegressor(loss="absolute", penalty=1, max_degree=2)
    expected = estimator.fit(B, target).objective_
    answers, truth = [highspy.HighsModelStatus.kUnknown] * failures, highspy.Highs.getModelStatus
    monkeypatch.setattr(
        highspy.Highs, "getModelStatus", lambda highs: answers.pop() if answers else truth(highs)
    )
    if failures == 1:
        assert estimator.fit(B, target).objective_ == pytest.approx(expected)
    else:
        with pytest.raises(lp.SolverError, match="cold start"):
            estimator.fit(B, target)
