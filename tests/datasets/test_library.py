"""The catalogue's values come from our own algorithms. Here general solvers confirm them."""

from pathlib import Path

import pandas as pd
import pytest

import lpmodels as lp
from lpmodels.cli import main
from lpmodels.datasets.library import LIBRARY

FOLDER = Path(__file__).parents[2] / "instances"
CATALOGUE = pd.read_csv(FOLDER / "catalogue.csv", index_col="name")
SMALL = [name for name in LIBRARY if "30x3" in name or name.endswith(("-10", "-3x10"))]


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["instances", *map(str, arguments)])
    return stop.value.code


def test_the_catalogue_and_the_known_values_cover_the_library():
    assert list(CATALOGUE.index) == list(LIBRARY)
    lines = [line.split() for line in (FOLDER / "library.solu").read_text().splitlines()]
    known = {(name, kind): float(value) for kind, name, value in lines}
    for name, row in CATALOGUE.iterrows():
        assert known[name, "=opt=" if row.status == "optimal" else "=best="] == row.best_known
        assert (row.bound == pytest.approx(row.best_known)) == (row.status == "optimal")


@pytest.mark.parametrize("name", [*SMALL, "cover-200x6-degree2-rules3", "lar-300x6-degree2"])
def test_an_instance_has_its_published_optimum(name):
    result = lp.solve(LIBRARY[name].model())
    assert result.status == "optimal"
    assert result.objective == pytest.approx(CATALOGUE.best_known[name], rel=1e-5)


def test_the_committed_files_are_those_that_the_command_writes(tmp_path):
    assert run(*SMALL, "--out", tmp_path) == 0
    assert {x.name for x in tmp_path.iterdir()} == {x.name for x in (FOLDER / "small").iterdir()}
    for file in (FOLDER / "small").glob("*.lp"):
        optimum = CATALOGUE.best_known[file.stem]
        assert lp.solve(file).objective == pytest.approx(optimum)
        assert lp.read_model(file).nvariables() == lp.read_model(tmp_path / file.name).nvariables()


@pytest.mark.parametrize("suffix", ["mps", "nl"])
def test_a_nonlinear_instance_goes_to_nl_whatever_the_format(suffix, tmp_path):
    assert run("LAR-30x3*", "*aii*30x3", "--out", tmp_path, "--format", suffix) == 0
    assert (tmp_path / f"lar-30x3-degree2.{suffix}").is_file()
    assert (tmp_path / "choquistic-aii-convex-30x3.nl").is_file()


def test_names_are_listed_and_an_unknown_one_is_refused(capsys):
    assert run() == 0
    assert capsys.readouterr().out.split() == list(LIBRARY)
    assert run("knapsack") == 2
    assert "No instance is named 'knapsack'" in capsys.readouterr().err
