"""Runs that solve a model from a file."""

import glob
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lpmodels.common import limits
from lpmodels.common.files import read_bytes
from lpmodels.solvers.decomposition.dec import dec_beside
from lpmodels.solvers.formats.reading import read_model
from lpmodels.studies.measuring import Meter
from lpmodels.studies.problems.builders import solve_built
from lpmodels.studies.runs import Code, Run, Skip, digest

_SUFFIXES = tuple(kind + packed for kind in (".lp", ".mps", ".nl") for packed in ("", ".gz"))


def find_files(patterns: list[str], folder: Path) -> list[Code]:
    """Each model file that a pattern matches, with its content, which travels with its runs."""
    paths: dict[Path, None] = {}
    for pattern in map(os.path.expanduser, patterns):
        exact = (folder / pattern).is_file()
        names = [pattern] if exact else glob.glob(pattern, root_dir=folder, recursive=True)
        found = [folder / name for name in sorted(names) if name.lower().endswith(_SUFFIXES)]
        if not found:
            raise ValueError(f"{pattern!r} matches no .lp, .mps or .nl file, from {folder}")
        paths |= dict.fromkeys(found)
    size = sum(path.stat().st_size for path in paths)
    limits.FILE.check(size, "The files have", "Gzip them, or split the study.")
    return list({file.id: file for file in map(_with_blocks, paths)}.values())


def stem(name: str) -> str:
    return Path(name[: -len(".gz")] if name.lower().endswith(".gz") else name).stem


def check(run: Run) -> None:
    """A file takes no parameters, and is first read by its run."""


def classifies(run: Run) -> bool:
    return False


def posed(run: Run) -> dict[str, Any]:
    return {}


def perform(run: Run, meter: Meter) -> None:
    [model] = models(run)
    with _unpacked(run.blocks) if run.blocks else nullcontext() as blocks:
        solve_built(lambda: model, run, meter, blocks)


def models(run: Run) -> list[Any]:
    assert run.code is not None
    with _unpacked(run.code) as path:
        return [read_model(path)]


def _with_blocks(path: Path) -> Code:
    dec = dec_beside(path)
    return replace(_packed(path), blocks=_packed(dec) if dec else None)


def _packed(path: Path) -> Code:
    content = read_bytes(path)
    return Code(path.name, digest(path.name, hashlib.sha256(content).hexdigest()), content)


@contextmanager
def _unpacked(file: Code) -> Iterator[Path]:
    """The file on this machine. An error names it without the temporary folder."""
    with TemporaryDirectory() as folder:
        path = Path(folder, file.name)
        path.write_bytes(file.pickled)
        try:
            yield path
        except (ValueError, Skip) as error:
            kind = Skip if isinstance(error, Skip) else ValueError
            raise kind(str(error).replace(folder + os.sep, "")) from None
