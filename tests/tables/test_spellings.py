"""Categories, dates and labels that are written in more than one way."""

import warnings

import numpy as np
import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.inputs.classes import encode_classes
from lpmodels.inputs.frames import level_positions
from lpmodels.inputs.quantities import measured

transformers = pytest.mark.parametrize("transformer", [lp.Binarizer, lp.CriteriaScaler])
HOURS = pd.date_range("2024-05-01", periods=30, freq="h")
TOKYO = HOURS.tz_localize("Asia/Tokyo")


def table(cells, dtype=None):
    return pd.DataFrame({"a": pd.Series(cells, dtype=dtype)})


@transformers
@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.filterwarnings("error")
def test_case_and_spaces_make_no_difference(transformer, dtype):
    clean = table(["owner"] * 12 + ["Élève"] * 10 + [None], dtype)
    typed = table(["owner"] * 10 + ["Owner", "owner "] + ["Élève"] * 9 + ["\tÉLÈVE", " "], dtype)
    expected = transformer().fit(clean).transform(clean)
    for trained, later in [(typed, clean), (clean, typed), (typed, typed)]:
        np.testing.assert_array_equal(transformer().fit(trained).transform(later), expected)


@pytest.mark.parametrize("cells", [["AA"] * 30 + ["Aa"] * 5 + ["aa"], ["mW", "MW", "kW"] * 5])
def test_codes_whose_case_is_their_meaning_stay_apart(cells):
    with pytest.warns(lp.ModelWarning, match="kept apart"):
        assert len(lp.Binarizer().fit(table(cells)).get_feature_names_out()) == 3


def test_a_level_s_own_spelling_wins():
    cells = pd.Series(["Yes", "yes", "yes ", "YES", "NO"])
    assert level_positions(cells, ["Yes", "no", "yes", "yes "]).tolist() == [0, 2, 3, 4, 1]


@transformers
@pytest.mark.parametrize(
    ("trained", "later"),
    [
        (HOURS, TOKYO),
        (TOKYO, HOURS),
        (HOURS.astype(str), TOKYO.astype(str)),
        (TOKYO.astype(str), HOURS.astype(str)),
        (HOURS.date, TOKYO),
        (HOURS, [HOURS[0], TOKYO[1]]),
        (HOURS, 45_413 + np.arange(30)),
        (45_413 + np.arange(30), HOURS),
        (45_413 + np.arange(30), HOURS.date),
        (45_413 + np.arange(30), HOURS.astype(str)),
        (np.arange(30), HOURS - HOURS[0]),
        (HOURS - HOURS[0], np.arange(30)),
        (HOURS - HOURS[0], HOURS),
        (HOURS, HOURS - HOURS[0]),
    ],
)
def test_another_clock_or_unit_is_refused(transformer, trained, later):
    fitted = transformer().fit(table(trained))
    with pytest.raises(ValueError, match="Column 'a'"):
        fitted.transform(table(later))


@transformers
def test_two_time_zones_are_converted(transformer, tmp_path):
    fitted = transformer().fit(table(TOKYO))
    table(TOKYO.tz_convert("America/Lima")).to_csv(tmp_path / "t.csv", index=False)
    later = lp.read_table(tmp_path / "t.csv")
    np.testing.assert_array_equal(fitted.transform(later), fitted.transform(table(TOKYO)))


def test_a_file_with_a_zone_in_some_cells_only_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n2024-05-01 09:00+02:00,1\n2024-05-01 10:00,2\n")
    with pytest.raises(ValueError, match=r"'a'.* row 3.*time zone"):
        lp.read_table(tmp_path / "t.csv")


def test_the_kind_date_takes_either_as_utc():
    cells = pd.Series(["1970-01-02 12:00", "1970-01-02 21:00+09:00"])
    assert measured(cells, "date").tolist() == [1.5, 1.5]


@pytest.mark.parametrize(
    ("sizes", "named"),
    [
        ({"repaid": 20, "late": 20, "ltae": 1}, "'ltae' in 1 of 41"),
        ({"repaid": 500, "default": 500, "defualt": 8}, "'defualt'.*perhaps for 'default'"),
        ({"late": 20, "repaid": 20, "Late ": 15}, "'Late '.*perhaps for 'late'"),
        ({0: 30, 1: 30, 11: 2}, "11 in 2 of 62"),
    ],
)
@pytest.mark.parametrize("estimator", [lp.LADClassifier, lp.ChoquisticClassifier])
def test_a_mistyped_label_is_named(estimator, sizes, named):
    y = np.repeat(list(sizes), list(sizes.values()))
    order = {"class_order": list(sizes)} if estimator is lp.ChoquisticClassifier else {}
    with pytest.warns(lp.ModelWarning, match=named):
        estimator(penalty=1, **order).fit(table(np.arange(len(y)) % 3), y)


@pytest.mark.parametrize(
    "sizes", [{"normal": 200, "abnormal": 2}, {"A+": 9, "A": 30, "A-": 9}, {"a": 2, "b": 1, "c": 3}]
)
def test_rare_events_and_tiny_tables_are_not_doubted(sizes):
    y = np.repeat(list(sizes), list(sizes.values()))
    with warnings.catch_warnings(action="error"):
        assert len(encode_classes(y, np.ones(len(y)))[0]) == len(sizes)
