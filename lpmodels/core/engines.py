"""An engine declares what it accepts, and ``match_engine`` finds the one for a problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from lpmodels.core.estimator import Solving
from lpmodels.solvers.registry import normal_name

P = TypeVar("P")  # a family's kind of problem


@dataclass(frozen=True)
class Need(Generic[P]):
    """A condition that an engine sets on the problem and the settings.

    ``refusal`` tells a user who named the engine what it lacks, and the cure. Without one, the
    problem passes to the next engine that answers to the same name. In a refusal, ``{solver}``
    and ``{pricing}`` stand for those settings.
    """

    is_met: Callable[[P, Solving], bool]
    refusal: str | None = None


@dataclass(frozen=True, kw_only=True)
class Accepts(Generic[P]):
    """What an engine takes. ``Accepts()`` takes anything.

    ``solvers`` are the values of ``solver`` that it answers to, "auto" among them if it may be
    chosen unasked. None is any name. ``needs`` are tested in order, so each may assume those before
    it. An engine that takes no ``solver_options`` has an ``options_refusal``. That holds under
    "auto" too, so that giving options never changes the engine.
    """

    solvers: tuple[str, ...] | None = None
    needs: tuple[Need[P], ...] = ()
    options_refusal: str | None = None

    def answers_to(self, solver: str) -> bool:
        return self.solvers is None or solver in self.solvers

    def unmet_need(self, problem: P, solving: Solving) -> Need[P] | None:
        """The first need that is not met, if any."""
        return next((need for need in self.needs if not need.is_met(problem, solving)), None)


class Declares(Protocol):
    """An engine, or an engine's class."""

    @property
    def accepts(self) -> Accepts[Any]: ...


E = TypeVar("E", bound=Declares)


def match_engine(engines: Sequence[E], problem: Any, solving: Solving) -> E:
    """The first engine that answers to the solver's name and has all its needs met.

    A solver that the user named is never replaced: its engine's refusal is raised as a ValueError.
    Under "auto", only the last refusal is, and only if no engine is left.
    """
    solver = normal_name(solving.solver)
    refusal = "solver={solver!r} cannot solve this problem."
    for engine in engines:
        accepts = engine.accepts
        if not accepts.answers_to(solver):
            continue
        unmet = accepts.unmet_need(problem, solving)
        if unmet is None:
            if solving.solver_options and accepts.options_refusal:
                refusal = accepts.options_refusal
                break
            return engine
        if unmet.refusal:
            refusal = unmet.refusal
            if solver != "auto":
                break
    raise ValueError(refusal.format(solver=solver, pricing=solving.pricing))
