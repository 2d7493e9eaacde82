"""What the formats share: rows of text cells, the limit on their number, and word of damage."""

import io
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TextIO

import webencodings

from lpmodels.common import limits
from lpmodels.tables.options import cure

_BLOCK = 2**20  # characters
_LONGEST_MARK = 3  # bytes, in UTF-8


class Row(NamedTuple):
    number: int  # the line, or the row of a sheet, from 1
    cells: list[str]


def tidy(text: str) -> str:
    """Text that looks the same, spelled the same: accents composed, and no no-break space."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def cell_text(value: Any, decimal: str | None = None) -> str:
    """A typed cell as a CSV file would hold it."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0").replace(".", decimal or ".")
    return "" if value is None else tidy(str(value)).strip()


def check_cells(count: int) -> None:
    limits.TABLE.check(count, "It has at least", "Give fewer rows or columns.")


@contextmanager
def decoded(content: bytes, encoding: str | None) -> Iterator[TextIO]:
    """The content as a stream of text, so that a large file is never held twice.

    With no ``encoding`` it is UTF-8, or UTF-16 if its byte-order mark says so.
    """
    name = encoding or webencodings.decode(content[:_LONGEST_MARK], "utf-8")[1].name
    try:
        stream = io.TextIOWrapper(io.BytesIO(content), name)
    except LookupError:
        raise ValueError(f"encoding {encoding!r} is unknown. Try 'cp1252'.") from None
    try:
        yield stream
    except UnicodeError:
        raise ValueError(
            f"It is not {encoding or name.upper()} text. Save it as UTF-8, or name its encoding, "
            f"such as {cure('encoding', 'cp1252')} or 'utf-16'."
        ) from None


def blocks(stream: TextIO) -> Iterator[str]:
    """The whole text from its start, in pieces."""
    stream.seek(0)
    while block := stream.read(_BLOCK):
        if "\0" in block:
            raise ValueError(
                "It holds NUL characters. Remove them, or name its encoding, such as "
                f"{cure('encoding', 'utf-16-le')}."
            )
        yield block


def lines(stream: TextIO) -> Iterator[str]:
    stream.seek(0)
    yield tidy(stream.readline().removeprefix("\ufeff"))
    yield from map(tidy, stream)


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a library's parser, which may meet a damaged file with any exception."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(
            f"It is no {kind}, or is damaged ({error}). Save the table again."
        ) from error
