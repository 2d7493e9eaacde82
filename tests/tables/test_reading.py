from datetime import date
from decimal import Decimal
from zipfile import ZipFile

import numpy as np
import openpyxl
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
ARFF = "@relation r\n@attribute a real\n@data\n"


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
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_table(way, read):
    assert_frame_equal(read(SAVED[way]), EXPECTED)


def test_times_with_offsets_are_in_utc(read):
    found = read(dated("2024-01-31T01:00+01:00", "2023-02-01T00:00Z"))
    assert_frame_equal(found, EXPECTED.assign(joined=EXPECTED.joined.dt.tz_localize("UTC")))


@pytest.mark.parametrize(
    ("content", "cause", "options", "values"),
    [
        ("a\nKöln\n".encode("cp1252"), "encoding='cp1252'", {"encoding": "cp1252"}, ["Köln"]),
        ("a\n1\n".encode("utf-16-le"), "utf-16-le", {"encoding": "utf-16-le"}, [1]),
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
        ("a,b\nkg,x\n1.5,x\n2,y\n3,y\n", {}, "'kg' in row 2.*delete the row if it holds units"),
        ("a\nx\0\n", {}, "NUL"),
        ("a\n1\n", {"encoding": "hex"}, "'hex' is unknown"),
        (ARFF + "1\n5%,2\n", {"name": "t.arff"}, "line 5 .*'5%,2'"),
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
    with pd.ExcelWriter(path, engine="openpyxl") as book:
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


def test_a_no_break_space_makes_no_second_category(read):
    table = read("home\u00a0town\nLe Mans\nLe\u00a0Mans\n")
    assert table["home town"].tolist() == ["Le Mans", "Le Mans"]


def test_a_line_end_inside_a_cell_is_the_same_on_every_system(read):
    assert read('a,b\r\n"x\r\ny",1\r\n')["a"].tolist() == ["x\ny"]


@pytest.mark.parametrize("mark", [".", ","])
def test_long_columns_equal_pythons_own_reading(mark, read):
    random = np.random.default_rng(0)
    size = 1200
    stored = pd.DataFrame(
        {
            "real": random.normal(size=size) * 10.0 ** random.integers(-30, 30, size),
            "whole": random.integers(-(10**14), 10**14, size),
            "gaps": np.where(random.random(size) < 0.2, np.nan, random.integers(0, 9, size)),
        }
    )
    table = read("\n" * 150 + stored.to_csv(sep=";", decimal=mark, index=False), header=151)
    assert_frame_equal(table, stored, check_exact=True)


@pytest.mark.parametrize(
    ("last", "value"), [("0,5", 0.5), ("1 234", 1234), ("+7", 7), ("007", "007"), ("9" * 16,) * 2]
)
def test_the_last_cell_of_a_long_column_counts(last, value, read):
    assert read("a;b\n" + "1;x\n" * 700 + f"{last};x\n")["a"].iloc[-1] == value


def test_a_formula_with_no_stored_result_is_not_taken_as_missing(tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, "=A2*2"]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match="formula in B2 has no stored result"):
        read_table(tmp_path / "t.xlsx")


def test_a_formula_gives_its_stored_result(tmp_path):
    table = pd.DataFrame({"a": [1, 2], "b": [7, 8]})
    table.to_excel(tmp_path / "old.xlsx", index=False, engine="openpyxl")
    with ZipFile(tmp_path / "old.xlsx") as old, ZipFile(tmp_path / "t.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v>7</v>", b"<f>A2*9</f><v>9</v>")
            new.writestr(name, part.replace(b't="n"><v>8</v>', b't="str"><f>""</f><v></v>'))
    np.testing.assert_array_equal(read_table(tmp_path / "t.xlsx")["b"], [9, np.nan])


def test_a_parquet_index_named_like_a_column(tmp_path):
    EXPECTED.set_index("age", drop=False).to_parquet(tmp_path / "t.parquet")
    with pytest.raises(ValueError, match="'age' appears 2 times"):
        read_table(tmp_path / "t.parquet")


def test_sparse_arff(read):
    table = read(ARFF.replace("@data", "@attribute b {n,y}\n@data") + "{0 2.5}\n{1 y}\n", "t.arff")
    assert table.to_numpy().tolist() == [[2.5, "n"], [0, "y"]]


def test_dates_far_from_today(read, tmp_path):
    days = [date(9999, 12, 31), date(1600, 1, 31)]
    pd.DataFrame({"a": days}).to_parquet(tmp_path / "t.parquet")
    for table in (read("a\n9999-12-31\n31.01.1600\n"), read_table(tmp_path / "t.parquet")):
        assert table["a"].dt.date.tolist() == days
