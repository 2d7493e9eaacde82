"""AMPL's .nl format, through Pyomo's writer."""

from pathlib import Path
from typing import Any

from pyomo.repn.plugins.nl_writer import NLWriter

from solvers.problem import Problem


def write_nl(problem: Problem, path: Path) -> Any:
    """Write the model unreduced. The result lists ``variables`` and ``constraints`` in order."""
    with path.open("w", encoding="utf-8", newline="") as file:
        return NLWriter().write(
            problem.model,
            file,
            linear_presolve=False,
            scale_model=False,
            export_defined_variables=False,
            skip_trivial_constraints=False,
        )
