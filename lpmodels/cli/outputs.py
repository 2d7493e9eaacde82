"""Refuse now the files that could not be written after a long fit."""

import os
from pathlib import Path

from lpmodels.solvers.files import expanded


def export_files(path: Path, nonlinear: str = "") -> list[Path]:
    """The files that an export to ``path`` writes. ``nonlinear`` names such a model."""
    from lpmodels.solvers.formats.export import beside

    suffixes = (".nl",) if nonlinear else (".lp", ".mps", ".nl")
    if path.suffix.lower() not in suffixes:
        raise ValueError(
            f"Cannot write the {nonlinear and f'nonlinear {nonlinear} '}model to {path}: "
            f"the name must end in {' or '.join(suffixes)}."
        )
    return [path, *beside(path)]


def check_outputs(paths: list[Path], data: str) -> None:
    paths = [expanded(path) for path in paths]
    for i, path in enumerate(paths):
        if not path.parent.is_dir():
            raise ValueError(f"Cannot write {path}: there is no folder {path.parent}.")
        needed = [path.parent, path] if path.exists() else [path.parent]
        if path.is_dir() or not all(os.access(each, os.W_OK) for each in needed):
            raise ValueError(f"Cannot write {path}: it is a folder, or read-only.")
        if _same(path, Path(data)):
            raise ValueError(f"Cannot write {path}: it is the input. Choose another name.")
        if any(_same(path, other) for other in paths[:i]):
            raise ValueError(f"Cannot write {path} twice. Give each output its own name.")


def _same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
