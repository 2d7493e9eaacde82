import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from lpmodels import CriteriaScaler, ModelWarning

Y = [0, 0, 1, 1]


@pytest.fixture
def flats():
    size = pd.Categorical(["s", "m", "l", None], categories=["s", "m", "l"], ordered=True)
    return pd.DataFrame(
        {"rent": [900, 700, np.nan, 500], "size": size, "noise": ["yes", "yes", "no", "no"]}
    )


def test_numbers_categories_and_missing_cells(flats):
    scaler = CriteriaScaler(blanks="median").fit(flats, Y)
    assert scaler.directions_ == {"rent": -1, "size": 1, "noise": -1}
    expected = [[0, 0, 0], [0.5, 0.5, 0], [0.5, 1, 1], [1, 0.5, 1]]
    assert scaler.transform(flats).tolist() == expected
    later = pd.DataFrame({"noise": ["no", None], "size": ["l", "s"], "rent": [100, 5000]})
    assert scaler.transform(later).tolist() == [[1, 1, 1], [0, 0, 1]]
    with pytest.warns(ModelWarning, match="'size'.*'xl'.*missing"):
        assert scaler.transform(later.assign(size="xl"))[:, 1].tolist() == [0.5, 0.5]


def test_quantiles_are_ranks():
    X = np.exp(np.arange(21.0))[:, None]
    scaler = CriteriaScaler(scale="quantile").fit(X)
    assert scaler.transform(X).ravel() == pytest.approx(np.linspace(0, 1, 21))
    assert scaler.transform([[0], [(1 + np.e) / 2], [1e99]]).ravel() == pytest.approx([0, 0.025, 1])


def test_text_and_dates_get_an_order():
    days = ["2024-01-05", "2024-01-04", "2024-01-02", "2024-01-01"]
    X = pd.DataFrame({"paint": ["red", "green", "green", "blue"], "day": days})
    scaler = CriteriaScaler().fit(X, Y)
    assert scaler.categories_ == {"paint": ["red", "green", "blue"]}
    for table in (X, X.assign(day=pd.to_datetime(days))):
        assert scaler.transform(table).T.tolist() == [[0, 0.5, 0.5, 1], [0, 0.25, 0.75, 1]]


def test_given_directions_win(flats):
    scaler = CriteriaScaler(directions={"rent": 1, "size": ["l", "m", "s"]}).fit(flats, Y)
    assert scaler.transform(flats)[0].tolist() == [1, 1, 0]
    assert CriteriaScaler(directions=[1, -1, 1]).fit(flats, Y).directions_["size"] == -1


def test_no_scale_flips_only_on_request():
    X = np.array([[0.75], [0.25]])
    assert CriteriaScaler(scale=None).fit_transform(X, [0, 1]).tolist() == X.tolist()
    assert CriteriaScaler(scale=None, directions=[-1]).fit_transform(X).tolist() == (1 - X).tolist()


@pytest.mark.parametrize(
    ("column", "options", "message"),
    [
        (
            ["red", "green", "blue", "red"],
            {"directions": [1]},
            "'x' has 3 categories with no order",
        ),
        (["a", "b", "c", "a"], {"directions": [["a", "b"]]}, "'x' holds 'c'"),
        (["1", "2", "n/a", "4"], {}, "'x' must hold numbers.*n/a"),
        ([1, 2, np.inf, 4], {}, "'x' is infinity"),
        ([1, 2, 3, 4], {"scale": None}, "'x' is 2.*scale='minmax'"),
        ([1, 2, 3, 4], {"directions": {"z": 1}}, "names 'z'"),
        ([1, 2, 3, 4], {"directions": {"x": 0}}, r"must be \+1, -1"),
        ([1, 2, 3, 4], {"directions": [1, 1]}, "each of the 1 columns"),
    ],
)
def test_bad_input_is_named(column, options, message):
    with pytest.raises(ValueError, match=message):
        CriteriaScaler(**options).fit(pd.DataFrame({"x": column}), Y)


@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
def test_scikit_learn_checks():
    check_estimator(CriteriaScaler(), on_skip=None)
