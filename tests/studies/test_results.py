import pickle

import pytest

import lpmodels as lp
from lpmodels.solvers.backends import highs
from lpmodels.solvers.backends.base import Answer
from lpmodels.studies import worker
from lpmodels.studies.measuring import Meter
from lpmodels.studies.plan import plan_study
from lpmodels.studies.problems import builders
from lpmodels.studies.results import results_table


def flags(*rows):
    grid = {"problem": "margin", "data": "slides", "parameters": {"C": 10}}
    _, plan = plan_study({"grid": grid | {"seeds": list(range(len(rows)))}})
    honest = {"status": "optimal", "sense": "max", "feasible": True}
    stored = {
        entry.factors["run"]: honest | {"claimed_objective": row.get("objective")} | row
        for entry, row in zip(plan, rows, strict=True)
    }
    return list(results_table(plan, stored)["flag"])


@pytest.mark.parametrize(
    ("row", "flag"),
    [
        ({"objective": 10 - 1e-6}, ""),
        ({"objective": 9.95}, "not_best"),
        ({"objective": 9.95, "status": "locally_optimal"}, ""),
        ({"objective": 9.95, "bound": 10, "gap": 0.01}, ""),
        ({"objective": 5, "status": "time_limit"}, ""),
        ({"objective": 5, "tuned": "another penalty"}, ""),
        ({"objective": 99, "feasible": False}, "infeasible"),
        ({"objective": 10, "claimed_objective": 11}, "wrong_objective"),
        ({"status": "infeasible", "feasible": None}, "not_best"),
    ],
)
def test_flags_beside_a_true_optimum(row, flag):
    assert flags({"objective": 10, "tuned": "a"}, {"tuned": "a"} | row) == ["", flag]


def test_the_sense_decides_which_is_better():
    assert flags(*({"objective": v, "sense": "min"} for v in (1, 2))) == ["", "not_best"]


def test_a_solver_that_lies_is_caught(monkeypatch):
    grid = {"problem": "builder", "builder": builders.tiny_model, "solver": "highs"}
    _, plan = plan_study({"grid": grid})

    def flag():
        row = worker.outcome(pickle.dumps(("run", plan[0].run)), Meter(lambda *_: None))
        return results_table(plan, {plan[0].factors["run"]: row})["flag"][0]

    def claiming(point, value):
        def solve(model, *_, **__):
            model.x.set_values(dict(enumerate(point)))
            return lp.Result(status="optimal", objective=value, bound=value, seconds=0, solver="")

        return solve

    assert flag() == ""
    monkeypatch.setattr(highs, "run", lambda problem, _: Answer("optimal", 0 * problem.c))
    assert flag() == "infeasible"
    monkeypatch.setattr(builders, "solve", claiming([1, 0], 1))
    assert flag() == "infeasible"
    monkeypatch.setattr(builders, "solve", claiming([1, 1], 2))
    assert flag() == "wrong_objective"
