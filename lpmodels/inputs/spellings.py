"""What a cell of text means. ``predict``, the command line and SQL all read it by these rules."""

import math
import re
from collections.abc import Collection, Iterable

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
CODE = re.compile(r"0\d+|\d{16,}")  # a number would lose its leading zeros or its last digits
MISSING = frozenset({"?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"})
ALSO_WORDS = frozenset({"NA", "N/A", "n/a", "NULL", "null"})  # NA may be North America
TRUTH = {"true": True, "false": False}
PADDING = " \t\r\n\u00a0"


def is_blank(text: str) -> bool:
    """Whether a cell among numbers, dates or times stands for no value."""
    cell = text.strip(PADDING)
    return not cell or cell in MISSING


def number_meant(cell: str) -> float | None:
    """What the spellings of one number or truth value share: 1, 1.0 and TRUE, but not 001."""
    if cell.lower() in TRUTH:
        return float(TRUTH[cell.lower()])
    is_number = NUMBER.fullmatch(cell) and not CODE.fullmatch(cell) and math.isfinite(float(cell))
    return float(cell) if is_number else None


def missing_among(levels: Collection[str]) -> frozenset[str]:
    """The cells that stand for no value in a column of these categories."""
    words = any(not NUMBER.fullmatch(level) and level.lower() not in TRUTH for level in levels)
    return (MISSING - ALSO_WORDS if words else MISSING).union([""]).difference(levels)


class Categories:
    """Known categories, and the other ways to spell them. A category's own text always wins."""

    def __init__(self, levels: Iterable[str]) -> None:
        exact = {level: level for level in levels}
        self.by_text = {level.strip(PADDING): level for level in exact} | exact
        self.missing = missing_among({level.strip(PADDING) for level in exact})
        longest_first = sorted(self.by_text, key=len, reverse=True)  # so that 3 wins over 3.0
        numbers = ((number_meant(text), self.by_text[text]) for text in longest_first)
        self.by_number = {number: level for number, level in numbers if number is not None}

    def level(self, text: str) -> str | None:
        """The category that a cell spells, None if it is missing, or else the cell itself."""
        cell = text if text in self.by_text else text.strip(PADDING)
        if cell in self.by_text:
            return self.by_text[cell]
        if cell in self.missing:
            return None
        number = number_meant(cell)
        return cell if number is None else self.by_number.get(number, cell)
