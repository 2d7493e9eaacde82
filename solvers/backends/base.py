"""What a back end is given, and what it answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import SolverError, Status

GAP = 1e-9
"""The relative and the absolute gap at which a MILP counts as solved."""


@dataclass(frozen=True)
class Route:
    """How an installed solver is reached. ``executable`` is None for a library."""

    name: str
    version: str
    executable: Path | None = None


class Threads:
    """How many the solvers that would take every core get in this process, unless options say."""

    default: int | None = None


@dataclass(frozen=True)
class Request:
    """``options`` are the user's, and ``translated`` those that stand for the gap and the seed."""

    route: Route
    clock: Clock
    options: dict[str, Any]
    log: bool
    translated: dict[str, Any] = field(default_factory=dict)
    pricing: bool = False  # whether it is one of many small solves, whose other points are wanted

    def settings(
        self, defaults: dict[str, Any], time_option: str | None, threads_option: str | None = None
    ) -> dict[str, Any]:
        """The defaults, overridden by the user's options, and then by the time that is left."""
        left = self.clock.left
        limit = {} if left is None or time_option is None else {time_option: max(left, 1e-3)}
        if threads_option and Threads.default:
            defaults = defaults | {threads_option: Threads.default}
        return defaults | self.translated | self.options | limit


@dataclass(frozen=True)
class Answer:
    """A solver's unchecked claim, in the order and the minimising sense of a ``Problem``."""

    status: Status
    x: np.ndarray | None = None
    duals: np.ndarray | None = None
    bound: float | None = None
    iterations: int | None = None
    message: str = ""
    nodes: int | None = None
    pool: Sequence[np.ndarray] = ()  # other points that the solver met, the best last


def configure(solver: str, setter: Callable[[str, Any], Any], settings: dict[str, Any]) -> None:
    """Set a library's options. Whatever its setter raises means that one is wrong."""
    for name, value in settings.items():
        try:
            setter(name, value)
        except Exception as error:
            raise ValueError(
                f"{solver} does not accept the option {name}={value!r}. "
                "Options go by the solver's own names; see its manual."
            ) from error


def known_status(solver: str, statuses: Mapping[Any, Status], code: Any) -> Status:
    if code not in statuses:
        raise SolverError(
            f"{solver} ended with the status {code!r}. Rescale the model, or try another solver."
        )
    return statuses[code]


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for one solve's files, removed afterwards."""
    with TemporaryDirectory(prefix="lpmodels-") as folder:
        yield Path(folder)
