from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from lpmodels import ModelWarning, read_table
from lpmodels.common.limits import TESTS
from lpmodels.inputs.columns import identifier_columns
from lpmodels.inputs.frames import training_frame

pytestmark = pytest.mark.filterwarnings("error")
ROWS = np.arange(30)


def checked(cells, dtype=None):
    return training_frame(SimpleNamespace(), pd.DataFrame({"a": cells}, dtype=dtype), TESTS)["a"]


@pytest.mark.parametrize(
    "cells",
    [[*range(30), "lost"], [*map(str, ROWS), "lost"], ["1.5", "2", "3", "x"], [1, 2, 3, "?"]],
)
def test_a_stray_word_among_numbers_is_named(cells):
    with pytest.raises(ValueError, match=f"'a' must hold numbers.* in row {len(cells) - 1}"):
        checked(cells)
    assert checked(cells, "category").tolist() == cells


@pytest.mark.parametrize("cells", [["2", "3", "4", "5more"], [f"{n:03}" for n in ROWS]])
def test_real_categories_pass(cells):
    assert checked(cells).tolist() == cells


def test_numbers_held_as_text_do_not_become_categories():
    with pytest.warns(ModelWarning, match="held as text"):
        assert checked([f"{n}.5" for n in ROWS]).tolist() == list(ROWS + 0.5)


def test_identifiers_are_named_and_plain_features_are_not():
    ids = {"name": [f"p{n}" for n in ROWS], "customerId": ROWS * 7, "Unnamed: 0": ROWS}
    plain = {"x1": ROWS * 7 % 30, "paid": ROWS**2, "store_id": ROWS % 3, "sex": ["F", "M"] * 15}
    with pytest.warns(ModelWarning, match="'name', 'customerId', 'Unnamed: 0'"):
        assert identifier_columns(pd.DataFrame(ids | plain)) == list(ids)
    assert identifier_columns(pd.DataFrame(plain)) == []


@pytest.mark.parametrize("name", ["cust_no", "Account Number", "LoanNr", "order no."])
def test_a_sample_of_account_numbers_is_left_out(name):
    numbers = np.random.default_rng(0).choice(10**6, 30, replace=False)
    table = pd.DataFrame({name: numbers, "paid": ROWS**2})
    with pytest.warns(ModelWarning, match=f"left out: column '{name}'"):
        assert identifier_columns(table) == [name]
    assert identifier_columns(table, keep=[name]) == []
    assert identifier_columns(table.assign(**{name: numbers % 5})) == []
    with pytest.warns(ModelWarning, match="but is used"):
        assert identifier_columns(table.rename(columns={name: "Reynolds number"})) == []


def test_the_uci_files_first_column_is_named(data_dir):
    table = read_table(data_dir / "raw" / "breast-cancer-wisconsin.data")
    with pytest.warns(ModelWarning, match="'x1' looks like an identifier"):
        assert identifier_columns(table) == []
