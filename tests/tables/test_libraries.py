"""A table means the same from any library and in any type, also in a saved model and in SQL."""

import datetime as dt
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lpmodels as lp

U = np.random.default_rng(0).permutation(80)
SIZES = ["XS", "S", "M", "L", "XL"]
ORDERED = {  # each rises with U; and what a rule says of the split between 39 and 40
    "decimal": ([Decimal(int(u)) / 10 for u in U], "3.9"),
    "objects": (pd.Series(U, dtype=object), "39"),
    "hours": (pd.to_timedelta(U, "h"), "1 day 15:00:00"),
    "negative": (pd.to_timedelta(U - 50, "D"), "-11 days"),
    "time": ([dt.time(8 + u // 60, u % 60) for u in U], "08:39:00"),
    "month": (pd.period_range("2020-01", periods=80, freq="M")[U], "2023-04"),
    "week": (pd.period_range("2024-01-01", periods=80, freq="W")[U], "2024-09-30/2024-10-06"),
    "ancient": ([dt.date(1, 1, 1) + dt.timedelta(int(u)) for u in U], "0001-02-09"),
    "distant": ([str(dt.date(9999, 1, 1) + dt.timedelta(int(u))) for u in U], "9999-02-09"),
    "zoned": (pd.date_range("2024-01-01 09:00", periods=80, tz="Asia/Tokyo")[U], "2024-02-09"),
}
LIBRARIES = {
    "polars": pl.from_pandas,
    "lazy": lambda X: pl.from_pandas(X).lazy(),
    "arrow": pa.Table.from_pandas,
    "batch": pa.RecordBatch.from_pandas,
    "backed": lambda X: pa.Table.from_pandas(X).to_pandas(types_mapper=pd.ArrowDtype),
    "nullable": pd.DataFrame.convert_dtypes,
}
families = pytest.mark.parametrize("family", ["lad", "choquet"])


def estimator(family):
    if family == "lad":
        return lp.LADClassifier(penalty=0.2, max_degree=1, max_cuts=None)
    return lp.ChoquisticClassifier(penalty=0.1, scale="minmax")


def in_sqlite(model, cells, output="score"):
    query = f"SELECT {model.to_sql(output=output)} FROM (SELECT ? AS a)"
    with closing(sqlite3.connect(":memory:")) as database:
        return [database.execute(query, [cell]).fetchone()[0] for cell in cells]


def scores(model, cells):
    return model.decision_function(pd.DataFrame({"a": pd.Series(cells, dtype=object)})).tolist()


@pytest.fixture(scope="module")
def mixed():
    X = pd.DataFrame(
        {
            "x": np.where(U % 9, U / 10, np.nan),
            "count": U % 4,
            "flag": U % 3 == 0,
            "town": np.where(U % 5, "a", "b"),
            "day": pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(U % 11, "D"),
            "stay": pd.to_timedelta(U % 7, "h"),
            "price": [Decimal(int(u % 13)) / 4 for u in U],
            "at": [dt.time(u % 17) for u in U],
        }
    )
    return X, U / 20 + U % 4 + U % 7 / 2 + U % 13 / 3 + U % 17 / 4 + (U % 3 == 0) > 9


@families
@pytest.mark.parametrize("library", LIBRARIES)
def test_every_library_gives_the_same_model_and_finds_columns_by_name(mixed, family, library):
    (X, y), convert = mixed, LIBRARIES[library]
    expected, model = estimator(family).fit(X, y), estimator(family).fit(convert(X), y)
    assert model.summary() == expected.summary()
    assert model.predict_proba(convert(X.iloc[:, ::-1])) == pytest.approx(expected.predict_proba(X))


@pytest.mark.parametrize("kind", [lp.Binarizer, lp.CriteriaScaler])
def test_transformers_find_columns_by_name(mixed, kind):
    X = mixed[0]
    found = kind().fit(pl.from_pandas(X)).transform(pa.Table.from_pandas(X.iloc[:, ::-1]))
    np.testing.assert_array_equal(found, kind().fit_transform(X))


def test_a_capacity_finds_criteria_by_name():
    capacity = lp.Capacity({("a",): 1.0}, criteria=["a", "b"])
    assert capacity.choquet(pl.DataFrame({"b": [0.1], "a": [0.7]})) == pytest.approx([0.7])


@pytest.mark.parametrize("column", [pl.Series, pa.array, lambda cells: cells])
def test_targets_and_weights_of_any_library(column):
    X, y, weights = U[:, None], U // 20, U % 3
    given = (column([Decimal(int(x)) for x in each]) for each in (y, weights))
    model, plain = (lp.LADRegressor(penalty=1, max_degree=1) for _ in range(2))
    assert model.fit(X, *given).summary() == plain.fit(X, y, weights).summary()
    labels = column([Decimal(int(u > 39)) for u in U])
    assert estimator("lad").fit(X, labels).predict([[0], [79]]).tolist() == [0, 1]


def test_a_target_keeps_its_declared_order():
    y = pl.Series("size", [SIZES[u // 16] for u in U], pl.Enum(SIZES))
    for given in (y, pa.array(pd.Categorical(y.to_list(), SIZES, ordered=True))):
        assert estimator("choquet").fit(U[:, None], given).class_order_.tolist() == SIZES


@families
@pytest.mark.parametrize("kind", ORDERED)
def test_ordered_types_act_as_their_ranks(family, kind, tmp_path):
    column, cut = ORDERED[kind]
    X, y = pd.DataFrame({"a": column}), U > 39
    X.loc[U == 3, "a"] = None
    ranks = pd.DataFrame({"a": np.where(U == 3, np.nan, U)})
    expected = pytest.approx(estimator(family).fit(ranks, y).decision_function(ranks), abs=1e-4)
    lp.save(estimator(family).fit(X, y), tmp_path / "model.json")
    model = lp.load(tmp_path / "model.json")
    texts = [None if pd.isna(cell) else str(cell) for cell in X.a]
    assert model.decision_function(X) == expected
    assert scores(model, texts) == expected
    if family == "lad":
        assert {f"a > {cut}", f"a <= {cut}"} & set(model.rules_.rule)
    if kind in ("hours", "negative", "month", "week"):
        with pytest.raises(ValueError, match="no type for column 'a'"):
            model.to_sql()
    elif kind in ("decimal", "objects"):
        assert in_sqlite(model, [text and float(text) for text in texts]) == expected
    else:
        assert in_sqlite(model, texts) == expected


def test_a_cut_within_a_second_is_printed_between_its_neighbours():
    moments = pd.to_datetime(["2024-01-01 09:00:00.10", "2024-01-01 09:00:00.20"])
    [name] = lp.Binarizer().fit(pd.DataFrame({"a": moments})).get_feature_names_out()
    assert moments[0] < pd.Timestamp(name.removeprefix("a > ")) < moments[1]


@pytest.mark.parametrize("kind", ["hours", "time", "month", "zoned"])
def test_a_bare_number_is_no_duration_time_or_date(kind):
    binarizer = lp.Binarizer().fit(pd.DataFrame({"a": ORDERED[kind][0]}))
    with pytest.raises(ValueError, match="Column 'a' must hold"):
        binarizer.transform([{"a": 5.5}])


@families
@pytest.mark.parametrize("dtype", [int, float, "Int64", object])
def test_zeros_and_ones_are_numbers(family, dtype):
    model = estimator(family).fit(pd.DataFrame({"a": U % 2}, dtype=dtype), U % 2)
    assert model.predict(pd.DataFrame({"a": [-1, 0, 1, 7]})).tolist() == [0, 0, 1, 1]
    assert in_sqlite(model, [-1, 0, 1, 7], "prediction") == [0, 0, 1, 1]


def test_the_tests_of_flags_and_of_zeros_and_ones():
    X = pd.DataFrame({"n": [0, 1, 1], "flag": [True, None, False], "ticked": [1, None, 1]})
    binarizer = lp.Binarizer().fit(X)
    assert binarizer.get_feature_names_out().tolist() == ["n > 0", "flag = True", "ticked > 0"]
    np.testing.assert_array_equal(binarizer.transform(X), X.astype(float))
    with pytest.raises(ValueError, match="input_features"):
        binarizer.get_feature_names_out(["n"])


@families
@pytest.mark.filterwarnings("error::lpmodels.ModelWarning")
def test_a_declared_level_that_training_lacked_has_its_place(family, tmp_path):
    X = pl.DataFrame({"a": pl.Series(np.where(U % 2, "L", "S"), dtype=pl.Enum(SIZES))})
    lp.save(estimator(family).fit(X, U % 2), tmp_path / "model.json")
    model = lp.load(tmp_path / "model.json")
    found = scores(model, SIZES)
    assert found[0] == found[1] < found[2] <= found[3] == found[4]
    assert in_sqlite(model, SIZES) == pytest.approx(found)


CELLS = [None, "", "  ", "NA", " n/a", "?", "nan", "NULL", "TRUE", " false\t", "1", " 1.0 ", "+2"]
CELLS += ["1e0", "0", 0, 1, 2.0, 0.5, "007", "7", 7, "a", " a\u00a0", "A", " b", "b", "1x", "1,5"]
CELLS += ["2024-01-20", " 2024-02-20T01:00:00+02:00 ", "9999-12-31", "9:30", "08:50:00.000000"]
CELLS += ["2024-02-20T01:00:00+02:00", 1234567890123456, 1234567890123456.0]
COLUMNS = {
    "numbers": U / 40,
    "flags": U > 39,
    "codes": pd.Categorical(U // 27),
    "words": np.array(["007", "a", " b", "1234567890123456"])[U // 20],
    "namibia": np.array(["NA", "?", "true"])[U // 27],
    "grades": pd.Categorical.from_codes(U // 27, [2, 7, 1, 0], ordered=True),
    "dates": ORDERED["zoned"][0],
    "times": ORDERED["time"][0],
}


@families
@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
def test_sql_reads_a_cell_as_predict_does_or_gives_null(family, column):
    model = estimator(family).fit(pd.DataFrame({"a": COLUMNS[column]}), (U > 39) ^ (U % 9 == 0))
    in_sql = in_sqlite(model, CELLS)
    assert sum(found is not None for found in in_sql) > 1
    for cell, found in zip(CELLS, in_sql, strict=True):
        try:
            expected = pytest.approx(scores(model, [cell])[0], abs=1e-7)
        except ValueError:
            expected = None
        assert found in (None, expected), cell


@families
def test_a_sample_of_version_2_predicts_as_it_did(family):
    """It was fitted to (hours > 39) & (size > "S"), with no row of XS, M or XL."""
    model = lp.load(Path(__file__).parents[1] / family / "saved" / "kinds-v2.json")
    rows = {
        "stay": ["3 days", "3 days", "01:00:00"],
        "size": ["XL", "XS", "XL"],
        "month": "2020-01",
    }
    assert model.predict(pd.DataFrame(rows)).tolist() == [True, False, False]


def test_spellings_of_one_cell_agree():
    model = estimator("lad").fit(pd.DataFrame({"a": U > 39}), U > 39)
    assert len(set(scores(model, [True, "TRUE", " true", 1, "1.0"]))) == 1
    assert len(set(scores(model, [None, "", "NA", " ? "]))) == 1
