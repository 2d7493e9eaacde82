"""Names that every reader of .lp and .mps files accepts."""

import re
import unicodedata
from typing import Any

from pyomo.core import Constraint

_LONGEST = 80  # CBC takes 100 characters, and a row's name gains a prefix and a count
_SPELLED = {"<=": " le ", ">=": " ge ", "!=": " ne ", "<": " lt ", ">": " gt ", "=": " eq "}
_SPELLED |= {"≤": " le ", "≥": " ge ", "≠": " ne ", "ß": "ss", "[": "(", "]": ")", "'": ""}
_SIGNS = re.compile("|".join(map(re.escape, _SPELLED)))
# How a number begins, or what CPLEX joins to the coefficient before it as an exponent.
_NUMBER = re.compile(r"inf|nan|[^a-z]|e([\de]|$)", re.IGNORECASE)
# Each reader has keywords of its own, but none is one letter, or holds a bracket, an underscore,
# or a dot inside a longer word.
_NO_KEYWORD = re.compile(r"^.$|[(_]|\w\w\.\w|\.\w\w")
_OURS = {"beta0", "gamma", "never", "objective"}  # the bare words in this package's own models
_SENSE = re.compile(r"[cr]_[elu]_(.+)_")  # what Pyomo's .lp writer puts around a row's name


def without_sense(name: str) -> str:
    """``fits(1)`` for ``c_u_fits(1)_``, and any other name as it is."""
    wrapped = _SENSE.fullmatch(name)
    return wrapped[1] if wrapped else name


class Names:
    """Gives each component a short, readable ASCII name of its own."""

    def __init__(self) -> None:
        self._given: dict[int, str] = {}
        self._counts: dict[str, int] = {}

    def __call__(self, component: Any) -> str:
        if id(component) not in self._given:
            stem = _plain(component.name)
            if _misread(stem, is_row=component.ctype is Constraint):
                stem = f"x_{stem}"
            count = self._counts[stem] = self._counts.get(stem, 0) + 1
            # No stem holds a double underscore, so these never collide.
            self._given[id(component)] = stem if count == 1 else f"{stem}__{count}"
        return self._given[id(component)]


def _plain(name: str) -> str:
    text = _SIGNS.sub(lambda sign: _SPELLED[sign[0]], name)
    text = re.sub(r"(?<!\w)-(?=\d)", "minus ", text)
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = "".join(c if c.isascii() else f" u{ord(c):x} " for c in letters)
    text = re.sub(r"[^A-Za-z0-9().]+", "_", text).replace("(_", "(").replace("_)", ")")
    return text[:_LONGEST].strip("_") or "x"


def _misread(name: str, is_row: bool) -> bool:
    """Whether a reader could take the name for something else. A row's never begins a line."""
    if _NUMBER.match(name) or name.upper() in ("ONE_VAR_CONSTANT", "MARKER"):  # we write these
        return True
    return not (is_row or name in _OURS or _NO_KEYWORD.search(name))
