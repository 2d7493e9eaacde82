"""Each format counts its cells and bytes rightly, shown under small limits."""

from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

from lpmodels import read_table
from lpmodels.common import limits


def write(path, rows):
    table = pd.DataFrame(1, range(rows), list("abcdefghij"))
    if path.suffix == ".arff":
        attributes = "".join(f"@attribute {name} real\n" for name in table)
        path.write_text(f"@relation r\n{attributes}@data\n" + "{0 1}\n" * rows)
    elif path.suffix == ".data":
        path.write_text(table.to_string(header=False, index=False, col_space=9))
    elif path.suffix == ".parquet":
        table.to_parquet(path)
    else:
        (table.to_excel if path.suffix == ".xlsx" else table.to_csv)(path, index=False)
    return path


@pytest.mark.parametrize("suffix", ["csv", "data", "arff", "parquet", "xlsx"])
def test_cells_are_limited(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE", replace(limits.TABLE, most=200))
    assert read_table(write(tmp_path / f"t.{suffix}", 19)).shape == (19, 10)
    with pytest.raises(ValueError, match="cells, and the limit is 200"):
        read_table(write(tmp_path / f"t.{suffix}", 21))


def test_a_workbook_is_judged_by_its_unpacked_size(tmp_path, monkeypatch):
    path = write(tmp_path / "t.xlsx", 50)
    monkeypatch.setattr(limits, "FILE", replace(limits.FILE, most=path.stat().st_size))
    with pytest.raises(ValueError, match="Unpacked, it has"):
        read_table(path)


def test_a_far_cell_counts_only_if_it_is_filled(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE", replace(limits.TABLE, most=10_000))
    path = write(tmp_path / "t.xlsx", 3)
    book = openpyxl.load_workbook(path)
    book.active["ZZ1000"].number_format = "0.00"
    book.save(path)
    assert read_table(path).shape == (3, 10)
    book.active["ZZ1000"] = "x"
    book.save(path)
    with pytest.raises(ValueError, match="spans 702,000 cells"):
        read_table(path)
