from itertools import product

import numpy as np
import pytest

from lpmodels import ChoquisticClassifier
from lpmodels.choquet.capacity.mobius import subsets
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.bound import certify
from lpmodels.choquet.models.classes import ClassProblem
from lpmodels.choquet.models.sets import checked_formulation
from lpmodels.choquet.models.sets.masses import MassSet


@pytest.mark.parametrize("seed", range(10))
def test_extreme_points_price_like_the_linear_program(seed):
    rng = np.random.default_rng(seed)
    X, u = rng.random((30, 5)), rng.normal(size=30)
    for name, k in product(("orig", "ai", "aii"), (1, 2)):
        posed = checked_formulation("abcde", constraints=name, k=k, form="convex", threshold="free")
        problem = ClassProblem.from_rows(X, "abcde", np.arange(30) % 2, np.ones(30), 0, posed)
        by_rows = MassSet.best_gain(posed.capacities, problem, u, None)
        assert posed.capacities.best_gain(problem, u, None) == pytest.approx(by_rows)


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("penalty", [0, 1])
@pytest.mark.parametrize("threshold", ["bounded", "free"])
def test_no_point_bounds_above_the_optimum_or_passes_for_it(ratings, k, penalty, threshold):
    options = {"k": k, "penalty": penalty, "threshold": threshold}
    fitted = ChoquisticClassifier(constraints="orig", **options).fit(*ratings(k))
    assert fitted.status_ == "optimal"
    problem, rng = fitted._problem, np.random.default_rng(k)
    for _ in range(8):
        w = {T: rng.normal(0.5, 0.5) for T in subsets(range(4), k)}
        point = problem.solution({Term(T): x for T, x in w.items()}, rng.normal(2, 2, 1))
        assert point.capacity.is_monotone()
        certificate = certify(problem, point, "feasible")
        assert certificate.bound <= fitted.objective_ < certificate.objective
        assert certificate.status == "feasible"
