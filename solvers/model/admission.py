"""What a model holds beside its rows and objective, and must not be solved as if absent."""

import math
from typing import Any

import pyomo.environ as pyo
from pyomo.core.base.block import BlockData
from pyomo.core.expr import identify_variables

_UNDERSTOOD = {pyo.Block, pyo.Constraint, pyo.Objective, pyo.Suffix}
_CALCULUS = ("DerivativeVar", "Integral")  # discretising turns them into Var and Expression
_ROUNDING = 1e-7  # by which a value fixed at a solver's answer may miss its domain


def check_is_model(model: Any) -> None:
    if isinstance(model, pyo.Block) and model.is_indexed():
        raise ValueError(f"{model.name} is an indexed block. Give one member, or its parent.")
    if not (isinstance(model, BlockData) and model.parent_component().is_constructed()):
        cure = " Give its to_pyomo()." if hasattr(model, "to_pyomo") else ""
        raise ValueError(f"model must be a Pyomo ConcreteModel, not {type(model).__name__}.{cure}")


def check_components(model: Any, sos: bool = False) -> None:
    """Refuse a deactivated block, and whatever Pyomo must first transform."""
    check_is_model(model)
    if not model.active:
        raise ValueError(f"The block {model.name} is deactivated. Call its activate() first.")
    understood = _UNDERSTOOD | {pyo.SOSConstraint} if sos else _UNDERSTOOD
    for kind in model.collect_ctypes(active=True) - understood:
        check_discretised(next(model.component_objects(kind, active=True), model))
        for component in model.component_data_objects(kind, active=True):
            if hasattr(component, "deactivate"):
                raise ValueError(
                    f"{component.name} is a {kind.__name__}, which is not supported. Rewrite it "
                    "as ordinary constraints, as Pyomo's transformations do, or deactivate it."
                )


def check_discretised(component: Any) -> None:
    if (kind := component.ctype.__name__) in _CALCULUS:
        raise ValueError(
            f"{component.name} is a {kind}, which is not supported. "
            "Discretise the model first, as with TransformationFactory('dae.finite_difference')."
        )


def impossible_variable(model: Any) -> str | None:
    """Why some variable, fixed or free, can take no value; or None.

    A variable of the block counts even if it is in no row. One from outside, or from a
    deactivated part, counts if it is used. Raises ValueError for a number that is missing.
    """
    everything = model.model().component_data_objects(pyo.Var, sort=False)
    faulty = [(variable, fault) for variable in everything if (fault := _fault(variable))]
    if not faulty:
        return None
    own = set(map(id, model.component_data_objects(pyo.Var, active=True)))
    parts = model.component_data_objects((pyo.Constraint, pyo.Objective), active=True)
    used = {id(variable) for part in parts for variable in identify_variables(part.expr)}
    reason = None
    for variable, fault in faulty:
        if isinstance(fault, str):
            if id(variable) in used or id(variable) in own:
                reason = reason or fault
        elif id(variable) in used or (id(variable) in own and not variable.fixed):
            raise fault
    return reason


def _fault(variable: Any) -> str | ValueError | None:
    """A reason for infeasibility, or an error for a variable that is not fully stated."""
    try:
        low, high = variable.bounds
    except ValueError as error:
        return ValueError(f"{variable.name} has a bound that is no number. Replace it. {error}")
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if math.isnan(low) or math.isnan(high):
        return ValueError(f"{variable.name} has a bound that is NaN. Replace it.")
    if not variable.fixed:
        if high - low < 1 and variable.is_integer():
            low, high = math.ceil(low - 1e-9), math.floor(high + 1e-9)
        return f"{variable.name} cannot be satisfied" if low > high else None
    value = variable.value
    if value is None or not math.isfinite(value):
        return ValueError(f"{variable.name} is fixed at {value}. Give it a number, or unfix it.")
    crossed = low if value < low else high
    inside = low <= value <= high or abs(value - crossed) <= _ROUNDING * (abs(crossed) or 1.0)
    if variable.is_integer():
        inside = inside and abs(value - round(value)) <= 10 * _ROUNDING
    elif not variable.is_continuous():
        inside = inside and value in variable.domain
    return None if inside else f"{variable.name} is fixed at {value}, outside its bounds or domain"
