"""The names by which a .dec file knows a problem's rows and variables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from lpmodels.solvers.formats.assembly import name_in_file
from lpmodels.solvers.formats.export import lp_labels
from lpmodels.solvers.formats.names import Names, without_sense
from lpmodels.solvers.model.problem import Problem

Index = dict[str, list[int]]


class Labels:
    """Finds rows and variables by their names in the model, in its file, or in an export of it.

    A name stands for a list of positions. That is empty for a row that can never bind.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def rows(self, names: Sequence[str]) -> list[list[int] | None]:
        """The positions for each name, or None if the model has no such row."""
        return self._found(names, self._problem.rows, self._problem.idle)

    def variables(self, names: Sequence[str]) -> list[list[int] | None]:
        return self._found(names, self._problem.variables, [])

    @cached_property
    def _exported(self) -> dict[int, list[str]]:
        return {} if self._problem.model is None else lp_labels(self._problem.model)

    def _found(
        self, names: Sequence[str], used: list[Any], idle: list[Any]
    ) -> list[list[int] | None]:
        spellings = self._spellings([*used, *idle])
        found: list[list[int] | None] = [None] * len(names)
        while None in found and (spelling := next(spellings, None)) is not None:
            index: Index = defaultdict(list)
            for position, name in spelling:
                index[name] += [position] if position < len(used) else []
            found = [
                index.get(name, index.get(without_sense(name))) if known is None else known
                for name, known in zip(names, found, strict=True)
            ]
        return found

    def _spellings(self, parts: list[Any]) -> Iterator[list[tuple[int, str]]]:
        """Each way to name the parts, as pairs of a position and a name. The quickest is first."""
        own = [(k, name_in_file(part) or part.name) for k, part in enumerate(parts)]
        yield own
        yield [(k, without_sense(name)) for k, name in own]
        if self._problem.model is not None:
            exported = self._exported
            yield [(k, name) for k, part in enumerate(parts) for name in exported.get(id(part), ())]
            yield list(enumerate(map(Names(), parts)))  # as in an .mps file
