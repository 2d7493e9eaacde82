"""``lpmodels solvers``."""

import typer

import lpmodels


def solvers() -> None:
    """List the solvers, with their versions, routes and abilities."""
    typer.echo(lpmodels.available_solvers().to_string())
