"""How "auto" goes on to the next solver when one fails, or its claim does."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.backends.base import Answer, Route
from lpmodels.solvers.checks.answers import objective_at
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import SolverError, Status

_UNSETTLED = (Status.FEASIBLE, Status.STALLED)


class Outcome(NamedTuple):
    """A checked answer, and the solver that gave it."""

    name: str
    route: Route
    answer: Answer


def first_to_answer(
    problem: Problem,
    solvers: Iterable[tuple[str, Route]],
    answer_of: Callable[[str, Route, np.ndarray | None], Answer],
) -> Outcome:
    """The first answer that settles the problem, or else the one with the best point.

    ``answer_of`` also gets the best point so far, which a later claim must not contradict.
    The message tells of every solver that was tried.
    """

    def value(outcome: Outcome) -> float:
        x = outcome.answer.x
        return np.inf if x is None else objective_at(problem, x)

    best: Outcome | None = None
    errors: list[SolverError] = []
    story: list[str] = []
    for name, route in solvers:
        if story:
            story.append(f"'auto' went on to {name}:")
        try:
            answer = answer_of(name, route, None if best is None else best.answer.x)
        except SolverError as error:
            errors.append(error)
            story.append(_sentence(str(error)))
            continue
        story.append(_sentence(answer.message or answer.status))
        outcome = Outcome(name, route, answer)
        if answer.status not in _UNSETTLED:
            best = outcome
            break
        if best is None or value(outcome) < value(best):
            best = outcome
    if best is None:
        if len(errors) == 1:
            raise errors[0]
        raise SolverError(" ".join(story)) from errors[0]
    if len(story) == 1:
        return best
    return best._replace(answer=replace(best.answer, message=" ".join(story)))


def _sentence(text: str) -> str:
    return text.rstrip(". ") + "."
