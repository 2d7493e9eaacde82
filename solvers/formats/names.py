"""Names that every reader of .lp and .mps files accepts."""

import re
import unicodedata
from typing import Any

_LONGEST = 80  # CBC takes 100 characters, and a row's name gains a prefix and a count
_SPELLED = {"<=": " le ", ">=": " ge ", "!=": " ne ", "<": " lt ", ">": " gt ", "=": " eq "}
_SPELLED |= {"≤": " le ", "≥": " ge ", "≠": " ne ", "ß": "ss", "[": "(", "]": ")", "'": ""}
_SIGNS = re.compile("|".join(map(re.escape, _SPELLED)))
_RESERVED = re.compile(  # the words of the LP format, and what some readers take for a number
    r"(min|max)(imi[sz]e|imum)?$|(st|s\.t\.?|st\.|subject|such|bounds?|free|end|sos[12]?)$"
    r"|(bin|binary|binaries|gen|generals?|int|integers?|semis?|one_var_constant|marker)$"
    r"|inf|nan|[^a-z]",
    re.IGNORECASE,
)


class Names:
    """Gives each component a short, readable ASCII name of its own."""

    def __init__(self) -> None:
        self._given: dict[int, str] = {}
        self._counts: dict[str, int] = {}

    def __call__(self, component: Any) -> str:
        if id(component) not in self._given:
            stem = _plain(component.name)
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
    text = text[:_LONGEST].strip("_") or "x"
    return f"x_{text}" if _RESERVED.match(text) else text
