"""A builder's file imports the modules beside it."""

import sys
from types import ModuleType

import pytest

import lpmodels as lp
from lpmodels.studies.plan import plan_study

pytestmark = pytest.mark.usefixtures("warm")
BUILDER = """
import pyomo.environ as pyo
from shop import least

def build():
    import costs.unit

    m = pyo.ConcreteModel()
    m.x = pyo.Var(bounds=(least(), None))
    m.cost = pyo.Objective(expr=costs.unit.PRICE * m.x)
    return m
"""


def study(folder, demand, price):
    """A study whose optimum is demand * price. Its builder imports `demand` only through `shop`."""
    files = {
        "study.toml": '[[grid]]\nproblem = "builder"\nbuilder = "mine.py:build"',
        "mine.py": BUILDER,
        "shop.py": "import demand\ndef least(): return demand.UNITS",
        "demand.py": f"UNITS = {demand}",
        "costs/unit.py": "from .table import PRICE",
        "costs/table.py": f"PRICE = {price}",
    }
    (folder / "costs").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "study.toml"


def optimum(file):
    [value] = lp.run_study(file, file.parent / "out")["objective"]
    return value


def test_an_edit_to_an_imported_neighbour_makes_the_run_new(tmp_path):
    for demand, price in [(2, 3), (5, 3), (5, 7)]:
        assert optimum(study(tmp_path, demand, price)) == demand * price
    (tmp_path / "unused.py").write_text("raise SystemExit")
    assert optimum(tmp_path / "study.toml") == 35
    assert len(list((tmp_path / "out/runs").iterdir())) == 3


def test_neighbours_of_one_name_stay_apart(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "shop", callers := ModuleType("shop"))
    first, second = study(tmp_path / "a", 2, 3), study(tmp_path / "b", 5, 7)
    assert [optimum(first), optimum(second)] == [6, 35]
    builders = [f"{tmp_path / folder}/mine.py:build" for folder in "ab"]
    both = lp.run_study({"grid": {"problem": "builder", "builder": builders}}, tmp_path / "out")
    assert list(both["objective"]) == [6, 35]
    assert sys.modules["shop"] is callers and "demand" not in sys.modules


def test_a_run_carries_its_neighbours_as_they_were_planned(tmp_path):
    [planned] = plan_study(study(tmp_path, 2, 3))[1]
    (tmp_path / "costs/table.py").unlink()
    with planned.run.code.neighbours.importable():
        model = planned.run.code.load()()
    model.x.value = 1
    assert model.cost() == 3


def test_a_neighbour_does_not_replace_a_library(tmp_path):
    (tmp_path / "pyomo.py").write_text("raise SystemExit")
    assert optimum(study(tmp_path, 2, 3)) == 6
