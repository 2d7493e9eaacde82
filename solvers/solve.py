"""Solve any Pyomo model with a solver given by name."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from io import StringIO
from itertools import chain, islice
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pyomo.environ as pyo
from pyomo.common.tee import TeeStream, capture_output

from lpmodels.solvers import registry
from lpmodels.solvers.backends.base import Answer, Request, Route
from lpmodels.solvers.backends.executables import find
from lpmodels.solvers.checks import answers
from lpmodels.solvers.checks.attempts import SOLVED, Attempts
from lpmodels.solvers.checks.evidence import Ask, Evidence
from lpmodels.solvers.checks.fallback import first_to_answer
from lpmodels.solvers.clock import Clock, Overdue
from lpmodels.solvers.decomposition.dec import dec_beside
from lpmodels.solvers.decomposition.given import structure_of
from lpmodels.solvers.formats.reading import as_model, holds_arrays, is_path, read_arrays
from lpmodels.solvers.model import suffixes
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.model.arrays import in_reverse
from lpmodels.solvers.model.problem import Problem, read_problem
from lpmodels.solvers.result import Result, SolverError, Status
from lpmodels.solvers.spellings import one_spelling

_CUTOFF = re.compile("(?<!rel)(?<!add)cutoff|objective_bound", re.IGNORECASE)
"""The options by which a solver discards every point past some objective."""
_LARGEST_SEED = 2_000_000_000  # Gurobi's, the least among the solvers
_MOST_FALLBACKS = 2  # solvers that "auto" tries after its first
_SHARE_OF_TIME, _LEAST_SECONDS = 0.25, 0.5
"""What another solver gets to confirm a claim, beside the time spent. It may be far slower."""


def solve(
    model: Any,
    solver: str = "auto",
    *,
    blocks: Any = None,
    time_limit: float | None = None,
    solver_options: Mapping[str, Any] | None = None,
    gap: float | None = None,
    seed: int | None = None,
    log: bool | Literal["keep"] = False,
    options: Mapping[str, Any] | None = None,
) -> Result:
    """Solve the model as it stands, check the point, and load it into the variables.

    The duals of a solved continuous model go to ``model.dual``, as d objective / d right-hand
    side, and its reduced costs to ``model.rc``, unless that name is taken. Other import suffixes
    are emptied. Without a feasible point, the variables keep their values. A feasible current
    point is offered as a MILP start, and is never replaced by a worse one.

    Parameters
    ----------
    model : Pyomo model, str or path
        The model, or a file for ``read_model``. A file's point is in the result's ``values``.
    solver : str
        A built-in or registered name, one that Pyomo's SolverFactory knows, or an AMPL executable's
        path. "auto" is the first installed solver that can take the model. If that one fails, or
        its claim does, the next is tried, and ``message`` says so.
    blocks : list, Pyomo component, str or path, optional
        For "branch-and-price", as in ``decompose``. By default they are read from the .dec file
        beside a model's file, or else found in the model.
    time_limit : float, optional
        Seconds for the whole call.
    solver_options : dict, optional
        Options by the solver's own names. "executable" is a path for ipopt, cbc or glpk.
        "branch-and-price" has "node_limit".
    gap : float, optional
        A point is optimal once |objective - bound| <= gap |objective|.
    seed : int, optional
        The solver's own random seed, if it has one.
    log : bool or "keep"
        True shows the solver's output and keeps it in the result. "keep" only keeps it.
    options : dict, optional
        Another name for ``solver_options``.

    Returns
    -------
    Result
        The status, the objective and the proven bound.

    Raises
    ------
    ValueError
        If the solver is unknown, missing or unfit for the model.
    SolverError
        If it fails.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> model = pyo.ConcreteModel()
    >>> model.x = pyo.Var(bounds=(0, 10))
    >>> model.demand = pyo.Constraint(expr=model.x >= 3)
    >>> model.cost = pyo.Objective(expr=2 * model.x)
    >>> result = lp.solve(model, "highs")
    >>> print(result.status, result.objective, model.x.value, model.dual[model.demand])
    optimal 6.0 3.0 2.0
    """
    options = one_spelling(solver_options=solver_options, options=options)[1]
    limit, gap, seed = checked_time_limit(time_limit), checked_gap(gap), checked_seed(seed)
    if not isinstance(options, Mapping | None):
        raise ValueError(f"options must be a dict of the solver's options, not {options!r}.")
    decomposing = registry.normal_name(solver) == registry.BRANCH_AND_PRICE
    if blocks is not None and not decomposing:
        raise ValueError(f"blocks is for the solver 'branch-and-price', not for {solver!r}.")
    from_file, clock = is_path(model), Clock(limit)
    if decomposing and from_file and blocks is None:
        blocks = dec_beside(model)
    if decomposing and holds_arrays(model):
        model = read_arrays(model)
    else:
        model = as_model(model)
        check_is_model(model)

    if decomposing:
        answer = partial(_by_blocks, blocks=blocks)
    else:
        answer = partial(solve_problem, solver=solver, confirm=True)
    answer = partial(answer, clock=clock, options=options, log=bool(log), gap=gap, seed=seed)
    text = StringIO()
    with _logged(text, shown=log != "keep") if log else nullcontext():
        try:
            result = _solve(model, answer, clock, from_file)
        except Overdue:
            unread: dict[str, Any] = {"objective": None, "bound": None, "message": "still reading"}
            result = Result(
                status=Status.TIME_LIMIT, seconds=clock.elapsed, solver=solver, **unread
            )
    return replace(result, log=text.getvalue())


@contextmanager
def _logged(text: StringIO, shown: bool) -> Iterator[None]:
    """Keep all that the process prints, and perhaps show it too."""
    sys.stdout.flush()
    tee = TeeStream(text, sys.stdout, buffering=0) if shown else TeeStream(text)
    # If Pyomo sees that sys.stdout is standard error, it feeds the output back into itself.
    with redirect_stdout(text), capture_output(tee, capture_fd=True):
        yield


def _solve(
    model: Any,
    answer_to: Callable[[Problem], tuple[str, Route, Answer]],
    clock: Clock,
    from_file: bool,
) -> Result:
    """``model`` is a Pyomo model, which gets the answer, or the arrays of a file."""
    objective, values = None, None
    if isinstance(model, Problem):
        problem = model
        name, route, answer = answer_to(problem)
        if answer.x is not None:
            objective = problem.sign * answers.objective_at(problem, answer.x) + 0.0
            names = (variable.name for variable in problem.variables)
            values = dict(zip(names, answer.x.tolist(), strict=True))
    else:
        suffixes.clear(model)
        problem = read_problem(model, clock, sos=True)
        name, route, answer = answer_to(problem)
        objective = _load(problem, answer)
        if from_file and objective is not None:
            values = {key: float(x.value) for key, x in model.x.items()}
    return Result(
        status=answer.status,
        objective=objective,
        bound=_bound(problem, answer, objective),
        seconds=clock.elapsed,
        solver=name,
        route=route.name,
        version=route.version,
        iterations=answer.iterations,
        message=answer.message,
        nodes=answer.nodes,
        values=values,
    )


def _load(problem: Problem, answer: Answer) -> float | None:
    """Put the answer into the problem's Pyomo model, and give its objective, if it has a point."""
    objective = None
    if answer.x is not None:
        answers.assign(problem.variables, answer.x.tolist())
        _fill_unused(problem.model)
        objective = 0.0 if problem.objective is None else float(pyo.value(problem.objective))
    priced = answer.status in SOLVED and not problem.discrete
    suffixes.load(problem, answer.x, answer.duals if priced else None)
    return objective


def _by_blocks(
    problem: Problem,
    blocks: Any,
    clock: Clock,
    options: Mapping[str, Any] | None,
    log: bool,
    gap: float | None,
    seed: int | None,
) -> tuple[str, Route, Answer]:
    """As ``solve_problem``, by branch-and-price."""
    name = registry.BRANCH_AND_PRICE
    backend = registry.backend(name)
    route, node_limit = backend.locate(), backend.node_limit_option(options or {})
    structure = structure_of(problem, blocks, clock)
    if reason := answers.contradiction(problem):
        return name, route, Answer(Status.INFEASIBLE, message=reason)
    search = backend.Search(problem, structure, clock, node_limit, log, gap, seed)

    def ask(version: Problem) -> Answer:
        if version.A.shape == problem.A.shape:
            return search.answer(version)
        return solve_problem(version, "highs", clock)[2]  # the LP by which a check seeks a ray

    evidence = _evidence(problem, name, clock, None)
    return name, route, Attempts(name, problem, ask, True, gap or 0.0, evidence).answer()


def solve_problem(
    problem: Problem,
    solver: str,
    clock: Clock,
    options: Mapping[str, Any] | None = None,
    log: bool = False,
    gap: float | None = None,
    seed: int | None = None,
    pricing: bool = False,
    confirm: bool = False,
) -> tuple[str, Route, Answer]:
    """The solver's name and route, and its checked answer. Nothing is loaded into the model.

    ``confirm`` asks for the evidence that there is no optimum, which takes further solves.
    A search that meets infeasible subproblems by the thousand does without.
    """
    settings = dict(options or {})
    name, route = _choose(problem, solver, settings.pop("executable", None))
    if reason := answers.contradiction(problem):
        return name, route, Answer(Status.INFEASIBLE, message=reason)

    def answer_of(name: str, route: Route, known: np.ndarray | None) -> Answer:
        definition = registry.definition(name)
        assert definition is not None
        request = Request(route, clock, settings, log, definition.translated(gap, seed), pricing)
        ask = partial(_ask, name, request)
        evidence = _evidence(problem, name, clock, ask) if confirm else None
        return Attempts(name, problem, ask, not settings, gap or 0.0, evidence).answer(known)

    # Options are in one solver's words, and a local search's failure is no reason for a global one.
    if registry.normal_name(solver) != "auto" or options or not problem.convex:
        return name, route, answer_of(name, route, None)
    needs = _needs(problem) | (set() if problem.discrete else {"duals"})
    others = islice(registry.others_like(name, needs), _MOST_FALLBACKS)
    return first_to_answer(problem, chain([(name, route)], others), answer_of)


def _evidence(problem: Problem, name: str, clock: Clock, ask_again: Ask | None) -> Evidence:
    """For the claims of this solver. HiGHS seeks the rays and Farkas vectors."""

    def ask_lp(program: Problem) -> Answer:
        name, route = _choose(program, "highs", None)
        return _ask(name, Request(route, clock, {}, False), program)

    def second_solves(version: Problem) -> Iterator[Answer]:
        """By another solver, and if that cannot tell in time, by this one in another order."""
        if not (version.discrete or version.nonlinear):
            with suppress(SolverError):
                yield solve_problem(version, "highs", clock)[2]
        for other, _ in islice(registry.others_like(name, _needs(version)), 1):
            seconds = max(_LEAST_SECONDS, _SHARE_OF_TIME * clock.elapsed)
            if (share := clock.share(0.5)) is not None:
                seconds = min(seconds, share)
            with suppress(SolverError, ValueError):  # a model that the other cannot be given
                yield solve_problem(version, other, Clock(seconds))[2]
        if ask_again is not None:
            with suppress(SolverError):
                answer = Attempts(name, in_reverse(version), ask_again, True).answer()
                yield replace(answer, x=None if answer.x is None else answer.x[::-1])

    return Evidence(problem, ask_lp, second_solves)


def checked_gap(gap: Any) -> float | None:
    if gap is None:
        return None
    if isinstance(gap, bool) or not isinstance(gap, Real) or not 0 <= float(gap) <= 1:
        raise ValueError(f"gap must be None or from 0 to 1, such as 0.05 for 5%, not {gap!r}.")
    return float(gap)


def checked_seed(seed: Any) -> int | None:
    if seed is None:
        return None
    if (
        isinstance(seed, bool)
        or not isinstance(seed, Integral)
        or not 0 <= int(seed) <= _LARGEST_SEED
    ):
        raise ValueError(
            f"seed must be None or a whole number from 0 to {_LARGEST_SEED:,}, not {seed!r}."
        )
    return int(seed)


def checked_time_limit(limit: Any) -> float | None:
    if limit is None:
        return None
    if isinstance(limit, bool) or not isinstance(limit, Real) or not float(limit) >= 0:
        raise ValueError(f"time_limit must be None or seconds, at least 0, not {limit!r}.")
    return float(limit) if float(limit) < 1e9 else None


def _needs(problem: Problem) -> set[str]:
    """The abilities that a solver must have to take the problem."""
    nonlinear = problem.nonlinear and (not problem.convex or bool(problem.beyond_quadratic))
    quadratic = bool(problem.Q.nnz) and not nonlinear
    needed = {
        "integers": problem.discrete,
        "quadratic": quadratic,
        "integer_quadratic": problem.discrete and quadratic,
        "nonlinear": nonlinear,
        "quadratic_rows": bool(problem.other_rows) and not nonlinear,
        "sos": bool(problem.sos),
    }
    return {ability for ability in needed if needed[ability]}


def _choose(problem: Problem, solver: str, executable: Any) -> tuple[str, Route]:
    needs = _needs(problem)
    culprits = {
        "sos": [sos.component for sos in problem.sos],
        "quadratic_rows": [problem.rows[i] for i in problem.other_rows],
    }
    name = registry.require(
        solver,
        integers="integers" in needs,
        quadratic="quadratic" in needs,
        nonlinear="nonlinear" in needs,
        installed=executable is None,
        parts={ability: found[0].name for ability, found in culprits.items() if ability in needs},
    )
    if executable is None:
        route = registry.locate(name)
    elif flag := getattr(registry.backend(name), "VERSION_FLAG", None):
        route = find(os.path.expanduser(executable), "given", flag)
    elif name not in registry.NAMES:
        raise ValueError(f"{name} takes no option 'executable'. Give the path as the solver.")
    else:
        raise ValueError(f"{name} is a library, and takes no option 'executable'.")
    if route is None:
        raise ValueError(f"The executable {str(executable)!r} is missing, or does not run.")
    return name, route


def _ask(name: str, request: Request, problem: Problem) -> Answer:
    if not problem.variables:
        return Answer(Status.OPTIMAL, np.zeros(0), np.zeros(0), message="no free variable")
    if request.clock.expired:
        return Answer(Status.TIME_LIMIT, message="no time was left for the solver")
    backend = registry.backend(name)
    try:
        answer = backend.run(problem, request)
    except Overdue:
        return Answer(Status.TIME_LIMIT, message="ended for ignoring the time limit")
    except getattr(backend, "ERRORS", ()) as error:  # a licence's limit, for one
        raise SolverError(f"{name} failed: {error}") from error
    if answer.status == Status.INTERRUPTED:  # the library caught a Ctrl-C meant for the caller
        raise KeyboardInterrupt
    if answer.status.startswith(Status.INFEASIBLE) and any(map(_CUTOFF.search, request.options)):
        return Answer(Status.STALLED, message="no point was found within the cutoff")
    if answer.bound is not None and not abs(answer.bound) < 1e19:  # a solver's infinity
        return replace(answer, bound=None)
    return answer


def _bound(problem: Problem, answer: Answer, objective: float | None) -> float | None:
    """In the model's own sense. A bound that meets the point is the objective to the last digit."""
    if answer.bound is None:
        return None
    if objective is not None and answer.x is not None:
        value = min(answers.objective_at(problem, answer.x), problem.sign * objective)
        if answer.bound >= value:
            return objective + 0.0
    return problem.sign * float(answer.bound) + 0.0


def _fill_unused(model: Any) -> None:
    """Give each variable that nothing depends on a value within its bounds."""
    for variable in model.component_data_objects(pyo.Var, active=True):
        if not variable.fixed:
            variable.set_value(answers.unused_value(variable), skip_validation=True)
