"""Work on Pyomo expressions of any depth."""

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
