"""The supervisor's view of a worker's processes, with stand-ins for other systems' behaviour."""

from types import SimpleNamespace

import psutil
import pytest

from lpmodels.studies import isolation


class Process:
    def __init__(self, megabytes, command, children=()):
        self.megabytes, self.command, self.below = megabytes, command, list(children)

    def memory_info(self):
        return SimpleNamespace(rss=self.megabytes * 2**20)

    def cpu_times(self):
        return (3.0, 0.5)

    def children(self, recursive):
        return self.below

    def cmdline(self):
        if isinstance(self.command, Exception):
            raise self.command
        return self.command


def watching(*children):
    worker = object.__new__(isolation.Worker)
    worker._process = Process(5, ["venv/python", "-m", "worker"], children)
    worker._executables, worker._cpu_seconds = [], {}
    return worker


@pytest.mark.parametrize(("posix", "megabytes", "seconds"), [(True, 45, []), (False, 345, [3.5])])
def test_a_twin_is_a_fork_on_posix_and_the_worker_on_windows(
    posix, megabytes, seconds, monkeypatch
):
    monkeypatch.setattr(isolation, "_POSIX", posix)
    worker = watching(Process(300, ["base/python", "-m", "worker"]), Process(40, ["cbc", "a.mps"]))
    assert worker._megabytes() == megabytes
    assert list(worker._cpu_seconds.values()) == seconds


@pytest.mark.parametrize("error", [psutil.AccessDenied(), OSError(), SystemError()])
def test_a_child_that_cannot_be_read_hides_no_other(error):
    assert watching(Process(7, error), Process(40, ["cbc", "a.mps"]))._megabytes() == 45
