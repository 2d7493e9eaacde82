"""The seeded compact models have the optima that enumeration finds from their data."""

import itertools

import numpy as np
import pytest

import lpmodels as lp
from lpmodels.datasets.compact import colouring_model, packing_model

GENERATORS = [
    (lp.random_assignment, (3, 9)),
    (lp.random_bin_packing, (9,)),
    (lp.random_colouring, (9,)),
]


def optimum(model):
    result = lp.solve(model, "highs")
    assert result.status == "optimal"
    return round(result.objective)


def partitions(things):
    if not things:
        yield []
        return
    first, *others = things
    for parts in partitions(others):
        yield [[first], *parts]
        for at, part in enumerate(parts):
            yield [*parts[:at], [first, *part], *parts[at + 1 :]]


def fewest_parts(things, allowed):
    return min(len(parts) for parts in partitions(list(things)) if all(map(allowed, parts)))


@pytest.mark.parametrize(("machines", "jobs"), [(1, 1), (1, 4), (2, 7), (3, 6), (4, 2), (5, 4)])
@pytest.mark.parametrize("seed", range(3))
def test_an_assignment_is_feasible_and_has_the_enumerated_optimum(machines, jobs, seed):
    m, costs = lp.random_assignment(machines, jobs, seed=seed), []
    for chosen in itertools.product(range(machines), repeat=jobs):
        loads = np.bincount(chosen, [m.weight[i, j] for j, i in enumerate(chosen)], machines)
        if all(loads[i] <= m.capacity[i] for i in range(machines)):
            costs.append(sum(m.cost[i, j] for j, i in enumerate(chosen)))
    assert optimum(m) == min(costs)


@pytest.mark.parametrize("items", [1, 5, 8])
@pytest.mark.parametrize("seed", range(3))
def test_a_packing_has_the_enumerated_optimum(items, seed):
    m = lp.random_bin_packing(items, seed=seed)
    assert optimum(m) == fewest_parts(m.weight.values(), lambda part: sum(part) <= 150)


def test_a_packing_with_demands_can_beat_first_fit():
    m = packing_model([4, 3], [2, 4], 10)  # first fit takes 4 + 4, 3 + 3 + 3, and 3
    assert len(m.bins) == 3
    assert optimum(m) == 2


@pytest.mark.parametrize(("vertices", "density"), [(1, 0.5), (4, 0), (7, 0.2), (8, 0.5), (5, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_a_colouring_has_the_enumerated_optimum(vertices, density, seed):
    m = lp.random_colouring(vertices, density=density, seed=seed)
    edges = set(m.edges)
    fewest = fewest_parts(
        range(vertices), lambda part: edges.isdisjoint(itertools.permutations(part, 2))
    )
    assert optimum(m) == fewest


def test_an_edge_given_twice_has_one_row_a_colour():
    assert len(colouring_model(3, [(0, 1), (1, 0), (2, 1)]).differ) == 2 * 2


@pytest.mark.parametrize(("generate", "sizes"), GENERATORS)
def test_the_seed_alone_decides_the_model(generate, sizes, tmp_path):
    def text(seed):
        lp.export(generate(*sizes, seed=seed), tmp_path / "model.lp")
        return (tmp_path / "model.lp").read_text()

    assert text(1) == text(1) != text(2)


@pytest.mark.parametrize(("generate", "sizes"), GENERATORS)
@pytest.mark.parametrize(
    ("size", "message"), [(0, "at least 1"), (2.5, "at least 1"), (10**9, "Ask for fewer")]
)
def test_a_bad_size_is_refused(generate, sizes, size, message):
    with pytest.raises(ValueError, match=message):
        generate(*sizes[:-1], size)


def test_a_bad_density_is_refused():
    with pytest.raises(ValueError, match="density"):
        lp.random_colouring(5, density=1.5)
    with pytest.raises(ValueError, match="sparser"):
        lp.random_colouring(200, density=1)
