"""Finished runs on disk: a file for each, written whole or not at all."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from lpmodels.common.files import read_bytes, write_atomically
from lpmodels.studies.results import FORMAT
from lpmodels.studies.runs import Row, as_json

_Count = Annotated[int, Field(gt=-(2**63), lt=2**63, strict=False)] | None  # 5.0 will do
_Seconds = Annotated[float, Field(gt=-1, lt=1e10)] | None  # a difference of times can dip below 0


class _Stored(BaseModel, strict=True):
    """What a file holds besides its format. The factors of the run come from the plan."""

    status: str
    reason: str = ""
    sense: Literal["min", "max"] | None = None
    objective: float | None = None
    claimed_objective: float | None = None
    bound: float | None = None
    gap: float | None = None  # an estimator's own
    tuned: str | None = None
    feasible: bool | None = None
    variables: _Count = None
    constraints: _Count = None
    nonzeros: _Count = None
    rules: _Count = None
    iterations: _Count = None
    build_seconds: _Seconds = None
    solve_seconds: _Seconds = None
    seconds: _Seconds = None
    cpu_seconds: _Seconds = None
    peak_mb: float | None = None
    error_rate: float | None = None
    balanced_accuracy: float | None = None
    mean_absolute_error: float | None = None
    correlation: float | None = None
    concordance: float | None = None
    solver_version: str | None = None
    versions: str | None = None
    # Format 2 adds these.
    nodes: _Count = None
    rounds: _Count = None
    master_seconds: _Seconds = None
    pricing_seconds: _Seconds = None
    history: list[Annotated[list[float], Field(min_length=3, max_length=3)]] = []
    algorithm: str | None = None
    hardware: str | None = None
    log_loss: float | None = None
    # Format 3 adds these.
    common_rule_balanced_accuracy: float | None = None
    pricing_version: str | None = None


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __contains__(self, key: str) -> bool:
        return (self._folder / f"{key}.json").exists()

    def put(self, key: str, row: Row) -> Row:
        """The row as ``get`` will give it."""
        path = self._folder / f"{key}.json"
        content = as_json(row | {"format": FORMAT}).encode(errors="replace")
        write_atomically(path, content)
        return _row(content, path)

    def get(self, key: str) -> Row | None:
        path = self._folder / f"{key}.json"
        return _row(read_bytes(path), path) if path.exists() else None


def _row(content: bytes, path: Path) -> Row:
    try:
        row = json.loads(content)
        version = row["format"]
        if version in range(1, FORMAT + 1):
            as_json(row).encode()  # JSON can escape half a character, which no file can hold
            return _Stored.model_validate(row).model_dump(exclude_unset=True)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        place = f" at {error.errors()[0]['loc'][0]}" if isinstance(error, ValidationError) else ""
        raise ValueError(f"{path} is damaged{place}. Delete it to repeat that run.") from None
    raise ValueError(f"{path} has format {version!r}. Upgrade lpmodels, or use a new folder.")
