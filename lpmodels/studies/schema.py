"""The shape of a study file."""

import itertools
import json
import os
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from lpmodels.common import limits
from lpmodels.common.files import read_bytes
from lpmodels.fitted.kinds import KINDS
from lpmodels.solvers.files import expanded
from lpmodels.studies.runs import as_json

VERSION = 3  # of the study file; one that states none has this
T = TypeVar("T")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _levels(value: Any) -> list[Any]:
    if not isinstance(value, range):
        return _listed(value)
    count = (value.stop - value.start) // value.step
    limits.RUNS.check(count, "the range makes", "Give a shorter one.")
    return list(value)


def _distinct(levels: list[Any]) -> list[Any]:
    if not levels:
        raise ValueError("an empty list leaves nothing to run; give a value")
    if len(set(map(repr, levels))) < len(levels):
        raise ValueError("a value is listed twice; remove one")
    return levels


def _named(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


def _none(value: Any) -> Any:
    return None if isinstance(value, str) and value.lower() == "none" else value


def _whole(digits: str) -> None:
    if abs(int(digits)) >= 2**64:
        raise ValueError("a whole number has over 64 bits")


def _sample(value: Any) -> Any:
    if (type(value) is int and value >= 2) or (isinstance(value, float) and 0 < value <= 1):
        return value
    raise ValueError(f"give a share such as 0.5 or 1.0, or a count of 2 or more, not {value!r}")


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, str) for v in value)


def _subset(value: Any) -> Any:
    if (type(value) is int and value >= 1) or (_is_names(value) and _distinct(value)):
        return value
    raise ValueError(f"give a count of 1 or more, or a list of column names, not {value!r}")


Levels = Annotated[list[T], BeforeValidator(_levels), AfterValidator(_distinct)]
Limit = Annotated[float, Field(gt=0, le=1e9, allow_inf_nan=False)]
Gap = Annotated[float, Field(ge=0, lt=1)]
Value = Annotated[Any, BeforeValidator(_none)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Section(BaseModel, extra="forbid", strict=True):
    @field_validator("*")
    @classmethod
    def _storable(cls, value: Any, info: ValidationInfo) -> Any:
        try:
            if info.field_name != "grid":  # each grid answers for itself
                json.loads(as_json(value).encode(), parse_int=_whole)
        except (TypeError, ValueError) as error:
            raise ValueError(f"the results cannot hold this value: {error}") from None
        return value


class Data(Section):
    name: str | None = None
    file: Annotated[Path, Field(strict=False)] | None = None
    generate: Literal["monotone", "classification", "regression"] | None = None
    rows: Annotated[int, Field(ge=2)] | None = None
    attributes: Annotated[int, Field(ge=1)] | None = None
    seed: Seed | None = None
    read: dict[str, Value] = {}
    target: str | None = None
    event: str | None = None
    drop: Levels[str] = []
    above: float | None = None
    label: str | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.name, self.file, self.generate].count(None) != 2:
            raise ValueError("give exactly one of name, file and generate")
        if self.generate and not (self.rows and self.attributes):
            raise ValueError("generate needs rows and attributes")
        if not self.generate and self.model_fields_set & {"rows", "attributes", "seed"}:
            raise ValueError(
                "rows, attributes and seed go with generate; to sample, use the grid's"
            )
        if self.event and (self.target in (None, self.event) or self.above is not None):
            raise ValueError("event needs target, the column of times, and takes no above")
        if self.read and not self.file:
            raise ValueError("read goes with file")
        return self


class Solver(Section):
    name: Annotated[str, AfterValidator(str.lower)]
    options: dict[str, Any] = Field(
        default={}, validation_alias=AliasChoices("solver_options", "options")
    )
    label: str | None = None


_TABLES = {"data", "rows", "attributes", "folds", "test", "parameters"}
_KEYS = {  # those that only some problems take
    **dict.fromkeys(KINDS, _TABLES | {"solver", "pricing", "like_for_like", "check"}),
    "pricing": _TABLES | {"solver"},
    "builder": _TABLES | {"solver", "builder", "equivalent"},
    "column_generation": _TABLES | {"solver", "pricing", "builder", "equivalent", "integer"},
    "file": {"solver", "files", "known"},
    "estimator": _TABLES | {"estimator", "encode"},
}
_NEEDED = {"builder": '"module:name"', "estimator": '"module:name"', "files": '["folder/*.mps"]'}
_WITHOUT_DATA = {"builder", "column_generation", "file"}
if TYPE_CHECKING:
    Problem = str
else:
    Problem = Literal[tuple(_KEYS)]


def takes(problem: str, key: str) -> bool:
    return key in _KEYS[problem]


class Grid(Section):
    problem: Levels[Problem]
    label: str | None = None
    data: Levels[Annotated[Data, BeforeValidator(_named)]] = []
    rows: Levels[Annotated[Any, AfterValidator(_sample)]] = [1.0]
    attributes: Annotated[
        Levels[Annotated[Any, AfterValidator(_subset)]],
        BeforeValidator(lambda value: [value] if _is_names(value) else value),
    ] = [None]
    solver: Levels[Annotated[Solver, BeforeValidator(_named)]] = [Solver(name="auto")]
    pricing: Levels[Annotated[str, AfterValidator(str.lower)]] = ["auto"]
    seeds: Levels[Seed] = [0]
    folds: Annotated[int, Field(ge=2)] | None = None
    test: Annotated[float, Field(gt=0, lt=1)] | None = None
    parameters: dict[str, Levels[Value]] = {}
    builder: Levels[str | Callable[..., Any]] = []
    estimator: Levels[str | Callable[..., Any]] = []
    equivalent: Levels[str] = []
    files: Levels[Annotated[Path, Field(strict=False)]] = []
    known: Annotated[Path, Field(strict=False)] | None = None
    encode: bool = True
    check: bool = True
    integer: bool = False
    like_for_like: bool = False
    time_limit: Limit | None = None
    memory_limit: Limit | None = None
    gap: Gap | None = None

    @model_validator(mode="after")
    def _keys_fit_problem(self) -> Self:
        given = self.model_fields_set
        taken = {key for problem in self.problem for key in _KEYS[problem]}
        if unused := given.intersection(set().union(*_KEYS.values())) - taken:
            raise ValueError(f"{self.problem[0]} takes no {' or '.join(sorted(unused))}; remove it")
        if "file" in self.problem and len(self.problem) > 1:
            raise ValueError('give the problem "file" a grid of its own')
        for problem, (key, example) in itertools.product(self.problem, _NEEDED.items()):
            if takes(problem, key) and key not in given:
                raise ValueError(f'the problem "{problem}" needs {key} = {example}')
        if not self.data and (
            set(self.problem) - _WITHOUT_DATA or given & {"rows", "attributes", "folds", "test"}
        ):
            raise ValueError("data is missing; name a data set, a file or a generated table")
        if self.folds and self.test:
            raise ValueError("give folds or test, not both")
        if strays := set(self.equivalent) - set(self.parameters):
            raise ValueError(f"equivalent names {sorted(strays)}, which parameters lacks")
        return self


class Study(Section):
    version: Annotated[int, Field(ge=1, le=VERSION)] = VERSION
    title: str = "Study"
    time_limit: Limit = 600.0
    memory_limit: Limit = 4096.0
    gap: Gap | None = None
    grid: Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1)]


def read_study(study: Any, mistakes: list[str]) -> tuple[Study, dict[int, Grid], Path]:
    """The study, its well-formed grids by number, and the folder that its paths start from."""
    if isinstance(study, Mapping):
        content, folder = dict(study), Path.cwd()
    elif isinstance(study, str | os.PathLike):
        path = expanded(study).resolve()
        text = read_bytes(path)
        try:
            content, folder = tomllib.loads(text.decode("utf-8-sig")), path.parent
        except ValueError as error:
            raise ValueError(f"{study} is not TOML in UTF-8: {error}") from None
    else:
        raise ValueError(f"study must be the path of a TOML file or a dict, not {study!r}.")
    whole = _validated(Study, content, "", mistakes) or Study(grid=[{}])
    grids = {
        number: _validated(Grid, grid, f"grid {number}", mistakes)
        for number, grid in enumerate(_listed(content.get("grid", [])), 1)
    }
    return whole, {number: grid for number, grid in grids.items() if grid}, folder


def _validated(section: type[Section], content: Any, where: str, mistakes: list[str]) -> Any:
    try:
        return section.model_validate(content)
    except ValidationError as error:
        for fault in error.errors():
            keys = [key or '""' for key in fault["loc"] if isinstance(key, str)]
            text = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "extra_forbidden":
                owner: Any = {"data": Data, "solver": Solver}[keys[0]] if keys[1:] else section
                text = f"unknown key; the keys are {', '.join(owner.model_fields)}"
            elif fault["type"] not in ("missing", "value_error"):
                text += f", not {fault['input']!r}"
            mistakes.append(": ".join(filter(None, [where, ".".join(keys), text])))
        return None
