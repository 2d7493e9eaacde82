"""The records of an .nl file, in its text or its binary form. Both begin with ten lines of text.

A record is perhaps a letter, and then fields. Their kinds are written as for ``struct``: "i" is an
integer, "h" a short one, and "d" a real number. "s" is a name.
"""

import math
import struct
from typing import Any

_HEADER_LINES = 10
_BYTE_ORDERS = {0: "=", 1: "<", 2: ">"}  # by the header's kind of arithmetic


class TextRecords:
    """One to a line."""

    def __init__(self, content: bytes) -> None:
        self._lines = content.rstrip().splitlines()
        self.size, self._line = len(self._lines), 0
        self._after_letter: list[bytes] | None = None

    @property
    def place(self) -> str:
        return f"line {self._line}"

    @property
    def done(self) -> bool:
        return self._line == self.size

    def header(self) -> list[list[int]]:
        """The numbers on each line after the first."""
        self._words()
        return [[int(word) for word in self._words()] for _ in range(_HEADER_LINES - 1)]

    def letter(self) -> str:
        first, *rest = self._words()
        self._after_letter = [first[1:], *rest] if first[1:] else rest
        return chr(first[0])

    def fields(self, kinds: str) -> list[Any]:
        words = self._words() if self._after_letter is None else self._after_letter
        self._after_letter = None
        if len(words) != len(kinds):
            raise ValueError(f"{len(kinds)} fields belong here, not {len(words)}")
        texts = (word.decode("ascii") for word in words)
        return [_READERS[kind](text) for kind, text in zip(kinds, texts, strict=True)]

    def _words(self) -> list[bytes]:
        if self.done:
            raise ValueError("it ends too soon")
        self._line += 1
        return self._lines[self._line - 1].partition(b"#")[0].split()


class BinaryRecords:
    """Packed, with nothing between them."""

    def __init__(self, content: bytes) -> None:
        *lines, self._body = content.split(b"\n", _HEADER_LINES)
        self._text, self._at, self._order = TextRecords(b"\n".join(lines)), 0, "="
        self.size, self._start = len(self._body), len(content) - len(self._body)

    @property
    def place(self) -> str:
        return f"byte {self._start + self._at}" if self._at else self._text.place

    @property
    def done(self) -> bool:
        return self._at == self.size

    def header(self) -> list[list[int]]:
        header = self._text.header()
        arithmetic = [*header[4], 0][2]
        if arithmetic not in _BYTE_ORDERS:
            raise ValueError("its numbers are not in IEEE's form")
        self._order = _BYTE_ORDERS[arithmetic]
        return header

    def letter(self) -> str:
        return chr(self._bytes(1)[0])

    def fields(self, kinds: str) -> list[Any]:
        return [self._field(kind) for kind in kinds]

    def _field(self, kind: str) -> Any:
        if kind == "s":
            return self._bytes(self._field("i")).decode("ascii")
        layout = self._order + kind
        return _READERS[kind](*struct.unpack(layout, self._bytes(struct.calcsize(layout))))

    def _bytes(self, count: int) -> bytes:
        if not 0 <= count <= self.size - self._at:
            raise ValueError("it ends too soon")
        self._at += count
        return self._body[self._at - count : self._at]


def _number(given: str | float) -> float:
    if math.isnan(value := float(given)):
        raise ValueError(f"{given} is no number")
    return value


_READERS: dict[str, Any] = {"i": int, "h": int, "d": _number, "s": str}
