"""``lpmodels solve``."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

import lpmodels
from lpmodels.cli.flags import FLAGS, given_parameters

_FIELDS = ("status", "objective", "bound", "gap", "nodes", "iterations", "seconds", "message")
_OPTIONS = FLAGS["solver_options"]


def solve(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A .lp, .mps or .nl file, also gzipped.")
    ],
    solver: Annotated[str, typer.Option(metavar="NAME", help="See `lpmodels solvers`.")] = "auto",
    blocks: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.dec",
            help="For branch-and-price. By default the .dec beside FILE, or else they are found.",
        ),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop then, with the best point so far.")
    ] = None,
    gap: Annotated[
        float | None, typer.Option(metavar="SHARE", help="The relative gap that counts as optimal.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The solver's random seed.")] = None,
    solver_options: Annotated[
        list[str] | None, typer.Option(metavar=_OPTIONS.takes, help=_OPTIONS.help(None))
    ] = None,
    log: Annotated[bool, typer.Option("--log", help="Show the solver's output.")] = False,
    values: Annotated[
        bool, typer.Option("--values", help="Also print each variable that is not zero.")
    ] = False,
) -> None:
    """Solve a model file, and check the answer."""
    from lpmodels.solvers.registry import BRANCH_AND_PRICE, normal_name  # too slow for --help

    given = given_parameters({"solver_options": solver_options}, FLAGS, "solve")
    options = given.get("solver_options")
    with redirect_stdout(sys.stderr):
        result = lpmodels.solve(
            file,
            solver,
            blocks=blocks,
            time_limit=time_limit,
            solver_options=options,
            gap=gap,
            seed=seed,
            log=log or normal_name(solver) == BRANCH_AND_PRICE,  # whose log is its progress
        )
    facts = {"solver": f"{result.solver} {result.version}".strip()}
    facts |= {name: getattr(result, name) for name in _FIELDS}
    for name, fact in facts.items():
        if fact not in (None, ""):
            digits = 3 if name in ("gap", "seconds") else 12
            typer.echo(
                f"{name}: {fact:.{digits}g}" if isinstance(fact, float) else f"{name}: {fact}"
            )
    if values and result.values:
        typer.echo("".join(f"\n{name} {x:.12g}" for name, x in result.values.items() if x))
    if result.status == "interrupted":
        raise KeyboardInterrupt
