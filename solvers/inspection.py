"""A quick look at one model: its components, and how several solvers do on it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from os import PathLike
from typing import Any

import pandas as pd
import pyomo.environ as pyo

from lpmodels.solvers.decomposition.dec import dec_beside
from lpmodels.solvers.decomposition.given import in_copy, listed
from lpmodels.solvers.formats.reading import as_model, is_path
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.model.expressions import at_any_depth, terms_of
from lpmodels.solvers.printing import WholeTable
from lpmodels.solvers.registry import BRANCH_AND_PRICE, available_solvers, normal_name, require
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import checked_gap, checked_seed, checked_time_limit, solve
from lpmodels.solvers.spellings import one_spelling

_KINDS = {
    pyo.Set: "set",
    pyo.RangeSet: "set",
    pyo.Param: "parameter",
    pyo.Var: "variable",
    pyo.Expression: "expression",
    pyo.Objective: "objective",
    pyo.Constraint: "constraint",
    pyo.SOSConstraint: "sos",
}
_NUMBERS = ["objective", "bound", "seconds", "iterations"]


def describe(model: Any) -> pd.DataFrame:
    """List a model's active components.

    Parameters
    ----------
    model : Pyomo model, str or path
        The model, or a file for ``read_model``.

    Returns
    -------
    DataFrame
        A row for each component, with its ``kind``, ``size``, ``form``, ``nonzeros`` and ``doc``.
        ``size`` counts a set's members, and the active rows of a constraint. ``nonzeros`` counts
        the free variables in each row of a constraint or an objective.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> model = pyo.ConcreteModel()
    >>> model.x = pyo.Var(bounds=(0, 10))
    >>> model.demand = pyo.Constraint(expr=model.x >= 3)
    >>> model.cost = pyo.Objective(expr=2 * model.x)
    >>> lp.describe(model)["form"].to_dict()
    {'x': 'continuous', 'demand': 'linear', 'cost': 'linear, minimise'}
    """
    model = as_model(model)
    check_is_model(model)
    rows = {}
    for component in model.component_objects(active=True):
        if kind := _KINDS.get(component.ctype):
            size, form, nonzeros = _measure(component, kind)
            rows[component.name] = (kind, size, form, nonzeros, component.doc or "")
    columns = ["kind", "size", "form", "nonzeros", "doc"]
    table = WholeTable.from_dict(rows, orient="index", columns=columns)
    return table.astype({"size": "Int64", "nonzeros": "Int64"}).rename_axis("component")


def compare(
    model: Any,
    solvers: Iterable[str] | None = None,
    *,
    blocks: Any = None,
    time_limit: float | None = None,
    solver_options: Mapping[str, Mapping[str, Any]] | None = None,
    gap: float | None = None,
    seed: int | None = None,
    options: Mapping[str, Mapping[str, Any]] | None = None,
) -> pd.DataFrame:
    """Solve a copy of the model with each of several solvers.

    Parameters
    ----------
    model : Pyomo model, str or path
        The model, or a file for ``read_model``.
    solvers : list of str, optional
        Their names. By default, all that are installed.
    blocks : optional
        As in ``solve``, for "branch-and-price" alone.
    time_limit, gap, seed : optional
        As in ``solve``, for each solver.
    solver_options : dict, optional
        {solver's name: its options}.
    options : dict, optional
        Another name for ``solver_options``.

    Returns
    -------
    DataFrame
        A row for each solver. One that is unknown, missing or unfit has the status "skipped", and
        one that fails has "error". ``message`` gives the reason.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> model = pyo.ConcreteModel()
    >>> model.x = pyo.Var(bounds=(0, 10))
    >>> model.demand = pyo.Constraint(expr=model.x >= 3)
    >>> model.cost = pyo.Objective(expr=2 * model.x)
    >>> lp.compare(model, ["highs", "cbc"])["objective"].to_dict()
    {'highs': 6.0, 'cbc': 6.0}
    """
    shared = {
        "time_limit": checked_time_limit(time_limit),
        "gap": checked_gap(gap),
        "seed": checked_seed(seed),
    }
    beside = dec_beside(model) if is_path(model) else None
    model = as_model(model)
    check_is_model(model)
    if solvers is None:
        solvers = available_solvers().query("available").index
    names = [solvers] if isinstance(solvers, str | PathLike) else list(solvers)
    spelled, given = one_spelling(solver_options=solver_options, options=options)
    options = given or {}
    if strays := [key for key in options if key not in names]:
        raise ValueError(f"{spelled} must map names among {names} to options, but has {strays}.")
    if blocks is None:
        blocks = beside
    elif BRANCH_AND_PRICE not in map(normal_name, names):
        raise ValueError(f"blocks is for the solver {BRANCH_AND_PRICE!r}, which is not in {names}.")
    elif not is_path(blocks):
        blocks = listed(blocks)
    rows = [_outcome(model, name, options.get(name), blocks, shared) for name in names]
    columns = ["status", *_NUMBERS, "route", "version", "message", "gap", "nodes"]
    table = WholeTable(rows, index=pd.Index(names, name="solver"), columns=columns)
    return table.astype(dict.fromkeys([*_NUMBERS, "gap", "nodes"], float)).astype(
        {"iterations": "Int64", "nodes": "Int64"}
    )


def _outcome(
    model: Any, name: str, options: Any, blocks: Any, shared: dict[str, Any]
) -> dict[str, Any]:
    try:
        require(name, installed=not options, whole_model=True)  # loads it before its clock starts
        # A block may use variables from outside, and holds its parent only by a weak reference.
        whole = at_any_depth(model.model().clone)
        block = whole if model.parent_block() is None else whole.find_component(model)
        own = (
            in_copy(blocks, model.model(), whole) if normal_name(name) == BRANCH_AND_PRICE else None
        )
        result = solve(block, name, blocks=own, solver_options=options, **shared)
    except (ValueError, SolverError) as error:
        status = "error" if isinstance(error, SolverError) else "skipped"
        return {"status": status, "route": "", "version": "", "message": str(error)}
    if result.status == Status.INTERRUPTED:  # Ctrl-C is meant for the whole comparison
        raise KeyboardInterrupt
    return asdict(result) | {"status": result.status.value, "gap": result.gap}


def _measure(component: Any, kind: str) -> tuple[int | None, str, int | None]:
    if kind == "variable":
        return len(component), _listed(map(_domain, component.values())), None
    if kind not in ("constraint", "objective"):
        endless = kind == "set" and not component.is_indexed() and not component.isfinite()
        return None if endless else len(component), "", None
    parts = [part for part in component.values() if part.active]
    terms = [terms_of(p.body if kind == "constraint" else p.expr) for p in parts]
    forms = [_form(term) for term in terms]
    if kind == "objective":
        forms += ["minimise" if part.is_minimizing() else "maximise" for part in parts]
    return len(parts), _listed(forms), sum(map(_count_variables, terms))


def _domain(variable: Any) -> str:
    if variable.fixed:
        return "fixed"
    if variable.is_binary():
        return "binary"
    return "integer" if variable.is_integer() else "continuous"


def _form(terms: Any) -> str:
    if terms.nonlinear_expr is not None:
        return "nonlinear"
    return "quadratic" if terms.quadratic_vars else "linear"


def _count_variables(terms: Any) -> int:
    paired = (variable for pair in terms.quadratic_vars for variable in pair)
    return len(set(map(id, (*terms.linear_vars, *paired, *terms.nonlinear_vars))))


def _listed(words: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(words))
