"""AMPL's .nl format, through Pyomo's writer."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pyomo.repn.plugins.nl_writer import NLWriter

from solvers.problem import Problem
from solvers.restating import restated


def write_nl(problem: Problem, path: Path) -> Any:
    """Write the model unreduced. The result lists ``variables`` and ``constraints`` in order."""
    if problem.model is not None and not problem.sos:
        return _write(problem.model, path)
    written = _write(restated(problem, problem.sign), path)
    return SimpleNamespace(
        variables=[problem.variables[variable.index()] for variable in written.variables],
        constraints=[problem.rows[row.index()] for row in written.constraints],
        objectives=[] if problem.objective is None else [problem.objective],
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
