"""AMPL's .nl format, through Pyomo's writer."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pyomo.repn.plugins.nl_writer import NLWriter

from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.restating import restated


def write_nl(problem: Problem, path: Path) -> Any:
    """Write the model unreduced. The result lists ``variables`` and ``constraints`` in order."""
    if problem.model is not None and not problem.sos:
        return _write(problem.model, path)
    _check_disjoint(problem)
    written = _write(restated(problem, problem.sign), path)
    return SimpleNamespace(
        variables=[problem.variables[variable.index()] for variable in written.variables],
        constraints=[problem.rows[row.index()] for row in written.constraints],
        objectives=[] if problem.objective is None else [problem.objective],
    )


def _check_disjoint(problem: Problem) -> None:
    """The format gives each variable the number of one SOS."""
    owners: dict[int, str] = {}
    for sos in problem.sos:
        name = sos.component.name
        for j in sos.columns:
            if (other := owners.setdefault(j, name)) != name:
                raise ValueError(
                    f"{problem.variables[j].name} is in both {other} and {name}, which .nl cannot "
                    "hold. Give one of them a new variable, set equal to it by a row."
                )


def _write(model: Any, path: Path) -> Any:
    with path.open("w", encoding="utf-8", newline="") as file:
        return NLWriter().write(
            model,
            file,
            linear_presolve=False,
            scale_model=False,
            export_defined_variables=False,
            skip_trivial_constraints=False,
        )
