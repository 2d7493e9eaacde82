"""Runs that solve a pricing problem recorded from column generation."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.classes import encode_classes
from lpmodels.inputs.parameters import check_choice, check_number
from lpmodels.lad.engines.choose import LARMaster, MarginMaster
from lpmodels.lad.features.binarizer import Binarizer
from lpmodels.pricing.conjunction import Conjunction
from lpmodels.pricing.model import FORMS, chosen_conjunction, pricing_model
from lpmodels.pricing.pricer import ConjunctionPricer, Prices, best_conjunction
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.generation.driver import generate_columns
from lpmodels.solvers.generation.rounds import Priced
from lpmodels.studies.measuring import Meter
from lpmodels.studies.problems.builders import solve_built
from lpmodels.studies.runs import Row, Run, Skip, digest

_COMMON = {"master": "margin", "max_degree": 3, "max_cuts": 9, "round": 5, "sign": 1}
_MASTERS: dict[str, Row] = {
    "margin": {"nu": 0.2, "C": None},
    "lar": {"penalty": 0.0, "signed": False},
}
_recorded: dict[str, tuple[Any, np.ndarray]] = {}


class _Reached(Exception):
    """Carries the weights of the round that was asked for."""


class _Recorder(ConjunctionPricer):
    """A round whose duals are all zero poses no problem, and is not counted."""

    rounds = wanted = 0

    def price(self, duals: Prices, time_limit: float | None) -> Priced:
        self.rounds += bool(duals.weights.any())
        if self.rounds == self.wanted:
            raise _Reached(duals.weights)
        return super().price(duals, time_limit)


def check(run: Run) -> None:
    check_choice("master", run.parameters.get("master", "margin"), list(_MASTERS))
    for name in run.parameters:
        check_choice("A parameter's name", name, [*_COMMON, "form", "nu", "C", "penalty", "signed"])
    given = _MASTERS["margin"] | _MASTERS["lar"] | _COMMON | run.parameters
    check_choice("form", _form(run), FORMS)
    check_choice("sign", given["sign"], [1, -1])
    check_choice("signed", given["signed"], [False, True])
    check_number("round", given["round"], least=1, whole=True)
    check_number("max_degree", given["max_degree"], least=1, whole=True, also=[None])
    check_number("max_cuts", given["max_cuts"], least=1, whole=True, also=[None])
    check_number("nu", given["nu"], above=0, most=1, also=[None])
    check_number("C", given["C"], above=0, also=[None])
    check_number("penalty", given["penalty"], least=0)


def classifies(run: Run) -> bool:
    return run.parameters.get("master") != "lar"


def posed(run: Run) -> dict[str, Any]:
    defaults = _COMMON | _MASTERS["margin" if classifies(run) else "lar"]
    if classifies(run) and run.parameters.get("C"):
        defaults["nu"] = None
    return {name: run.parameters.get(name, default) for name, default in defaults.items()}


def perform(run: Run, meter: Meter) -> None:
    native, degree = run.solver in ("bnb", "auto"), posed(run)["max_degree"]
    if native and run.options:
        raise Skip("bnb takes no options.")
    B, weights = _instance(run)
    meter.row |= {"sense": "max", "tuned": digest(weights.round(9))}
    if native:
        _warm_up()
        with meter.timing():
            best = best_conjunction(B, weights, max_degree=degree, time_limit=run.time_limit)
        meter.row |= {"status": best.status, "claimed_objective": best.value, "bound": best.bound}
        meter.row |= _valued(best.conjunction, B, weights, degree)
        return
    model = solve_built(lambda: models(run)[0], run, meter)
    if meter.row.get("feasible"):
        meter.row |= _valued(chosen_conjunction(model), B, weights, degree)


def models(run: Run) -> list[Any]:
    return [pricing_model(*_instance(run), max_degree=posed(run)["max_degree"], form=_form(run))]


def _form(run: Run) -> str:
    return run.parameters.get("form", "tight")


def _valued(conjunction: Conjunction, B: Any, weights: np.ndarray, degree: int | None) -> Row:
    """(S1) from its definition, without the solver's word on which rows are covered."""
    covered = BinaryTable.from_matrix(B).cover(conjunction)
    allowed = degree is None or conjunction.degree <= degree or not covered.any()
    return {"objective": weights[covered].sum(), "feasible": allowed}


def _instance(run: Run) -> tuple[Any, np.ndarray]:
    """The 0/1 matrix and the row weights. A worker keeps its last instance."""
    assert run.split is not None
    key = digest(run.split.training_id, posed(run))
    if key not in _recorded:
        _recorded.clear()
        try:
            _recorded[key] = _record(*run.training(), **posed(run))
        except ValueError as error:
            raise Skip(str(error)) from None
    return _recorded[key]


def _record(X: pd.DataFrame, y: pd.Series, **given: Any) -> tuple[Any, np.ndarray]:
    """A round's duals, scaled to a mean size of 1, since solvers' tolerances are absolute."""
    B = Binarizer(max_cuts=given["max_cuts"]).fit_transform(X)
    own = {name: given[name] for name in _MASTERS[given["master"]]}
    master: MarginMaster | LARMaster
    if given["master"] == "margin":
        master = MarginMaster(B, encode_classes(y, np.ones(len(y)))[1], solver="highs", **own)
    else:
        master = LARMaster(B, y, solver="highs", **own)
    recorder = _Recorder(B, max_degree=given["max_degree"])
    recorder.wanted = given["round"]
    try:
        generate_columns(master, recorder)
    except _Reached as reached:
        weights = given["sign"] * reached.args[0]
        return B, weights / np.abs(weights[weights != 0]).mean()
    raise Skip(f"Column generation ends in round {recorder.rounds}. Ask for an earlier one.")


@cache
def _warm_up() -> None:
    best_conjunction(np.eye(3), [1.0, -1.0, 1.0], max_degree=2)
