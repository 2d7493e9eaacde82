import itertools

import numpy as np
import pytest

from lpmodels.solvers.generation.blocks.packing_kernels import Packing, best_packing, forced_gains


def random_packing(seed):
    """With its bounds, its gains, and all its points."""
    rng, n = np.random.default_rng(seed), 7
    switch = int(rng.choice([-1, n - 1]))
    weights = rng.integers(0, 30, n) * rng.choice([0, 1, 0.37, 1e6])
    capacities = weights.sum() * np.array([rng.choice([0, 0.2]), rng.uniform(0.3, 0.7)])
    lower, upper = 1.0 * (rng.random(n) < 0.1), rng.choice([1.0, 1.0, 3.0], n)
    tied = np.zeros(n, bool)
    if switch < 0:
        capacities[0] = -np.inf
    else:
        weights[switch], upper[switch], tied[:switch] = 0, 1, rng.random(switch) < 0.5
    binary = (upper == 1) & (np.arange(n) != switch)
    conflicts = np.triu(rng.random((n, n)) < rng.choice([0, 0.4]), 1) & np.outer(binary, binary)
    conflicts |= conflicts.T
    x = np.array(list(itertools.product(*map(np.arange, lower, upper + 1))))
    on = np.ones(len(x), int) if switch < 0 else x[:, switch].astype(int)
    fits = (x @ weights <= capacities[on]) & ((on == 1) | (x @ tied == 0))
    fits &= ((x @ conflicts) * x).sum(axis=1) == 0
    conflicts = conflicts if conflicts.any() else np.zeros((0, 0), bool)
    packing = Packing(1.0 * weights, capacities, switch, tied, np.arange(n), conflicts)
    return packing, rng.normal(1, 2, n), lower, upper, x[fits]


@pytest.mark.parametrize("cells", [200, 2**15])
def test_the_best_packing_is_that_of_enumeration(cells):
    for seed in range(300):
        (packing, gains, lower, upper, points), x = random_packing(seed), np.empty(7)
        gain, bound = best_packing(packing, gains, lower, upper, np.empty(cells), 10**6, x)
        assert gain == bound == pytest.approx((points @ gains).max(initial=-np.inf))
        assert not len(points) or (
            (points == x).all(axis=1).any() and x @ gains == pytest.approx(gain)
        )


def test_no_packing_gains_more_than_its_forced_bound():
    for seed in range(300):
        packing, gains, lower, upper, points = random_packing(seed)
        forced = forced_gains(packing, gains, lower, upper, np.empty(500))
        for j, value in itertools.product(np.flatnonzero((lower == 0) & (upper == 1)), (0, 1)):
            best = (points[points[:, j] == value] @ gains).max(initial=-np.inf)
            assert forced[value, j] >= best - 1e-9
