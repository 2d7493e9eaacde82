from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from lpmodels import ModelWarning, read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "città,joined,income,age\nKöln,2024-01-31,1234.5,34\nRoma,2023-02-01,-0.25,\n"
EXPECTED = pd.DataFrame(
    {
        "città": pd.Series(["Köln", "Roma"], dtype="str"),
        "joined": pd.to_datetime(["2024-01-31", "2023-02-01"]).as_unit("us"),
        "income": [1234.5, -0.25],
        "age": [34, np.nan],
    }
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def from_text(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return from_text


def dated(first, second):
    return CLEAN.replace("2024-01-31", first).replace("2023-02-01", second)


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "grouped by points": GERMAN.replace("1234", "1.234"),
    "grouped by spaces": GERMAN.replace("1234", "1\u202f234"),
    "grouped by commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "currency": CLEAN.replace("1234.5", "$1234.50").replace("-0.25", "-$0.25"),
    "percent": CLEAN.replace("1234.5", "123450%").replace("-0.25", "\u221225 %"),
    "byte-order mark": "\ufeff" + CLEAN,
    "decomposed accents": CLEAN.replace("ö", "o\u0308"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Loans, 2024\n\n" + CLEAN,
    "padded title": "Loans;;;\n;;;\n" + GERMAN,
    "sep line": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "empty columns": "," + CLEAN.replace("\n", ",\n,"),
    "spaces": CLEAN.replace(",", " , "),
    "question mark": CLEAN.replace(",\n", ",?\n"),
    "NA": CLEAN.replace(",\n", ",NA\n"),
    "repeated header": CLEAN.replace("Roma", "città,joined,income,age\nRoma"),
    "day first": dated("31.01.2024", "1.2.2023"),
    "month first": dated("1/31/2024", "2/1/2023"),
    "named months": dated("31-Jan-2024", '"February 1, 2023"'),
    "offsets": dated("2024-01-31T01:00+01:00", "2023-02-01T00:00Z"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_table(way, read):
    assert_frame_equal(read(SAVED[way]), EXPECTED)


@pytest.mark.parametrize(
    ("content", "cause", "options", "values"),
    [
        ("a\nKöln\n".encode("cp1252"), "encoding='cp1252'", {"encoding": "cp1252"}, ["Köln"]),
        ("a\n1\n".encode("utf-16"), "utf-16", {"encoding": "utf-16"}, [1]),
        ("a;b\n1.234;x\n", "'1.234' in row 2.*decimal", {"decimal": ","}, [1234]),
        ('a,b\n"1,234",x\n', "'1,234' in row 2.*decimal", {"decimal": ","}, [1.234]),
        ("a\n01/02/2024\n", "day_first", {"day_first": True}, [pd.Timestamp(2024, 2, 1)]),
        ("a\n01/02/2024\n", "day_first", {"day_first": False}, [pd.Timestamp(2024, 1, 2)]),
        ("1,x\n2,y\n", "header=None", {"header": None}, [1, 2]),
        ("y,n\ny,y\nn,n\n", "header=None", {"header": None}, ["y", "y", "n"]),
        ("2023,2024\n1,2\n", "header=1", {"header": 1}, [1]),
        ("a\n1.5\n2\n3\nlost\n", "'a' has 'lost' in row 5", {"missing": ["lost"]}, [1.5, 2, 3]),
        ("a\n01/02/24\n", "four-digit", {"categories": ["a"]}, ["01/02/24"]),
    ],
)
def test_a_message_names_the_option_that_cures_it(content, cause, options, values, read):
    with pytest.raises(ValueError, match=cause):
        read(content)
    assert read(content, **options).iloc[:, 0].dropna().tolist() == values


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("\n,,\n", {}, "empty"),
        ("a,b,a\n1,2,3\n", {}, "'a' appears 2 times"),
        ("a,b\n1,2\n3\n4,5\n", {}, "Row 3 has 1 cells"),
        ("a,b\n1,2\n3,4,5\n6,7\n", {}, "Row 3 has 3 cells"),
        ('a,b\n1,2\n3,"x\n4,5\n', {}, "Row 3 has a misplaced or unclosed quote"),
        ("a;b\n1,5;x\n2.5;y\n", {}, "'a' has '1,5' in row 2"),
        ("a\n13/01/2024\n01/13/2024\n", {}, "'01/13/2024' in row 3"),
        ("a\n2024-01-01\n2024-02-30\n", {}, "'2024-02-30' in row 3"),
        ("a\n2024-01-01\n2024-01-02\nsoon\n", {}, "'soon' in row 4"),
        ("a\n" + "".join(f"{n} kg\n" for n in range(12)), {}, "'0 kg' in row 2"),
        ("a\n1\n", {"header": 0}, "header must be"),
        ("a\n1\n", {"header": 9}, "header is 9"),
        ("a\n1\n", {"sheet": "x"}, "sheet does not apply"),
        ("a\n1\n", {"missing": "x"}, "list of strings"),
        ("a\n1\n", {"categories": ["b"]}, "categories names 'b'"),
        ("a\n1\n", {"encoding": "nope"}, "'nope' is unknown"),
        ("a\n1\n", {"name": "t.xlsx"}, "no workbook"),
        ("a\n1\n", {"name": "t.parquet"}, "Cannot read"),
        ("a\n1\n", {"name": "t.arff"}, "not valid ARFF"),
        ("a\n1\n", {"name": "t.xls"}, "Save the table as"),
    ],
)
def test_a_fault_is_named(content, options, cause, read):
    with pytest.raises(ValueError, match=cause):
        read(content, **options)


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12", "300"],
        ["None", "Some", "All"],
        ["2", "3", "4", "5more"],
        ["12345678901234567890", "12345678901234567891"],
        ["10-14", "15-19"],
    ],
)
def test_categories_keep_their_text(cells, read):
    assert read("\n".join(["a", *cells]))["a"].tolist() == cells


def test_another_column_settles_the_decimal_mark(read):
    assert read("a;b\n1.234;0,5\n").iloc[0].tolist() == [1234, 0.5]
    assert read("a;b\n1.234;0.5\n").iloc[0].tolist() == [1.234, 0.5]


def test_na_among_words_is_kept_and_named(read):
    with pytest.warns(ModelWarning, match="'region' has 'NA' in row 3"):
        assert read("region\nEU\nNA\n")["region"].tolist() == ["EU", "NA"]
    assert read("region\nEU\nNA\n", categories=["region"])["region"].tolist() == ["EU", "NA"]
    assert read("region\nEU\nNA\n", missing=["NA"])["region"].isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("a\nyes\nYes\n", "'Yes' in row 3 and also 'yes'"), ("a,b\nx,1\nTotal,1\n", "Row 3 begins")],
)
def test_a_likely_slip_gets_a_warning(content, cause, read):
    with pytest.warns(ModelWarning, match=cause):
        assert len(read(content)) == 2


@pytest.mark.parametrize("content", ["1, 2.5, a b\n3, ?, c\n", ' 1   2.5\t"a b"\n 3   ?\tc\n'])
def test_a_uci_file_has_no_header(content, read):
    columns = {"x1": [1, 3], "x2": [2.5, np.nan], "x3": ["a b", "c"]}
    assert_frame_equal(read(content, "set.data"), pd.DataFrame(columns))


def test_a_workbook_with_a_title_and_two_sheets(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"note": ["x"], "ratio": [1.234]}).to_excel(book, sheet_name="A", index=False)
        EXPECTED.to_excel(book, sheet_name="Loans", index=False, startrow=2, startcol=1)
        pd.DataFrame({"Read me": ["A note"]}).to_excel(book, sheet_name="Notes", index=False)
        book.sheets["Loans"]["A1"] = "All loans"
    with pytest.raises(ValueError, match=r"sheets \['A', 'Loans'\]"):
        read_table(path)
    assert_frame_equal(read_table(path, sheet="Loans"), EXPECTED)
    for decimal in (None, ","):
        assert read_table(path, sheet="A", decimal=decimal)["ratio"].tolist() == [1.234]


def test_parquet_keeps_its_types(tmp_path):
    stored = EXPECTED.assign(
        joined=[date(2024, 1, 31), date(2023, 2, 1)], income=[Decimal("1234.5"), Decimal("-0.25")]
    )
    stored.set_index("città").to_parquet(tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet")
    assert_frame_equal(table.astype({"joined": "datetime64[us]"}), EXPECTED)


def test_arff_dates_and_nominal_numbers(read):
    table = read(
        "@relation r\n@attribute 'a b' {1,2}\n@attribute day date 'yyyy-MM-dd'\n"
        "@attribute n integer\n@data\n2,2024-01-31,3\n?,?,4\n",
        "t.arff",
    )
    assert table.iloc[0].tolist() == ["2", pd.Timestamp(2024, 1, 31), 3]
    assert table.iloc[1].isna().tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("raw", "clean"), [("vote", "voting"), ("breast-cancer", "bcc"), ("servo", "servo")]
)
def test_published_arff_files_equal_their_csv(raw, clean, data_dir):
    expected = pd.read_csv(data_dir / f"{clean}.csv").to_csv()
    assert read_table(data_dir / "raw" / f"{raw}.arff").to_csv() == expected


def test_the_published_uci_file_equals_its_csv(data_dir):
    table = read_table(data_dir / "raw" / "breast-cancer-wisconsin.data")
    expected = pd.read_csv(data_dir / "breast-w.csv")
    np.testing.assert_array_equal(table.iloc[:, 1:-1], expected.iloc[:, :-1])
