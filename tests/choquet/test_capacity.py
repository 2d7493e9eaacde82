from itertools import combinations, permutations
from math import factorial

import numpy as np
import pandas as pd
import pytest

from lpmodels import Capacity

NAMES = "abcde"


def powerset(items):
    return [A for size in range(len(items) + 1) for A in combinations(items, size)]


def random_capacity(seed, k):
    rng = np.random.default_rng(seed)
    terms = [T for T in powerset(NAMES) if 0 < len(T) <= k]
    masses = np.array(
        [rng.uniform(0.5, 1) if len(T) == 1 else rng.normal(0, 0.5 / k) for T in terms]
    )
    return Capacity(dict(zip(terms, masses / masses.sum(), strict=True)))


def test_an_example_worked_on_paper():
    capacity = Capacity.from_values({"math": 0.5, "art": 0.3, ("art", "math"): 1})
    assert capacity.mobius == pytest.approx({("math",): 0.5, ("art",): 0.3, ("math", "art"): 0.2})
    assert capacity.choquet([0.4, 0.9]) == pytest.approx(0.4 + 0.5 * 0.3)
    assert capacity.choquet(pd.Series({"art": 0.9, "math": 0.4})) == pytest.approx(0.55)
    assert capacity.shapley().to_dict() == pytest.approx({"math": 0.6, "art": 0.4})
    assert (capacity.k, capacity("art"), capacity([])) == (2, 0.3, 0)
    assert eval(repr(capacity)) == capacity


@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_transforms_and_integrals_agree(k):
    capacity = random_capacity(k, k)
    values = capacity.values()
    assert values == pytest.approx({A: capacity(A) for A in powerset(NAMES)})
    assert Capacity.from_values(values).mobius == pytest.approx(capacity.mobius)
    X = np.random.default_rng(k).integers(0, 5, (50, 5)) / 4
    assert capacity.choquet(X) == pytest.approx(capacity.choquet(X, formula="sorted"))
    corners = [[name in A for name in NAMES] for A in values]
    assert capacity.choquet(corners) == pytest.approx(list(values.values()))


@pytest.mark.parametrize("k", [2, 3, 4])
def test_monotonicity_equals_the_definition(k):
    verdicts = set()
    for seed in range(60):
        mu = random_capacity(seed, k)
        monotone = all(mu((*A, i)) >= mu(A) - 1e-9 for A in powerset(NAMES) for i in NAMES)
        assert mu.is_monotone() == monotone
        verdicts.add(monotone)
    assert verdicts == {True, False}


def test_indices_equal_their_definitions():
    mu = random_capacity(0, 4)
    orders = ["".join(order) for order in permutations(NAMES)]
    for i in NAMES:
        before = [list(order.split(i)[0]) for order in orders]
        assert mu.shapley()[i] == pytest.approx(np.mean([mu([*A, i]) - mu(A) for A in before]))
    for i, j in combinations(NAMES, 2):
        index = sum(
            (mu((*A, i, j)) - mu((*A, i)) - mu((*A, j)) + mu(A))
            * (factorial(3 - len(A)) * factorial(len(A)) / factorial(4))
            for A in powerset([name for name in NAMES if name not in (i, j)])
        )
        assert mu.interaction({i, j}) == pytest.approx(index)
        assert mu.interactions().loc[j, i] == pytest.approx(index)


def test_200_criteria_need_no_enumeration():
    pairs = dict.fromkeys(combinations(range(200), 2), -1 / 19900)
    capacity = Capacity(dict.fromkeys(range(200), 0.01) | pairs)
    assert capacity.is_monotone()
    assert capacity.shapley().to_numpy() == pytest.approx(np.full(200, 0.005))
    assert capacity.choquet(np.full(200, 0.3)) == pytest.approx(0.3)
    with pytest.raises(ValueError, match="limit is 20"):
        capacity.values()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Capacity({"a": 0.5}), "must have the value 1"),
        (lambda: Capacity({"a": np.nan}), "finite"),
        (lambda: Capacity({(): 0.5, "a": 0.5}), "empty set"),
        (lambda: Capacity({("a", "b"): 0.5, ("b", "a"): 0.5}), "twice"),
        (lambda: Capacity({"a": 1}, criteria=["b"]), "not among"),
        (lambda: Capacity.from_values({"a": 0.5, ("a", "b"): 1}), "lacks the subset"),
        (lambda: Capacity({"a": 1}).choquet([0.1, 0.2]), "2 columns for 1"),
        (lambda: Capacity({"a": 1}).choquet([np.nan]), "NaN"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
