"""Finding a solver's executable, and running it under a time limit."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from lpmodels.solvers.backends.base import Request, Route
from lpmodels.solvers.clock import Overdue
from lpmodels.solvers.result import SolverError

GRACE = 1.0
"""Seconds past the time limit in which an executable may still write its answer."""

OWN_GROUP: dict[str, Any] = {"start_new_session": True}
"""Arguments of Popen by which a child does not receive the terminal's Ctrl-C."""
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


def find(program: str, route: str, flag: str, folder: Path | None = None) -> Route | None:
    """The program in the folder, or else on PATH, provided that it runs and gives a version."""
    path = shutil.which(program, path=folder)
    return _probe(Path(path).absolute(), route, flag) if path else None


def idaes_folder() -> Path:
    """Where ``idaes get-extensions`` puts its binaries."""
    if data := os.environ.get("IDAES_DATA"):
        return Path(data, "bin")
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA", ""), "idaes", "bin")
    return Path(os.path.expanduser("~/.idaes/bin"))


def execute(
    request: Request, arguments: list[str], folder: Path, bad_option: re.Pattern[str] | None = None
) -> str:
    """Run the route's executable in the folder, and return what it printed.

    ``bad_option`` matches the line in which it complains of an option.
    """
    program = request.route.executable
    assert program is not None
    left = request.clock.left
    deadline = float("inf") if left is None else request.clock.elapsed + left + GRACE
    log = folder / "solver.log"
    with log.open("wb") as sink, log.open(errors="replace") as source:
        process = subprocess.Popen(
            [program, *arguments],
            cwd=folder,
            env=_environment(program, request.route.name),
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
            **OWN_GROUP,
        )
        try:
            while process.returncode is None:
                if request.clock.elapsed > deadline:
                    raise Overdue
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
                if request.log:
                    print(source.read(), end="", flush=True)
        finally:
            _end(process)
    output = log.read_text(errors="replace")
    if bad_option and (complaint := bad_option.search(output)):
        raise ValueError(f"{program.stem} does not accept an option: {complaint[0].strip()}")
    if process.returncode:
        raise failure(f"{program.name} exited with code {process.returncode}", output)
    return output


def failure(what: str, output: str) -> SolverError:
    return SolverError("\n".join([f"{what}. Its last output:", *output.splitlines()[-12:]]))


def kill_all(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):  # macOS and Windows deny access to one that is ending
            process.kill()


def _end(process: subprocess.Popen) -> None:
    """End a process that still runs, with its children: it may be a wrapper script."""
    if process.poll() is None:
        if sys.platform == "win32":
            with suppress(psutil.Error):
                kill_all(psutil.Process(process.pid).children(recursive=True))
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _environment(program: Path, route: str) -> dict[str, str]:
    environment = {"OMP_NUM_THREADS": "1", **os.environ}
    if route == "idaes":  # its libraries lie beside the executable
        for name in ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PATH"):
            folders = [environment.get(name), str(program.parent)]
            environment[name] = os.pathsep.join(filter(None, folders))
    return environment


@cache
def _probe(program: Path, route: str, flag: str) -> Route | None:
    try:
        output = subprocess.check_output(
            [program, flag],
            env=_environment(program, route),
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            errors="replace",
            timeout=10,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    version = re.search(r"\d+(\.\d+)+", output)
    return Route(route, version[0], program) if version else None
