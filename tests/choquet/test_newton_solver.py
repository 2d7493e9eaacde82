import itertools
from dataclasses import replace

import numpy as np
import pyomo.environ as pyo
import pytest
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from lpmodels import ChoquisticClassifier
from lpmodels.choquet.engines import mixture as mixtures
from lpmodels.choquet.engines import newton
from lpmodels.choquet.engines.mixture import as_mixture, as_solution
from lpmodels.solvers.clock import Clock


def random_case(seed):
    """Ties, a repeated column, weights, and classes that may be rare, common or separable."""
    rng = np.random.default_rng(seed)
    rows, count, levels = rng.integers(15, 90), rng.integers(1, 10), rng.choice([1, 3, 100])
    X = rng.integers(0, levels + 1, (rows, count)) / levels
    X[:, -1] = X[:, rng.integers(count)]
    utility = X[:, :2].min(axis=1) + X[:, -2:].max(axis=1) - 1
    y = rng.random(rows) < expit(rng.choice([0, 2, 8]) * utility + rng.choice([-2, 0, 2]))
    y[:2] = True, False
    options = {
        "constraints": ("aii", "ai", "orig")[seed % (3 if count < 7 else 2)],
        "k": 1 if seed % 5 == 0 else 2,
        "penalty": rng.choice([0, 0.05, 1]),
        "threshold": str(rng.choice(["bounded", "free"])),
        "scale": None,
    }
    return (X, y, rng.uniform(0.2, 3, rows)), options


@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
@pytest.mark.parametrize("seed", range(30))
def test_newton_agrees_with_ipopt_on_random_tables(violation, seed):
    data, options = random_case(seed)
    quick = ChoquisticClassifier(**options).fit(*data)
    plain = ChoquisticClassifier(solver="ipopt", **options).fit(*data)
    assert (quick.solver_, plain.solver_) == ("newton", "ipopt")
    assert quick.status_ == plain.status_
    assert quick.objective_ == pytest.approx(plain.objective_, rel=1e-6, abs=1e-5)
    model = quick.to_pyomo()
    assert violation(model) < 1e-9
    assert pyo.value(model.objective) == pytest.approx(quick.objective_, abs=1e-9)


@pytest.mark.parametrize("threshold", ["bounded", "free"])
def test_a_warm_start_saves_steps(ratings, threshold):
    fitted = ChoquisticClassifier(penalty=0.5, threshold=threshold).fit(*ratings(rows=400))
    problem, solution = fitted._problem, fitted._fitted.fit.solution
    again = as_solution(problem, *as_mixture(problem, solution))
    assert problem.scores(again) == pytest.approx(problem.scores(solution))
    nearby = replace(problem, penalty=0.45)
    cold, warm = (newton.fit_newton(nearby, Clock(), None, start) for start in (None, solution))
    assert (warm.status, warm.objective) == ("optimal", pytest.approx(cold.objective))
    assert warm.iterations < cold.iterations


@pytest.mark.parametrize("steps", [0, 2])
def test_ctrl_c_keeps_the_best_model_so_far(ratings, monkeypatch, steps):
    X, y = ratings()
    paper = {"penalty": 0, "scale": "minmax", "threshold": "bounded"}
    optimum = ChoquisticClassifier(**paper).fit(X, y)
    problem, calls, minimise = optimum._problem, itertools.count(), mixtures.minimise
    first = newton.fit_newton(problem, Clock(), 1).objective

    def interrupted(*arguments, **options):
        if next(calls) == steps:
            raise KeyboardInterrupt
        return minimise(*arguments, **options)

    monkeypatch.setattr(mixtures, "minimise", interrupted)
    with pytest.warns(ConvergenceWarning, match="not proved"):
        fitted = ChoquisticClassifier(**paper).fit(X, y)
    assert (fitted.status_, fitted.n_iter_) == ("interrupted", steps)
    assert fitted.bound_ <= optimum.objective_ < fitted.objective_
    assert (fitted.objective_ < first) == (steps > 1)


@pytest.mark.parametrize("options", [{"form": "paper"}, {"constraints": "orig", "k": 3}])
def test_auto_takes_ipopt_where_newton_does_not_apply(ratings, options):
    assert ChoquisticClassifier(**options).fit(*ratings()).solver_ == "ipopt"
    with pytest.raises(ValueError, match="needs form='convex' and k <= 2"):
        ChoquisticClassifier(solver="newton", **options).fit(*ratings())


def test_another_solver_s_options_are_not_ignored(ratings):
    with pytest.raises(ValueError, match="solver='ipopt'"):
        ChoquisticClassifier(solver_options={"tol": 1e-3}).fit(*ratings())
