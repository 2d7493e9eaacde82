"""Numbers as people write them: either decimal mark, grouped digits, a currency or a percentage."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

MARKS = (".", ",")
_SPACERS = " '\u2019\u00a0\u202f"
_GRAMMAR = {
    mark: re.compile(
        rf"[-+]?(?=\{mark}?\d)([1-9]\d{{0,2}}([{other}{_SPACERS}])(\d\d\d\2|(\d\d,)+)*\d\d\d|\d*)"
        rf"(\{mark}\d*)?([eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, other in (MARKS, MARKS[::-1])
}
_TO_PLAIN = {
    mark: str.maketrans(mark, ".", other + _SPACERS) for mark, other in (MARKS, MARKS[::-1])
}
_UNIT = re.compile(r"\s*[$€£¥%]\s*")
# A figure with something around it that no number has, such as (5), 5-, <5 or 5 kg
DECORATED = re.compile(r"[-(<>~$€£¥\s]*\d[\d.,]*(\s*[-)%$€£¥]+|\s+[^\W\d]{1,3})?")


def bare_numbers(column: pd.Series, absent: Collection[str], mark: str | None) -> pd.Series | None:
    """The quick path of a large file: the column's values if all are bare numbers, else None.

    A bare number is no code and has no unit or grouping. With no ``mark``, it has no decimals.
    """
    cells = pa.array(column, pa.string())
    cells = pc.if_else(pc.is_in(cells, pa.array(list(absent), pa.string())), None, cells)
    whole = r"-?(0|[1-9]\d{0,14})"
    if _all_match(cells, whole):
        values = cells.cast(pa.int64())
    elif mark and _all_match(cells, rf"{whole}(\{mark}\d+)?([eE][-+]?\d\d?)?"):
        values = pc.replace_substring(cells, mark, ".").cast(pa.float64())
    else:
        return None
    return pd.Series(np.array(values), column.index)


def _all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    """The first cells are tried first, since they settle most columns."""
    matches = (pc.match_substring_regex(part, f"^{pattern}$") for part in (cells[:100], cells))
    return all(pc.all(each, min_count=0).as_py() for each in matches) and (
        cells.null_count < len(cells)
    )


def are_plain(cells: Sequence[str]) -> bool:
    """Whether Python reads each cell as it is."""
    if not re.fullmatch(r"[-+.0-9eE]*", "".join(cells)):
        return False
    try:
        np.array(cells, float)
    except ValueError:
        return False
    return True


def plain_numbers(cells: Sequence[str], mark: str) -> list[str | None]:
    """Each cell as Python writes a number, or None. A unit must be the same in all numbers."""
    if mark == "." and are_plain(cells):
        return list(cells)
    grammar, to_plain = _GRAMMAR[mark], _TO_PLAIN[mark]
    plain: list[str | None] = []
    shared = None
    for cell in cells:
        bare = _UNIT.sub("", cell, count=1) if not _inner_unit(cell) else cell
        bare = bare.replace("\u2212", "-")
        number = None
        if grammar.fullmatch(bare):
            unit = found[0].strip() if (found := _UNIT.search(cell)) else ""
            shared = unit if shared is None else shared
            if unit == shared:
                number = bare.translate(to_plain)
                number = str(Decimal(number).scaleb(-2)) if unit == "%" else number
        plain.append(number)
    return plain


def possible_marks(cells: Sequence[str]) -> Collection[str]:
    """The decimal marks under which most of the cells are numbers."""
    if are_plain(cells) and not all(map(_GRAMMAR[","].fullmatch, cells)):
        return ["."]
    failures = {mark: plain_numbers(cells, mark).count(None) for mark in MARKS}
    return [mark for mark in MARKS if failures[mark] == min(failures.values())]


def _inner_unit(cell: str) -> bool:
    return bool(re.search(r"\d\s*[$€£¥%]\s*\d", cell))
