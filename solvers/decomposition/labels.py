"""The names by which a .dec file knows a problem's rows and variables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from lpmodels.solvers.formats.assembly import name_of
from lpmodels.solvers.formats.export import lp_labels
from lpmodels.solvers.formats.names import Names, without_sense
from lpmodels.solvers.model.problem import Problem

Positions = tuple[int, ...]


class Labels:
    """Finds rows and variables by their names in the model, in its file, or in an export of it.

    A name has no position if its row can never bind, and two if a file holds its range as two rows.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def rows(self, names: Sequence[str]) -> list[Positions | None]:
        """The positions for each name, or None if the model has no such row."""
        return self._found(names, self._problem.rows, self._problem.idle)

    def variables(self, names: Sequence[str]) -> list[Positions | None]:
        return self._found(names, self._problem.variables, [])

    @cached_property
    def _exported(self) -> dict[int, list[str]]:
        return lp_labels(self._problem.model)

    def _found(
        self, names: Sequence[str], used: list[Any], idle: list[Any]
    ) -> list[Positions | None]:
        spellings = self._spellings([*used, *idle])
        found: list[Positions | None] = [None] * len(names)
        while None in found and (spelling := next(spellings, None)):
            pairs, spelled = spelling
            index: dict[str, Positions] = {}
            for position, name in pairs:
                index[name] = index.get(name, ()) + ((position,) if position < len(used) else ())
            found = [
                index.get(spelled(name)) if known is None else known
                for name, known in zip(names, found, strict=True)
            ]
        return found

    def _spellings(
        self, parts: list[Any]
    ) -> Iterator[tuple[Iterable[tuple[int, str]], Callable[[str], str]]]:
        """Each way to name the parts, the most exact first, and how to spell a name in that way."""
        own = list(map(name_of, parts))
        yield enumerate(own), str
        if self._problem.model is not None and self._problem.variables:
            labels = [self._exported.get(id(part), ()) for part in parts]
            yield ((k, name) for k, names in enumerate(labels) for name in names), str
            yield enumerate(map(Names(), parts)), str  # as in an .mps file
        # The .lp and the .mps file of one model differ in the marks of the rows' senses.
        yield enumerate(map(without_sense, own)), without_sense
