"""Study files and folders of each version. Each sample folder was written by its own release."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.studies.plan import plan_study

pytestmark = pytest.mark.usefixtures("warm")
HERE = Path(__file__).parent


def resumed(sample, folder, version=None):
    """The results of a sample's study, run again in a copy of its folder, and the sample's own."""
    out = Path(shutil.copytree(HERE / sample, folder / "out"))
    study = out / "study.toml"
    if version:
        study.write_text(f"version = {version}\n{study.read_text()}")
    lp.run_study(study, out)
    return [pd.read_csv(at / "results.csv", dtype={"run": str}) for at in (out, HERE / sample)]


@pytest.mark.parametrize(
    ("sample", "version"),
    [("format1", None), ("format1", 1), ("format2", None), ("unstated2", 2), ("format3", None)],
)
def test_a_folder_is_resumed_with_all_that_it_measured(sample, version, tmp_path):
    new, old = resumed(sample, tmp_path, version)
    if sample == "unstated2":  # the hash of a regression's instance has since gained its loss
        old = old.drop(columns="instance")
    pd.testing.assert_frame_equal(new[list(old)], old.assign(format=3))


def test_the_rounds_of_format_2_are_kept(tmp_path):
    resumed("format2", tmp_path)
    new, old = (pd.read_csv(at / "rounds.csv") for at in (tmp_path / "out", HERE / "format2"))
    pd.testing.assert_frame_equal(new, old)


def test_a_run_is_repeated_only_if_its_words_now_pose_another_problem(tmp_path):
    with pytest.warns(lp.ModelWarning, match="version = 2"):
        new, old = resumed("unstated2", tmp_path)
    assert list(old["loss"]) == ["hinge", "logistic", "hinge", "absolute", "huber", "logistic"]
    assert list(new["loss"]) == ["hinge", "hinge", "hinge", "absolute", "absolute", "logistic"]
    assert list(new["seconds"] == old["seconds"]) == [True, False, False, True, False, False]
    assert all((tmp_path / "out/runs" / f"{run}.json").exists() for run in old["run"])


def test_an_older_file_reaches_the_optima_of_its_release_in_a_new_folder(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text("version = 2\n" + (HERE / "unstated2/study.toml").read_text())
    new, old = lp.run_study(study, tmp_path), pd.read_csv(HERE / "unstated2/results.csv")
    assert list(new["loss"]) == list(old["loss"])
    untuned = [0, 3, 5]
    assert list(new["objective"][untuned]) == pytest.approx(list(old["objective"][untuned]))


def test_like_for_like_chose_the_loss_in_an_older_file():
    grid = {
        "problem": ["margin", "lar"],
        "data": {"generate": "monotone", "rows": 30, "attributes": 2},
    }
    _, plan = plan_study({"version": 2, "grid": grid | {"like_for_like": True}})
    assert [entry.factors["loss"] for entry in plan] == ["hinge", "absolute"]


def test_an_estimator_of_ours_that_is_named_by_its_class_keeps_its_meaning():
    grid = {"problem": "estimator", "estimator": "lpmodels:LADRegressor", "data": "diabetes"}
    grid["parameters"] = {"penalty": 5}
    old, new = (plan_study({"version": version, "grid": grid})[1][0] for version in (2, 3))
    assert old.run.parameters["loss"] == "absolute" and "loss" not in new.run.parameters
    assert (old.older.same_problem, new.older.same_problem) == (True, False)


@pytest.mark.parametrize(
    ("content", "cause"), [(json.dumps({"format": 4}), "format 4"), ("{", "damaged")]
)
def test_a_newer_or_damaged_run_is_refused(content, cause, tmp_path):
    out = Path(shutil.copytree(HERE / "format1", tmp_path / "out"))
    next((out / "runs").iterdir()).write_text(content)
    with pytest.raises(ValueError, match=cause):
        lp.run_study(out / "study.toml", out)
