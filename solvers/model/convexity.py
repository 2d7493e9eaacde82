"""The softplus function, and the structural tests that prove an expression convex."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.core import expr as nodes
from pyomo.core.expr.compare import compare_expressions
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lpmodels.solvers.model.expressions import terms_of, total


def softplus(z: Any) -> Any:
    """log(1 + exp(z)) as a Pyomo expression that does not overflow.

    For any s, log(1 + exp(z)) = s + log(exp(-s) + exp(z - s)). With s = (z + |z|) / 2 no exponent
    is positive, and the kink of |z| cancels in every derivative.
    """
    if not nodes.is_potentially_variable(z):
        return float(np.logaddexp(0.0, pyo.value(z)))
    size = abs(z)
    rest = pyo.log(pyo.exp((size + z) * -0.5) + pyo.exp((size - z) * -0.5))
    # The outer division keeps the whole as one node when it joins a longer sum.
    return nodes.SumExpression([size, z, 2 * rest]) / 2


def softplus_argument(node: Any) -> Any:
    """z if the node is ``softplus(z)`` or ``log(1 + exp(z))``, and otherwise None."""
    if isinstance(node, nodes.DivisionExpression) and isinstance(node.arg(0), nodes.SumExpression):
        size = node.arg(0).arg(0)
        if _is_call(size, "abs") and compare_expressions(node, softplus(size.arg(0))):
            return size.arg(0)
    if _is_call(node, "log") and isinstance(node.arg(0), nodes.SumExpression):
        terms = node.arg(0).args
        for one, power in (terms, terms[::-1]) if len(terms) == 2 else ():
            if nodes.is_fixed(one) and pyo.value(one) == 1 and _is_call(power, "exp"):
                return power.arg(0)
    return None


def sum_with_softplus(*terms: Any) -> Any:
    """Their sum, written with ``softplus`` wherever two are what a .nl file keeps of one.

    The file holds the linear term of ``softplus(z)`` elsewhere, which leaves
    |z| + 2 log(exp(-(|z| + z) / 2) + exp(-(|z| - z) / 2)) = 2 softplus(z) - z.
    """
    parts = list(terms)
    for k in range(len(parts) - 1):
        if _is_call(parts[k], "abs"):
            z = parts[k].arg(0)
            match list(summands(parts[k + 1])):
                case [(2, log, _)] if _is_call(log, "log"):
                    signs = [_sign_in(t, z) if w == 1 else 0 for w, t, _ in summands(log.arg(0))]
                    if sorted(signs) == [-1, 1]:
                        parts[k : k + 2] = 2 * softplus(z), -z
    return total(parts)


def _sign_in(power: Any, z: Any) -> int:
    """The sign s for which the node is exp(-(|z| + s z) / 2), or 0."""
    if not _is_call(power, "exp"):
        return 0
    parts = list(summands(power.arg(0)))
    sizes = [(weight, term.arg(0)) for weight, term, _ in parts if _is_call(term, "abs")]
    if len(sizes) != 1 or sizes[0][0] != -0.5 or not _is_zero([sizes[0][1], -z]):
        return 0
    linear = [weight * term for weight, term, _ in parts if not _is_call(term, "abs")]
    return next((s for s in (1, -1) if _is_zero([*linear, s / 2 * z])), 0)


def _is_zero(parts: list[Any]) -> bool:
    terms = terms_of(total(parts), quadratic=False)
    return terms.is_linear() and not terms.constant and not any(terms.linear_coefs)


def summands(expression: Any) -> Iterator[tuple[float, Any, Any]]:
    """Open sums and constant factors. Yields (weight, term, the term's softplus argument)."""
    stack = [(1.0, expression)]
    while stack:
        weight, node = stack.pop()
        if weight == 0:
            continue
        if (argument := softplus_argument(node)) is not None:
            yield weight, node, argument
        elif (parts := _parts(node)) is None:
            yield weight, node, None
        else:
            stack.extend((weight * factor, part) for factor, part in reversed(parts))


def is_convex(expression: Any) -> bool:
    """Whether it is a convex quadratic plus multiples > 0 of exp or softplus of affine terms."""
    rest = []
    for weight, term, of_softplus in summands(expression):
        argument = term.arg(0) if _is_call(term, "exp") else of_softplus
        if not (weight > 0 and argument is not None and terms_of(argument).is_linear()):
            rest.append(weight * term)
    terms = terms_of(total(rest))
    if terms.nonlinear_expr is not None or not terms.quadratic_vars:
        return terms.nonlinear_expr is None
    ids = [[id(x), id(y)] for x, y in terms.quadratic_vars]
    distinct, places = np.unique(ids, return_inverse=True)
    half = sparse.csr_array((terms.quadratic_coefs, places.reshape(-1, 2).T), (len(distinct),) * 2)
    return is_positive_semidefinite(half + half.T)


def is_positive_semidefinite(matrix: sparse.csr_array) -> bool:
    """Test a symmetric matrix block by block, after scaling its diagonal to one."""
    diagonal = matrix.diagonal()
    sums = abs(matrix).sum(axis=1)
    if (diagonal < 0).any() or sums[diagonal == 0].any():
        return False
    _, blocks = connected_components(matrix, directed=False)
    for block in np.unique(blocks[sums > 2 * diagonal]):  # the others are diagonally dominant
        members = np.flatnonzero(blocks == block)
        scale = np.sqrt(diagonal[members])
        scaled = matrix[members][:, members].toarray() / np.outer(scale, scale)
        if np.linalg.eigvalsh(scaled)[0] < -1e-13 * len(members):
            return False
    return True


def _is_call(node: Any, name: str) -> bool:
    return isinstance(node, nodes.UnaryFunctionExpression) and node.getname() == name


def _parts(node: Any) -> list[tuple[float, Any]] | None:
    """The node as a weighted sum of its children, if it is one."""
    if not nodes.is_potentially_variable(node) or isinstance(node, nodes.LinearExpression):
        return None
    if node.is_named_expression_type():
        return [(1.0, node.expr)]
    if isinstance(node, nodes.SumExpression):
        return [(1.0, term) for term in node.args]
    if isinstance(node, nodes.Expr_ifExpression) and nodes.is_fixed(node.arg(0)):
        return [(1.0, node.arg(1 if pyo.value(node.arg(0)) else 2))]
    if isinstance(node, nodes.NegationExpression):
        return [(-1.0, node.arg(0))]
    if isinstance(node, nodes.DivisionExpression) and nodes.is_fixed(node.arg(1)):
        return [(1 / pyo.value(node.arg(1)), node.arg(0))]
    if isinstance(node, nodes.ProductExpression):
        for factor, other in (node.args, node.args[::-1]):
            if nodes.is_fixed(factor):
                return [(pyo.value(factor), other)]
    return None
