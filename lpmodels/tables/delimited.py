"""CSV and its like, as rows of text."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from lpmodels.inputs.spellings import NUMBER
from lpmodels.tables.formats import Row, blocks, check_cells, decoded, lines, tidy

_LINES_SAMPLED = 200


def likely_separator(content: bytes, encoding: str | None, uci: bool) -> str:
    """The one that splits most lines alike. A comma may be a decimal mark, so it loses a tie."""
    with decoded(content, encoding) as stream:
        sample = tidy(next(blocks(stream), "").removeprefix("\ufeff")).split("\n")[:_LINES_SAMPLED]

    def alike(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):  # reported by the reading itself
            widths.update(len(cells) for cells in _reader(sample, separator) if cells)
        width, count = max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))
        return count if width > 1 else 0

    words = [word for line in sample for word in line.split()]
    spaced = uci or sum(bool(NUMBER.fullmatch(word)) for word in words) > 0.8 * len(words)
    best = max(";|, \t" if uci and any(" " in line for line in sample) else "\t;|,", key=alike)
    if alike(best):
        return best
    return " " if spaced and alike(" ") else ","


def delimited_rows(content: bytes, encoding: str | None, separator: str) -> Iterator[Row]:
    with decoded(content, encoding) as stream:
        count = 0
        for block in blocks(stream):
            count += _cells_ended(block, separator)
            check_cells(count)
        reader, line = _reader(lines(stream), separator, strict=True), 1
        try:
            for cells in reader:
                yield Row(line, list(map(str.strip, cells)))
                line = reader.line_num + 1
        except csv.Error as error:
            raise ValueError(
                f"Row {line} has a misplaced or unclosed quote, or a very long cell ({error}). "
                "Put a whole cell in quotes, and double each quote inside it."
            ) from None


def _cells_ended(text: str, separator: str) -> int:
    if separator == " ":
        return max(len(text.split()) - 1, text.count("\n"))  # a word may go on in the next block
    return text.count(separator) + text.count("\n")


def _reader(text: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    if separator == " ":  # any run of blanks
        text = (line.replace("\t", " ").strip() for line in text)
    return csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
