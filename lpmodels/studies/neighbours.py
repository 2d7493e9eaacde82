"""The modules that a user's file imports from its own folder.

Their source is read once, when the study is planned, and travels with each run. They are in
``sys.modules`` only while that file's code runs, so two files may have neighbours of one name.
"""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple


class Source(NamedTuple):
    path: Path
    content: bytes


class Neighbours:
    """An import finder for these sources, which are keyed by their modules' full names."""

    def __init__(self, sources: dict[str, Source] | None = None) -> None:
        self.sources = sources or {}
        self._imported: dict[str, ModuleType] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker imports them afresh."""
        return Neighbours, (self.sources,)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        source = self.sources[name]
        return spec_from_file_location(name, source.path, loader=_Loader(name, source))

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Set aside any other modules of the same names, and put them back afterwards."""
        if not self.sources or self in sys.meta_path:
            yield
            return
        others = self._take_modules()
        sys.modules.update(self._imported)
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._imported = self._take_modules()
            sys.modules.update(others)

    def _take_modules(self) -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name.partition(".")[0] in self.sources]
        return {name: sys.modules.pop(name) for name in names}


class _Loader(SourceFileLoader):
    """Runs the source as it was read, whatever the file now holds."""

    def __init__(self, name: str, source: Source) -> None:
        super().__init__(name, str(source.path))
        self._content = source.content

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self._content, self.path)


def neighbours_of(file: Path, is_library: Callable[[str], bool]) -> Neighbours:
    """What the file's import statements find beside it, and what those modules' do in turn."""
    folder = file.resolve().parent
    sources: dict[str, Source] = {}
    unread = [file.read_bytes()]
    while unread:
        for name in _imported_names(unread.pop()) - sources.keys():
            found = _sources_named(name, folder)
            if found and not is_library(name):
                sources |= found
                unread += [source.content for source in found.values()]
    return Neighbours(sources)


def _imported_names(content: bytes) -> set[str]:
    """The top-level names of all absolute imports, also of those within a function."""
    try:
        tree = ast.parse(content)
    except SyntaxError:  # which importing the file reports, if that ever happens
        return set()
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}


def _sources_named(name: str, folder: Path) -> dict[str, Source]:
    """A single module, or all the modules of a package."""
    single, package = folder / f"{name}.py", folder / name
    if single.is_file() and not (package / "__init__.py").is_file():
        return {name: Source(single, single.read_bytes())}
    sources: dict[str, Source] = {}
    for file in filter(Path.is_file, sorted(package.rglob("*.py"))):
        *parents, stem = file.relative_to(folder).with_suffix("").parts
        if not all(part.isidentifier() for part in [*parents, stem]):  # such as an editor's copy
            continue
        for depth in range(1, len(parents) + 1):  # a folder needs no __init__.py
            empty = Source(folder.joinpath(*parents[:depth], "__init__.py"), b"")
            sources.setdefault(".".join(parents[:depth]), empty)
        parts = parents if stem == "__init__" else [*parents, stem]
        sources[".".join(parts)] = Source(file, file.read_bytes())
    return sources
