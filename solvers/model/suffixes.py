"""A model's import suffixes: emptied before a solve, and given its duals and reduced costs."""

from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.core.expr.calculus.diff_with_pyomo import DifferentiationException

from lpmodels.solvers.checks.answers import gradient, other_slopes
from lpmodels.solvers.model.problem import Problem


def clear(model: Any) -> None:
    """Empty the block's suffixes, and take its components out of those of the blocks above."""
    dual = model.component("dual")
    if isinstance(dual, pyo.Suffix):
        dual.clear()
    elif dual is not None:
        raise ValueError("model.dual is where the duals go. Rename the component of that name.")
    for suffix in _imported(model, descend=True):
        suffix.clear()
    for suffix in _above(model):
        for key in [key for key in suffix if _lies_in(key, model)]:
            del suffix[key]


def load(problem: Problem, x: np.ndarray | None, duals: np.ndarray | None) -> None:
    """Fill ``dual``, and ``rc`` unless that name is taken. ``duals`` is None if there are none."""
    model = problem.model
    above = _above(model)
    for suffix in above:  # the block may use variables from outside
        for variable in problem.variables:
            suffix.pop(variable, None)
    if x is None or duals is None:
        return
    if model.component("dual") is None:
        model.dual = pyo.Suffix(direction=pyo.Suffix.IMPORT)
    if not hasattr(model, "rc"):
        model.rc = pyo.Suffix(direction=pyo.Suffix.IMPORT)
    prices = [*zip(problem.rows, (problem.sign * duals + 0.0).tolist(), strict=True)]
    prices += [(row, 0.0) for row in problem.idle]
    model.dual.update(prices)
    for suffix in [*above, *_imported(model, descend=True)]:
        if suffix.local_name in ("dual", "rc") and suffix is not model.dual:
            values = prices if suffix.local_name == "dual" else _reduced_costs(problem, x, duals)
            block = suffix.parent_block()
            suffix.update(pair for pair in values if block is model or _lies_in(pair[0], block))


def _reduced_costs(problem: Problem, x: np.ndarray, duals: np.ndarray) -> list[tuple[Any, float]]:
    """The gradient of the Lagrangian; nothing if Pyomo cannot differentiate a term."""
    try:
        reduced = gradient(problem, x) + other_slopes(problem, x, duals) - problem.A.T @ duals
    except (DifferentiationException, ArithmeticError):
        return []
    free = (v for v in problem.model.component_data_objects(pyo.Var, active=True) if not v.fixed)
    used = zip(problem.variables, (problem.sign * reduced + 0.0).tolist(), strict=True)
    return [*((variable, 0.0) for variable in free), *used]


def _imported(block: Any, descend: bool) -> list[Any]:
    suffixes = block.component_objects(pyo.Suffix, descend_into=descend)
    return [suffix for suffix in suffixes if suffix.import_enabled()]


def _above(block: Any) -> list[Any]:
    parent = block.parent_block()
    return [] if parent is None else [*_imported(parent, descend=False), *_above(parent)]


def _lies_in(component: Any, block: Any) -> bool:
    while component is not None and component is not block:
        component = component.parent_block()
    return component is block
