"""The schema of a saved LAD model. Each kind of column has its record in its own file."""

import operator
from functools import reduce
from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, NonNegativeInt, PositiveInt

from lpmodels.core.records import Classes, Record, SavedCandidate, SavedEdit, Share, StatusName
from lpmodels.lad.features.attributes import SOURCE_KINDS

SavedColumn: Any = reduce(operator.or_, (kind.record for kind in SOURCE_KINDS))  # any one of them


class SavedLiterals(Record):
    """None is a parameter that the fit did not have to name."""

    max_cuts: PositiveInt | None
    is_missing: bool | None = None
    category_sets: bool | None = None
    cuts: tuple[tuple[str, list[float] | list[str]], ...] = ()


class SavedCalibration(Record):
    slope: float
    offsets: tuple[float, ...]


class SavedDecision(Record):
    positives: tuple[int, ...]
    threshold: Literal["middle", "zero"]
    shifts: tuple[float, ...] | None
    calibration: SavedCalibration
    fixed_cut: FiniteFloat | None = None


class SavedConjunction(Record):
    ones: tuple[NonNegativeInt, ...]
    zeros: tuple[NonNegativeInt, ...]


class SavedRule(Record):
    conjunction: SavedConjunction
    weight: float
    coverage: float
    unseen: FiniteFloat | None = None


class SavedTerm(Record):
    column: str
    low: float
    high: float
    missing: float
    kind: str
    codes: tuple[float, ...] = ()


class SavedRound(Record):
    round: int
    objective: float
    bound: float
    columns_added: int
    master_seconds: float
    pricing_seconds: float


class SavedRuleSet(Record):
    rules: tuple[SavedRule, ...]
    intercept: float
    r: float
    s: float
    objective: float
    bound: float
    status: StatusName
    history: tuple[SavedRound, ...]
    duals: tuple[float, ...] | None
    edit: SavedEdit | None = None
    terms: tuple[tuple[SavedTerm, float], ...] = ()
    points: tuple[float, float] | None = None
    free: tuple[FiniteFloat, ...] = ()
    partial: tuple[PositiveInt, float] | None = None


class SavedScale(Record):
    event: Literal[0, 1]
    pdo: Annotated[FiniteFloat, Field(gt=0)]
    base_score: FiniteFloat
    base_odds: Annotated[FiniteFloat, Field(gt=0)]


class SavedRoundingCost(Record):
    largest_change: FiniteFloat
    changed_share: Share
    log_loss_before: FiniteFloat
    log_loss_after: FiniteFloat


class SavedRounding(Record):
    scale: SavedScale
    rules: SavedRuleSet
    decision: SavedDecision
    cost: SavedRoundingCost | None


class SavedModel(Record):
    sets: tuple[SavedRuleSet, ...]
    parameter: Literal["nu", "C", "penalty"]
    value: float
    loss: str
    delta: float | None
    literal_cost: float
    degree: int | None
    gap: float
    solver: str
    path: tuple[SavedCandidate, ...]
    metric: str
    literals: SavedLiterals | None = None
    discount: Annotated[float, Field(ge=0, lt=1)] = 0.0
    log_odds: bool = False
    labels: tuple[bool | int | FiniteFloat | str, ...] = ()
    balanced: bool
    shares: tuple[tuple[str, tuple[Share, ...]], ...] = ()
    terms: tuple[SavedTerm, ...] = ()
    rounding: SavedRounding | None = None


class State(Record):
    """``named`` says whether the columns' names are the user's own. A regressor has no classes."""

    columns: tuple[str, ...]
    named: bool
    attributes: tuple[SavedColumn, ...]
    classes: Classes | None
    decision: SavedDecision | None
    model: SavedModel
