"""The operators of an .nl file's expressions, by their codes, as functions on Pyomo expressions."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import pyomo.environ as pyo

from lpmodels.solvers.model.convexity import sum_with_softplus
from lpmodels.solvers.model.expressions import total


def _extreme(sign: int, *terms: Any) -> Any:
    """The greatest, or with the sign -1 the least. Pyomo's writers have ``abs`` but no ``max``."""
    if len(terms) == 1:
        return terms[0]
    half = len(terms) // 2
    a, b = _extreme(sign, *terms[:half]), _extreme(sign, *terms[half:])
    return total([a, b, sign * abs(total([a, -b]))]) / 2


def _holding(least: int, most: int, *conditions: Any) -> Any:
    """The condition that from ``least`` to ``most`` of these hold."""
    count = total([pyo.Expr_if(condition, 1, 0) for condition in conditions])
    return count >= least - 0.5 if most == len(conditions) else count <= most + 0.5


_FUNCTIONS = {13: "floor", 14: "ceil", 37: "tanh", 38: "tan", 39: "sqrt", 40: "sinh", 41: "sin"}
_FUNCTIONS |= {42: "log10", 43: "log", 44: "exp", 45: "cosh", 46: "cos", 47: "atanh", 49: "atan"}
_FUNCTIONS |= {50: "asinh", 51: "asin", 52: "acosh", 53: "acos"}

OPERATORS: dict[int, tuple[int | None, Callable[..., Any]]] = {
    0: (2, sum_with_softplus),
    1: (2, lambda a, b: total([a, -b])),
    2: (2, operator.mul),
    3: (2, operator.truediv),
    5: (2, operator.pow),
    6: (2, lambda a, b: _extreme(1, total([a, -b]), 0)),  # AMPL's "less"
    11: (None, partial(_extreme, -1)),
    12: (None, partial(_extreme, 1)),
    15: (1, abs),
    16: (1, operator.neg),
    20: (2, partial(_holding, 1, 2)),  # or
    21: (2, partial(_holding, 2, 2)),  # and
    22: (2, operator.lt),
    23: (2, operator.le),
    24: (2, operator.eq),
    28: (2, operator.ge),
    29: (2, operator.gt),
    30: (2, lambda a, b: _holding(0, 0, a == b)),
    34: (1, partial(_holding, 0, 0)),  # not
    35: (3, pyo.Expr_if),
    54: (None, sum_with_softplus),
    76: (2, operator.pow),  # with a constant exponent
    77: (1, lambda a: a**2),
    78: (2, operator.pow),  # with a constant base
} | {code: (1, getattr(pyo, name)) for code, name in _FUNCTIONS.items()}
"""Each with its number of arguments, or None if the file states that."""
