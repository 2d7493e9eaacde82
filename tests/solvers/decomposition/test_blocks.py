"""Blocks as they are given, found and merged."""

import numpy as np
import pyomo.environ as pyo
import pytest
from matplotlib.figure import Figure

import lpmodels as lp

FITS = [[f"fits[{k}]"] for k in range(5)]


@pytest.mark.parametrize(
    "blocks",
    [
        lambda m: None,
        lambda m: m.fits,
        lambda m: list(m.fits.values()),
        lambda m: ([row] for row in m.fits.values()),
        lambda m: {k: (row,) for k, row in m.fits.items()},
        lambda m: [[], *FITS],
        lambda m: m.fits[:],
    ],
)
def test_each_form_gives_the_same_blocks(bins, blocks):
    m = bins()
    parts = lp.decompose(m, blocks(m))
    assert parts.blocks == FITS
    assert parts.master_rows == [f"once[{i}]" for i in range(8)]


def test_an_indexed_constraint_gives_a_block_for_each_first_index():
    m = pyo.ConcreteModel()
    m.x = pyo.Var(["a", "b"], range(3), domain=pyo.Binary)
    m.apart = pyo.Constraint(["a", "b"], range(2), rule=lambda m, k, i: m.x[k, i] + m.x[k, 2] <= 1)
    assert lp.decompose(m, m.apart).blocks == [
        ["apart[a,0]", "apart[a,1]"],
        ["apart[b,0]", "apart[b,1]"],
    ]


def test_a_block_may_hold_slices(bins):
    m = bins()
    m.link = pyo.Constraint(range(5), range(2), rule=lambda m, k, i: m.x[k, i] <= m.y[k])
    blocks = [[m.fits[k], m.link[k, :]] for k in m.y]
    assert lp.decompose(m, blocks).blocks[3] == ["fits[3]", "link[3,0]", "link[3,1]"]
    assert list(lp.compare(m, ["highs", "branch-and-price"], blocks=blocks).objective) == [4, 4]


def test_a_misspelt_solver_gets_its_name(bins):
    with pytest.raises(ValueError, match="Did you mean 'branch-and-price'"):
        lp.solve(bins(), "branch_and_price")


def test_pyomo_blocks_with_linking_and_master_variables(plants):
    m = plants()
    assert str(lp.decompose(m, m.plant)).splitlines() == [
        "3 blocks, given",
        "  master: 1 row, 1 variable of its own, 1 linking variable",
        "  3 blocks: 3 rows, 3 variables (2 integer)",
    ]
    assert lp.decompose(m, m.plant[1]).blocks == lp.decompose(m, m.plant).blocks[1:2]


def test_a_deactivated_row_is_left_out(bins):
    m = bins()
    m.fits[0].deactivate()
    assert lp.decompose(m, m.fits).blocks == FITS[1:]


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        (
            lambda m: [[m.fits[0]], [m.fits[1], m.fits[0]]],
            r"fits\[0\] is in block 1 and in block 2",
        ),
        (lambda m: m.clone().fits, r"fits\[0\] .* another model"),
        (lambda m: [["fits[9]"]], r"no row 'fits\[9\]'"),
        (lambda m: [[m.x[0, 0]]], r"made of constraints, but one has the Var x\[0,0\]"),
        (lambda m: [[1, 2]], "made of constraints, but one has 1"),
        (lambda m: m.x, "blocks must be .*, not the Var x"),
        (lambda m: 3, "blocks must be .*, not 3"),
        (lambda m: [], "No block has an active row"),
        (lambda m: "absent.dec", "Cannot read absent.dec"),
    ],
)
def test_wrong_blocks_get_their_cause(bins, blocks, cause):
    m = bins()
    with pytest.raises(ValueError, match=cause):
        lp.solve(m, "branch-and-price", blocks=blocks(m))


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (lambda m: pyo.Constraint(expr=m.y[0] * m.y[1] <= 0), "extra is not linear"),
        (lambda m: pyo.SOSConstraint(var=m.y, sos=1), "extra is an SOS"),
        (lambda m: m.cost.deactivate() or pyo.Objective(expr=m.y[0] ** 2), "objective is not"),
    ],
)
def test_what_is_not_linear_is_named(bins, part, cause):
    m = bins()
    m.extra = part(m)
    with pytest.raises(ValueError, match=cause):
        lp.solve(m, "branch-and-price", blocks=m.fits)


def test_a_model_with_no_blocks_says_so(knapsack):
    m, _ = knapsack
    m.bounds = pyo.Constraint(range(14), rule=lambda m, j: m.x[j] <= 1)
    with pytest.raises(ValueError, match="No blocks were found"):
        lp.solve(m, "branch-and-price")


def lot_sizing():
    items, periods = range(6), range(3)
    m = pyo.ConcreteModel()
    m.made, m.kept = (pyo.Var(items, periods, bounds=(0, None)) for _ in range(2))
    m.on = pyo.Var(items, periods, domain=pyo.Binary)
    m.flow = pyo.Constraint(
        items,
        periods,
        rule=lambda m, i, t: (m.kept[i, t - 1] if t else 0) + m.made[i, t] - m.kept[i, t] == i + t,
    )
    m.setup = pyo.Constraint(items, periods, rule=lambda m, i, t: m.made[i, t] <= 30 * m.on[i, t])
    m.hours = pyo.Constraint(periods, rule=lambda m, t: sum(m.made[i, t] for i in items) <= 40)
    return m


@pytest.mark.parametrize("route", ["pyomo", ".lp", ".mps", ".nl", "nameless"])
@pytest.mark.parametrize(
    ("build", "blocks", "master_rows"),
    [
        (lambda: lp.random_assignment(3, 20), 3, 20),
        (lambda: lp.random_assignment(6, 7), 6, 7),
        (lambda: lp.random_bin_packing(12), None, 12),
        (lambda: lp.random_colouring(9), None, 9),
        (lot_sizing, 6, 3),
    ],
)
def test_the_textbook_blocks_are_found(build, blocks, master_rows, route, tmp_path):
    model = m = build()
    if route == "nameless":
        m.write(model := str(tmp_path / "m.lp"))  # Pyomo numbers the rows
    elif route != "pyomo":
        lp.export(m, model := tmp_path / f"m{route}")
    parts = lp.decompose(model)
    assert (len(parts.blocks), len(parts.master_rows)) == (blocks or len(m.y), master_rows)


def test_members_of_an_indexed_block_are_found(plants):
    m = plants()
    m.size.fix(3)
    assert lp.decompose(m).blocks == lp.decompose(m, m.plant).blocks


def twins(seed, change=None):
    """Three copies of a random block, each in its own order. ``change`` alters the last."""
    rng = np.random.default_rng(seed)
    numbers = {
        "rows": rng.integers(1, 9, (3, 6)),
        "limits": rng.integers(9, 20, 3),
        "costs": rng.integers(-2, 0, 6),
        "upper": rng.integers(1, 3, 6),
        "link": np.r_[rng.integers(1, 3, 3), 0, 0, 0],
    }
    m = pyo.ConcreteModel()
    m.x = pyo.Var(range(3), range(6), domain=pyo.NonNegativeIntegers)
    m.rows, cost, link = pyo.Constraint(range(3), range(3)), 0, 0
    for k in range(3):
        if change and k == 2:
            numbers[change] = numbers[change].astype(float)
            numbers[change].flat[0] += 1 if change == "upper" else 1e-9
        order = rng.permutation(6)
        for j in order:
            m.x[k, j].setub(float(numbers["upper"][j]))
            cost += float(numbers["costs"][j]) * m.x[k, j]
            link += float(numbers["link"][j]) * m.x[k, j]
        for place, i in enumerate(rng.permutation(3)):
            body = sum(float(numbers["rows"][i, j]) * m.x[k, j] for j in order)
            m.rows[k, place] = body <= float(numbers["limits"][i])
    m.cost, m.link = pyo.Objective(expr=cost), pyo.Constraint(expr=link <= 5)
    return m


@pytest.mark.parametrize("seed", range(5))
def test_blocks_in_another_order_are_merged(seed):
    m = twins(seed)
    assert [pricer.most for pricer in lp.decompose(m, m.rows).pricers] == [3]
    result = lp.solve(m, "branch-and-price", blocks=m.rows)
    assert result.objective == pytest.approx(lp.solve(twins(seed), "highs").objective)


@pytest.mark.parametrize("change", ["rows", "limits", "costs", "upper", "link"])
def test_the_least_difference_keeps_a_block_apart(change):
    m = twins(0, change)
    assert [pricer.most for pricer in lp.decompose(m, m.rows).pricers] == [2, 1]


@pytest.mark.parametrize(("sign", "groups"), [(1, [2]), (-1, [1, 1])])
def test_only_bounded_blocks_are_merged(sign, groups):
    m = pyo.ConcreteModel()
    m.a, m.b = (pyo.Var(range(2), domain=pyo.NonNegativeIntegers) for _ in range(2))
    m.row = pyo.Constraint(range(2), rule=lambda m, k: 2 * m.a[k] + sign * 3 * m.b[k] <= 7)
    m.link = pyo.Constraint(expr=sum(m.a.values()) >= 4)
    assert [pricer.most for pricer in lp.decompose(m, m.row).pricers] == groups


@pytest.mark.parametrize("sense", [1, -1])
def test_the_master_and_pricers_have_the_models_optimum(bins, plants, sense):
    packing, making = bins(sense, 0.5), plants(sense)
    for m, blocks in ((packing, packing.fits), (making, making.plant)):
        parts = lp.decompose(m, blocks)
        outcome = lp.generate_columns(parts.master, parts.pricers, integer=True)
        assert outcome.status == "optimal"
        assert outcome.objective == pytest.approx(lp.solve(m, "highs").objective)


def test_the_plot_has_each_entry_in_its_blocks_box(bins):
    ax = lp.decompose(bins()).plot(ax=Figure().add_subplot())
    variables, rows = ax.lines[0].get_data()
    assert len(rows) == 40 + 45 and (rows < 8).sum() == 40
    assert (variables[rows >= 8] // 9 == rows[rows >= 8] - 8).all()
    boxes = [tuple(box.get_bbox().bounds) for box in ax.patches]
    assert boxes == [*((9 * k - 0.5, 7.5 + k, 9, 1) for k in range(5)), (-0.5, -0.5, 45, 8)]
