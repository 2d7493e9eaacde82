import json
from pathlib import Path

import pandas as pd
import pytest

import lpmodels as lp

SITES = "site,rent,access\nHarbour,9,8\nMill,4,3\nPark,5,7\nQuay,8,2\n"
CLEAN = "better,worse,relation\nPark,Harbour,>\nHarbour,Quay,>\nHarbour,Mill,=\n"
FIT = "fit choquet-pairs sites.csv --pairs pairs.csv --margin 0.05 --directions rent=-1"


@pytest.fixture(autouse=True)
def files(run):
    Path("sites.csv").write_text(SITES)
    Path("pairs.csv").write_text(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Worse;Better;Relation\r\nharbour;PARK;\r\n;;\r\nQuay; Harbour ;\r\nMill;Harbour;=\r\n",
        "Minutes of the meeting\n\n" + CLEAN,
    ],
)
def test_pairs_as_people_type_them_give_the_fit_of_python(run, text):
    Path("pairs.csv").write_text(text, newline="")
    found = json.loads(run(f"{FIT} --json --save m.json").out)
    X = pd.read_csv("sites.csv", index_col=0)
    own = lp.ChoquetRanker(margin=0.05, directions={"rent": -1})
    own.fit(X, [("Park", "Harbour"), ("Harbour", "Quay"), ("Harbour", "Mill", "=")])
    assert found["shapley"] == pytest.approx(own.capacity_.shapley().to_dict())
    run("verify m.json sites.csv --pairs pairs.csv")
    assert run("predict m.json sites.csv --keep site").out.startswith("site,prediction")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("better,worse\nPark,Mill\nPark,Moon\n", "Row 3 of --pairs names 'Moon'"),
        ("better,worse\nPark,Park\n", "with itself"),
        ("better,worse,relation\nPark,Mill,<\n", "neither > nor ="),
        ("first,second\nPark,Mill\n", "needs a column 'better'"),
    ],
)
def test_a_fault_in_the_pairs_is_named(run, text, words):
    Path("pairs.csv").write_text(text)
    assert words in run(FIT, 2).err


def test_the_flags_go_with_the_ranker_alone(run):
    assert "--pairs FILE" in run("fit choquet-pairs sites.csv", 2).err
    assert "choquet-pairs only" in run("fit choquet-scores sites.csv --pairs pairs.csv", 2).err
    assert "it is the input" in run(f"{FIT} --save pairs.csv", 2).err


def test_the_report_names_the_rows(run):
    run(f"{FIT} --report r.html")
    assert "<td>Park</td>" in Path("r.html").read_text()


@pytest.mark.parametrize(
    "words",
    [
        "choquet-pairs sites.csv {} --pairs pairs.csv --margin 0.05 --directions rent=-1",
        "choquet-scores loans.csv {} --target years --drop repaid --penalty 0.1",
        "choquet-scores loans.csv {} --target years --drop repaid --penalty 0.1 --loss absolute",
    ],
)
@pytest.mark.usefixtures("loans")
def test_an_export_has_the_optimum_of_the_fit(run, words):
    run(f"export {words.format('m.lp')}")
    fitted = json.loads(run(f"fit {words.format('--json')}").out)
    assert lp.solve(lp.read_model("m.lp")).objective == pytest.approx(fitted["objective"], abs=1e-5)


def test_ranks_are_printed_and_reported_as_python_gives_them(run):
    found = json.loads(run(f"{FIT} --ranks --json --save m.json --report page.html").out)["ranks"]
    X, pairs = pd.read_csv("sites.csv", index_col=0), pd.read_csv("pairs.csv")
    own = lp.load("m.json").rank_ranges(X, training=(X, pairs))
    assert own.loc[["Park", "Mill", "Harbour"]].to_numpy().tolist() == [[1, 1], [2, 2], [2, 2]]
    assert [[row["best"], row["worst"]] for row in found["rows"]] == own.to_numpy().tolist()
    assert (found["tight"], found["questions"], found["notes"]) == (True, [], [])
    assert "nothing left to ask" in Path("page.html").read_text(encoding="utf-8")
    assert "choquet-pairs only" in run("fit choquet-scores sites.csv --ranks", 2).err


def test_statements_alone_are_fitted_verified_and_reported(run):
    line = "fit choquet-pairs sites.csv --pairs none --more-important rent,access"
    assert "whether more of 'rent' is better" in run(line, 2).err
    line += " --directions rent=-1 --directions access=1 --ranks --save m.json --report page.html"
    assert "Ask next" in run(line).out
    run("verify m.json sites.csv --pairs none")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "Ask next" in page
    assert "likelihood" not in page


def test_pairs_that_conflict_are_named_in_place_of_the_ranks(run):
    Path("pairs.csv").write_text(CLEAN + "Quay,Park,>\n")
    line = FIT.replace("--margin 0.05", "--penalty 0.01 --directions access=1")
    found = json.loads(run(f"{line} --ranks --json --report page.html").out)["ranks"]
    assert found["drop"] == [{"better": "Quay", "worse": "Park", "relation": ">"}]
    assert found["rows"] is None
    assert "<td>Quay</td><td>better</td><td>Park</td>" in Path("page.html").read_text("utf-8")
