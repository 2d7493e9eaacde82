"""What a saved model remembers, and the commands that read it."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import lpmodels as lp

QUICK = "--penalty 1 --max-degree 1"


@pytest.fixture
def german(run):
    """A file whose target is not last, with decimal commas, days first and a word for missing."""
    days = range(1, 29)
    table = {
        "day": [f"{day:02}.03.2024" for day in days],
        "spend": [day % 7 + day / 8 for day in days],
        "dose": [None if day == 5 else day % 7 + 0.5 for day in days],
        "group": [f"x{day % 2}" for day in days],
    }
    pd.DataFrame(table).to_csv("train.csv", sep=";", decimal=",", na_rep="k.A.", index=False)
    return run(f"fit lar train.csv --target spend --missing k.A. {QUICK} --save model.json")


def test_show_prints_what_fit_did(run, german):
    assert run("show model.json").out == german.out
    assert json.loads(run("show model.json --json").out)["target"] == "spend"


def test_verify_needs_no_flags(run, german):
    assert "confirmed  optimality" in run("verify model.json train.csv").out


def test_a_doubtful_row_is_read_as_in_training(run, german):
    Path("new.csv").write_text("day;dose;group\n02.03.2024;1,500;x0\n04.03.2024;k.A.;x0\n")
    rows = {"day": ["2024-03-02", "2024-03-04"], "dose": [1.5, None], "group": "x0"}
    result = run("predict model.json new.csv")
    expected = lp.load("model.json").predict(pd.DataFrame(rows))
    assert pd.read_csv(io.StringIO(result.out)).prediction.tolist() == pytest.approx(expected)
    assert "the day comes first" in result.err and "',' is the decimal mark" in result.err


def test_saving_again_keeps_the_source(german):
    lp.save(lp.load("model.json"), "again.json")
    assert Path("again.json").read_text() == Path("model.json").read_text()


def test_the_duals_are_saved_only_if_asked_for(run, loans):
    for flag, kept in [("", False), ("--certificate", True)]:
        run(f"fit classifier loans.csv {QUICK} --save model.json {flag}")
        assert ('"duals": [' in Path("model.json").read_text()) == kept
        assert "confirmed  optimality" in run("verify model.json loans.csv").out


def test_reasons_do_not_share_a_name_with_kept_columns(run, loans):
    run("fit choquistic loans.csv --penalty 1 --save model.json")
    header = run("predict model.json loans.csv --keep debt,years --explain").out.splitlines()[0]
    assert header.startswith("debt,years,prediction,score(net income),score(debt),")
    assert "two columns" in run("predict model.json loans.csv --keep debt,debt", code=2).err


def test_every_excluded_column_stays_out(run, loans):
    out = run(f"fit classifier loans.csv {QUICK} --exclude debt --exclude years").out
    out, restrictions = out.split("fitted with")
    assert "exclude (debt, years)" in restrictions
    assert "net income" in out and "debt" not in out and "years" not in out


def test_fit_and_export_write_one_master(run, loans):
    run("fit margin loans.csv --max-degree 1 --export a.lp")
    run("export margin loans.csv b.lp --max-degree 1")
    assert Path("a.lp").read_text() == Path("b.lp").read_text()


def test_a_study_that_cannot_run_says_why(run):
    grid = '[[grid]]\nproblem = "lar"\ndata = "diabetes"\nrows = 10000\n'
    Path("study.toml").write_text(grid)
    assert "fewer than 10000" in run("study study.toml --out out", code=2).err


def test_version(run):
    assert run("--version").out == f"lpmodels {lp.__version__}\n"


def test_a_study_says_how_to_name_a_file(run, loans):
    Path("study.toml").write_text('[[grid]]\nproblem = "margin"\ndata = "loans.csv"\n')
    assert '{ file = "loans.csv" }' in run("study study.toml --out out", code=2).err


@pytest.mark.parametrize("model", ["choquistic", "margin"])
def test_format_1_with_a_source_opens_whole(run, german, model):
    """The samples are of train.csv, with group as the target and most parameters given."""
    sample = Path(__file__).parent / "saved" / f"{model}-v1.json"
    assert "confirmed  optimality" in run(f"verify '{sample}' train.csv").out
    lp.save(lp.load(sample), "again.json")
    again, stored = (json.loads(Path(path).read_text()) for path in ("again.json", sample))
    assert again["source"] == stored["source"] | {"event": None}
    renamed = {"monotone": "directions"}
    for name, value in stored["parameters"].items():
        if value not in ("auto", None):  # which the upgrade spells out
            assert again["parameters"][renamed.get(name, name)] == value


def test_a_scorecard_and_reasons(run):
    X = pd.DataFrame({"a": [0, 1, 2, 3] * 10, "b": [0, 1, 1, 0, 1] * 8})
    model = lp.LADClassifier(penalty=1, max_degree=1).fit(X, 1 * (X.a + X.b > 2))
    lp.save(model, "model.json")
    X.to_csv("new.csv", index=False)
    card = model.scorecard(pdo=20, for_class=0)
    assert run("show model.json --scorecard --pdo 20 --for-class 0").out.strip() == str(card)
    printed = pd.read_csv(io.StringIO(run("predict model.json new.csv --reasons --adverse 0").out))
    expected = model.reasons(X, adverse=0)
    pd.testing.assert_frame_equal(printed.iloc[:, 1:], expected, check_dtype=False)
