"""The solvers' names, what each can do, and which are installed."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from solvers.backends.base import Route

if TYPE_CHECKING:
    import pandas as pd

_ABILITIES = {
    "duals": "duals",
    "integers": "integer variables",
    "quadratic": "a quadratic objective",
    "integer_quadratic": "a quadratic objective over integer variables",
    "nonlinear": "nonlinear terms",
}


@dataclass(frozen=True)
class _Solver:
    abilities: set[str]
    install: str
    package: str | None = None  # which the back end imports


_MIQP = {"integers", "quadratic", "integer_quadratic"}
_SOLVERS = {  # in the order in which "auto" tries them
    "highs": _Solver({"duals", "integers", "quadratic"}, "pip install highspy", "highspy"),
    "cbc": _Solver({"duals", "integers"}, "pip install casadi"),
    "ipopt": _Solver({"duals", "quadratic", "nonlinear"}, "pip install casadi"),
    "glpk": _Solver({"duals", "integers"}, "apt install glpk-utils, or conda install glpk"),
    "scip": _Solver(_MIQP | {"nonlinear"}, "pip install pyscipopt", "pyscipopt"),
    "gurobi": _Solver(_MIQP | {"duals"}, "pip install gurobipy", "gurobipy"),
    "cplex": _Solver(_MIQP | {"duals"}, "pip install cplex", "cplex"),
    "xpress": _Solver(_MIQP | {"duals"}, "pip install xpress", "xpress"),
}
_SPECIALISED = {
    "newton": "the estimators of smooth losses",
    "alternating": "the choquistic estimator",
    "bnb": "the pricing of conjunctions",
}
NAMES = (*_SOLVERS, *_SPECIALISED)
NOT_INSTALLED = "is not installed, or does not run"


def require(
    name: str,
    *,
    duals: bool = False,
    integers: bool = False,
    quadratic: bool = False,
    nonlinear: bool = False,
    installed: bool = True,
) -> str:
    """The name of an installed solver with these abilities; "auto" picks the first.

    ``quadratic`` means a convex quadratic objective, and ``nonlinear`` anything beyond that.
    ``installed=False`` is for a caller with its own executable.
    Raises ValueError with the names that would do.
    """
    flags = (duals, integers, quadratic, integers and quadratic, nonlinear)
    needs = [ability for ability, needed in zip(_ABILITIES, flags, strict=True) if needed]
    fit = [known for known, solver in _SOLVERS.items() if solver.abilities.issuperset(needs)]
    key = normal_name(name)
    for candidate in fit:
        if key in (candidate, "auto") and (not installed or locate(candidate)):
            return candidate
    raise ValueError(f"{_objection(name, key, needs)} {_alternatives(fit, key)}".strip())


def normal_name(name: object) -> str:
    """A solver's name as the tables spell it."""
    return name.strip().lower() if isinstance(name, str) else ""


def backend(name: str) -> ModuleType:
    return import_module(f"solvers.backends.{name}")


def locate(name: str) -> Route | None:
    """The route to a known solver, or None if it is not installed."""
    package = _SOLVERS[name].package
    if package and not find_spec(package):
        return None
    try:
        return backend(name).locate()
    except ImportError:  # present, but it does not load
        return None


def available_solvers() -> "pd.DataFrame":
    """A row for each solver's name: its version and route if installed, and its abilities."""
    import pandas as pd

    rows = {}
    for name, solver in _SOLVERS.items():
        route = locate(name)
        rows[name] = {
            "available": route is not None,
            "version": route.version if route else "",
            "route": route.name if route else "",
            **{ability: ability in solver.abilities for ability in _ABILITIES},
            "install": "" if route else solver.install,
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("name")


def _objection(name: object, key: str, needs: list[str]) -> str:
    if key in _SPECIALISED:
        return (
            f"{name!r} belongs to {_SPECIALISED[key]}. It is not a general solver, "
            "and would ignore edits to a Pyomo model."
        )
    if key == "auto":
        return f"No installed solver offers {' and '.join(_ABILITIES[need] for need in needs)}."
    if key not in _SOLVERS:
        return f"Unknown solver {name!r}."
    if lacking := [_ABILITIES[need] for need in needs if need not in _SOLVERS[key].abilities]:
        return f"The solver {name!r} does not support {' or '.join(lacking)}."
    return f"The solver {name!r} {NOT_INSTALLED} ({_SOLVERS[key].install})."


def _alternatives(fit: list[str], key: str) -> str:
    ready = [name for name in fit if locate(name)]
    absent = [f"{name} ({_SOLVERS[name].install})" for name in fit if name not in (*ready, key)]
    sentences = [f"Installed solvers that would do: {', '.join(ready)}."] if ready else []
    sentences += [f"Could be installed: {', '.join(absent)}."] if absent else []
    return " ".join(sentences)
