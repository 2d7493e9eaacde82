"""The parts of which a saved model's schema is made, and which format version a file needs.

The schema names no class of the fitted model, so those can change while the files stay the same.
A field that version 1 has is declared without a default. A field added later has a default that
means what version 1 did, and is written only where it differs from that.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from lpmodels.inputs.quantities import check_kind

Classes = list[bool] | list[int] | list[float] | list[str]
Share = Annotated[float, Field(ge=0, le=1)]


class FirstValues:
    """Annotates a field with the values that version 1 has for it. Any other needs version 2."""

    def __init__(self, *values: str | None) -> None:
        self.values = values


class Record(BaseModel):
    """A JSON object with these fields and no others."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    def additions(self) -> Iterator[str]:
        """The fields, at any depth, that a reader of version 1 would refuse or misread."""
        for name, field in type(self).model_fields.items():
            value = getattr(self, name)
            known = [each.values for each in field.metadata if isinstance(each, FirstValues)]
            added = not field.is_required() and value != field.default
            if added or any(value not in values for values in known):
                yield name
            for part in value if isinstance(value, list | tuple) else [value]:
                if isinstance(part, Record):
                    yield from part.additions()

    def written(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)


StatusName = Annotated[
    str,
    FirstValues(
        *("optimal", "locally_optimal", "feasible", "time_limit", "iteration_limit", "interrupted"),
        *("stalled", "infeasible", "unbounded", "infeasible_or_unbounded"),
    ),
]


def with_saved_kind(fields: dict[str, Any]) -> dict[str, Any]:
    """A column's fields as saved: version 1 has the flag ``dates``, and ``kind`` came later."""
    kind = fields["kind"]
    return fields | {"dates": kind == "date", "kind": None if kind in ("number", "date") else kind}


def with_restored_kind(saved: Record) -> dict[str, Any]:
    fields = dict(saved)
    usual = "date" if fields.pop("dates") else "number"
    check_kind(kind := fields["kind"] or usual)
    return fields | {"kind": kind}


class SavedEdit(Record):
    """How the Pyomo model of ``fit_pyomo`` differed from the paper's."""

    changes: tuple[str, ...]
    unedited_objective: float


class SavedCandidate(Record):
    """One step of the tuning path."""

    parameters: dict[str, int | float | None]
    size: float
    score: float
    chosen: bool


class Tally(Record):
    """Some rows, with their mean outcome and its 95% interval. None is no value."""

    rows: Annotated[FiniteFloat, Field(ge=0)]
    mean: FiniteFloat | None
    low: FiniteFloat | None
    high: FiniteFloat | None


class Counts(Record):
    """What some rows say of one set of rules. The outcome is y, or being of the set's class.

    ``shares`` has, for each column of each rule and then for each linear term, its mean value.
    """

    everyone: Tally
    rules: tuple[Tally, ...]
    bands: tuple[Tally, ...]
    shares: tuple[Share, ...]


class Statistics(Record):
    """Of the training rows. No prediction needs them, so a reader of version 1 may pass them over.

    A rule model has ``counts`` for each score, and a Choquet model its criteria's ``means``, and
    their ``importances`` on the data.
    """

    counts: tuple[Counts, ...] = ()
    means: tuple[Share, ...] = ()
    importances: tuple[Share, ...] = ()
