import shutil
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lpmodels import load_dataset, read_table
from lpmodels.datasets.catalogue import CREDITS, RAW
from lpmodels.datasets.loading import NAMES

ROOT = Path(__file__).parents[2]


def test_slides_equals_the_instance_file():
    assert_frame_equal(load_dataset("slides"), read_table(ROOT / "instances" / "slides.csv"))


def test_breast_cancer_has_named_classes():
    frame = load_dataset("breast_cancer")
    assert frame.shape == (569, 31)
    assert frame.iloc[:, -1].value_counts().to_dict() == {"benign": 357, "malignant": 212}
    assert "Wolberg" in frame.attrs["credit"]


def test_diabetes_is_in_its_own_units():
    frame = load_dataset("diabetes")
    assert frame.shape == (442, 11)
    assert frame.iloc[0][["age", "bmi", "progression"]].tolist() == [59, 32.1, 151]


def test_every_file_of_the_folder_loads_with_its_credit(data_dir, monkeypatch):
    monkeypatch.setenv("LPMODELS_DATA", str(data_dir))
    files = {p.relative_to(data_dir).with_suffix("").as_posix(): p for p in data_dir.rglob("*.csv")}
    files = {name: path for name, path in files.items() if path.stem != "optima"}  # no data sets
    assert set(files) == set(CREDITS)
    for name, path in files.items():
        frame = load_dataset(name)
        assert_frame_equal(frame, pd.read_csv(path))
        assert frame.attrs == {"source": str(path), "credit": CREDITS[name]}


def test_a_folder_of_raw_files_gives_the_monotone_sets(data_dir, monkeypatch, tmp_path):
    shutil.copy(data_dir / "esl.csv", tmp_path)
    monkeypatch.setenv("LPMODELS_DATA", str(tmp_path))
    frame = load_dataset("monotone/esl")
    assert frame["class"].sum() == 220
    assert frame.attrs["source"] == f"prepared from {tmp_path / 'esl.csv'}"


@pytest.mark.parametrize(
    ("text", "message"),
    [("a,class\n1,acc\n", "lacks the column 'buying'"), ("buying\ncheap\n", "'buying'.*cheap")],
)
def test_another_table_under_a_raw_sets_name(text, message, monkeypatch, tmp_path):
    (tmp_path / "cev.csv").write_text(text)
    monkeypatch.setenv("LPMODELS_DATA", str(tmp_path))
    with pytest.raises(ValueError, match=message):
        load_dataset("monotone/cev")


@pytest.mark.parametrize("name", ["votes", "../voting", "monotone/voting", None])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(ValueError, match=r"'slides'.*'voting'.*'monotone/esl'"):
        load_dataset(name)


def test_a_mistyped_folder_is_not_passed_over(monkeypatch, tmp_path, openml):
    monkeypatch.setenv("LPMODELS_DATA", str(tmp_path / "absent"))
    with pytest.raises(ValueError, match=r"LPMODELS_DATA.*no folder"):
        load_dataset("voting")
    assert not openml.requests


def test_the_manual_lists_every_set_as_the_catalogue_has_it():
    page = (ROOT / "docs/reference/data.md").read_text(encoding="utf-8")
    assert [name for name in NAMES if f"| `{name}` |" not in page] == []
    for name, e in RAW.items():
        row = f"| {e.rows} | {e.attributes} | `{e.target}` | {e.openml_id or 'none'} | {e.credit} |"
        assert f"| `{name}` {row}" in page
