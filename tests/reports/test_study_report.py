import base64
import hashlib
import html
import io
import re

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from scipy import stats

from lpmodels.reports.study.figures import draw_profile
from lpmodels.reports.study.ledger import outcomes
from lpmodels.reports.study.notes import differences
from lpmodels.reports.study.report import write_study_report
from lpmodels.reports.study.runs import comparable, judged
from lpmodels.reports.study.scores import predictions
from lpmodels.reports.study.statistics import charged, p_value, performance_ratios
from lpmodels.reports.study.tables import Table
from lpmodels.reports.study.times import comparison


def run(method="a", instance="i", **cells):
    usual = {"problem": "lar", "data": "d", "status": "optimal", "sense": "min", "objective": 5.0}
    usual |= {"solve_seconds": 1.0, "time_limit": 15, "feasible": True, "flag": ""}
    return usual | {"method": method, "instance": instance} | cells


def runs(*rows):
    return judged(pd.DataFrame(rows))


ROUNDS = pd.DataFrame(
    [["007", 1, 0.5, 9, -np.inf], ["007", 2, 1.5, 6, 3], ["007", 3, 2, 5, 5], ["8", 1, 9, 5, 4]],
    columns=["run", "round", "seconds", "objective", "bound"],
)


def compared(frame):
    return {item.name: item for group in comparable(frame) for item in comparison(*group, ROUNDS)}


def scored(score="error_rate", **data):
    rows = [
        run(method, problem=method, data=name, fold=fold, **{score: value})
        for name, methods in data.items()
        for method, values in methods.items()
        for fold, value in enumerate(values)
    ]
    return [table.rows[1:] for table in predictions(runs(*rows))]


@pytest.mark.parametrize(("sense", "sign"), [("min", 1), ("max", -1)])
def test_only_unflagged_proofs_are_solved(sense, sign):
    cases = [
        ("solved", 5, {}),
        ("local match", 5 + 1e-7, {"status": "locally_optimal"}),
        ("unproved", 6, {"status": "locally_optimal"}),
        ("unproved", 5, {"status": "feasible"}),
        ("flagged", 1, {"flag": "infeasible"}),
        ("flagged", 1, {"feasible": "False"}),
        ("flagged", 7, {"flag": "not_best"}),
        ("limit", 5, {"status": "time_limit"}),
        ("failed", np.nan, {"status": "crashed", "sense": ""}),
    ]
    frame = runs(*(run(sense=sense, objective=sign * value) | rest for _, value, rest in cases))
    assert list(frame["outcome"]) == [case[0] for case in cases]
    assert set(frame["best"]) == {sign * 5}
    assert next(outcomes(frame)).rows[1] == ["lar", "a", "9", "1", "1", "2", "3", "1", "1"]


RACE = [
    run("a", "i", solve_seconds=1, rows=10, sample=10),
    run("a", "j", solve_seconds=7, rows=20, sample=20),
    run("b", "i", solve_seconds=3, rows=10, sample=10),
    run("b", "j", solve_seconds=0.1, sample=20, objective=6, flag="not_best", time_limit=2),
]


def test_means_charge_failures_and_misses_are_counted():
    items = compared(runs(*RACE))
    assert list(items["lar-means"].shown.iloc[:, 3]) == pytest.approx([3, 7])  # √(2·8), √(4·16)
    assert items["lar-misses"].rows[2] == ["b", "2", "1", "0", "50", "0.1667"]
    assert items["lar-solve-seconds"].rows[2] == ["d", "b", "3.000", "0.100 (1 unsolved)"]
    ax = Figure().add_subplot()
    items["lar-rows-1"].draw(ax)
    assert ax.lines[1].get_xydata().tolist() == [[10, 3], [20, 0.1]]
    killed = runs(*RACE[:3], RACE[3] | {"status": "killed_time", "flag": ""})
    compared(killed)["lar-rows-1"].draw(ax)
    assert ax.lines[3].get_xydata().tolist() == [[10, 3], [20, 15]]


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        (["infeasible", "time_limit"], ["solved", "limit"]),
        (["unbounded", "feasible"], ["solved", "unproved"]),
        (["infeasible", "infeasible_or_unbounded"], ["solved", "unproved"]),
        (["infeasible", "feasible"], ["unproved", "unproved"]),
        (["unbounded", "optimal"], ["unproved", "solved"]),
        (["infeasible", "unbounded"], ["unproved", "unproved"]),
    ],
)
def test_a_claim_of_no_optimum_is_solved_unless_denied(claims, expected):
    points = {"feasible": 5, "optimal": 5}
    frame = runs(*(run(claim, status=claim, objective=points.get(claim)) for claim in claims))
    assert list(frame["outcome"]) == expected


def test_an_infeasible_instance_costs_its_own_time():
    none = {"status": "infeasible", "objective": None}
    items = compared(
        runs(*RACE[::2], run("a", "k", **none), run("b", "k", solve_seconds=3, **none))
    )
    assert [row[1:4] for row in items["lar-means"].rows[1:]] == [["2", "2", "1"], ["2", "2", "3"]]
    assert items["lar-instances"].rows[2] == ["d k", "infeasible", "1.000", "3.000"]
    ax = Figure().add_subplot()
    items["lar-profile"].draw(ax)
    assert [line.get_ydata()[-1] for line in ax.lines] == [1, 1]
    assert runs(run(known=5, **none))["outcome"][0] == "unproved"


def test_solved_is_stated_with_its_gap():
    loose = run("b", objective=5.2, gap=0.05, final_gap=0.04)
    frame = runs(run(gap=0.05, final_gap=0), loose, loose | {"method": "c", "objective": 5.3})
    items = compared(frame)
    for table in (next(outcomes(frame)), items["lar-means"]):
        assert r"gap of 5\%" in table.latex() and "optimal" not in table.latex()
    assert [row[2] for row in items["lar-misses"].rows[1:]] == ["0", "0", "1"]
    assert "gap of 0%" in next(outcomes(runs(run()))).note


def test_a_row_an_instance_with_the_spread_over_seeds():
    rows = [
        run(method, str(size), name=f"n={size}", data="", seed=seed, final_gap=0, nodes=size + seed)
        | {"solve_seconds": [1, 7][seed] if method == "a" else 3}
        for size in (20, 80, 30)
        for method in "ba"
        for seed in (0, 1)
    ]
    rows[-1] |= {"status": "feasible", "final_gap": 0.031, "nodes": 50}
    items = compared(runs(*rows))
    head, *body = items["lar-instances"].rows
    assert head[2:5] == ["b: time (s)", "b: gap (%)", "b: nodes"]
    assert [row[0] for row in body] == ["n=20", "n=80", "n=30"]
    assert body[2][5:] == ["4.000 ± 4.243 (1/2 unproved)", "3.10", "40"]
    steady, moved = items["lar-seeds"].shown.iloc[:, 1:].to_numpy()
    slowest = (8 * 8 * 16) ** (1 / 3) - 1
    assert steady == pytest.approx([3, 3, 3, 0, 1])
    assert moved == pytest.approx([3, 1, slowest, (slowest - 1) / 2**0.5, 15])
    assert "lar-solve-seconds" not in items


def test_latex_cuts_a_large_table_and_loses_no_cell():
    rows = [run(f"m{m}", f"i{i}", solve_seconds=100 * m + i) for m in range(5) for i in range(31)]
    text = compared(runs(*rows))["lar-instances"].latex()
    assert (text.count(r"\begin{table}"), text.count(r"\label")) == (4, 1)
    assert sorted(map(int, re.findall(r"(\d+)\.000", text))) == [r["solve_seconds"] for r in rows]


def test_rounds_logs_hardware_and_what_really_ran(tmp_path):
    name, costs = "<b>_1", {"rounds": 3, "master_seconds": 1.5, "pricing_seconds": 0.5}
    usual = {"name": name, "hardware": "Z80 <i>", "seconds": 2, "error_rate": 0.1}
    rows = [
        run(name, run="007", algorithm="simplex", loss="hinge", **usual, **costs),
        run("b", "j", run="9", loss="logistic", **usual),
    ]
    ROUNDS.to_csv(tmp_path / "rounds.csv", index=False)
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/007.log").touch()
    page = write_study_report(pd.DataFrame(rows), tmp_path, title="").read_text("utf-8")
    assert re.findall('href="(logs.*?)"', page) == ["logs/007.log"]
    assert name not in page and "Z80 &lt;i&gt;" in page and "differ in their loss" in page
    assert (tmp_path / "figures/lar-group-1-bound-1.pdf").exists()
    for table in ("solved", "lar-group-2-means", "lar-group-1-instances", "error-rate"):
        text = (tmp_path / f"tables/{table}.tex").read_text()
        assert "; one direct solve (b)" in text and "; logistic (b)" in text and name not in text

    items, ax = compared(runs(rows[0])), Figure().add_subplot()
    assert items["lar-rounds"].rows[1] == [name, "3", "1.500", "0.500"]
    items["lar-bound-1"].draw(ax)
    assert ax.lines[0].get_xydata()[1:].tolist() == [[1.5, 3], [2, 5]]
    assert differences(runs(rows[0], rows[0] | {"method": "c"}, run("old"))) == ""


def test_profile():
    frame = runs(*RACE, run("a", "k", status="error"), run("b", "k", status="error"))
    ax = Figure().add_subplot()
    draw_profile(performance_ratios(frame.assign(charged=charged(frame, "solve_seconds"))), ax)
    assert list(ax.lines[1].get_xdata()[:2]) == [1, 3]
    assert [list(3 * line.get_ydata()) for line in ax.lines] == [[2, 2, 2], [0, 1, 1]]


def test_times_compare_shared_instances_only():
    items = compared(runs(*RACE, run("a", "k", solve_seconds=9), run("b", "k", status="skipped")))
    assert items["lar-group-1-means"].rows[1][:4] == ["a", "2", "2", "3"]
    assert items["lar-group-2-means"].rows[1:] == [["a", "1", "1", "9", "1"]]


def test_p_value_against_scipy():
    a, b = np.random.default_rng(0).normal(size=(2, 10))
    plain = stats.ttest_rel(a, b)
    assert p_value(pd.Series(a - b), 1) == pytest.approx(plain.pvalue)
    corrected = abs(plain.statistic) / np.sqrt(1 + 10 / 4)
    assert p_value(pd.Series(a - b), 5) == pytest.approx(2 * stats.t.sf(corrected, 9))


@pytest.mark.parametrize(
    ("score", "points", "record"),
    [("error_rate", ["5.5", "3.5"], "2-0-1"), ("correlation", ["3.5", "5.5"], "0-2-1")],
)
def test_scores_use_shared_folds(score, points, record):
    table, wins = scored(
        score,
        x={"a": [0.1, 0.2, 0.3, 0.9], "b": [0.5, 0.61, 0.69]},
        y={"a": [0.1, 0.3], "b": [0.3, 0.1]},
        z={"a": [0.5, 0.5], "b": [1.0, 1.0]},
        alone={"a": [0.9]},
    )
    assert table[0] == ["x", "3", "0.2000 ± 0.1000", "0.6000 ± 0.0954"]
    assert table[3:] == [
        ["alone", "1", "0.9000", ""],
        ["Mean", "", "0.3000", "0.6000"],
        ["Borda count", "", *points],
    ]
    assert wins[0] == ["a", "", record]


def test_samples_and_attribute_subsets_are_not_pooled():
    rows = [run(sample=s, attributes=m, error_rate=0.1) for s in (0.5, None) for m in (3, 4)]
    names = [row[0] for row in next(predictions(runs(*rows))).rows[1:5]]
    assert names[1:3] == ["d, 4 attributes, sample 0.5", "d, 3 attributes"]


def test_text_stays_text_in_tables():
    text = r"=a|*b* <i> [c](d) \e $f_1$ 5% &amp;"
    table = Table("t", "T", pd.DataFrame({"name": [text]}))
    rendered = MarkdownIt().enable("table").render(table.markdown())
    assert re.findall("<td.*?>(.*)</td>", rendered) == [html.escape(text)]
    assert pd.read_csv(io.StringIO(table.csv()))["name"][0] == "'" + text
    assert r"\textbackslash{}e \$f\_1\$ 5\% \&amp; \\" in table.latex()


def test_page_and_files(tmp_path):
    name = r"_<script>$\bad$"
    rows = [row | {"method": name} if row["method"] == "b" else row for row in RACE]
    page = write_study_report(pd.DataFrame(rows), tmp_path, title=name).read_text("utf-8")
    assert "<script>" not in page and "not_best" in page
    figures = re.findall('src="data:image/svg.xml;base64,(.*?)"', page)
    assert len(figures) == page.count("src=") == 2
    assert html.escape(name) in base64.b64decode(figures[0]).decode()
    assert (tmp_path / "figures/lar-profile.pdf").read_bytes().startswith(b"%PDF")

    (tmp_path / "tables/mine.csv").write_text("mine")
    (tmp_path / "tables/flagged.tex").write_text("edited")
    write_study_report(pd.DataFrame(), tmp_path, title="")
    assert {path.name for path in tmp_path.glob("*/*")} == {"mine.csv", "flagged.tex"}


def test_manifest_of_version_1(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/old.md").write_text("old")
    digest = hashlib.sha256(b"old").hexdigest()
    (tmp_path / ".report-files").write_text(f"lpmodels report files 1\n{digest} tables/old.md\n")
    write_study_report(pd.DataFrame(), tmp_path, title="")
    assert not list(tmp_path.glob("tables/*"))


@pytest.mark.parametrize(
    ("rows", "tables"),
    [
        ([], set()),
        ([run(status="skipped", reason="no duals", objective="")], {"solved", "skipped"}),
        (
            [run(status="crashed", solve_seconds="", time_limit="")],
            {"solved", "failed", "lar-instances"},
        ),
        (
            [run(error_rate=0.1)],
            {"solved", "lar-means", "lar-instances", "lar-solve-seconds", "error-rate"},
        ),
    ],
)
def test_only_what_applies_is_shown(tmp_path, rows, tables):
    assert write_study_report(pd.DataFrame(rows), tmp_path / "new", title="T").exists()
    expected = {f"{name}.{end}" for name in tables for end in ("csv", "md", "tex")}
    assert {path.name for path in tmp_path.glob("new/*/*")} == expected


def test_bad_results_name_the_column():
    with pytest.raises(ValueError, match="instance"):
        judged(pd.DataFrame([run()]).drop(columns="instance"))
    with pytest.raises(ValueError, match="objective"):
        runs(run(objective="five"))
