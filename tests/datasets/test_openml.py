import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lpmodels import load_dataset
from lpmodels.datasets.catalogue import RAW
from lpmodels.datasets.monotone import RECIPES


@pytest.fixture
def publish(openml, data_dir):
    """Put a raw set on the stand-in, with the ways in which a published copy may differ."""

    def put(name):
        frame = pd.read_csv(data_dir / f"{name}.csv")
        copy, options = frame, {}
        if name == "mpg":
            incomplete = frame.head(6).assign(horsepower=np.nan)
            copy = pd.concat([incomplete, frame])
            copy = copy.rename(columns={"model_year": "model", "mpg": "class"})
            options = {"nominal": ["cylinders", "model", "origin"]}
        elif name == "bupa":
            options = {"target": "drinks", "nominal": ["selector"], "ignored": ["selector"]}
        elif name == "abalone":
            options = {"nominal": ["Rings"]}
        elif name == "bcc":
            options = {"nominal": ["deg-malig"]}
        openml.publish(RAW[name].openml_id, copy, **options)
        return frame

    return put


@pytest.mark.filterwarnings("ignore:target_column")
@pytest.mark.parametrize("name", [name for name in RAW if RAW[name].openml_id])
def test_a_download_equals_the_file(name, publish):
    expected = publish(name)
    frame = load_dataset(name)
    assert_frame_equal(frame, expected, check_dtype=False)
    assert frame.attrs["source"].endswith(f"/d/{RAW[name].openml_id}")
    assert frame.attrs["credit"] == RAW[name].credit


@pytest.mark.parametrize("name", RECIPES)
def test_a_prepared_set_equals_the_published_one(name, publish, data_dir):
    publish(name)
    frame = load_dataset(f"monotone/{name}")
    expected = pd.read_csv(data_dir / "monotone" / f"{name}.csv")
    assert frame.columns.tolist() == expected.columns.tolist()
    assert frame.index.equals(expected.index)
    differing = np.argwhere(~np.isclose(frame, expected, rtol=0, atol=1e-6)).tolist()
    assert differing == ([[57, 1], [115, 4]] if name == "mpg" else [])


def test_a_second_load_comes_from_the_cache(openml):
    rows = np.random.default_rng(0).integers(1, 10, (488, 5))
    openml.publish(1027, pd.DataFrame(rows, columns=["in1", "in2", "in3", "in4", "out1"]))
    load_dataset("esl")
    openml.pages.clear()
    assert (load_dataset("esl") == rows).all(axis=None)


def test_a_copy_of_another_size_is_refused(openml):
    openml.publish(1027, pd.DataFrame({"in1": [1, 2], "out1": [3, 4]}))
    with pytest.raises(ValueError, match="has 2 rows and 1 attributes, but 'esl' has 488 and 4"):
        load_dataset("esl")


@pytest.mark.filterwarnings("ignore:A network error")
def test_no_network_names_the_cure(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with pytest.raises(OSError, match=r"Cannot fetch 'voting'.*voting\.csv.*LPMODELS_DATA"):
        load_dataset("voting")


@pytest.mark.parametrize("name", ["servo", "monotone/cpu", "monotone/dbs"])
def test_sets_that_only_a_folder_can_give(name, openml):
    with pytest.raises(ValueError, match=f"{name}.csv.*LPMODELS_DATA"):
        load_dataset(name)
    assert not openml.requests
