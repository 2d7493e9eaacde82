"""A user's builder or estimator, found by name and packed for a worker."""

import inspect
import pkgutil
import runpy
import sys
from pathlib import Path
from typing import Any

import cloudpickle

from lpmodels.studies.runs import Code, digest


def find_code(given: Any, folder: Path) -> Code:
    """From "module:name", "file.py:name" or a callable. A user's file can raise anything."""
    try:
        return _named(given, folder) if isinstance(given, str) else _passed(given)
    except Exception as error:
        raise ValueError(f"{given!r} does not load: {type(error).__name__}: {error}") from None


def _named(given: str, folder: Path) -> Code:
    place, _, name = given.rpartition(":")
    if not place:
        raise ValueError('write "module:name" or "file.py:name"')
    if place.endswith(".py"):
        path = folder / Path(place).expanduser()
        found, source = runpy.run_path(str(path))[name], path.read_bytes().hex()
    else:
        found = pkgutil.resolve_name(given)
        source = _source(inspect.getmodule(found) if inspect.isfunction(found) else None)
    if not callable(found):
        raise ValueError(f"{name} is not a function or a class")
    return Code(name, digest(given, source), cloudpickle.dumps(found))


def _passed(given: Any) -> Code:
    """A function travels by value, since a worker may be unable to import its module."""
    name = getattr(given, "__name__", type(given).__name__)
    module = sys.modules.get(getattr(given, "__module__", ""))
    if not inspect.isfunction(given) or not module or module.__name__.startswith("lpmodels."):
        pickled = cloudpickle.dumps(given)
        return Code(name, digest(_source(given) or pickled.hex()), pickled)
    cloudpickle.register_pickle_by_value(module)
    try:
        pickled = cloudpickle.dumps(given)
    finally:
        cloudpickle.unregister_pickle_by_value(module)
    used = inspect.getclosurevars(given)
    values = {key: _source(v) or repr(v) for key, v in {**used.globals, **used.nonlocals}.items()}
    defaults = given.__defaults__, given.__kwdefaults__
    return Code(name, digest(_source(given) or pickled.hex(), values, defaults), pickled)


def _source(code: Any) -> str:
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):
        return ""
