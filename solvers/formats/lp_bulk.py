"""Sections of a .lp file as programs write them, read all at once.

Programs put a space between any two words, so a whole section can be split and sorted by array
operations, several times faster than term by term. Each function gives None for anything else,
faults included, and the section is then read term by term.
"""

import re
import string
from collections import defaultdict
from functools import reduce
from itertools import count
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.formats.lp_syntax import SIDES, Syntax

# Each word has a letter: Label, Variable, Number, Sign, Coefficient with its sign, or Relation.
_LABEL, _VARIABLE, _NUMBER, _SIGN, _COEFFICIENT, _RELATION = b"LVNSCR"
_ROWS = re.compile(rb"(?:L(?:S?N?|C)V(?:CV|SN?V)*+R[NC])++")
_PRINTABLE = string.printable.encode("ascii")
_BY_FIRST_CHARACTER = np.full(128, _VARIABLE, np.uint8)
_BY_FIRST_CHARACTER[list(b"0123456789.")] = _NUMBER
_BY_FIRST_CHARACTER[list(b"+-")] = _COEFFICIENT
_BY_FIRST_CHARACTER[list(b"<=>")] = _RELATION


class LinearRows(NamedTuple):
    """Row i has the terms before ``ends[i]`` that no earlier row has."""

    names: list[str]
    sides: list[int]
    limits: np.ndarray
    ends: np.ndarray
    variables: list[str]
    """Each once, in the order in which they are met."""
    term_variables: np.ndarray
    """Places in ``variables``."""
    coefficients: np.ndarray


class _Words:
    """The letter of each word of an ASCII text, and whether it is a lone minus sign."""

    def __init__(self, content: bytes) -> None:
        self._characters = characters = np.frombuffer(b" %b " % content, np.uint8)
        edges = np.flatnonzero(np.diff(characters > ord(" ")))
        before, last = edges[::2], edges[1::2]
        first = characters[1:][before]
        self.letters = letters = _BY_FIRST_CHARACTER.take(first)
        letters[(letters == _COEFFICIENT) & (last - before == 1)] = _SIGN
        letters[characters[last] == ord(":")] = _LABEL
        self.minus = (letters == _SIGN) & (first == ord("-"))
        # A character has the letter of its word, and so has the space before a word.
        self._by_character = np.repeat(letters, np.diff(last, prepend=-1))

    def text(self, *letters: int) -> str:
        """The words that have one of these letters, each after its space."""
        chosen = reduce(np.logical_or, (self._by_character == letter for letter in letters))
        return self._characters[: len(chosen)][chosen].tobytes().decode("ascii")


def linear_rows(text: str, syntax: Syntax) -> LinearRows | None:
    """Rows such as "wood: 2 x - y +3 z <= 4"."""
    if not text.isascii() or (content := text.encode("ascii")).translate(None, _PRINTABLE):
        return None
    words = _Words(content)
    letters, minus = words.letters, words.minus
    if not _ROWS.fullmatch(letters.tobytes()):
        return None
    terms, ends = np.flatnonzero(letters == _VARIABLE), np.flatnonzero(letters == _RELATION)
    variables, term_variables = _distinct(words.text(_VARIABLE).split())
    numbers = _numbers(words.text(_NUMBER, _COEFFICIENT).split(), syntax.numbers)
    labels, relations = words.text(_LABEL), words.text(_RELATION).split()
    if numbers is None or not SIDES.keys() >= set(relations):
        return None
    if not (_all(syntax.names, variables) and syntax.labels.fullmatch(labels)):
        return None
    values = np.ones(len(letters))
    values[(letters == _NUMBER) | (letters == _COEFFICIENT)] = numbers
    # A term ends in its variable. Before that may come a number, and before that a lone sign.
    coefficients = values[terms - 1]
    coefficients[minus[terms - 1] | (minus[terms - 2] & (letters[terms - 1] == _NUMBER))] *= -1
    return LinearRows(
        names=labels.replace(":", " ").split(),
        sides=list(map(SIDES.__getitem__, relations)),
        limits=values[ends + 1],
        ends=terms.searchsorted(ends),
        variables=variables,
        term_variables=term_variables,
        coefficients=coefficients,
    )


def two_sided_bounds(text: str, syntax: Syntax) -> tuple[list[str], np.ndarray, np.ndarray] | None:
    """The names, lower bounds and upper bounds in lines such as "0 <= x <= +inf"."""
    words = text.split()
    if len(words) % 5 or {*words[1::5], *words[3::5]} != {"<="}:
        return None
    lower, upper = _numbers(words[::5], syntax.limits), _numbers(words[4::5], syntax.limits)
    if lower is None or upper is None or not _all(syntax.names, words[2::5]):
        return None
    return words[2::5], lower, upper


def _distinct(words: list[str]) -> tuple[list[str], np.ndarray]:
    """Each word once, and the place of every word among those."""
    places: dict[str, int] = defaultdict(count().__next__)
    found = np.fromiter(map(places.__getitem__, words), np.intp, len(words))
    return list(places), found


def _numbers(words: list[str], pattern: re.Pattern[str]) -> np.ndarray | None:
    distinct, places = _distinct(words)
    return np.array(list(map(float, distinct)))[places] if _all(pattern, distinct) else None


def _all(pattern: re.Pattern[str], words: list[str]) -> bool:
    return pattern.fullmatch(" ".join(words)) is not None
