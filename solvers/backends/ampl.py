"""An executable that speaks AMPL's protocol: it reads a .nl file and writes a .sol file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lpmodels.solvers.backends.base import Answer, Request
from lpmodels.solvers.backends.executables import execute, failure
from lpmodels.solvers.formats.nl import write_nl
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import Status

VERSION_FLAG = "-v"
_STATUSES = {  # by the hundreds of AMPL's solve_result_num; 500 and above is a failure
    0: Status.OPTIMAL,
    1: Status.FEASIBLE,
    2: Status.INFEASIBLE,
    3: Status.UNBOUNDED,
    4: Status.ITERATION_LIMIT,
}
_INFEASIBLE_OR_UNBOUNDED = range(450, 470)
_BAD_OPTION = re.compile(
    r".*(Unknown keyword|not a valid (option|setting)|Option.* is of type).*", re.IGNORECASE
)


def run(problem: Problem, request: Request, folder: Path, settings: Mapping[str, Any]) -> Answer:
    """Solve in the folder, with the settings on the command line."""
    written = write_nl(problem, folder / "model.nl")
    arguments = ["model.nl", "-AMPL", *(f"{name}={value}" for name, value in settings.items())]
    output = execute(request, arguments, folder, bad_option=_BAD_OPTION)
    try:
        message, duals, x, code = _read_sol((folder / "model.sol").read_text(errors="replace"))
        if x is not None:
            x = _reordered(x, written.variables, problem.variables, problem.start)
        if duals is not None:
            zeros = [0.0] * len(problem.rows)
            duals = problem.sign * _reordered(duals, written.constraints, problem.rows, zeros)
    except (OSError, LookupError, ValueError) as error:
        name = Path(request.route.executable or "").stem
        raise failure(f"{name} gave no readable answer", output) from error
    count = re.search(r"Number of Iterations\.*: (\d+)", output)
    status = _STATUSES.get(code // 100, Status.STALLED)
    if code in _INFEASIBLE_OR_UNBOUNDED:
        status = Status.INFEASIBLE_OR_UNBOUNDED
    return Answer(status, x, duals, iterations=int(count[1]) if count else None, message=message)


def _read_sol(text: str) -> tuple[str, np.ndarray | None, np.ndarray | None, int]:
    """The message, the duals, the values and the result's code in an AMPL solution file."""
    message, body = text.split("\nOptions\n")
    words = body.split()
    start = int(words[0]) + 5
    rows, m, _, n = map(int, words[start - 4 : start])
    numbers = np.array(words[start : start + m + n], dtype=float)
    code = re.search(r"objno \d+ (\d+)", body)
    duals, x = numbers[:m] if m == rows else None, numbers[m:] if n else None
    return message.strip(), duals, x, int(code[1]) if code else -1


def _reordered(values: np.ndarray, written: list[Any], wanted: list[Any], rest: Any) -> np.ndarray:
    known = dict(zip(map(id, written), values, strict=True))
    return np.array([known.get(id(item), other) for item, other in zip(wanted, rest, strict=True)])
