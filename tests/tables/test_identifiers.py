"""Columns that name or number the rows are left out, and those that measure them are not."""

import warnings

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.inputs.columns import identifier_columns

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
N = np.arange(600)
RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=600)
SHUFFLED = RANDOM.permutation(600)


def people(numbers):
    return [f"Resident {n}" for n in numbers]


IDENTIFIERS = {
    "namesakes": ("who", people(N % 570)),
    "twice": ("who", people(N // 2)),
    "categorical": ("who", pd.Categorical(people(N // 2))),
    "mostly blank": ("who", [None] * 550 + people(N[:50])),
    "mostly a filler": ("who", ["unknown"] * 550 + people(N[:50])),
    "mixed types": ("who", pd.Series([1, 2, *people(N[2:])], dtype=object)),
    "a few": ("who", [None] * 585 + people(N[:15] % 12)),
    "visits": ("Patient name", people(N // 6)),
    "e-mails": ("contact", [f"p{n}@example.org" for n in N // 12]),
    "from one": ("Fall", N + 1),
    "in tens": ("ref", 70_005 + 10 * N),
    "falling": ("ref", -N),
    "with gaps": ("ref", np.sort(RANDOM.choice(2000, 600, replace=False))),
    "with a jump": ("ref", N + 10**6 * (N > 250)),
    "with blanks": ("ref", np.where(N % 50, N, np.nan)),
    "sorted afterwards": ("ref", np.argsort(NOISE > 0, kind="stable")),
    "shuffled": ("No.", SHUFFLED),
}
MEASUREMENTS = {
    "branches": ("branch", [f"b{n}" for n in RANDOM.integers(0, 150, 600)]),
    "declared": ("grade", pd.Categorical(people(N), ordered=True)),
    "sorted incomes": ("income", np.sort(RANDOM.integers(20_000, 90_000, 600))),
    "sorted weights": ("kilos", np.sort(RANDOM.integers(40, 140, 600))),
    "ranks": ("place", SHUFFLED),
    "a cycle": ("slot", N % 48),
    "years": ("Jahr", np.where(N < 100, 1920 + N, np.nan)),
    "days": ("day", N),
}


@pytest.mark.parametrize("case", [*IDENTIFIERS, *MEASUREMENTS])
def test_which_columns_are_left_out(case):
    name, column = (IDENTIFIERS | MEASUREMENTS)[case]
    found = identifier_columns(pd.DataFrame({name: column, "x": NOISE}))
    assert found == ([name] if case in IDENTIFIERS else [])


def test_a_running_number_is_used_if_there_is_nothing_else():
    assert identifier_columns(pd.DataFrame({"a": N, "who": people(N)})) == ["who"]
    assert identifier_columns(pd.DataFrame({"a": N, "x": NOISE}), keep=["x"]) == ["a"]


@pytest.mark.parametrize(
    ("estimator", "parameter", "value"),
    [(lp.Binarizer, "cuts", [299.5]), (lp.CriteriaScaler, "directions", 1)],
)
def test_the_warning_names_a_way_to_keep_a_running_number(estimator, parameter, value):
    X = pd.DataFrame({"dose": N, "x": NOISE})
    later = pd.DataFrame({"dose": [0, 599], "x": 0.0})
    with pytest.warns(lp.ModelWarning, match=f"'dose'.*{parameter}"):
        low, high = estimator().fit(X).transform(later)
    assert (low == high).all()
    low, high = estimator(**{parameter: {"dose": value}}).fit(X).transform(later)
    assert (low < high).any()


@pytest.mark.parametrize("estimator", [lp.LADRegressor, lp.ChoquetRegressor])
def test_a_saved_model_holds_no_name(estimator, tmp_path):
    X = pd.DataFrame({"who": pd.Categorical(people(N // 2)), "x": NOISE})[:80]
    lp.save(estimator(penalty=1).fit(X, X.x + N[:80] // 2 % 2), tmp_path / "model.json")
    assert "Resident" not in (tmp_path / "model.json").read_text()


def test_real_tables_lose_no_column(data_dir):
    tables = [lp.read_table(path) for path in sorted(data_dir.glob("*.csv"))]
    assert tables
    with warnings.catch_warnings(action="error"):
        assert not any(map(identifier_columns, tables))
