"""The commands in one program, and how their warnings and failures reach the user."""

import io
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import typer

import lpmodels
from lpmodels.cli.export import export
from lpmodels.cli.fit import fit
from lpmodels.cli.grouped_help import GroupedHelp
from lpmodels.cli.instances import instances
from lpmodels.cli.monitoring import cutoffs, drift
from lpmodels.cli.predict import predict
from lpmodels.cli.rounding import round_model
from lpmodels.cli.saved import show, sql, verify
from lpmodels.cli.solve import solve
from lpmodels.cli.solvers import solvers
from lpmodels.cli.study import study
from lpmodels.solvers.result import SolverError

app = typer.Typer(
    help="Interpretable models learned by mathematical programming.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_OF_MODELS = (fit, show, predict, cutoffs, drift, sql, verify)
_READ_DATA = (fit, export, verify, predict, cutoffs, drift)
for command in (*_OF_MODELS, export, solve, study, instances, solvers):
    app.command(cls=GroupedHelp if command in _READ_DATA else None)(command)
app.command("round")(round_model)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"lpmodels {lpmodels.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: with 2 on bad input, and with 1 if a solver or memory fails."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8 on every system. A terminal escapes what it cannot show.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.showwarning = partial(_show_once, set())
        try:
            app(arguments, prog_name="lpmodels")
        except (ValueError, OSError, SolverError) as error:
            typer.echo(f"Error: {error}", err=True)
            sys.exit(1 if isinstance(error, SolverError) else 2)
        except MemoryError:
            typer.echo("Error: Out of memory. Use fewer rows, columns or cuts.", err=True)
            sys.exit(1)


def _show_once(shown: set[str], message: Warning | str, *_: Any, **__: Any) -> None:
    text = " ".join(str(message).split())
    if text not in shown:
        shown.add(text)
        typer.echo(f"Warning: {text}", err=True)
