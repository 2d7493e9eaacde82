"""Each file format as numbered rows of text or, for Parquet, as a typed frame."""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from contextlib import closing, suppress
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd

from lpmodels.inputs.columns import NUMBER
from lpmodels.tables.options import Options, cure

UCI_SUFFIXES = (".data", ".test", ".dat")
_LINES_SAMPLED = 200
# liac-arff refuses dates and truncates integers; as strings they are read like a CSV file's.
_ARFF_DATE_OR_INTEGER = re.compile(
    r"""(?im)^(\s*@attribute\s+('[^']*'|"[^"]*"|\S+)\s+)(date|integer)\b.*$"""
)


class Row(NamedTuple):
    number: int  # the line, or the row of a sheet, from 1
    cells: list[str]


def delimited_rows(path: Path, options: Options) -> tuple[list[Row], str]:
    """The rows of a CSV-like file, and its separator."""
    text = _text(path, options)
    separator = options.separator or _separator(text, path.suffix.lower() in UCI_SUFFIXES)
    reader = _reader(text, separator, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Row {line} has a misplaced or unclosed quote ({error}). Put the whole cell in "
            "quotes, and double each quote inside it."
        ) from None
    return rows, separator


def sheet_rows(path: Path, options: Options) -> list[Row]:
    import openpyxl

    try:
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),  # about styles
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            sheet = _chosen_sheet(book, options.sheet)
            sheet.reset_dimensions()  # some programs record a wrong size
            grid = [[cell_text(value, options.decimal) for value in row] for row in sheet.values]
    except (BadZipFile, KeyError, ParseError) as error:
        raise ValueError(f"It is no workbook ({error}). Save it as .xlsx or .csv.") from None
    while grid and not any(grid[-1]):
        grid.pop()
    width = max(map(len, grid), default=0)
    return [Row(i, cells + [""] * (width - len(cells))) for i, cells in enumerate(grid, 1)]


def arff_rows(path: Path, options: Options) -> tuple[list[Row], list[str]]:
    """The header as row 0 and the instances from 1, and the names of the nominal attributes."""
    import arff

    text = _ARFF_DATE_OR_INTEGER.sub(r"\1string", _text(path, options))
    try:
        content = arff.load(line.replace("\t", " ") for line in io.StringIO(text, newline=None))
    except arff.ArffException as error:
        raise ValueError(f"It is not valid ARFF: {error}") from None
    grid = [[name for name, _ in content["attributes"]], *content["data"]]
    rows = [Row(i, [cell_text(value) for value in row]) for i, row in enumerate(grid)]
    return rows, [name for name, kind in content["attributes"] if isinstance(kind, list)]


def parquet_frame(path: Path) -> pd.DataFrame:
    frame = pd.read_parquet(path)
    frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
    for name in frame.columns[frame.dtypes == "object"]:
        kind = pd.api.types.infer_dtype(frame[name])
        if kind == "decimal":
            frame[name] = frame[name].map(Decimal.__float__, na_action="ignore").astype(float)
        elif kind == "date":
            frame[name] = pd.to_datetime(frame[name])
    return frame.set_axis(range(1, len(frame) + 1))


def cell_text(value: Any, decimal: str | None = None) -> str:
    """A typed cell as a CSV file would hold it."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal or ".")
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()


def _text(path: Path, options: Options) -> str:
    try:
        text = path.read_bytes().decode(options.encoding or "utf-8-sig")
    except UnicodeError as error:
        raise ValueError(
            f"It is not {options.encoding or 'UTF-8'} text ({error}). Save it as UTF-8, or name "
            f"its encoding, such as {cure('encoding', 'cp1252')} or 'utf-16'."
        ) from None
    except LookupError:
        raise ValueError(f"encoding {options.encoding!r} is unknown. Try 'cp1252'.") from None
    if "\0" in text:
        raise ValueError(
            "It holds NUL characters. Save it as UTF-8, or name its encoding, such as "
            f"{cure('encoding', 'utf-16-le')}."
        )
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))


def _reader(text: str, separator: str, *, strict: bool = False) -> Any:
    lines: Any = io.StringIO(text, newline="")
    if separator == " ":  # any run of blanks
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str, uci: bool) -> str:
    """The one that splits most lines alike. A comma may be a decimal mark, so it loses a tie."""
    sample = "".join(islice(io.StringIO(text, newline=""), _LINES_SAMPLED))

    def alike(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):  # reported by the reading itself
            widths.update(len(cells) for cells in _reader(sample, separator) if cells)
        width, lines = max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))
        return lines if width > 1 else 0

    words = sample.split()
    spaced = uci or sum(bool(NUMBER.fullmatch(word)) for word in words) > 0.8 * len(words)
    best = max(";|, \t" if uci and " " in sample else "\t;|,", key=alike)
    return best if alike(best) else " " if spaced and alike(" ") else ","


def _chosen_sheet(book: Any, name: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is not None:
        if name not in sheets:
            raise ValueError(f"It has no sheet {name!r}, only {list(sheets)}.")
        return sheets[name]
    visible = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
    tables = [title for title in visible if _has_row_of(2, sheets[title])]  # the rest are notes
    tables = tables or [title for title in visible if _has_row_of(1, sheets[title])]
    if len(tables) > 1:
        raise ValueError(f"It has the sheets {tables}. Choose one: {cure('sheet', tables[0])}.")
    return sheets[tables[0]] if tables else book.worksheets[0]


def _has_row_of(cells: int, sheet: Any) -> bool:
    sheet.reset_dimensions()
    return any(len(row) - row.count(None) >= cells for row in sheet.values)
