"""A model file as a Pyomo model."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyomo.common.gc_manager import PauseGC

from lpmodels.solvers.files import expanded
from lpmodels.solvers.formats.lp_mps_reader import lp_or_mps_problem, read_lp_or_mps
from lpmodels.solvers.formats.nl_reader import read_nl
from lpmodels.solvers.model.problem import Problem

LARGEST_FILE = 1_000_000_000
"""In bytes, once unpacked."""
_BLOCK = 1 << 20
_GZIP = b"\x1f\x8b"  # how a gzipped file begins


def read_model(path: str | os.PathLike[str]) -> Any:
    """Read a .lp, .mps or .nl file, also gzipped, as a Pyomo model.

    Parameters
    ----------
    path : str or path
        The file. The names of a .nl file are in a .col and a .row file beside it.

    Returns
    -------
    pyomo.ConcreteModel
        It has the variables ``x`` and the constraints ``rows``, both indexed by their names in the
        file, and ``objective``. SOS constraints are in ``sos1`` and ``sos2``, and what states
        semi-continuous variables and indicator rows is in ``semicontinuous`` and ``indicators``.

    Raises
    ------
    ValueError
        If the file is missing or damaged, or states what would be lost.

    Examples
    --------
    >>> import lpmodels as lp
    >>> with open("plan.lp", "w") as file:
    ...     print("Minimize cost: 2 a", "Subject To need: a >= 3", "End", sep="\\n", file=file)
    >>> model = lp.read_model("plan.lp")
    >>> lp.solve(model).objective, model.x["a"].value
    (6.0, 3.0)
    """
    if not is_path(path):
        raise ValueError(f"path must be the path of a file, not {type(path).__name__}.")
    file = expanded(path)
    plain = without_gz(file)
    with reading(file):
        if plain.suffix.lower() == ".nl":
            names = (_names(plain.with_suffix(end)) for end in (".col", ".row"))
            model = read_nl(_content(file), *names)
        else:
            model = read_lp_or_mps(*_model_text(file))
    model.name = plain.stem
    return model


def holds_arrays(model: object) -> bool:
    """Whether this is the path of a file that ``read_arrays`` takes."""
    if not isinstance(model, str | os.PathLike):
        return False
    return without_gz(expanded(model)).suffix.lower() in (".lp", ".mps")


def read_arrays(path: str | os.PathLike[str]) -> Problem:
    """A .lp or .mps file as a problem, far sooner than by way of a Pyomo model."""
    file = expanded(path)
    with reading(file), PauseGC():
        return lp_or_mps_problem(*_model_text(file))


@contextmanager
def reading(file: Path) -> Iterator[None]:
    """Whatever goes wrong with the file becomes a ValueError that names it."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"Cannot read {file}: its gzip data are damaged ({error}).") from error
    except OSError as error:
        raise ValueError(f"Cannot read {error.filename or file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise ValueError(f"Cannot read {file}: a name is not UTF-8. Save it as UTF-8.") from error
    except ValueError as error:
        raise ValueError(f"Cannot read {file}: {error}") from error


def without_gz(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file


def is_path(model: object) -> bool:
    return isinstance(model, str | os.PathLike)


def as_model(model: Any) -> Any:
    """The model itself, or that in the file of which it is the path."""
    return read_model(model) if is_path(model) else model


def _model_text(file: Path) -> tuple[str, str]:
    """The text of a model file, and the suffix of its format."""
    suffix = without_gz(file).suffix.lower()
    if suffix not in (".lp", ".mps", ".nl"):
        raise ValueError("a model file's name must end in .lp, .mps or .nl, and perhaps .gz.")
    text = read_text(file, "surrogateescape")  # a comment may be in any encoding
    if not text.strip():
        raise ValueError("it is empty.")
    return text, suffix


def read_text(file: Path, errors: str) -> str:
    if b"\0" in (content := _content(file)):
        raise ValueError("it is not text. Give a model that was written as text.")
    return content.decode("utf-8-sig", errors).replace("\r\n", "\n").replace("\r", "\n")


def _content(file: Path) -> bytes:
    _check_size(file.stat().st_size)
    content = bytearray()
    with file.open("rb") as raw:
        source = gzip.open(raw) if raw.peek().startswith(_GZIP) else raw  # noqa: SIM115
        while block := source.read(_BLOCK):
            content += block
            _check_size(len(content))
    return bytes(content)


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise ValueError(f"it is past the limit of {LARGEST_FILE:,} bytes. Give a smaller file.")


def _names(file: Path) -> list[str] | None:
    return read_text(file, "strict").splitlines() if file.exists() else None
