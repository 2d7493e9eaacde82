"""``lpmodels instances``."""

from fnmatch import filter as matching
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import lpmodels


def instances(
    patterns: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Names, or patterns such as 'pricing-*'."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the models into this folder.")
    ] = None,
    suffix: Annotated[
        Literal["lp", "mps", "nl"],
        typer.Option("--format", help="That of the linear models. The others go to .nl."),
    ] = "lp",
) -> None:
    """List the instance library, or write its models as files."""
    from lpmodels.datasets.library import LIBRARY

    names: dict[str, Any] = {}
    for pattern in patterns or ["*"]:
        if not (found := matching(LIBRARY, pattern.lower())):
            raise ValueError(f"No instance is named {pattern!r}. `lpmodels instances` lists them.")
        names |= {name: LIBRARY[name] for name in found}
    if out is None:
        typer.echo("\n".join(names))
        return
    out.mkdir(parents=True, exist_ok=True)
    for name, instance in names.items():
        file = out / f"{name}.{'nl' if instance.suffix == 'nl' else suffix}"
        lpmodels.export(instance.model(), file)
        typer.echo(file)
