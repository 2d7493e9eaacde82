"""Study files and finished runs of versions 1 and 2, in today's terms.

In those versions ``margin`` and ``lar`` named the estimators and not one loss, parameters chose one
another's values, and a run's id rested on its parameters as they were written.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from lpmodels.fitted.kinds import KINDS
from lpmodels.fitted.upgrade import older_parameters
from lpmodels.studies.keys import own_estimator, same_problem
from lpmodels.studies.problems import fits, rivals
from lpmodels.studies.runs import Run
from lpmodels.studies.schema import Grid

_RENAMED = {"margin": "classifier", "lar": "regressor"}


class OlderRun(NamedTuple):
    """What formats 1 and 2 may have kept for the words of a run that is planned today."""

    key: str
    pricing: str
    same_problem: bool


def with_older_defaults(written: Run, grid: Grid) -> Run:
    """The run in the file's own words, with what those versions filled in from its grid."""
    if written.problem not in KINDS:
        return written
    if "pricing" not in grid.model_fields_set:
        written = replace(written, pricing="bnb")
    if not grid.like_for_like:
        return written
    kind, given = KINDS[written.problem], fits.like_for_like(written, grid.pricing)
    held: dict[str, Any] = {"warm": False}
    if kind.family == "rules":  # every solver got the loss that a general one's name chose
        held["loss"] = older_parameters(kind.estimator, given | {"solver": "highs"})["loss"]
        given = given | {"loss": held["loss"]}
    return replace(written, parameters=held | given)


def upgraded(older: Run) -> Run:
    """The run that poses the same problem today. ``older`` comes from ``with_older_defaults``."""
    if own := rivals.own_class(older):
        return replace(older, parameters=older_parameters(own.__name__, older.parameters))
    if older.problem not in KINDS:
        return older
    factors = fits.factors(older)  # such as the solver, whose name had a say
    meant = older_parameters(KINDS[older.problem].estimator, factors | older.parameters)
    unwritten = {*factors, "pricing", "verbose"} - older.parameters.keys()
    return replace(
        older,
        problem=_RENAMED.get(older.problem, older.problem),
        pricing=meant.get("pricing", older.pricing) if older.pricing else "",
        parameters={name: value for name, value in meant.items() if name not in unwritten},
    )


def older_run(written: Run, meant: Run, grid: Grid) -> OlderRun | None:
    """None if those versions had no such words, or kept the run under today's key."""
    if written.problem in _RENAMED.values() or own_estimator(meant) is None:
        return None
    try:
        older = with_older_defaults(written, grid)
        return OlderRun(older.id, older.pricing, same_problem(upgraded(older), meant))
    except ValueError:  # they refused these words, and so ran nothing
        return None
