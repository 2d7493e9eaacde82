"""The solvers' names, what each can do, and which are installed."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from lpmodels.solvers.backends.base import Route
from lpmodels.solvers.backends.definitions import (
    ABILITIES,
    AMPL_NAMES,
    EVERYTHING,
    GAP_AND_SEED,
    LINEAR,
    LOCAL,
    QUADRATIC,
    Definition,
    define,
)
from lpmodels.solvers.files import expanded

if TYPE_CHECKING:
    import pandas as pd

BRANCH_AND_PRICE = "branch-and-price"
"""The solver that takes only a whole model with blocks. "auto" never picks it."""
_SOLVERS = {  # in the order in which "auto" tries them
    "highs": Definition(LINEAR | {"quadratic"}, "pip install highspy", "highspy"),
    "cbc": Definition(LINEAR | {"sos"}, "pip install casadi"),
    "ipopt": Definition(LOCAL, "pip install casadi"),
    "glpk": Definition(LINEAR, "apt install glpk-utils, or conda install glpk"),
    "scip": Definition(EVERYTHING - {"duals"}, "pip install pyscipopt", "pyscipopt"),
    "gurobi": Definition(QUADRATIC, "pip install gurobipy", "gurobipy"),
    "cplex": Definition(QUADRATIC, "pip install cplex", "cplex"),
    "xpress": Definition(QUADRATIC, "pip install xpress", "xpress"),
    BRANCH_AND_PRICE: Definition(frozenset({"integers"}), "pip install highspy", "highspy"),
}
_SOLVERS |= {name: replace(_SOLVERS[name], **words) for name, words in GAP_AND_SEED.items()}
REGISTERED: dict[str, Definition] = {}
_SPECIALISED = {
    "newton": "the estimators of smooth losses",
    "alternating": "the choquistic estimator",
    "bnb": "the pricing of conjunctions",
}
NAMES = (*_SOLVERS, *_SPECIALISED)
NOT_INSTALLED = "is not installed, or does not run"
_NO_EXECUTABLE = "an AMPL executable at that path must print its version for -v"


def register_solver(
    name: str,
    solver: str | os.PathLike[str] | Callable[[], Any],
    *,
    abilities: Iterable[str] | None = None,
    solver_options: Mapping[str, Any] | None = None,
    time_option: str | None = None,
    gap_option: str | None = None,
    seed_option: str | None = None,
    exact: bool = False,
) -> None:
    """Give a name to a solver, for use wherever one is named, also in a study's workers.

    Parameters
    ----------
    name : str
        A word that no built-in solver has.
    solver : str, path or function
        A name that Pyomo's SolverFactory knows, an AMPL executable's path, or a function that
        returns a solver as SolverFactory does.
    abilities : list of str, optional
        What it can solve, among the columns of ``available_solvers``. Without them, an unfamiliar
        solver is offered every model.
    solver_options : dict, optional
        Its default options.
    time_option, gap_option, seed_option : str, optional
        The names of its options for a limit in seconds, a relative gap and a random seed.
    exact : bool
        Vouches that its "optimal" leaves no gap on a convex model, if it reports no bound.

    Examples
    --------
    >>> import lpmodels as lp
    >>> lp.register_solver("no_presolve", "appsi_highs", solver_options={"presolve": "off"})
    >>> "no_presolve" in lp.available_solvers().index
    True
    """
    key = name.strip().lower() if isinstance(name, str) else ""
    if not key or key in ("auto", *NAMES) or _is_path(key):
        raise ValueError(f"name must be a word that no built-in solver has, not {name!r}.")
    known = define(solver) if callable(solver) else _outside(_spelled(solver))
    if known is None:
        raise ValueError(
            "solver must be a name that Pyomo's SolverFactory knows, an executable's path "
            f"or a function, not {solver!r}."
        )
    if abilities is not None:
        given = frozenset([abilities] if isinstance(abilities, str) else abilities)
        if strays := given - EVERYTHING:
            raise ValueError(f"abilities must be among {', '.join(ABILITIES)}, not {set(strays)}.")
        if "nonlinear" in given:  # which includes quadratic objectives and rows
            given |= LOCAL - {"duals"}
        known = replace(known, abilities=given)
    if not isinstance(solver_options, Mapping | None):
        raise ValueError(f"solver_options must be a dict, not {solver_options!r}.")
    REGISTERED[key] = replace(
        known,
        options={**known.options, **(solver_options or {})},
        time_option=time_option or known.time_option,
        gap_option=gap_option or known.gap_option,
        seed_options=(seed_option,) if seed_option else known.seed_options,
        exact=exact or (known.exact and not solver_options),  # an option may widen the gap
    )


def definition(name: object) -> Definition | None:
    """What a name stands for: a built-in solver, a registered one, or one from outside."""
    key = normal_name(name)
    return _SOLVERS.get(key) or REGISTERED.get(key) or _outside(key)


def takes_seed(name: object) -> bool:
    """Whether a seed reaches this solver, so that two seeds may give two different runs."""
    known = definition(name)
    return bool(known and known.seed_options)


def _outside(name: str) -> Definition | None:
    if _is_path(name):
        return replace(define(expanded(name).absolute()), install=_NO_EXECUTABLE)
    return define(name) if name in AMPL_NAMES or name in _pyomo_names() else None


def _pyomo_names() -> list[str]:
    """Without the private ones, and the two that only stand for another solver."""
    from pyomo.environ import SolverFactory

    return [name for name in SolverFactory if name[:1] != "_" and name not in ("asl", "py")]


def _is_path(name: str) -> bool:
    return bool(os.path.dirname(name))


def require(
    name: str,
    *,
    duals: bool = False,
    integers: bool = False,
    quadratic: bool = False,
    nonlinear: bool = False,
    installed: bool = True,
    parts: Mapping[str, str] | None = None,
    whole_model: bool = False,
) -> str:
    """The name of an installed solver with these abilities; "auto" picks the first.

    ``quadratic`` means a convex quadratic objective, and ``nonlinear`` anything beyond that.
    ``installed=False`` is for a caller with its own executable.
    ``parts`` maps each further ability to the name of a component that needs it.
    ``whole_model`` is for a caller that hands a user's model to ``solve``, blocks and all.
    Raises ValueError with the names that would do.
    """
    asked = {
        "duals": duals,
        "integers": integers,
        "quadratic": quadratic,
        "integer_quadratic": integers and quadratic,
        "nonlinear": nonlinear,
    }
    needs = {ability: ABILITIES[ability] for ability in asked if asked[ability]}  # in words
    for ability, component in (parts or {}).items():
        needs[ability] = f"{ABILITIES[ability]} ({component})"
    able = [known for known, solver in _SOLVERS.items() if solver.abilities.issuperset(needs)]
    able = [known for known in able if known != BRANCH_AND_PRICE]
    if "sos" in needs:  # CBC is slow on many sets, and may crash
        able.sort(key=lambda known: known != "scip")

    key = normal_name(name)
    if key == BRANCH_AND_PRICE and not whole_model:
        raise ValueError(
            f"{name!r} decomposes a whole model that is given to solve(). It cannot serve an "
            f"estimator, a master or a pricer. {_alternatives(able, key)}".strip()
        )
    candidates = able if key == "auto" else [key]
    for candidate in candidates:
        solver = definition(candidate)
        if solver is None or not solver.abilities.issuperset(needs):
            continue
        if not installed or locate(candidate):
            return candidate
    raise ValueError(f"{_objection(name, key, needs)} {_alternatives(able, key)}".strip())


def others_like(name: str, needs: Iterable[str]) -> Iterator[tuple[str, Route]]:
    """The other installed solvers with these abilities, in the order of "auto"."""
    wanted = frozenset(needs)
    for other, solver in _SOLVERS.items():
        fits = other not in (name, BRANCH_AND_PRICE) and solver.abilities >= wanted
        if fits and (route := locate(other)):
            yield other, route


def normal_name(name: object) -> str:
    """A solver's name as the tables spell it. A path, or a name in Pyomo, keeps its capitals."""
    text = _spelled(name)
    key = text.lower()
    if key == text or key in ("auto", *NAMES, *REGISTERED):
        return key
    return text if _is_path(text) or text in _pyomo_names() else key


def _spelled(name: object) -> str:
    if isinstance(name, os.PathLike):
        return os.path.abspath(os.path.expanduser(name))
    return name.strip() if isinstance(name, str) else ""


def backend(name: str) -> Any:
    """A built-in solver's module, or the adapter for any other known solver."""
    if name in _SOLVERS:
        return import_module(f"lpmodels.solvers.backends.{name.replace('-', '_')}")
    from lpmodels.solvers.backends.adapter import Adapter

    known = definition(name)
    assert known is not None
    return Adapter(name, known)


def locate(name: str) -> Route | None:
    """The route to a known solver, or None if it is not installed."""
    package = _SOLVERS[name].package if name in _SOLVERS else None
    if package and not find_spec(package):
        return None
    try:
        return backend(name).locate()
    except ImportError:  # present, but it does not load
        return None


def available_solvers() -> "pd.DataFrame":
    """List the built-in and registered solvers.

    Returns
    -------
    DataFrame
        A row for each name: whether it is ``available``, its ``version`` and ``route``, a column
        for each ability, and how to ``install`` it if it is missing.

    Examples
    --------
    >>> import lpmodels as lp
    >>> lp.available_solvers().loc["highs", ["available", "integers", "nonlinear"]].to_dict()
    {'available': True, 'integers': True, 'nonlinear': False}
    """
    from lpmodels.solvers.printing import WholeTable

    rows = {}
    for name, solver in (_SOLVERS | REGISTERED).items():
        route = locate(name)
        rows[name] = {
            "available": route is not None,
            "version": route.version if route else "",
            "route": route.name if route else "",
            **{ability: ability in solver.abilities for ability in ABILITIES},
            "install": "" if route else solver.install,
        }
    return WholeTable.from_dict(rows, orient="index").rename_axis("name")


def _objection(name: object, key: str, needs: dict[str, str]) -> str:
    if key in _SPECIALISED:
        return (
            f"{name!r} belongs to {_SPECIALISED[key]}. It is not a general solver, "
            "and would ignore edits to a Pyomo model."
        )
    if key == "auto":
        return f"No installed solver offers {' and '.join(needs.values())}."
    if (solver := definition(key)) is None:
        near = get_close_matches(key, [*_SOLVERS, *REGISTERED], n=1, cutoff=0.8)
        return f"Unknown solver {name!r}." + (f" Did you mean {near[0]!r}?" if near else "")
    if lacking := [words for need, words in needs.items() if need not in solver.abilities]:
        return f"The solver {name!r} does not support {' or '.join(lacking)}."
    return f"The solver {name!r} {NOT_INSTALLED} ({solver.install})."


def _alternatives(able: list[str], key: str) -> str:
    ready = [name for name in able if locate(name)]
    absent = [f"{name} ({_SOLVERS[name].install})" for name in able if name not in (*ready, key)]
    sentences = []
    if ready:
        sentences.append(f"Installed solvers that would do: {', '.join(ready)}.")
    if absent:
        sentences.append(f"Could be installed: {', '.join(absent)}.")
    return " ".join(sentences)
