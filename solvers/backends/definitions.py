"""What a solver can do, and how to reach one that has no back end of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lpmodels.solvers.backends.base import GAP

ABILITIES = {
    "duals": "duals",
    "integers": "integer variables",
    "quadratic": "a quadratic objective",
    "integer_quadratic": "a quadratic objective over integer variables",
    "nonlinear": "nonlinear terms",
    "quadratic_rows": "quadratic rows",
    "sos": "SOS constraints",
}
EVERYTHING = frozenset(ABILITIES)
LINEAR = frozenset({"duals", "integers"})
LOCAL = frozenset({"duals", "quadratic", "quadratic_rows", "nonlinear"})
QUADRATIC = EVERYTHING - {"nonlinear"}


@dataclass(frozen=True)
class Definition:
    """A built-in solver has no ``source``; ``register_solver`` explains the other fields."""

    abilities: frozenset[str] = EVERYTHING
    install: str = "install the solver, and whatever Pyomo needs to reach it"
    package: str | None = None  # which a built-in back end imports
    source: str | Path | Callable[[], Any] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    time_option: str | None = None
    gap_option: str | None = None
    seed_options: tuple[str, ...] = ()
    least_seed: int = 0
    gap_of_larger: bool = False  # it divides by the larger of the objective and the bound
    exact: bool = False
    is_global: bool = False  # its bounds hold for models that are not convex too

    def translated(self, gap: float | None, seed: int | None) -> dict[str, Any]:
        """The options that ask for this relative gap and seed, as far as the solver has them."""
        options: dict[str, Any] = {}
        if gap is not None and gap > GAP and self.gap_option:
            options[self.gap_option] = gap / (1 + gap) if self.gap_of_larger else gap
        if seed is not None:
            options |= dict.fromkeys(self.seed_options, self.least_seed + seed)
        return options


GAP_AND_SEED: dict[str, dict[str, Any]] = {
    "highs": {"gap_option": "mip_rel_gap", "seed_options": ("random_seed",)},
    "cbc": {
        "gap_option": "ratio",
        "gap_of_larger": True,
        "seed_options": ("randomSeed", "randomCbcSeed"),
        "least_seed": 1,  # 0 would ask for the time of day
    },
    "glpk": {"gap_option": "mipgap"},
    "scip": {"gap_option": "limits/gap", "seed_options": ("randomization/randomseedshift",)},
    "gurobi": {"gap_option": "MIPGap", "seed_options": ("Seed",)},
    "cplex": {"gap_option": "mip.tolerances.mipgap", "seed_options": ("randomseed",)},
    "xpress": {"gap_option": "miprelstop", "gap_of_larger": True, "seed_options": ("randomseed",)},
    "branch-and-price": {"seed_options": ("seed",)},
}
_THROUGH_PYOMO = GAP_AND_SEED | {
    "cplex": GAP_AND_SEED["cplex"] | {"gap_option": "mip_tolerances_mipgap"},
    # Pyomo gives the objective as the bound of whatever CBC calls optimal.
    "cbc": GAP_AND_SEED["cbc"] | {"gap_option": None},
}

_IPOPT = {"tol": 1e-9, "constr_viol_tol": 1e-8, "bound_relax_factor": 1e-10}
_FAMILIES = {  # by a word of the Pyomo name, or of the executable's
    "highs": Definition(LINEAR | {"quadratic"}, options={"mip_rel_gap": GAP, "mip_abs_gap": GAP}),
    "cbc": Definition(LINEAR, options={"ratio": GAP, "increment": GAP}, time_option="sec"),
    "ipopt": Definition(LOCAL, options=_IPOPT, time_option="max_cpu_time"),
    "scip": Definition(EVERYTHING - {"duals"}, time_option="limits/time", is_global=True),
    "gurobi": Definition(
        QUADRATIC,
        options={"MIPGap": GAP, "MIPGapAbs": GAP, "BarQCPConvTol": GAP},
        time_option="TimeLimit",
        is_global=True,
    ),
    "cplex": Definition(
        QUADRATIC,
        options={"mip_tolerances_mipgap": GAP, "mip_tolerances_absmipgap": GAP},
        time_option="timelimit",
    ),
    "xpress": Definition(
        QUADRATIC, options={"miprelstop": GAP, "miprelcutoff": 0.0}, time_option="timelimit"
    ),
    "bonmin": Definition(  # it leaves no gap by default, apart from this step below each new best
        EVERYTHING - {"duals", "sos"},
        "conda install coin-or-bonmin",
        options={"bonmin.cutoff_decr": GAP},
        time_option="bonmin.time_limit",
        exact=True,
    ),
}
_INTERFACES = {  # those whose abilities differ from their family's
    "appsi_highs": LINEAR,
    "gurobi_direct_minlp": EVERYTHING - {"sos"},
}
AMPL_NAMES = ("bonmin", "couenne")
"""Executables that are sought by name. Any other must be given by its path."""


def define(source: str | Path | Callable[[], Any]) -> Definition:
    """What is known of the solver behind a Pyomo name, an executable or a factory."""
    name = source.stem.lower() if isinstance(source, Path) else source
    words = name.split("_") if isinstance(name, str) else []
    if isinstance(source, Path):  # the AMPL drivers of the others name their options differently
        words = [word for word in words if word in ("ipopt", "bonmin")]
    family = next((word for word in words if word in _FAMILIES), "")
    known = replace(_FAMILIES.get(family, Definition()), **_THROUGH_PYOMO.get(family, {}))
    return replace(known, source=source, abilities=_INTERFACES.get(str(source), known.abilities))
