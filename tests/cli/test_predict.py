import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lpmodels

QUICK = {
    "margin": "--nu 0.5 --max-degree 1",
    "choquistic": "--penalty 0.1",
    "lar": "--target debt --penalty 2 --max-degree 1",
}


def printed(result):
    return pd.read_csv(io.StringIO(result.out))


@pytest.mark.parametrize("model", QUICK)
def test_a_saved_model_predicts_alike_in_python_csv_and_sql(model, run, loans):
    run(f"fit {model} loans.csv {QUICK[model]} --save m.json")
    expected = pytest.approx(lpmodels.load("m.json").predict(loans).tolist())
    loans.iloc[:, ::-1].rename(columns=str.upper).to_csv("new.csv", sep=";", index=False)
    assert printed(run("predict m.json new.csv"))["prediction"].tolist() == expected
    with closing(sqlite3.connect(":memory:")) as database:
        loans.to_sql("loans", database)
        rows = database.execute(f"SELECT {run('sql m.json').out} FROM loans")
        assert [value for (value,) in rows] == expected


def test_kept_columns_probabilities_and_reasons(run, loans):
    run(f"fit margin loans.csv {QUICK['margin']} --save m.json")
    table = printed(run("predict m.json loans.csv --keep debt --probabilities --explain"))
    model = lpmodels.load("m.json")
    assert list(table)[:4] == ["debt", "prediction", "P(no)", "P(yes)"]
    assert table["debt"].equals(loans["debt"])
    assert table["P(yes)"].tolist() == pytest.approx(model.predict_proba(loans)[:, 1])
    assert table.iloc[:, 4:].sum(axis=1).tolist() == pytest.approx(model.decision_function(loans))


@pytest.mark.parametrize(
    ("levels", "new"),
    [
        (["1.0", "x", "y"], "1.0"),
        (["true", "maybe", "no"], "true"),
        (["NA", "EU", "AS"], "NA"),
        (["2024-01-31", "a", "b"], "2024-01-31"),
        (["True", "False", "False"], "TRUE"),
    ],
)
def test_a_column_is_read_as_the_model_knows_it(levels, new, run):
    table = pd.DataFrame({"a": levels * 4, "y": ["hit", "miss", "miss"] * 4})
    table.to_csv("train.csv", index=False)
    run("fit margin train.csv --categories a --nu 0.5 --max-degree 1 --save m.json")
    Path("new.csv").write_text(f"a\n{new}\n")
    assert run("predict m.json new.csv").out == "prediction\nhit\n"


def test_each_row_is_predicted_and_bad_input_is_named(run, loans):
    run(f"fit margin loans.csv {QUICK['margin']} --save m.json")
    Path("new.csv").write_text("net income,debt,years\n1,2,3\n,,\n?,?,?\n")
    assert len(printed(run("predict m.json new.csv"))) == 3
    Path("new.csv").write_text("net income,debt,years\n1,lots,3\n")
    assert "'debt' has 'lots' in row 2" in run("predict m.json new.csv", code=2).err
    Path("new.csv").write_text("net income,years\n1,3\n")
    assert "fitted on: 'debt'" in run("predict m.json new.csv", code=2).err
    assert "loans.csv" in run("predict loans.csv loans.csv", code=2).err


def test_text_stays_text_in_a_spreadsheet(run):
    Path("t.csv").write_text("@a,y\n-1,=1+1\n-2,=1+1\n1,-\n2,-\n")
    run("fit margin t.csv --nu 0.5 --max-degree 1 --save m.json")
    out = run("predict m.json t.csv --keep @a").out
    assert out == "'@a,prediction\n-1,'=1+1\n-2,'=1+1\n1,-\n2,-\n"


@pytest.mark.parametrize("model", ["margin", "choquistic"])
@pytest.mark.parametrize(("typed", "labels"), [("0", [0, 1]), ("false", [False, True])])
def test_typed_classes_match_the_tables(model, typed, labels, run, loans):
    loans["repaid"] = loans["repaid"].map(dict(zip(["no", "yes"], labels, strict=True)))
    loans.to_csv("loans.csv", index=False)
    flags = f"{QUICK[model]} --positive-class {typed} --class-weight {typed}=2 --json"
    result = json.loads(run(f"fit {model} loans.csv {flags}").out)
    assert repr(result["positive_class"]) == repr(labels[0])


def test_three_classes_as_json(run, loans):
    loans.assign(repaid=loans["debt"] // 4).to_csv("loans.csv", index=False)
    result = json.loads(run(f"fit margin loans.csv {QUICK['margin']} --json").out)
    assert {rule["class"] for rule in result["rules"]} == {0, 1, 2}
    assert len(result["cut"]) == len(result["objective"]) == 3
    flags = f"{QUICK['choquistic']} --class-order 2,1,0 --json"
    assert json.loads(run(f"fit choquistic loans.csv {flags}").out)["directions"]["debt"] == -1


@pytest.mark.filterwarnings("default")
def test_reading_flags_dropped_columns_and_rows_with_no_target(run):
    text = "0;ä;0\n1;b;0\n9;c;\n2;d;1\n3;e;1\n"
    Path("t.csv").write_bytes(text.encode("cp1252"))
    flags = "--header none --encoding cp1252 --separator ';'"
    result = run(f"fit margin t.csv {flags} --drop x2 {QUICK['margin']} --save m.json")
    assert "missing in 1 of 5 rows, which are left out: row 3." in result.err
    assert run(f"predict m.json t.csv {flags}").out.split() == ["prediction", *"00111"]


def test_the_report_holds_the_rules(run, loans):
    run(f"fit margin loans.csv {QUICK['margin']} --report page.html")
    assert "net income" in Path("page.html").read_text(encoding="utf-8")


def test_blanks_and_new_categories_in_a_file(run):
    rows = ["F,yes,a,hit", "F,,b,hit", "F,no,c,hit", "M,yes,a,miss", "M,?,b,miss", "M,no,c,miss"]
    Path("t.csv").write_text("\n".join(["sex,member,town,y", *rows]))
    out = run("fit margin t.csv --nu 0.5 --max-degree 1 --save m.json").out
    assert "sex = F" in out and "not sex" not in out
    Path("new.csv").write_text("sex,member,town\nF,,z\nM,,z\n")
    assert run("predict m.json new.csv").out.split() == ["prediction", "hit", "miss"]


def test_an_identifier_is_named_and_not_needed_later(run, loans):
    loans.rename_axis("id").to_csv("t.csv")
    with pytest.warns(lpmodels.ModelWarning, match="identifier.*'id'"):
        lpmodels.save(lpmodels.LADClassifier(nu=0.5).fit(*split("t.csv")), "m.json")
    assert run("predict m.json loans.csv").out == run("predict m.json t.csv").out


def split(path):
    table = lpmodels.read_table(path)
    return table.iloc[:, :-1], table.iloc[:, -1]


def test_points_are_the_totals_of_the_card(run, loans):
    run("fit classifier loans.csv --penalty 1 --max-degree 1 --save fitted.json")
    run("round fitted.json card.json --for-class no")
    scored = pd.read_csv(
        io.StringIO(run("predict card.json loans.csv --points --probabilities").out)
    )
    assert scored.points.dtype == int and scored.points.nunique() > 2
    odds = scored["P(yes)"] / scored["P(no)"]
    assert np.allclose(scored.points, 600 + 20 * np.log2(odds / 50))
    said = run("cutoffs card.json loans.csv").err
    assert "The event is no. A total is accepted if it is the cut or higher." in said
    run("fit regressor loans.csv --drop repaid --penalty 1 --max-degree 1 --save years.json")
    assert "--points needs" in run("predict years.json loans.csv --points", code=2).err


@pytest.mark.filterwarnings("always")
def test_a_warning_is_printed_once(run, loans):
    loans.assign(town=loans.repaid.map({"yes": "Ayr", "no": "Ely"})).to_csv("old.csv", index=False)
    loans.assign(town="Rye").to_csv("new.csv", index=False)
    run("fit classifier old.csv --target repaid --penalty 1 --max-degree 1 --save model.json")
    assert run("predict model.json new.csv --probabilities --reasons").err.count("Rye") == 1
