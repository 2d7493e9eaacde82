"""The public part of the ``solvers`` package."""

from solvers.column_generation import (
    Master,
    MasterSolution,
    Outcome,
    Priced,
    Pricer,
    Round,
    generate_columns,
)
from solvers.export import export
from solvers.inspection import compare, describe
from solvers.registry import available_solvers
from solvers.result import Result, SolverError, Status
from solvers.solve import solve

__all__ = [
    "Master",
    "MasterSolution",
    "Outcome",
    "Priced",
    "Pricer",
    "Result",
    "Round",
    "SolverError",
    "Status",
    "available_solvers",
    "compare",
    "describe",
    "export",
    "generate_columns",
    "solve",
]
