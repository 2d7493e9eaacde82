"""HiGHS, through highspy."""

from functools import partial

import highspy
import numpy as np
from scipy import sparse

from lpmodels.solvers.backends.base import GAP, Answer, Request, Route, configure
from lpmodels.solvers.backends.interrupts import deferred_ctrl_c
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import SolverError, Status

_Code = highspy.HighsModelStatus
_STATUSES = {
    _Code.kOptimal: Status.OPTIMAL,
    _Code.kInfeasible: Status.INFEASIBLE,
    _Code.kUnbounded: Status.UNBOUNDED,
    _Code.kUnboundedOrInfeasible: Status.INFEASIBLE_OR_UNBOUNDED,
    _Code.kTimeLimit: Status.TIME_LIMIT,
    _Code.kIterationLimit: Status.ITERATION_LIMIT,
    _Code.kSolutionLimit: Status.ITERATION_LIMIT,
    _Code.kMemoryLimit: Status.ITERATION_LIMIT,
    _Code.kObjectiveBound: Status.STALLED,
    _Code.kObjectiveTarget: Status.STALLED,
    _Code.kInterrupt: Status.INTERRUPTED,
}
_DEFAULTS = {
    "mip_rel_gap": GAP,
    "mip_abs_gap": GAP,
    "mip_feasibility_tolerance": 1e-8,
    "qp_regularization_value": 1e-10,
}
_QP_STEPS, _QP_STEPS_EACH = 10_000, 50
"""In all, and more for each row and column. On a singular QP, the active-set method can cycle."""
_PRICING = {  # on a small MILP, the heuristics and restarts cost more than they save
    "mip_improving_solution_save": True,
    "mip_allow_restart": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
}


def locate() -> Route:
    parts = (highspy.HIGHS_VERSION_MAJOR, highspy.HIGHS_VERSION_MINOR, highspy.HIGHS_VERSION_PATCH)
    return Route("highspy", ".".join(map(str, parts)))


def run(problem: Problem, request: Request) -> Answer:
    highs = _attempt(problem, request)
    if highs.getModelStatus() == _Code.kUnknown:
        highs = _attempt(problem, request, presolve="off")
    code = highs.getModelStatus()
    message = highs.modelStatusToString(code)
    if code not in _STATUSES:
        retried = ", also on a cold retry" if code == _Code.kUnknown else ""
        raise SolverError(
            f"highs ended with '{message}'{retried}. Rescale the model, or try another solver."
        )
    status = _STATUSES[code]
    own_limit = problem.quadratic and "qp_iteration_limit" not in request.options
    if code == _Code.kIterationLimit and own_limit:
        status, message = Status.STALLED, "highs did not converge on the quadratic objective"
    solution, info = highs.getSolution(), highs.getInfo()
    counts = (info.simplex_iteration_count, info.ipm_iteration_count, info.qp_iteration_count)
    return Answer(
        status,
        x=np.array(solution.col_value) if solution.value_valid else None,
        duals=np.array(solution.row_dual) if solution.dual_valid else None,
        bound=info.mip_dual_bound if problem.discrete else None,
        iterations=sum(max(count, 0) for count in counts),
        message=message,
        nodes=max(info.mip_node_count, 0) if problem.discrete else None,
        pool=[np.array(x.col_value) for x in highs.getSavedMipSolutions()]
        if request.pricing
        else (),
    )


def _attempt(problem: Problem, request: Request, **overrides: str) -> highspy.Highs:
    """One solve on a new instance, which has no basis and a clock at zero."""
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", request.log)
    defaults = _DEFAULTS | _PRICING if request.pricing else _DEFAULTS
    if problem.quadratic:
        steps = _QP_STEPS + _QP_STEPS_EACH * sum(problem.A.shape)
        defaults = defaults | {"qp_iteration_limit": steps}
    configure("highs", partial(_set, highs), request.settings(defaults, "time_limit") | overrides)
    if highs.passModel(_model(problem)) == highspy.HighsStatus.kError:
        raise SolverError("highs refused the model. Rescale any coefficient beyond 1e15.")
    if problem.incumbent is not None:
        start = highspy.HighsSolution()
        start.col_value = problem.incumbent.tolist()
        highs.setSolution(start)
    if "threads" in request.options:  # otherwise HiGHS keeps the count of its first solve
        highspy.Highs.resetGlobalScheduler(True)
    with deferred_ctrl_c() as pressed:
        for callback in (highs.cbSimplexInterrupt, highs.cbIpmInterrupt, highs.cbMipInterrupt):
            callback.subscribe(lambda event: event.interrupt(pressed()))
        highs.run()
    if "threads" in request.options:
        highspy.Highs.resetGlobalScheduler(True)
    return highs


def _set(highs: highspy.Highs, name: str, value: object) -> None:
    if highs.setOptionValue(name, str(value)) == highspy.HighsStatus.kError:
        raise KeyError(name)


def _model(problem: Problem) -> highspy.HighsModel:
    model = highspy.HighsModel()
    lp = model.lp_
    lp.num_row_, lp.num_col_ = problem.A.shape
    lp.offset_, lp.col_cost_ = problem.offset, problem.c
    lp.col_lower_, lp.col_upper_ = problem.lower, problem.upper
    lp.row_lower_, lp.row_upper_ = problem.row_lower, problem.row_upper
    A, matrix = problem.A.tocsc(), lp.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = A.indptr, A.indices, A.data
    if problem.discrete:
        lp.integrality_ = [highspy.HighsVarType(int(flag)) for flag in problem.integer]
    if problem.quadratic:
        Q, hessian = sparse.tril(problem.Q, format="csc"), model.hessian_
        hessian.dim_ = lp.num_col_
        hessian.start_, hessian.index_, hessian.value_ = Q.indptr, Q.indices, Q.data
    return model
