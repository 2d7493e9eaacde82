import subprocess
import sys

import pytest

import lpmodels

LP = "max\n obj: x + 2 y\nst\n c1: x + y <= 4.5\ngeneral\n y\nend\n"


def test_solve_prints_the_result_and_the_point(run, tmp_path):
    (tmp_path / "a.lp").write_text(LP)
    done = run("solve a.lp --solver highs --gap 0 --seed 3 --values --log")
    assert done.out.startswith("solver: highs")
    assert "status: optimal\nobjective: 8.5\nbound: 8.5\n" in done.out
    assert done.out.endswith("\nx 0.5\ny 4\n")
    assert "HiGHS" in done.err
    assert "no_such" in run("solve a.lp --solver-options no_such=1", code=2).err


def test_a_damaged_file_is_bad_input(run, tmp_path):
    (tmp_path / "a.lp").write_text(LP[:-4])
    assert "Cannot read a.lp" in run("solve a.lp", code=2).err


@pytest.mark.slow
def test_branch_and_price_shows_its_progress_and_takes_blocks(run):
    model = lpmodels.random_assignment(3, 9)
    lpmodels.export(model, "a.lp")
    lpmodels.decompose(model, [model.within[0]]).write("one.dec")
    optimum = round(lpmodels.solve(model, "highs").objective)
    for flag, blocks in (("", "3 blocks, found"), ("--blocks one.dec", "1 block, read")):
        done = run(f"solve a.lp --solver branch-and-price {flag}")
        assert f"status: optimal\nobjective: {optimum}\n" in done.out and "nodes: " in done.out
        assert done.err.startswith(blocks) and done.err.endswith("0.00%\n")
    assert "branch-and-price" in run("solve a.lp --blocks one.dec", code=2).err


def test_ctrl_c_prints_what_branch_and_price_has(run, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    lpmodels.export(lpmodels.random_assignment(3, 9), "a.lp")
    monkeypatch.setattr("lpmodels.solvers.generation.rounds.Progress.record", interrupted)
    assert "status: interrupted" in run("solve a.lp --solver branch-and-price", code=130).out


@pytest.mark.slow
def test_the_log_reaches_a_real_standard_error_once(tmp_path):
    (tmp_path / "a.lp").write_text(LP)
    command = [sys.executable, "-c", "from lpmodels.cli import main; main()", "solve"]
    done = subprocess.run(
        [*command, tmp_path / "a.lp", "--log"], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr.count("Coefficient ranges")) == (0, 1)
    assert done.stdout.startswith("solver: highs")
