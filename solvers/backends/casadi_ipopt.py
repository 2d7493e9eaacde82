"""The IPOPT library inside casadi's wheel.

The linear rows go in as one sparse matrix, so casadi differentiates only the nonlinear terms.
"""

import operator
import re
from collections.abc import Callable
from functools import cache, reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any

import casadi as ca
import pyomo.environ as pyo
from pyomo.core import expr as nodes
from scipy import sparse

from lpmodels.solvers.backends.base import Answer, Request, Route
from lpmodels.solvers.backends.interrupts import deferred_ctrl_c
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import SolverError, Status

_OPERATIONS: dict[type, Callable[..., Any]] = {
    nodes.SumExpression: lambda *terms: ca.sum1(ca.vertcat(*terms)),
    nodes.ProductExpression: operator.mul,
    nodes.DivisionExpression: operator.truediv,
    nodes.PowExpression: operator.pow,
    nodes.NegationExpression: operator.neg,
    nodes.AbsExpression: ca.fabs,
    nodes.Expr_ifExpression: ca.if_else,
    nodes.InequalityExpression: operator.le,
    nodes.EqualityExpression: operator.eq,
    nodes.numeric_expr.MaxExpression: lambda *terms: reduce(ca.fmax, terms),
    nodes.numeric_expr.MinExpression: lambda *terms: reduce(ca.fmin, terms),
}


@cache
def locate() -> Route | None:
    if not ca.has_nlpsol("ipopt"):
        return None
    headers = Path(ca.__file__).parent.glob("include/*/IpoptConfig.h")
    found = re.search(r'IPOPT_VERSION "(.+)"', "".join(path.read_text() for path in headers))
    return Route("casadi", found[1] if found else f"in casadi {version('casadi')}")


def run(problem: Problem, request: Request, defaults: dict[str, Any]) -> Answer:
    """Solve, leaving the status to be read from the message."""
    with deferred_ctrl_c() as pressed:
        return _run(problem, request, defaults, _Stop(pressed))


class _Stop(ca.Callback):
    """Asked after each iteration whether to stop. It takes none of the iterate."""

    def __init__(self, pressed: Callable[[], bool]) -> None:
        super().__init__()
        self._pressed = pressed
        self.construct("stop", {})

    def get_n_in(self) -> int:
        return ca.nlpsol_n_out()

    def get_sparsity_in(self, position: int) -> ca.Sparsity:
        return ca.Sparsity(0, 0)

    def eval(self, arguments: Any) -> list[int]:
        return [int(self._pressed())]


def _run(problem: Problem, request: Request, defaults: dict[str, Any], stop: _Stop) -> Answer:
    nlp, derivatives = _functions(problem)
    quiet = {} if request.log else {"print_level": 0, "sb": "yes"}
    defaults = defaults | quiet | {"option_file_name": ""}  # ignore a stray ipopt.opt
    options: dict[str, Any] = derivatives | {
        "iteration_callback": stop,
        "print_time": False,
        "show_eval_warnings": request.log,
        "inputs_check": False,
        "calc_lam_p": False,
        "no_nlp_grad": True,
        "ipopt": request.settings(defaults, "max_wall_time"),
    }
    try:
        solver = ca.nlpsol("nlp", "ipopt", nlp, options)
    except RuntimeError as error:
        reason = str(error).splitlines()[-1].split(": ", 1)[-1]
        if request.options:
            raise ValueError(f"ipopt does not accept {request.options}: {reason}") from None
        raise SolverError(f"ipopt could not start: {reason}") from error
    found = solver(
        x0=problem.start,
        lbx=problem.lower,
        ubx=problem.upper,
        lbg=problem.row_lower,
        ubg=problem.row_upper,
    )
    stats = solver.stats()
    return Answer(
        Status.STALLED,
        x=found["x"].full().ravel(),
        duals=-found["lam_g"].full().ravel(),
        iterations=stats.get("iter_count"),
        message=stats["return_status"],
    )


def _functions(problem: Problem) -> tuple[dict[str, Any], dict[str, Any]]:
    """The problem in casadi's terms, with its Jacobian and the Hessian of its Lagrangian."""
    m, n = problem.A.shape
    other = _other_terms(problem)
    x, p = ca.MX.sym("x", n), ca.MX.sym("p", 0)
    sigma, duals = ca.MX.sym("sigma"), ca.MX.sym("duals", m)
    A, Q, S = (_matrix(matrix) for matrix in (problem.A, problem.Q, problem.S))
    other_f, other_g = other["values"](x)
    f = problem.offset + ca.dot(problem.c, x) + ca.dot(x, Q @ x) / 2 + other_f
    curvature = ca.MX(Q)
    if problem.weights.size:
        z = S @ x + problem.shifts
        shift = ca.fmax(z, 0)
        f += ca.dot(problem.weights, shift + ca.log(ca.exp(-shift) + ca.exp(z - shift)))
        curvature += S.T @ (ca.diag(problem.weights * (1 - ca.tanh(z / 2) ** 2) / 4) @ S)
    g = ca.densify(A @ x + other_g)
    hessian = ca.triu(sigma * curvature + other["hessian"](x, sigma, duals))
    return {"x": x, "f": f, "g": g}, {
        "jac_g": ca.Function("jac_g", [x, p], [g, A + other["jacobian"](x)]),
        "hess_lag": ca.Function("hess_lag", [x, p, sigma, duals], [hessian]),
    }


def _other_terms(problem: Problem) -> dict[str, ca.Function]:
    """The terms of no special form, and their derivatives."""
    m, n = problem.A.shape
    x, sigma, duals = ca.SX.sym("x", n), ca.SX.sym("sigma"), ca.SX.sym("duals", m)
    known = dict(zip(map(id, problem.variables), ca.vertsplit(x), strict=True))
    f = sum((_translated(term, known) for term in problem.other_objective), ca.SX(0))
    g = ca.SX.zeros(m)
    for row, term in problem.other_rows.items():
        g[row] = _translated(term, known)
    hessian, _ = ca.hessian(sigma * f + ca.dot(duals, g), x)
    return {
        "values": ca.Function("values", [x], [f, g]),
        "jacobian": ca.Function("jacobian", [x], [ca.jacobian(g, x)]),
        "hessian": ca.Function("hessian", [x, sigma, duals], [hessian]),
    }


def _translated(node: Any, known: dict[int, Any]) -> Any:
    """A Pyomo expression as a casadi one. ``known`` holds the variables and the nodes met."""
    stack = [node]
    while stack:
        top = stack[-1]
        if id(top) in known:
            stack.pop()
        elif not nodes.is_potentially_variable(top) or top.is_variable_type():
            known[id(top)] = ca.SX(float(pyo.value(top, exception=False) or 0.0))
        elif waiting := [arg for arg in top.args if id(arg) not in known]:
            stack += waiting
        else:
            known[id(top)] = _operation(top)(*(known[id(arg)] for arg in top.args))
    return known[id(node)]


def _operation(node: Any) -> Callable[..., Any]:
    if node.is_named_expression_type():
        return lambda body: body
    if isinstance(node, nodes.InequalityExpression) and node.strict:
        return operator.lt
    for kind, operation in _OPERATIONS.items():
        if isinstance(node, kind):
            return operation
    if isinstance(node, nodes.UnaryFunctionExpression):
        return getattr(ca, node.getname())
    raise ValueError(f"casadi's IPOPT cannot evaluate {node}. Install an ipopt executable.")


def _matrix(matrix: sparse.csr_array) -> ca.DM:
    columns = matrix.tocsc()
    m, n = columns.shape
    pattern = ca.Sparsity(m, n, columns.indptr.tolist(), columns.indices.tolist())
    return ca.DM(pattern, columns.data.tolist())
