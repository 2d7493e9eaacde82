"""What a cell of text means. ``predict``, the command line and SQL all read it by these rules."""

import math
import re
from collections import Counter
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


def lower_case(text: str) -> str:
    """Letter by letter, and only where two letters are each other's cases, so that SQL can too."""
    if text.isascii():
        return text.lower()
    return "".join(char.lower() if char.lower().upper() == char else char for char in text)


def upper_cases(texts: Iterable[str]) -> dict[str, str]:
    """For each letter of these texts, the capital that ``lower_case`` turns into it, if any."""
    letters = sorted({char for text in texts for char in text if char.upper() != char})
    return {char: char.upper() for char in letters if lower_case(char.upper()) == char}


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
    """Known categories, and the other ways to spell them. A category's own text always wins.

    Case is ignored, but for categories that differ in nothing else.
    """

    def __init__(self, levels: Iterable[str]) -> None:
        exact = {level: level for level in levels}
        self.by_text = {level.strip(PADDING): level for level in exact} | exact
        self.missing = missing_among({level.strip(PADDING) for level in exact})
        longest_first = sorted(self.by_text, key=len, reverse=True)  # so that 3 wins over 3.0
        numbers = ((number_meant(text), self.by_text[text]) for text in longest_first)
        self.by_number = {number: level for number, level in numbers if number is not None}
        words = [x for x in self.by_text if x == x.strip(PADDING) and number_meant(x) is None]
        alike = Counter(map(lower_case, words))
        self.by_lower_case = {
            lower_case(word): self.by_text[word] for word in words if alike[lower_case(word)] == 1
        }

    def level(self, text: str) -> str | None:
        """The category that a cell spells, None if it is missing, or else the cell itself."""
        cell = text if text in self.by_text else text.strip(PADDING)
        if cell in self.by_text:
            return self.by_text[cell]
        if cell in self.missing:
            return None
        number = number_meant(cell)
        if number is None:
            return self.by_lower_case.get(lower_case(cell), cell)
        return self.by_number.get(number, cell)
