"""Damaged study files and stored runs work, or are refused with the place of the damage."""

import copy
import datetime
import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest

import lpmodels as lp
from lpmodels.reports.study.report import write_study_report
from lpmodels.studies import study
from lpmodels.studies.plan import plan_study

pytestmark = pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning", "ignore:The least pop")
CASES = int(os.environ.get("LPMODELS_CASES", 60))
SAMPLE = Path(__file__).parent / "format1"
JSON_JUNK = [None, -1, 0, 1, 2, 0.5, 10**9, 10**30, 10**400, 1e308, -1e308, True, "", "x", "none"]
JSON_JUNK += [float("nan"), float("inf"), "auto", "\ud800", "\0", [], {}, [[1]], {"a": [None]}]
JUNK = [*JSON_JUNK, "~nobody-here/a.csv", datetime.date(2024, 1, 2), range(10**12), {1: 2, "a": 3}]
PLACED = re.compile(
    r"  (grid( \d+)?|title|version|time_limit|memory_limit|gap|.*: unknown key|Keys.*)"
)
GENERATED = {"generate": "monotone", "rows": 20, "attributes": 3, "seed": 1}
FILE = {"file": "t.csv", "target": "y", "drop": ["c"], "above": 3, "label": "mine"}
FILE["read"] = {"separator": ",", "header": 1, "missing": ["?"], "sheet": None}
FILE["read"]["encoding"] = "utf-8"
GRIDS = {
    "choquistic": {
        "data": [GENERATED],
        "solver": ["newton", {"name": "highs", "options": {"presolve": "off"}, "label": "bare"}],
        "pricing": "bnb",
        "parameters": {"constraints": ["ai", "aii"], "k": 2, "penalty": 0.1, "form": "paper"},
    },
    "margin": {
        "data": ["slides", FILE],
        "pricing": ["bnb", "highs"],
        "parameters": {"nu": [0.2, 0.5], "max_cuts": "none", "class_weight": "balanced"},
    },
    "lar": {
        "data": FILE,
        "attributes": [["a", "b"], 1],
        "parameters": {"loss": "quantile", "quantile": 0.3, "signed": True, "max_degree": 2},
    },
    "pricing": {
        "data": GENERATED,
        "parameters": {"master": ["margin", "lar"], "round": 1, "C": 2, "sign": -1},
    },
    "builder": {"builder": "mine.py:build", "parameters": {"size": [1, 2]}, "equivalent": ["size"]},
    "choquet-scores": {"data": FILE, "parameters": {"loss": "absolute", "scale": "learned"}},
    "choquet-pairs": {"data": FILE, "like_for_like": True, "parameters": {"margin": 0.01}},
    "column_generation": {"builder": "mine.py:build", "integer": True, "gap": 0.01},
    "file": {"files": ["*.lp"], "known": "m.solu", "solver": ["highs", "cbc"], "gap": 0.01},
    "estimator": {
        "data": GENERATED,
        "estimator": "sklearn.svm:SVC",
        "parameters": {"C": [1, 2], "kernel": "rbf"},
    },
}
TOML = """title = "All kinds"
time_limit = 60

[[grid]]
problem = ["classifier", "lar"]
data = ["slides", { file = "t.csv", target = "y", read = { header = 1 } }]
rows = [0.5, 4]
parameters = { penalty = [0.1, 1e3], max_cuts = "none" }

[[grid]]
problem = "choquistic"
data = { generate = "monotone", rows = 20, attributes = 3 }
solver = { name = "newton", label = "é" }
folds = 2
seeds = [0, 1]
[grid.parameters]
k = 2
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    lines = "".join(f"{i % 3},{i % 2},t{i},{i}\n" for i in range(9))
    (tmp_path / "t.csv").write_text("a,b,c,y\n" + lines)
    (tmp_path / "mine.py").write_text("def build(*table, size=0): ...")
    (tmp_path / "m.lp").write_text("min\n x\nst\n c: x >= 1\nend\n")
    (tmp_path / "m.solu").write_text("=opt= m 1\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def damaged(whole, junk, rng):
    """A copy with one entry replaced, dropped, repeated or renamed, at any depth."""

    def places(node):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    document = copy.deepcopy(whole)
    (node, key), draw = rng.choice(list(places(document))), rng.random()
    if draw < 0.1:
        del node[key]
    elif draw < 0.2 and isinstance(node, list):
        node.append(node[key])
    elif draw < 0.2:
        node[rng.choice(["name", "seed", "data", "solver", "gap", "", 1])] = node.pop(key)
    else:
        node[key] = rng.choice(junk)
    return document


def garbled(content, rng):
    """A few bytes lost, repeated or replaced, or the end cut off."""
    start = rng.randrange(len(content))
    end = start + rng.choice([0, 1, 1, 1, 5, 30, len(content)])
    junk = [b"", b"\xff", b"9" * 6, b"9" * 5000, b"[" * 5000, b".a" * 1500, content[start:end] * 2]
    junk += [bytes([byte]) for byte in b"\0\n\"'[]{}=,.-#e05 "]
    return content[:start] + rng.choice(junk) + content[end:]


def is_refused(given):
    try:
        assert plan_study(given)[1]
    except ValueError as error:
        first, *others = str(error).splitlines()
        assert first.startswith(("The study", str(given))), first
        assert not others or PLACED.match(others[0]), others
        return True
    return False


@pytest.mark.slow
@pytest.mark.parametrize("problem", GRIDS)
@pytest.mark.usefixtures("folder")
def test_a_damaged_dict(problem):
    grid = {"problem": problem, "seeds": [0, 1], "label": "L", "time_limit": 5} | GRIDS[problem]
    grid |= {"rows": [1.0, 5], "folds": 2} if "data" in grid else {}
    whole, rng = {"version": 1, "title": "T", "memory_limit": 900, "grid": [grid]}, random.Random(0)
    assert not is_refused(whole)
    assert sum(is_refused(damaged(whole, JUNK, rng)) for _ in range(CASES)) > CASES / 3


def test_damaged_toml(folder):
    file, rng, refused = folder / "study.toml", random.Random(0), 0
    file.write_text(TOML, encoding="utf-8")
    assert not is_refused(file)
    for _ in range(CASES):
        file.write_bytes(garbled(TOML.encode(), rng))
        refused += is_refused(file)
    assert refused > CASES / 3


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ({"seeds": range(10**30)}, "grid 1: seeds: the range makes"),
        ({"data": GENERATED | {"rows": 10**9}}, "generates 3,000,000,000 cells"),
        ({"data": {"generate": "monotone", "rows": 10**6, "attributes": 50}}, "150,000,000 cells"),
        ({"data": GENERATED | {"rows": 10**4}, "folds": 10**4}, "folds take 300,000,000 cells"),
        ({"data": {"file": "~nobody-here/a.csv"}}, "grid 1: data '~nobody-here"),
        ({"parameters": {"class_weight": {1: 2, "a": 3}}}, "grid 1: parameters: the results"),
        ({"parameters": {"C": 10**400}}, "grid 1: parameters: .* 64 bits"),
        ({"label": "\ud800"}, "grid 1: label"),
        ({"time_limit": 1e308}, "grid 1: time_limit"),
        ({"problem": "builder", "builder": "quits.py:build"}, "does not load: SystemExit"),
    ],
)
def test_kinds_of_mistake(folder, grid, words):
    (folder / "quits.py").write_text("raise SystemExit")
    with pytest.raises(ValueError, match=words):
        plan_study({"grid": {"problem": "margin", "data": "slides", "seeds": [0, 1, 2]} | grid})


@pytest.mark.parametrize(("version", "runs"), [("format1", 2), ("format2", 1)])
@pytest.mark.slow
def test_a_damaged_run(version, runs, tmp_path, monkeypatch):
    monkeypatch.setattr(study, "write_study_report", write_study_report)
    out = Path(shutil.copytree(SAMPLE.with_name(version), tmp_path / "out"))
    rng, refused = random.Random(0), 0
    file = max(out.glob("runs/*.json"), key=lambda path: b"optimal" in path.read_bytes())
    whole = file.read_bytes()
    for _ in range(CASES // 3):
        entries = json.dumps(damaged(json.loads(whole), JSON_JUNK, rng)).encode()
        file.write_bytes(entries if rng.random() < 0.7 else garbled(whole, rng))
        try:
            assert len(lp.run_study(out / "study.toml", out)) == runs
        except ValueError as error:
            assert str(error).startswith(str(file))
            refused += 1
    assert refused > CASES / 10


def test_a_damaged_list_of_report_files_costs_no_file_of_the_user(tmp_path):
    results, rng = lp.read_table(SAMPLE / "results.csv"), random.Random(0)
    write_study_report(results, tmp_path, title="")
    manifest, tables = tmp_path / ".report-files", set(tmp_path.glob("tables/*"))
    whole, mine = manifest.read_bytes(), tmp_path / "tables/solved.cs"
    mine.write_text("mine")
    for _ in range(CASES // 10):
        manifest.write_bytes(b"\xff" * rng.randrange(2) + garbled(whole, rng))
        write_study_report(results, tmp_path, title="")
        assert set(tmp_path.glob("tables/*")) == {mine, *tables}
        assert manifest.read_bytes() == whole
