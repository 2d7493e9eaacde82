import numpy as np
import pytest

from lpmodels import ChoquisticClassifier
from lpmodels.choquet.gains import _best_capacity, extreme_gains
from lpmodels.choquet.mobius import subsets
from lpmodels.choquet.optimality import certify


@pytest.mark.parametrize("seed", range(10))
def test_extreme_points_price_like_the_linear_program(seed):
    rng = np.random.default_rng(seed)
    X, u = rng.random((30, 5)), rng.normal(size=30)
    for k in (1, 2):
        assert extreme_gains(X, u, k).max() == pytest.approx(_best_capacity(X, u, k))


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
        point = problem.feasible_solution(w, rng.normal(2, 2, 1))
        assert point.capacity.is_monotone()
        certificate = certify(problem, point)
        assert certificate.bound <= fitted.objective_ < certificate.objective
        assert not certificate.optimal
