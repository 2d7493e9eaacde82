"""The structure that a user's ``blocks`` stand for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.core.base.indexed_component_slice import IndexedComponent_slice

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.decomposition.dec import Dec, read_dec
from lpmodels.solvers.decomposition.detection import detected
from lpmodels.solvers.decomposition.labels import Labels, Positions
from lpmodels.solvers.decomposition.structure import MASTER, Structure
from lpmodels.solvers.files import expanded
from lpmodels.solvers.formats.reading import is_path
from lpmodels.solvers.model.problem import Problem

_UNNAMED = -3  # in place of a block's number, for a row that nothing has placed yet
_FORMS = "lists of rows, Pyomo blocks, an indexed constraint or the path of a .dec file"


def structure_of(problem: Problem, blocks: Any, clock: Clock) -> Structure:
    """The structure of the given blocks, or with None, that which is found."""
    _check_linear(problem)
    if blocks is None:
        return detected(problem, clock)
    if is_path(blocks):
        dec = read_dec(blocks)
        try:
            return _of_dec(problem, dec, f"read from {expanded(blocks).name}")
        except ValueError as error:
            raise ValueError(f"{expanded(blocks)} does not fit the model. {error}") from None
    return _of_positions(problem, _positions(problem, listed(blocks)), "given")


def listed(blocks: Any) -> list[list[Any]]:
    """The rows of each block, as single Pyomo constraints or as names."""
    blocks = _unsliced(blocks)
    kind = getattr(blocks, "ctype", None)
    if kind is pyo.Constraint and blocks.is_indexed():
        by_first_index = defaultdict(list)
        for index, row in blocks.items():
            by_first_index[index[0] if isinstance(index, tuple) else index].append(row)
        return list(by_first_index.values())
    if kind is pyo.Block and not blocks.is_indexed():
        blocks = [blocks]
    elif kind is pyo.Block or isinstance(blocks, Mapping):
        blocks = blocks.values()
    elif kind is not None or not isinstance(blocks, Iterable):
        raise ValueError(f"blocks must be {_FORMS}, not {_described(blocks)}.")
    return [list(_rows_in(block)) for block in blocks]


def in_copy(blocks: Any, model: Any, copy: Any) -> Any:
    """The same blocks of a clone of the whole model."""
    if blocks is None or is_path(blocks):
        return blocks

    def copied(row: Any) -> Any:
        return row if isinstance(row, str) or row.model() is not model else copy.find_component(row)

    return [list(map(copied, rows)) for rows in listed(blocks)]


def _unsliced(part: Any) -> Any:
    """The members of a slice such as ``m.link[k, :]``, whose every attribute is another slice."""
    return list(part) if isinstance(part, IndexedComponent_slice) else part


def _rows_in(part: Any) -> Iterator[Any]:
    part = _unsliced(part)
    kind = getattr(part, "ctype", None)
    if isinstance(part, str):
        yield part
    elif kind in (pyo.Constraint, pyo.Block) and part.is_indexed():
        yield from _rows_in(list(part.values()))
    elif kind is pyo.Constraint:
        yield part
    elif kind is pyo.Block:
        yield from part.component_data_objects(pyo.Constraint, active=True)
    elif kind is None and isinstance(part, Iterable) and not isinstance(part, bytes):
        for member in part:
            yield from _rows_in(member)
    else:
        raise ValueError(f"A block is made of constraints, but one has {_described(part)}.")


def _described(thing: Any) -> str:
    kind = getattr(thing, "ctype", None)
    return repr(thing) if kind is None else f"the {kind.__name__} {thing.name}"


def _check_linear(problem: Problem) -> None:
    if problem.sos:
        fault = f"{problem.sos[0].component.name} is an SOS constraint"
    elif problem.other_rows:
        fault = f"{problem.rows[min(problem.other_rows)].name} is not linear"
    elif problem.curved:
        fault = "the objective is not linear"
    else:
        return
    raise ValueError(f"Only a linear model can be decomposed, but {fault}.")


def _positions(problem: Problem, blocks: list[list[Any]]) -> dict[int, list[int]]:
    """The positions of each block's rows. A row that is deactivated or can never bind has none."""
    names = [row for rows in blocks for row in rows if isinstance(row, str)]
    named = dict(zip(names, Labels(problem).rows(names), strict=True))
    place = {id(row): (i,) for i, row in enumerate(problem.rows)}
    whole = None if problem.model is None else problem.model.model()

    def of_row(row: Any) -> Positions:
        if isinstance(row, str):
            if (found := named[row]) is None:
                raise ValueError(f"The model has no row {row!r}, which blocks names.")
            return found
        if id(row) not in place and (whole is None or row.model() is not whole):
            raise ValueError(f"{row.name} is in blocks, but is a row of another model.")
        return place.get(id(row), ())

    return {k: [i for row in rows for i in of_row(row)] for k, rows in enumerate(blocks, 1)}


def _of_positions(problem: Problem, blocks: Mapping[int, list[int]], source: str) -> Structure:
    """``blocks`` has the positions of the rows of each block from 1 on, and perhaps of MASTER."""
    row_block = np.full(len(problem.rows), _UNNAMED)
    for block, rows in blocks.items():
        before = row_block[rows]
        if (taken := before != _UNNAMED).any():
            raise ValueError(
                f"The row {problem.rows[rows[taken.argmax()]].name} is in "
                f"{_place(before[taken][0])} and in {_place(block)}. A row has one place."
            )
        row_block[rows] = block
    structure = Structure.of_rows(problem, np.maximum(row_block, MASTER), source)
    if not structure.count:
        raise ValueError("No block has an active row with a free variable. Give each some rows.")
    return structure


def _place(block: int) -> str:
    return "the master" if block == MASTER else f"block {block}"


def _of_dec(problem: Problem, dec: Dec, source: str) -> Structure:
    labels = Labels(problem)
    named_rows = {**dec.block_rows, MASTER: dec.master_rows}
    rows = _looked_up(named_rows, labels.rows, "row", dec.presolved)
    structure = _of_positions(problem, rows, source)

    named_variables = {**dec.block_variables, MASTER: dec.master_variables}
    variables = _looked_up(named_variables, labels.variables, "variable", dec.presolved)
    _looked_up({MASTER: dec.linking_variables}, labels.variables, "variable", dec.presolved)
    variable_block = structure.variable_block.copy()
    for block, own in variables.items():
        if not own:
            continue
        # The structure numbers only the blocks that have rows.
        number = structure.row_block[rows.get(block, [])].max(initial=MASTER)
        elsewhere = np.flatnonzero(~np.isin(structure.row_block, (MASTER, number)))
        strays = np.transpose(problem.A[elsewhere][:, own].nonzero())
        if len(strays):
            row, variable = (
                problem.rows[elsewhere[strays[0, 0]]],
                problem.variables[own[strays[0, 1]]],
            )
            raise ValueError(
                f"It puts the variable {variable.name} in {_place(block)}, "
                f"but the row {row.name} has it, and is in another block."
            )
        variable_block[own] = number
    return replace(structure, variable_block=variable_block)


def _looked_up(
    sections: Mapping[int, list[str]], find: Any, kind: str, presolved: bool
) -> dict[int, list[int]]:
    """The positions for the names in each section of a .dec file."""
    names = [name for section in sections.values() for name in section]
    found = find(names)
    if None in found:
        why = " It says PRESOLVED 1, so it is for the model as GCG's presolve left it."
        raise ValueError(
            f"The model has no {kind} {names[found.index(None)]!r}.{why if presolved else ''}"
        )
    positions, start = {}, 0
    for key, section in sections.items():
        positions[key] = [k for some in found[start : start + len(section)] for k in some]
        start += len(section)
    return positions
