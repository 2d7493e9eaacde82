"""A user's builder, estimator or solver, found by name and packed for a worker."""

import inspect
import pickle
import pkgutil
import runpy
import site
import sys
import sysconfig
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import cloudpickle
from pyomo.opt import SolverFactory

from lpmodels.solvers import registry
from lpmodels.solvers.files import expanded
from lpmodels.studies.neighbours import neighbours_of
from lpmodels.studies.runs import Code, digest, plain

_SITE_PACKAGES = (*site.getsitepackages(), site.getusersitepackages())
_LIBRARIES = (*_SITE_PACKAGES, sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]))


def find_code(given: Any, folder: Path) -> Code:
    """From "module:name", "file.py:name" or a callable. A user's file can raise anything."""
    try:
        return _named(given, folder) if isinstance(given, str) else _passed(given)
    except (Exception, SystemExit) as error:
        raise ValueError(f"{given!r} does not load: {type(error).__name__}: {error}") from None


def pack_solvers(*names: str) -> tuple[Code, ...]:
    """What a worker needs to know of these solvers, beyond their names."""
    packed = []
    for key in dict.fromkeys(map(registry.normal_name, names)):
        solver = registry.definition(key)
        if solver is None or solver.source is None:
            continue
        source: Any = solver.source
        if isinstance(source, str) and source in SolverFactory:
            made_by = SolverFactory.get_class(source)
            if not made_by.__module__.startswith("pyomo."):  # a user told Pyomo of it
                source = made_by
        identity = find_code(source, Path()).id if callable(source) else str(source)
        facts = sorted(solver.abilities), solver.options, solver.time_option, solver.exact
        pickled = _by_value(replace(solver, source=source), source)
        packed.append(Code(key, digest(identity, *facts), pickled))
    return tuple(packed)


def unpack_solvers(packed: tuple[Code, ...]) -> None:
    registry.REGISTERED.update((code.name, pickle.loads(code.pickled)) for code in packed)


def _by_value(value: Any, code: Any) -> bytes:
    """The value, pickled with the module of a user's code, which a worker may not find."""
    module = sys.modules.get(getattr(code, "__module__", ""))
    if not module or not (inspect.isfunction(code) or inspect.isclass(code)) or _installed(code):
        return cloudpickle.dumps(value)
    cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(value)
    finally:
        cloudpickle.unregister_pickle_by_value(module)


def _named(given: str, folder: Path) -> Code:
    place, _, name = given.rpartition(":")
    if not place:
        raise ValueError('write "module:name" or "file.py:name"')
    if place.endswith(".py"):
        return _in_file(given, folder / expanded(place), name)
    found = pkgutil.resolve_name(given)
    module = inspect.getmodule(found)
    source = "" if _installed(module) else _identity(module)
    return Code(name, digest(given, source), _pickled_callable(found, name))


def _in_file(given: str, path: Path, name: str) -> Code:
    """It counts by the source of the file, and of the neighbours that the file imports."""
    neighbours = neighbours_of(path, _is_library)
    with neighbours.importable():
        pickled = _pickled_callable(runpy.run_path(str(path))[name], name)
    imported = sorted((key, source.content.hex()) for key, source in neighbours.sources.items())
    identity = digest(given, path.read_bytes().hex(), *imported)
    return Code(name, identity, pickled, neighbours=neighbours)


def _pickled_callable(found: Any, name: str) -> bytes:
    if not callable(found):
        raise ValueError(f"{name} is not a function or a class")
    return cloudpickle.dumps(found)


def _is_library(name: str) -> bool:
    """Whether Python or an installed package has this top-level name, which no neighbour takes."""
    if name in sys.stdlib_module_names or name == "lpmodels":
        return True
    return PathFinder.find_spec(name, _SITE_PACKAGES) is not None


def _passed(given: Any) -> Code:
    """A function travels by value, since a worker may be unable to import its module."""
    name = getattr(given, "__name__", type(given).__name__)
    module = sys.modules.get(getattr(given, "__module__", ""))
    if not inspect.isfunction(given) or not module or _installed(given):
        pickled = cloudpickle.dumps(given)
        return Code(name, digest(_identity(given) or pickled.hex()), pickled)
    pickled = _by_value(given, given)
    used = inspect.getclosurevars(given)
    values = {k: _identity(v) or plain(v) for k, v in {**used.globals, **used.nonlocals}.items()}
    defaults = given.__defaults__, given.__kwdefaults__
    return Code(name, digest(_identity(given) or pickled.hex(), values, defaults), pickled)


def _identity(code: Any) -> str:
    """A user's code counts by its source, and a library's by its name, which upgrades keep."""
    if _installed(code):
        return f"{getattr(code, '__module__', '').partition('.')[0]}:{code.__name__}"
    try:
        return inspect.getsource(code)
    except (OSError, TypeError):
        return ""


def _installed(code: Any) -> bool:
    """Whether it is a library's module, or a function or class that one holds under its name."""
    module = inspect.getmodule(code)
    file, name = getattr(module, "__file__", None), getattr(code, "__name__", "")
    if not file or not (code is module or getattr(module, name, None) is code):
        return False
    return any(Path(file).is_relative_to(folder) for folder in _LIBRARIES)
