"""Weka's ARFF, as rows of text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, TextIO

import arff

from lpmodels.tables.formats import Row, blocks, cell_text, check_cells, lines

# liac-arff refuses dates and truncates integers; as strings they are read like a CSV file's.
_DATE_OR_INTEGER = re.compile(
    r"""(?i)^(\s*@attribute\s+('[^']*'|"[^"]*"|\S+)\s+)(date|integer)\b.*"""
)


def arff_rows(stream: TextIO) -> tuple[Iterator[Row], list[str]]:
    """The header as row 0 and the instances from 1, and the names of the nominal attributes."""
    length = sum(block.count("\n") for block in blocks(stream))
    source = _Source(stream)
    with source.blamed():
        content = arff.load(source, return_type=arff.DENSE_GEN)
    names = [cell_text(name) for name, _ in content["attributes"]]
    check_cells((length - source.number) * len(names))  # a sparse line stands for a full row
    nominal = [cell_text(name) for name, kind in content["attributes"] if isinstance(kind, list)]
    return chain([Row(0, names)], _instances(content["data"], source)), nominal


class _Source:
    """The lines as liac-arff takes them. It remembers the last, to name it in a message."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.number, self.line = stream, 0, ""

    def __iter__(self) -> Iterator[str]:
        for line in lines(self.stream):
            self.number, self.line = self.number + 1, line
            yield _DATE_OR_INTEGER.sub(r"\1string", line.replace("\t", " "))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # its own exceptions fail to print a line that holds a %
            raise ValueError(
                f"It is not valid ARFF at line {self.number} ({type(error).__name__}): "
                f"{self.line.strip()[:80]!r}. Correct the line."
            ) from None


def _instances(data: Iterator[list[Any]], source: _Source) -> Iterator[Row]:
    with source.blamed():
        for number, values in enumerate(data, 1):
            yield Row(number, list(map(cell_text, values)))
