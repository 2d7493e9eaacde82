import itertools

import numpy as np
import pandas as pd
import pytest

from lpmodels import Conjunction, all_conjunctions, best_conjunction, pricing_model, solve
from lpmodels.pricing import bnb
from lpmodels.pricing.problem import Admissible, PricingProblem
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.clock import Clock


def covered(B, conjunction):
    ones, zeros = list(conjunction.ones), list(conjunction.zeros)
    return (B[:, ones] == 1).all(axis=1) & (B[:, zeros] == 0).all(axis=1)


def enumerated(B, weights, degree):
    masks = np.hstack([B == 1, B == 0]).T
    level, best = {np.ones(len(B), bool).tobytes()}, max(0, weights.sum())
    for _ in range(len(masks) if degree is None else degree):
        level = {(np.frombuffer(c, bool) & m).tobytes() for c, m in itertools.product(level, masks)}
        best = max(best, *(weights[np.frombuffer(c, bool)].sum() for c in level))
    return best


def random_table(rng, rows, attributes):
    """Ordered and nominal attributes of mixed widths, with unknown cells."""
    widths = rng.integers(1, 4, attributes)
    bins = rng.integers(0, widths[:, None] + 1, (attributes, rows))
    bins = np.where(rng.random(bins.shape) < rng.choice([0, 0.2]), widths[:, None] + 1, bins)
    names = [f"c{j}" for j in range(widths.sum())]
    return BinaryTable(bins.astype(np.int32), widths, rng.random(attributes) < 0.6, names, str)


def random_weights(rng, rows):
    weights = rng.normal(rng.choice([-0.5, 0, 0.5]), 1, rows) * (rng.random(rows) < 0.8)
    return weights.round() if rng.random() < 0.3 else weights


@pytest.mark.parametrize("work", [bnb._SLICE, 30], ids=["whole", "sliced"])
@pytest.mark.parametrize("degree", [0, 1, 2, 3, 4, None])
def test_bnb_equals_enumeration(degree, work, monkeypatch):
    monkeypatch.setattr(bnb, "_SLICE", work)
    rng = np.random.default_rng(degree or 9)
    for _ in range(25):
        table = random_table(rng, rng.integers(1, 25), rng.integers(1, 5))
        B, weights = table.matrix(), random_weights(rng, table.rows)
        expected = enumerated(B, weights, degree)
        found = best_conjunction(B, weights, max_degree=degree)
        assert found.status == "optimal"
        assert (found.value, found.bound) == pytest.approx((expected, expected))
        assert weights[covered(B, found.conjunction)].sum() == pytest.approx(expected)

        limits, floor = Admissible(max_degree=degree), max(0, weights.sum())
        request = PricingProblem(weights=weights, limits=limits, floor=floor, exact=True)
        finds = bnb.BranchAndBound(table).find(request, Clock())
        assert finds.bound == pytest.approx(expected)
        for conjunction, value in finds.values.items():
            assert weights[covered(B, conjunction)].sum() == pytest.approx(value)
            assert degree is None or conjunction.degree <= degree


@pytest.mark.parametrize("form", ["paper", "tight"])
@pytest.mark.parametrize("degree", [0, 1, 2, None])
def test_milps_equal_enumeration(form, degree):
    rng = np.random.default_rng(3)
    for _ in range(6):
        B = random_table(rng, 14, 3).matrix()
        weights = random_weights(rng, len(B))
        expected = pytest.approx(enumerated(B, weights, degree), abs=1e-6)
        model = pricing_model(B, weights, max_degree=degree, form=form)
        assert solve(model, "highs").objective == expected
        assert best_conjunction(B, weights, max_degree=degree, solver="highs").value == expected


@pytest.mark.parametrize("purity", [0, 0.7, 1])
def test_patterns_equal_enumeration_in_both_pricers(purity):
    rng = np.random.default_rng(5)
    for _ in range(5):
        B = random_table(rng, 20, 3).matrix()
        weights, members = random_weights(rng, 20), rng.random(20) < 0.6
        covers = {c: covered(B, c) for c in all_conjunctions(B, 2)}
        values = [
            weights[cover].sum() - 0.1 * c.degree
            for c, cover in covers.items()
            if cover.sum() >= 2 and members[cover].mean() >= purity
        ]
        expected = pytest.approx(max([0, *values]), abs=1e-6)
        options = {"max_degree": 2, "literal_cost": 0.1, "min_coverage": 0.1}
        options |= {"min_purity": purity, "members": members}
        for solver in ("bnb", "highs"):
            assert best_conjunction(B, weights, solver=solver, **options).value == expected
        result = solve(pricing_model(B, weights, form="paper", **options))
        assert max(0, result.objective or 0) == expected


def test_a_search_cut_short_keeps_a_valid_bound(monkeypatch):
    rng = np.random.default_rng(0)
    B, weights = rng.integers(0, 2, (80, 10)), rng.normal(size=80)
    whole = best_conjunction(B, weights, max_degree=4)
    monkeypatch.setattr(bnb, "_SLICE", 2000)
    cut = best_conjunction(B, weights, max_degree=4, time_limit=0)
    assert cut.status == "time_limit"
    assert cut.value <= whole.value + 1e-9 < cut.bound


def test_covering_nothing_wins_when_all_else_loses():
    found = best_conjunction([[0], [1]], [-1, -1], max_degree=1)
    assert found.value == 0
    assert not covered(np.array([[0], [1]]), found.conjunction).any()


def test_all_conjunctions_counts_and_limit():
    assert len(set(all_conjunctions(np.zeros((1, 3)), None))) == 3**3 + 1
    assert len(all_conjunctions(np.zeros((1, 4)), 2)) == 1 + 8 + 24 + 1
    with pytest.raises(ValueError, match="Lower max_degree"):
        all_conjunctions(np.zeros((1, 60)), None)


def test_a_conjunction_is_a_value():
    assert {Conjunction(ones=[3, 0], zeros=(2,))} == {Conjunction((0, 3), (2,))}
    assert str(Conjunction(ones=(0,), zeros=(2,))) == "x1 and not x3"
    with pytest.raises(ValueError, match="positions"):
        Conjunction(ones=(-1,))


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="'age' is 2"):
        best_conjunction(pd.DataFrame({"age": [0, 2]}), [1, 1])
    with pytest.raises(ValueError, match="weights"):
        best_conjunction([[0], [1]], [1, np.inf])
    with pytest.raises(ValueError, match="bnb"):
        best_conjunction([[0], [1]], [1, 1], solver="ipopt")
