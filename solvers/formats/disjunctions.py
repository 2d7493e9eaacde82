"""Semi-continuous variables and indicator rows, stated exactly with binaries and SOS constraints.

What this adds to a model is in blocks of its own, so that ``x`` and ``rows`` stay the file's.
"""

import math
from typing import Any

import pyomo.environ as pyo

from lpmodels.solvers.formats.assembly import Limits


def allow_zero(block: Any, x: Any, limits: Limits) -> None:
    """x is 0, or within limits that leave 0 out: low (1 - is_zero) <= x <= high (1 - is_zero)."""
    low, high = limits
    x.bounds = (min(low, 0), max(high, 0))
    block.is_zero = pyo.Var(domain=pyo.Binary)
    if math.isfinite(low):
        block.at_least = pyo.Constraint(expr=x >= low * (1 - block.is_zero))
    if math.isfinite(high):
        block.at_most = pyo.Constraint(expr=x <= high * (1 - block.is_zero))
    if math.isinf(low) or math.isinf(high):  # no linear row can then force x to 0
        block.either = _at_most_one([x, block.is_zero])


def slack_unless(block: Any, indicator: Any, value: int, limits: Limits) -> Any:
    """The slack to add to a row with these limits: 0 if indicator = value, and otherwise free.

    ``holds`` is a variable of the row's own, since .nl lets no variable be in two sets.
    """
    low, high = limits
    block.holds = pyo.Var(bounds=(0, 1))
    block.condition = pyo.Constraint(expr=block.holds == (indicator if value else 1 - indicator))
    signs = {"shortfall": 1} if math.isfinite(low) else {}
    if math.isfinite(high):
        signs["excess"] = -1
    block.slack = pyo.Var(list(signs), domain=pyo.NonNegativeReals)
    block.either = _at_most_one([block.holds, *block.slack.values()])
    return sum(sign * block.slack[side] for side, sign in signs.items())


def _at_most_one(variables: list[Any]) -> Any:
    """At most one of the variables is not zero."""
    weights = list(range(1, len(variables) + 1))
    return pyo.SOSConstraint(rule=lambda _: (variables, weights), sos=1)
