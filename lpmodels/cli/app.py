"""The commands in one program, and how their warnings and failures reach the user."""

import sys
import warnings
from collections.abc import Sequence
from typing import Any

import typer

from lpmodels.cli.export import export
from lpmodels.cli.fit import fit
from lpmodels.cli.predict import predict, sql
from lpmodels.cli.solvers import solvers
from lpmodels.cli.study import study
from lpmodels.cli.verify import verify
from solvers.result import SolverError

app = typer.Typer(
    help="Interpretable models learned by mathematical programming.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (fit, predict, sql, verify, export, study, solvers):
    app.command()(command)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: with 2 on bad input, and with 1 if a solver fails."""
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            app(arguments, prog_name="lpmodels")
        except (ValueError, OSError, SolverError) as error:
            typer.echo(f"Error: {error}", err=True)
            sys.exit(1 if isinstance(error, SolverError) else 2)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    typer.echo(f"Warning: {' '.join(str(message).split())}", err=True)
