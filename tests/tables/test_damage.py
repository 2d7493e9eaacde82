"""A damaged file gives a table or a message, and never another exception."""

import io
import random
import zipfile

import pandas as pd
import pytest

from lpmodels import read_table

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")

CASES = 30
TABLE = pd.DataFrame(
    {
        "town": ["Köln", "Le Mans", "a, b"] * 3,
        "day": pd.date_range("2024-01-30", periods=9),
        "share": [0.25, None, 1234.5] * 3,
        "count": range(9),
    }
)
ARFF = (
    "% note\n@relation r\n@attribute town {'Köln','Le Mans'}\n@attribute day date\n"
    "@attribute share real\n@attribute count integer\n@data\n"
    + "'Köln',2024-01-30,0.25,1\n'Le Mans',?,?,2\n{1 2024-02-01,2 3.5}\n"
    * 3
)
SUFFIXES = ["csv", "data", "arff", "parquet", "xlsx"]


def sound(suffix):
    if suffix == "xlsx":
        TABLE.to_excel(file := io.BytesIO(), index=False)
        return file.getvalue()
    if suffix == "parquet":
        return TABLE.to_parquet()
    spaced = TABLE.to_csv(sep=" ", header=False, na_rep="?")
    return {"csv": TABLE.to_csv(), "data": spaced, "arff": ARFF}[suffix].encode()


def garbled(content, chance):
    at, length = chance.randrange(len(content)), chance.choice([1, 1, 2, 30])
    fillings = [b"", chance.randbytes(length), bytes(chance.choices(b"019,;.\"'%{}\n -", k=length))]
    rest = b"" if chance.random() < 0.15 else content[at + length :]
    return content[:at] + chance.choice(fillings) + rest


def garbled_inside(content, chance):
    """A sound archive with one damaged part."""
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        victim = chance.choice([name for name in old.namelist() if "theme" not in name])
        for name in old.namelist():
            new.writestr(
                name, garbled(old.read(name), chance) if name == victim else old.read(name)
            )
    return file.getvalue()


@pytest.mark.parametrize(
    ("suffix", "damage"), [*((suffix, garbled) for suffix in SUFFIXES), ("xlsx", garbled_inside)]
)
def test_a_damaged_file_gives_a_table_or_a_message(suffix, damage, tmp_path):
    path, content, messages = tmp_path / f"t.{suffix}", sound(suffix), []
    path.write_bytes(content)
    assert len(read_table(path)) == len(TABLE)
    for seed in range(CASES):
        path.write_bytes(damage(content, random.Random(seed)))
        try:
            read_table(path).to_csv()
        except ValueError as error:
            messages.append(str(error))
    assert messages
    assert [m for m in messages if not m.startswith((f"Cannot read {path}. ", "Column "))] == []


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_file_a_folder_and_an_empty_file_are_named(suffix, tmp_path):
    path = tmp_path / f"t.{suffix}"
    with pytest.raises(FileNotFoundError, match=path.name):
        read_table(path)
    path.mkdir()
    with pytest.raises(OSError, match=path.name):
        read_table(path)
    path.rmdir()
    path.touch()
    with pytest.raises(ValueError, match=f"{path.name}. It is empty"):
        read_table(path)
