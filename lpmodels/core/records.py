"""The parts of which a saved model's schema is made.

The schema names no class of the fitted model, so those can change while the files stay the same.
Every field is written. One that an older version lacks has a default that means what it did there.
"""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from lpmodels.inputs.quantities import check_kind

Classes = list[bool] | list[int] | list[float] | list[str]
Share = Annotated[float, Field(ge=0, le=1)]
StatusName = str


def _known_kind(kind: str) -> str:
    check_kind(kind)
    return kind


QuantityKind = Annotated[str, AfterValidator(_known_kind)]


class Record(BaseModel):
    """A JSON object with these fields and no others."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def with_one_kind(column: dict[str, Any]) -> dict[str, Any]:
    """A column of versions 1 and 2, which has the flag ``dates`` and perhaps a ``kind`` too."""
    fields = dict(column)
    usual = "date" if fields.pop("dates") else "number"
    return fields | {"kind": fields.get("kind") or usual}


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


class Histogram(Record):
    """The weight of the training rows in each band of a score or a column, with no outcome.

    A quantity's bands are those that the ``edges`` part, then each code, then the blank. With
    ``levels`` they are those levels, any other that the model knows, a new one, and the blank.
    """

    name: str
    edges: tuple[FiniteFloat, ...] = ()
    codes: tuple[FiniteFloat, ...] = ()
    levels: tuple[str, ...] | None = None
    counts: tuple[Annotated[FiniteFloat, Field(ge=0)], ...]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        bands = len(self.edges) + len(self.codes) + 2
        if self.levels is not None:
            bands = len(self.levels) + 3
        if len(self.counts) != bands or not any(self.counts):
            raise ValueError("counts must hold the rows of each band")
        if list(self.edges) != sorted(set(self.edges)):
            raise ValueError("edges are out of order")
        return self


class Statistics(Record):
    """Of the training rows. No prediction needs them, and the oldest files have none.

    A rule model has ``counts`` for each score, and a Choquet model its criteria's ``means``, and
    their ``importances`` on the data. Drift is measured against ``scores`` and ``columns``.
    """

    counts: tuple[Counts, ...] = ()
    means: tuple[Share, ...] = ()
    importances: tuple[Share, ...] = ()
    scores: tuple[Histogram, ...] = ()
    columns: tuple[Histogram, ...] = ()
