"""A row of totals is known by its sums, and ordinary rows are not taken for one."""

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.inputs.totals import totals_row

RANDOM = np.random.default_rng(0)
SHOPS = pd.DataFrame(
    {
        "town": RANDOM.choice(["Ulm", "Gent"], 30),
        "staff": RANDOM.integers(1, 20, 30),
        "profit": RANDOM.normal(50, 100, 30),
    }
)


def with_totals(label, **others):
    totals = {"town": label, "staff": SHOPS.staff.sum(), "profit": SHOPS.profit.sum()} | others
    return pd.concat([SHOPS, pd.DataFrame([totals])], ignore_index=True)


@pytest.mark.parametrize("label", ["Summe", "合計", None])
def test_a_file_with_totals_is_refused(label, tmp_path):
    with_totals(label).to_csv(tmp_path / "t.csv", index=False, float_format="%.2f")
    with pytest.raises(ValueError, match=f"Row 32, .*{label or 'no label'}"):
        lp.read_table(tmp_path / "t.csv")


@pytest.mark.parametrize("estimator", [lp.LADRegressor, lp.ChoquetRegressor])
def test_a_frame_with_totals_is_refused(estimator):
    table = with_totals("Totaal").sample(frac=1, random_state=0)
    with pytest.raises(ValueError, match="Row 30, labelled 'Totaal'"):
        estimator().fit(table[["town", "staff"]], table.profit)


@pytest.mark.parametrize("profit", [np.nan, SHOPS.profit.mean()])
def test_not_every_column_need_be_added_up(profit):
    assert totals_row(with_totals("all", profit=profit)) == 30


@pytest.mark.parametrize(
    "cells",
    [[0] * 9, [1, 1], [1, 2, 3], [100, 200, 300, 600], [-2, -1, 0, 1, 2], [1, *2 ** np.arange(20)]],
)
def test_small_and_regular_columns_hold_no_totals(cells):
    assert totals_row(pd.DataFrame({"a": cells, "b": cells})) is None


@pytest.mark.parametrize("rows", [4, 8, 30])
def test_random_tables_hold_no_totals(rows):
    rng = np.random.default_rng(rows)
    for width in [1, 2, 5] * 30:
        shape = (rows, width)
        tables = [rng.poisson(0.3, shape), rng.integers(0, 10, shape), rng.normal(size=shape)]
        for table in [*tables, rng.lognormal(0, 2, shape)]:
            assert totals_row(pd.DataFrame(table.round(1))) is None
