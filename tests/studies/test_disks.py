"""A full or read-only disk, and the temporary files of runs that are killed."""

import errno
import itertools
import math
import os
import shutil
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import lpmodels as lp
from lpmodels.reports.study.report import write_study_report
from lpmodels.studies import study


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return folder


def files(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def fill_disk(patch, room):
    """After ``room`` files, none gets onto the disk. It returns the count of files."""
    written = itertools.count()

    def fsync(_):
        if next(written) >= room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    patch.setattr(os, "fsync", fsync)
    return written


@pytest.mark.usefixtures("warm")
@pytest.mark.slow
def test_a_disk_that_fills_at_any_file_damages_none(tmp_path, knapsack, monkeypatch):
    def run(folder, **parameters):
        grid = knapsack.grid(**parameters)
        return lp.run_study({"grid": grid}, folder, export=folder / "instances")

    monkeypatch.setattr(study, "write_study_report", write_study_report)
    run(tmp_path / "first", room=3, trouble=[None, "raise"])
    before = files(tmp_path / "first")
    assert "tables/failed.csv" in before
    with monkeypatch.context() as patch:
        total = fill_disk(patch, math.inf)
        run(Path(shutil.copytree(tmp_path / "first", tmp_path / "whole")), room=7)
    for room in [*range(7), next(total) - 2]:
        out = Path(shutil.copytree(tmp_path / "first", tmp_path / str(room)))
        with monkeypatch.context() as patch, pytest.raises(OSError, match="No space") as caught:
            fill_disk(patch, room)
            run(out, room=7)
        after, failed = files(out), Path(caught.value.filename).relative_to(out).as_posix()
        assert before.keys() <= after.keys() and all(after.values())
        assert not any(name.endswith(".tmp") for name in after)
        assert after.get(failed) == before.get(failed) or failed == "results.csv"
        assert after["report.html"] == before["report.html"]
    assert failed == "report.html"
    calls = len(knapsack.calls())
    assert list(run(out, room=7)["objective"]) == [9]
    assert len(knapsack.calls()) == calls + 1  # for the export alone
    assert not list(out.glob("tables/failed.*"))


@pytest.mark.slow
def test_a_full_disk_leaves_no_process(tmp_path, knapsack, temporary, monkeypatch):
    (tmp_path / "hold7").touch()
    others = set(psutil.Process().children())
    fill_disk(monkeypatch, 0)
    with pytest.raises(OSError, match="No space"):
        lp.run_study({"grid": knapsack.grid(room=[3, 7])}, tmp_path / "out")
    assert set(psutil.Process().children()) <= others
    assert not files(tmp_path / "out") and not list(temporary.iterdir())


@pytest.mark.parametrize("locked", ["out", "runs", "instances"])
def test_a_read_only_folder_is_refused_before_any_run(tmp_path, knapsack, monkeypatch, locked):
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != locked)
    with pytest.raises(OSError, match=f"read-only: .*{locked}"):
        lp.run_study(
            {"grid": knapsack.grid(room=3)}, tmp_path / "out", export=tmp_path / "instances"
        )
    assert not knapsack.calls()


@pytest.mark.usefixtures("warm")
def test_a_run_that_met_a_full_disk_is_tried_again(tmp_path, knapsack):
    (tmp_path / "full").touch()
    given = {"grid": knapsack.grid(room=7)}
    assert "No space" in lp.run_study(given, tmp_path)["reason"][0]
    (tmp_path / "full").unlink()
    assert list(lp.run_study(given, tmp_path)["objective"]) == [9]


@pytest.mark.usefixtures("warm")
def test_a_full_disk_in_the_worker_spares_the_earlier_export(tmp_path, knapsack):
    given, instances = {"grid": knapsack.grid(room=7)}, tmp_path / "instances"
    lp.run_study(given, tmp_path, export=instances)
    before = files(instances)
    (tmp_path / "full").touch()
    with pytest.raises(OSError, match=r"cannot be exported.*No space"):
        lp.run_study(given, tmp_path, export=instances)
    assert files(instances) == before


@pytest.mark.skipif(os.name == "nt", reason="the solver is a script")
@pytest.mark.slow
def test_a_killed_run_leaves_no_solver_and_no_scratch_folder(tmp_path, knapsack, temporary, ended):
    troubles = {
        "killed_time": "os.kill(os.getppid(), signal.SIGSTOP)",
        "killed_memory": "held = b'x' * 2**20 * 600",
        "crashed": "time.sleep(0.5); os.kill(os.getppid(), signal.SIGKILL)",
    }
    grids = []
    for status, trouble in troubles.items():
        script = tmp_path / status
        script.write_text(
            f"#!{sys.executable}\nimport os, signal, sys, time\n"
            "if '--version' in sys.argv: sys.exit(print('GLPK 5.0'))\n"
            "open(sys.argv[0] + '.txt', 'w').write(f'{os.getpid()} {os.getcwd()} {sys.argv}')\n"
            f"{trouble}\ntime.sleep(120)"
        )
        script.chmod(0o755)
        solver = {"name": "glpk", "options": {"executable": str(script)}}
        limit = 1 if status == "killed_time" else 60
        grids.append(knapsack.grid(room=7) | {"solver": solver, "time_limit": limit})
    results = lp.run_study({"memory_limit": 750, "grid": grids}, tmp_path, jobs=3)
    assert list(results["status"]) == list(troubles), list(results["reason"])
    for status in troubles:
        pid, places = (tmp_path / f"{status}.txt").read_text().split(maxsplit=1)
        assert str(temporary) in places
        ended(int(pid))
    assert not list(temporary.iterdir())
