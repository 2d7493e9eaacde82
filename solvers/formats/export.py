"""A model as a file that other solvers read."""

import math
import os
from collections import defaultdict
from collections.abc import Callable
from io import StringIO
from pathlib import Path
from typing import Any

from pyomo.common.modeling import unique_component_name
from pyomo.core import Constraint, Objective
from pyomo.repn.plugins.lp_writer import LPWriter

from lpmodels.solvers.files import drafts, expanded
from lpmodels.solvers.formats.mps import write_mps
from lpmodels.solvers.formats.names import Names, without_sense
from lpmodels.solvers.formats.nl import write_nl
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.model.problem import Problem, read_problem


def export(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a Pyomo model as .lp, .mps or .nl, by the path's suffix.

    .lp and .mps take linear and quadratic terms and SOS constraints. A maximisation goes to .mps
    negated, and the file says so. Beside a .nl file go a .row and a .col file with the names.

    Parameters
    ----------
    model : Pyomo model
        The model to write.
    path : str or path
        The file, in a folder that exists. A failed export leaves an earlier file as it was.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> model = pyo.ConcreteModel()
    >>> model.x = pyo.Var(bounds=(0, 10))
    >>> model.demand = pyo.Constraint(expr=model.x >= 3)
    >>> model.cost = pyo.Objective(expr=2 * model.x)
    >>> lp.export(model, "plan.lp")
    >>> lp.solve("plan.lp").values
    {'x': 3.0}
    """
    check_is_model(model)
    target = expanded(path)
    suffix = target.suffix.lower()
    if suffix not in _WRITERS:
        raise ValueError(f"path must end in .lp, .mps or .nl, but it is {str(path)!r}.")
    if not target.parent.is_dir():
        raise ValueError(f"The folder {str(target.parent)!r} does not exist. Create it first.")
    if target.is_dir():
        raise ValueError(f"{str(path)!r} is a folder. Give the path of a file.")
    problem = read_problem(model, sos=True)
    if problem.impossible:
        raise ValueError(f"{problem.impossible}, which a file would not show. Correct its bounds.")
    if not problem.variables:
        raise ValueError("No free variable is in a constraint or the objective: nothing to export.")
    if suffix != ".nl":
        _check_quadratic(problem, suffix)
    with drafts(target, *beside(target)) as files:
        _WRITERS[suffix](problem, *files)


def beside(path: Path) -> list[Path]:
    """The further files that an export writes."""
    return (
        [path.with_suffix(end) for end in (".row", ".col")] if path.suffix.lower() == ".nl" else []
    )


def lp_labels(model: Any) -> dict[int, list[str]]:
    """By its id, the names of each row and variable in an export to .lp. A range has two."""
    symbols = _written_lp(model, StringIO())
    labels = defaultdict(list)
    for label, part in (symbols.bySymbol | symbols.aliases).items():
        if part.ctype is not Constraint or without_sense(label) != label:
            labels[id(part)].append(label)
    return dict(labels)


def _check_quadratic(problem: Problem, suffix: str) -> None:
    if culprits := problem.beyond_quadratic:
        raise ValueError(
            f"{culprits[0].name} is nonlinear, which {suffix} cannot hold. Export to .nl instead."
        )


def _lp(problem: Problem, path: Path) -> None:
    for sos in problem.sos:
        if any(problem.variables[j].fixed for j in sos.columns):  # Pyomo would write it as free
            raise ValueError(f"{sos.component.name} has a fixed member. Export to .mps instead.")
    text = StringIO()
    _written_lp(problem.model, text)
    portable = text.getvalue().replace(" ^ 2\n", " ^2\n")  # SCIP reads no space there
    path.write_text(portable, encoding="utf-8", newline="\n")


def _written_lp(model: Any, text: StringIO) -> Any:
    """Gives Pyomo's symbol map. A model with no active objective is lent the objective 0.

    Pyomo would write 1 for a missing objective, and fail on one that is deactivated.
    """
    lent = unique_component_name(model, "objective")
    if next(model.component_data_objects(Objective, active=True), None) is None:
        model.add_component(lent, Objective(expr=0))
    try:
        return LPWriter().write(model, text, labeler=Names()).symbol_map
    finally:
        model.del_component(lent)


def _mps(problem: Problem, path: Path) -> None:
    for row, low, high in zip(problem.rows, problem.row_lower, problem.row_upper, strict=True):
        if low > high:
            raise ValueError(f"The bounds of {row.name} cross, which .mps cannot hold. Use .lp.")
    for i in problem.quadratic_rows:
        if 0 < problem.row_upper[i] - problem.row_lower[i] < math.inf:
            raise ValueError(
                f"{problem.rows[i].name} is a quadratic range, which .mps cannot hold. Use .lp."
            )
    write_mps(problem, path, Names())


def _nl(problem: Problem, path: Path, rows: Path, columns: Path) -> None:
    written, names = write_nl(problem, path), Names()
    lists = {rows: [*written.constraints, *written.objectives], columns: written.variables}
    for file, components in lists.items():
        file.write_text("".join(f"{names(item)}\n" for item in components))


_WRITERS: dict[str, Callable[..., None]] = {".lp": _lp, ".mps": _mps, ".nl": _nl}
