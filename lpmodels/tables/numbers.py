"""Numbers as people write them: either decimal mark, grouped digits, a currency or a percentage."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal

import numpy as np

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


def are_plain(cells: Sequence[str]) -> bool:
    """Whether Python reads each cell as it is. This is the quick path of a large file."""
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
