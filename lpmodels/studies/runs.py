"""One run: all that a worker needs, and the ids that follow from it."""

import errno
import hashlib
import json
import os
import pickle
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.solvers.registry import BRANCH_AND_PRICE, normal_name
from lpmodels.studies.neighbours import Neighbours

Row = dict[str, Any]
_SOLVER_SEEDS = 2_000_000_000  # as many as every solver takes
_UNSET: Row = {"registered": [], "gap": None, "integer": False, "encode": True, "check": True}


class Skip(Exception):
    """The factors of a run cannot work together."""


def met_disk_fault(row: Row) -> bool:
    """Whether a full or read-only disk failed the run, in Python or in a solver's executable."""
    faults = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS
    return any(os.strerror(fault) in row.get("reason", "") for fault in faults)


def as_json(value: Any) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False, default=plain)


def plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else repr(value)


def digest(*parts: Any) -> str:
    """An id of the parts, in which 1 and 1.0 are the same."""
    whole = json.loads(as_json(parts), parse_int=float)
    return hashlib.sha256(as_json(whole).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Split:
    """Training and held-out rows, by position, of some columns of a table."""

    X: pd.DataFrame
    y: pd.Series
    columns: list[str]
    train: np.ndarray
    test: np.ndarray
    training_id: str
    id: str

    def part(self, rows: np.ndarray) -> tuple[pd.DataFrame, pd.Series]:
        return self.X.iloc[rows][self.columns], self.y.iloc[rows]


@dataclass(frozen=True)
class Code:
    """A user's pickled builder or estimator, or a model file's bytes. Its id follows its source."""

    name: str
    id: str
    pickled: bytes
    blocks: "Code | None" = None  # the .dec file beside a model file
    neighbours: Neighbours = field(default_factory=Neighbours, compare=False)

    def load(self) -> Any:
        with self.neighbours.importable():
            return pickle.loads(self.pickled)


@dataclass(frozen=True, kw_only=True)
class Run:
    problem: str
    code: Code | None
    split: Split | None
    solver: str = "auto"
    options: dict[str, Any] = field(default_factory=dict)
    pricing: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    time_limit: float
    memory_limit: float
    gap: float | None = None
    integer: bool = False
    encode: bool = True
    check: bool = True
    registered: tuple[Code, ...] = ()  # the solvers that only the study's own process knows

    @property
    def id(self) -> str:
        """It depends on what is computed, and not on labels or on the place in the file."""
        ids = {"code": self.code and self.code.id, "split": self.split and self.split.id}
        facts = vars(self) | {"registered": [solver.id for solver in self.registered]}
        for name, unset in _UNSET.items():
            if facts[name] == unset:  # so that the runs of format 1 keep their ids
                del facts[name]
        if self.blocks:
            ids["blocks"] = self.blocks.id
        return digest(facts | ids, as_json(self.parameters) if self.code else None)

    @property
    def blocks(self) -> Code | None:
        """The .dec file, if there is one and the run's solver reads it."""
        decomposes = normal_name(self.solver) == BRANCH_AND_PRICE
        return self.code.blocks if self.code and decomposes else None

    @property
    def solver_seed(self) -> int:
        return self.seed % _SOLVER_SEEDS

    def training(self) -> tuple[pd.DataFrame, pd.Series]:
        assert self.split is not None
        return self.split.part(self.split.train)
