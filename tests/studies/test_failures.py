import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import psutil
import pytest

import lpmodels as lp
from lpmodels.cli import main


@pytest.mark.usefixtures("warm")
@pytest.mark.slow
def test_a_failure_costs_its_own_row(tmp_path, knapsack, ended):
    grids = [
        knapsack.grid(room=7, trouble=["raise", "crash"]),
        knapsack.grid(room=7, trouble="hang") | {"time_limit": 0.1},
        knapsack.grid(room=7, trouble=["hog", None]),
    ]
    study = {"memory_limit": 750, "grid": grids}
    results = lp.run_study(study, tmp_path, jobs=2)
    assert list(results["status"]) == [
        "error",
        "crashed",
        "killed_time",
        "killed_memory",
        "optimal",
    ]
    assert "no such item" in results["reason"][0] and "exit code 7" in results["reason"][1]
    assert results["objective"][4] == 9
    assert {call.threads for call in knapsack.calls()} == {1}
    ended(int((tmp_path / "child.txt").read_text()))
    pd.testing.assert_frame_equal(lp.run_study(study, tmp_path), results)
    assert len(knapsack.calls()) == 5


@pytest.mark.usefixtures("warm")
@pytest.mark.slow
def test_a_killed_study_loses_no_row_and_repeats_none(tmp_path, knapsack, until, ended, capfd):
    (tmp_path / "study.toml").write_text(
        '[[grid]]\nproblem = "builder"\nbuilder = "mine.py:knapsack"\n'
        f"parameters = {{ room = [3, 7, 8, 12], folder = {json.dumps(str(tmp_path))} }}"
    )
    out, hold = tmp_path / "out", tmp_path / "hold8"
    arguments = ["study", str(tmp_path / "study.toml"), "--out", str(out)]
    hold.touch()
    command = [sys.executable, "-m", "lpmodels", *arguments]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        try:
            until(lambda: len(knapsack.calls()) == 3 and len(list(out.glob("runs/*.json"))) == 2)
            assert list(tmp_path.glob("lpmodels-*"))
        finally:
            process.kill()
    ended(knapsack.calls()[-1].pid)
    assert not list(tmp_path.glob("lpmodels-*"))
    hold.unlink()
    with pytest.raises(SystemExit, match="0"):
        main(arguments)
    assert "4 runs: 4 optimal. 0 flagged." in capfd.readouterr().out
    assert [call.room for call in knapsack.calls()] == [3, 7, 8, 8, 12]
    assert list(pd.read_csv(out / "results.csv")["objective"]) == [4, 9, 11, 16]


@pytest.mark.slow
def test_a_cluster_survives_the_loss_of_a_worker(tmp_path, knapsack, until, ended, need):
    try:
        from distributed import Nanny, Scheduler, SpecCluster
    except ImportError:
        need(False, "Dask is not installed")
    study, hold = {"grid": knapsack.grid(room=[8, 3, 7, 12])}, tmp_path / "hold8"
    hold.touch()
    private = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    scheduler = {"cls": Scheduler, "options": private | {"port": 0}}
    node = {"cls": Nanny, "options": private | {"nthreads": 1, "local_directory": str(tmp_path)}}
    with SpecCluster({"one": node, "two": node}, scheduler) as cluster:
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(
                lp.run_study, study, tmp_path, scheduler=cluster.scheduler_address
            )
            try:
                until(lambda: running.done() or any(c.room == 8 for c in knapsack.calls()))
                assert not running.done(), running.result()
                held = next(call for call in knapsack.calls() if call.room == 8)
                assert held.parent in [nanny.pid for nanny in cluster.workers.values()]
                psutil.Process(held.parent).kill()
                ended(held.pid)
            finally:
                hold.unlink()
        assert list(running.result()["objective"]) == [11, 4, 9, 16]
        assert [call.room for call in knapsack.calls()].count(8) == 2
        for call in knapsack.calls():
            ended(call.pid)


def test_jobs_and_a_scheduler_exclude_each_other(tmp_path):
    with pytest.raises(ValueError, match="not both"):
        lp.run_study({}, tmp_path, jobs=2, scheduler="")
