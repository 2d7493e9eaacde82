import subprocess
import sys
from pathlib import Path

import pytest

import lpmodels


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "lpmodels", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "pyomo", "scipy", "sklearn", "numba"}
    assert "solvers" in done.stdout


def test_solvers_shows_versions_routes_and_abilities(run):
    lines = run("solvers").out.splitlines()
    assert {"version", "route", "duals", "nonlinear"} <= set(lines[0].split())
    highs = next(line for line in lines if line.startswith("highs"))
    assert lpmodels.available_solvers().loc["highs", "version"] in highs


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit margin absent.csv", "'absent.csv' is neither a file nor one of the data sets"),
        ("fit margin .", "neither a file"),
        ("fit margin slides --target klass", "'klass' is not among the columns"),
        ("fit margin slides --k 2", "--k does not apply to margin"),
        ("fit lar diabetes --C 1", "--C does not apply to lar"),
        ("fit choquistic slides --no-signed", "--signed does not apply to choquistic"),
        ("fit margin slides --max-degree two", "max_degree must be"),
        ("fit margin slides --C 10 --nu 0.5", "nu"),
        ("fit margin slides --solver nope", "Unknown solver 'nope'"),
        ("fit margin slides --solver-options presolve", "takes NAME=VALUE"),
        ("fit choquistic slides --solver highs", "ipopt"),
        ("fit lar slides", "number"),
        ("fit margin slides --penalty 1", "use classifier"),
        ("fit margin slides --loss hamming", "use classifier"),
        ("export margin slides m.nl --points 3", "use classifier"),
        ("fit lar diabetes --quantile 0.9", "use regressor"),
        ("export pricing diabetes m.lp --master lar --loss huber", "use regressor"),
        ("fit margin slides --certificate", "Give --save"),
        ("fit choquistic slides --certificate --save m.json", "does not apply to choquistic"),
        ("export margin slides m.lp --threshold zero", "no exported model holds"),
        ("export choquet-scores diabetes m.lp --time-limit 5", "--time-limit does not apply"),
        ("export choquistic slides m.nl --solver ipopt", "--solver does not apply"),
        ("export choquistic diabetes m.nl", "'progression' has 214 classes"),
        ("export margin slides m.lp --master lar", "--master applies to pricing only"),
        ("export pricing slides m.lp --form convex", "form must be one of"),
    ],
)
def test_bad_input_exits_2_with_one_message(line, cause, run):
    result = run(line, code=2)
    assert result.out == ""
    assert result.err.startswith("Error: ") and result.err.count("\n") == 1
    assert cause in result.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "Cannot read table.csv"),
        (b"a,b\n1,2\n1,2,3,4\n", "Row 3"),
        ("größe,b\n1,2\n".encode("latin-1"), "UTF-8"),
        (b"a:b\n1:2\n", "one column only"),
        (b"a,b\n", "at least one row"),
        (b"a,b\n1,x\n2,x\n", "one class"),
    ],
)
def test_a_bad_file_exits_2(content, cause, run):
    Path("table.csv").write_bytes(content)
    assert cause in run("fit margin table.csv", code=2).err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit lar slides --export m.txt", ".lp or .mps or .nl"),
        ("fit margin slides --export absent/m.lp", "no folder absent"),
        ("fit margin slides --export folder.lp", "is a folder"),
        ("fit choquistic slides --export m.lp", "nonlinear"),
        ("fit classifier slides --export m.lp", "nonlinear logistic"),
        ("export classifier slides m.mps", "nonlinear logistic"),
        ("export pricing slides absent/m.lp", "no folder absent"),
        ("fit margin slides --save absent/m.json", "no folder absent"),
        ("fit margin slides --report folder.lp", "is a folder"),
        ("fit margin loans.csv --save ./loans.csv", "it is the input"),
        ("fit margin slides --save out --report out", "twice"),
        ("fit margin loans.csv --target debt --export m.lp", "10 classes"),
    ],
)
def test_a_hopeless_output_is_refused_before_the_fit(line, cause, run, loans, monkeypatch):
    Path("folder.lp").mkdir()
    for estimator in (lpmodels.LADClassifier, lpmodels.ChoquisticClassifier):
        monkeypatch.setattr(estimator, "fit", lambda *_: pytest.fail("fitted first"))
    assert cause in run(line, code=2).err


def test_a_solver_failure_exits_1(run, monkeypatch):
    def crash(*_, groups):
        raise lpmodels.SolverError("highs crashed.")

    monkeypatch.setattr(lpmodels.LADClassifier, "fit", crash)
    assert run("fit margin slides", code=1).err == "Error: highs crashed.\n"
