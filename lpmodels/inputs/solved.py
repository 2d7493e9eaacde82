"""Checks of a Pyomo model that a user hands back."""

from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.solvers.checks import answers
from lpmodels.solvers.model.problem import read_problem


def require_solved(model: Any, name: str) -> None:
    """Refuse anything but a model of this name whose values satisfy its own constraints."""
    if not isinstance(model, pyo.ConcreteModel) or model.local_name != name:
        raise ValueError(f"from_pyomo takes the {name} model that to_pyomo() gave.")
    if fault := fault_in(model):
        raise ValueError(f"The model's values violate {fault}. Solve it after editing it.")


def fault_in(model: pyo.ConcreteModel) -> str | None:
    """The domain or the row that the model's present values violate, if any."""
    problem = read_problem(model)
    x = np.array([variable.value for variable in problem.variables], float)
    return answers.outside_domain(problem, x) or answers.violation(problem, x)
