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
from solvers.conflicts import Conflict, find_conflict
from solvers.export import export
from solvers.generation.model_master import ModelColumn, ModelMaster
from solvers.generation.model_pricer import ModelPricer
from solvers.inspection import compare, describe
from solvers.reading import read_model
from solvers.registry import available_solvers, register_solver
from solvers.result import Result, SolverError, Status
from solvers.solve import solve

__all__ = [
    "Conflict",
    "Master",
    "MasterSolution",
    "ModelColumn",
    "ModelMaster",
    "ModelPricer",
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
    "find_conflict",
    "generate_columns",
    "read_model",
    "register_solver",
    "solve",
]
