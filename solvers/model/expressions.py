"""Work on Pyomo expressions of any depth."""

import math
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from pyomo.core.expr import SumExpression
from pyomo.repn import generate_standard_repn

_DEEPEST = 1_000_000  # calls from Python to Python, which take none of the machine's stack
_LIMIT_LOCK = threading.RLock()
_T = TypeVar("_T")


def at_any_depth(work: Callable[[], _T]) -> _T:
    """Do work in which Pyomo recurses once for each level of an expression."""
    try:
        return work()
    except RecursionError:
        pass
    with _LIMIT_LOCK:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, _DEEPEST))
        try:
            return work()
        finally:
            sys.setrecursionlimit(usual)


def terms_of(expression: Any, quadratic: bool = True) -> Any:
    """The expression's constant, linear, quadratic and other terms."""
    return at_any_depth(lambda: generate_standard_repn(expression, quadratic=quadratic))


def total(terms: list[Any]) -> Any:
    """Their sum. Python's ``sum`` would extend the first term's own list, which the model holds."""
    return SumExpression(terms)


def linear_range(terms: Any) -> tuple[float, float]:
    """The least and the most that ``terms_of`` an expression can be, by the variables' bounds."""
    if not terms.is_linear():
        return -math.inf, math.inf
    ends = [
        sorted(
            [a * (-math.inf if x.lb is None else x.lb), a * (math.inf if x.ub is None else x.ub)]
        )
        for x, a in zip(terms.linear_vars, terms.linear_coefs, strict=True)
        if a
    ]
    return terms.constant + sum(e[0] for e in ends), terms.constant + sum(e[1] for e in ends)


def whole_valued(terms: Any) -> bool:
    """Whether, but for the constant, they are whole multiples of integer variables."""
    pairs = zip(terms.linear_vars, terms.linear_coefs, strict=True)
    return terms.is_linear() and all(x.is_integer() and float(a).is_integer() for x, a in pairs)
