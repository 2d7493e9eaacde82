"""A worker process under hard limits. It is reused until a run ends it or leaves it bloated."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from tempfile import TemporaryDirectory, TemporaryFile

import cloudpickle
import psutil

from lpmodels.solvers.backends.executables import OWN_GROUP, kill_all
from lpmodels.solvers.clock import Clock
from lpmodels.studies.runs import Row, Run

UNTIMED_SECONDS = 600.0
"""The least that is allowed for a run's preparation, and again for its checks."""
_RETAINED_MB = 64.0
_LOG_BYTES = 2**22  # the end of a longer log is kept
_POLL_SECONDS = 0.05
_IDLE_SECONDS = 60.0  # a cluster outlives a study that was killed
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
_POSIX = os.name == "posix"
# On macOS, asking about a process that is ending can raise any of these.
_UNREADABLE = (psutil.Error, OSError, SystemError)


class Worker:
    def __init__(self) -> None:
        environment = os.environ | {f"{name}_NUM_THREADS": "1" for name in _ONE_THREAD}
        environment["VECLIB_MAXIMUM_THREADS"] = "1"
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        self._scratch = TemporaryDirectory(prefix="lpmodels-", ignore_cleanup_errors=True)
        environment["TMPDIR"] = self._scratch.name  # a killed run cannot remove its own files
        self._log = TemporaryFile()  # noqa: SIM115
        arguments = [str(os.getpid()), self._scratch.name]
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "lpmodels.studies.worker", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            **OWN_GROUP,  # Ctrl-C must not pass for a run's result
        )
        self._process = psutil.Process(self._child.pid)
        self._executables: list[psutil.Process] = []
        self._replies: queue.SimpleQueue[tuple[str, Row]] = queue.SimpleQueue()
        self._cpu_seconds: dict[psutil.Process, float] = {}
        self._retained = 0.0
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def kill(self) -> None:
        """The executables of a worker that crashed are orphans, known from the last look."""
        with suppress(*_UNREADABLE):
            kill_all(self._process.children(recursive=True))
        kill_all([self._process, *self._executables])
        self._child.wait()
        self._scratch.cleanup()

    def close(self) -> None:
        self.kill()
        self._log.close()
        with suppress(OSError):
            assert self._child.stdin is not None
            self._child.stdin.close()

    def perform(self, task: str, run: Run) -> Row:
        """The run's row, with all that it printed as ``log``, whatever becomes of the process."""
        request, logged = cloudpickle.dumps((task, run)), os.fstat(self._log.fileno()).st_size
        with suppress(OSError):  # a dead worker is found below
            assert self._child.stdin is not None
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
        row = self._watch(run)
        self._log.seek(max(logged, os.fstat(self._log.fileno()).st_size - _LOG_BYTES))
        row["log"] = log = self._log.read()
        if row.get("status") == "crashed":
            row["reason"] = f"{row['reason']} {log[-500:].decode(errors='replace')}".strip()
        if self._retained > _RETAINED_MB:
            self.kill()
        return row

    def _watch(self, run: Run) -> Row:
        phase, clock, peak, before = "preparing", Clock(), 0.0, None
        row: Row = {}
        executables_seconds = 0.0
        self._cpu_seconds.clear()
        while True:
            try:
                news, latest = self._replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                news, latest = phase, {}
            row = latest if news == "done" else row | latest
            held = self._megabytes()
            if "running" in (phase, news):
                peak = row["peak_mb"] = max(peak, held, latest.get("peak_mb", 0.0))
                executables_seconds = sum(self._cpu_seconds.values())
            elif "peak_mb" in row:
                row["peak_mb"] = peak
            if failure := self._failure(run, phase, news, clock.elapsed, max(held, peak)):
                self.kill()
                spent = {"seconds": clock.elapsed} if phase == "running" else {}
                return spent | row | failure
            if news == "done":
                if "cpu_seconds" in row:
                    row["cpu_seconds"] += executables_seconds
                self._retained += held - (before or held)
                return row
            if news != phase:
                phase, clock, before = news, Clock(), before or held

    def _failure(self, run: Run, phase: str, news: str, seconds: float, held: float) -> Row | None:
        allowed = run.time_limit + max(2.0, 0.1 * run.time_limit)
        allowed = allowed if phase == "running" else max(allowed, UNTIMED_SECONDS)
        if news == "ended":
            code = self._child.wait()
            how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            return {"status": "crashed", "reason": f"The process ended while {phase} ({how})."}
        if held > run.memory_limit:
            reason = f"It took {held:.0f} MB while {phase}, past {run.memory_limit:g} MB."
            return {"status": "killed_memory", "reason": reason}
        if news == phase and seconds > allowed:
            return {"status": "killed_time", "reason": f"Still {phase} after {allowed:g} s."}
        return None

    def _megabytes(self) -> float:
        """Resident memory of the worker and of the executables that it runs.

        Windows keeps no total of the CPU time of a process's children, so that is noted here too.
        """
        total, children = 0, []
        with suppress(*_UNREADABLE):
            total += self._process.memory_info().rss
            children = self._process.children(recursive=True)
        self._executables = children or self._executables
        for child in children:
            with suppress(*_UNREADABLE):
                # On POSIX this is a fork that is not yet a program of its own, and shares the
                # worker's memory. In a Windows venv it is the worker itself, under a launcher.
                same = child.cmdline()[1:] == self._process.cmdline()[1:]
                if not (same and _POSIX):
                    total += child.memory_info().rss
                if not (same or _POSIX):
                    self._cpu_seconds[child] = sum(child.cpu_times()[:2])
        return total / 2**20

    def _listen(self) -> None:
        assert self._child.stdout is not None
        with self._child.stdout as replies, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(("ended", {}))


class Workers:
    """Lends each caller an idle worker, or a new one. One that nobody asks for is ended."""

    def __init__(self) -> None:
        self._lock, self._closed = threading.Lock(), False
        self._idle: dict[Worker, threading.Timer] = {}
        self._busy: set[Worker] = set()

    def perform(self, task: str, run: Run) -> Row:
        worker = self._borrow()
        try:
            return worker.perform(task, run)
        finally:
            timer = threading.Timer(_IDLE_SECONDS, self._retire, [worker])
            timer.daemon = True
            with self._lock:
                self._busy.remove(worker)
                if self._closed:
                    worker.close()
                else:
                    self._idle[worker] = timer
                    timer.start()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
        for worker in list(self._idle):
            self._retire(worker)

    def _borrow(self) -> Worker:
        with self._lock:
            if self._closed:
                raise RuntimeError("The study has ended.")
            while self._idle:
                worker, timer = self._idle.popitem()
                timer.cancel()
                if worker.alive:
                    break
                worker.close()
            else:
                worker = Worker()
            self._busy.add(worker)
            return worker

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            if timer := self._idle.pop(worker, None):
                timer.cancel()
                worker.close()
