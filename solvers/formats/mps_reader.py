"""The MPS format, free or fixed, with the sections that CPLEX added to it."""

import math
import re
from collections.abc import Callable

import numpy as np
from scipy import sparse

from lpmodels.solvers.formats.contents import (
    Contents,
    Indicator,
    Product,
    SpecialOrderedSet,
    by_position,
)
from lpmodels.solvers.formats.mps import NEGATED

_UNSUPPORTED = {
    "SETS": "SOS constraints in Xpress's form",
    "CSECTION": "cones",
    "GENCONS": "general constraints",
    "PWLOBJ": "a piecewise-linear objective",
    "OBJNAME": "a choice among objectives",
    "LAZYCONS": "lazy rows",
    "USERCUTS": "user cuts",
    "SCENARIOS": "scenarios",
}
_WITH_ARGUMENT = {"OBJSENSE", "OBJNAME", "QCMATRIX", "QSECTION", "CSECTION"}
_SENSES = dict.fromkeys(("MIN", "MINIMIZE", "MINIMISE"), 1)
_SENSES |= dict.fromkeys(("MAX", "MAXIMIZE", "MAXIMISE"), -1)
_PULP_MAXIMISES = re.compile(r"(?:\*.*\n|\s*\n)*?\*SENSE:Maximize")  # a comment is all it writes
_BOUNDS_WITHOUT_VALUE = {"FR", "MI", "PL", "BV"}
_BOUNDS_WITH_VALUE = {"LO", "UP", "FX", "LI", "UI", "SC", "SI"}
_FIXED_FIELDS = re.compile(r" (..) (.{8})  (.{8})  (.{12})   (.{8})  (.{12}) *")

Words = list[str]


def read_mps(text: str) -> Contents:
    """Raises ValueError, with the line, for whatever is not understood."""
    try:
        return _Reader(text).read(str.split)
    except ValueError as error:
        try:
            return _Reader(text).read(_fixed_fields)
        except ValueError:
            raise error from None


def _fixed_fields(line: str) -> Words:
    """In the fixed format, a field is known by its place, and so a name may hold spaces."""
    if not line.startswith(" ") or "'MARKER'" in line:
        return line.split()
    if not (fields := _FIXED_FIELDS.fullmatch(line.ljust(61))):
        raise ValueError("it is not in the fixed format")
    return [field.strip() for field in fields.groups() if not field.isspace()]


def _number(word: str) -> float:
    try:
        value = float(word)
    except ValueError:
        fortran = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+))[dD]([-+]?\d+)", word)
        value = float("e".join(fortran.groups())) if fortran else math.nan
    if value != value or "_" in word:
        raise ValueError(f"{word!r} is no number")
    return value


class _Declared(dict[str, int]):
    """The positions of the names that a section has declared."""

    def __init__(self, section: str) -> None:
        self.section = section

    def __missing__(self, name: str) -> int:
        raise ValueError(f"{name!r} is not in {self.section}")


class _Reader:
    """Has a method for the entries of each section. Until the end, an N row is like any other."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.sense = -1 if _PULP_MAXIMISES.match(text) else 1
        self.seen: set[tuple[str, ...]] = set()
        self.rows, self.columns = _Declared("ROWS"), _Declared("COLUMNS")
        self.kinds: list[str] = []
        self.column: str | None = None
        self.between_markers = False
        self.integer: list[bool] = []
        self.starts: list[int] = []
        self.entry_rows: list[int] = []
        self.values: list[float] = []
        self.rhs: dict[int, float] = {}
        self.ranges: dict[int, float] = {}
        self.lower: dict[int, float] = {}
        self.upper: dict[int, float] = {}
        self.binary: list[int] = []
        self.semicontinuous: set[int] = set()
        self.sets: list[SpecialOrderedSet] = []
        self.indicators: dict[int, Indicator] = {}
        self.quadratic: dict[tuple[str, int], dict[tuple[int, int], float]] = {}
        """The entries of each quadratic section, by its heading and its row."""
        self.Q: dict[tuple[int, int], float] = {}  # those of the one that is being read
        self.entry: Callable[[Words], None] = self._stray
        self.entries: dict[str, Callable[[Words], None]] = {
            "NAME": self._stray,
            "OBJSENSE": self._sense,
            "ROWS": self._row,
            "COLUMNS": self._column,
            "RHS": lambda words: self._row_values(words, self.rhs),
            "RANGES": lambda words: self._row_values(words, self.ranges),
            "BOUNDS": self._bound,
            "SOS": self._set_or_member,
            "INDICATORS": self._indicator,
            "ENDATA": self._stray,
        } | dict.fromkeys(("QUADOBJ", "QMATRIX", "QSECTION", "QCMATRIX"), self._product)

    def read(self, split: Callable[[str], Words]) -> Contents:
        for number, line in enumerate(self.text.split("\n"), 1):
            try:
                words = split(line)
                if not words or line[0] == "*":
                    continue
                may_be_heading = len(words) == 1 or not line[0].isspace()
                if may_be_heading and self._is_heading(words):
                    self._begin(words[0].upper(), words[1:])
                else:
                    self.entry(words)
            except ValueError as error:
                raise ValueError(f"in line {number}, {line.strip()[:60]!r}, {error}.") from None
        for heading in ("ROWS", "COLUMNS", "ENDATA"):
            if (heading,) not in self.seen:
                raise ValueError(f"it has no {heading} line. It may have been cut short.")
        return self._contents()

    def _is_heading(self, words: Words) -> bool:
        """An entry may begin with a heading's word too, but then has more words after it."""
        key = words[0].upper()
        if key == "NAME":
            return ("ROWS",) not in self.seen
        if key == "CSECTION" and len(words) == 4:
            return True
        if len(words) == 2:
            return key in _WITH_ARGUMENT and not self._is_member(words)
        return len(words) == 1 and (key in self.entries or key in _UNSUPPORTED)

    def _begin(self, key: str, arguments: Words) -> None:
        if key in _UNSUPPORTED:
            raise ValueError(f"it has {_UNSUPPORTED[key]}, which cannot be read")
        section = (key, *arguments) if key == "QCMATRIX" else (key,)
        if section in self.seen or ("ENDATA",) in self.seen:
            raise ValueError(f"{key} is repeated, or comes after ENDATA")
        self.seen.add(section)
        self.entry = self.entries[key]
        if key == "OBJSENSE" and arguments:
            self._sense(arguments)
        elif key == "NAME" and not arguments:
            self.entry = self._title
        elif key.startswith("Q"):
            self._begin_products(key, arguments)

    def _begin_products(self, key: str, arguments: Words) -> None:
        objective = self._objective_row()
        i = self.rows[arguments[0]] if arguments else objective
        if i is None or (key == "QCMATRIX") == (i == objective):
            raise ValueError("QCMATRIX is for a row, and the other sections for the objective")
        if i == objective and any(row == i for _, row in self.quadratic):
            raise ValueError("the objective has a second quadratic section")
        self.Q = self.quadratic[key, i] = {}

    def _objective_row(self) -> int | None:
        return self.kinds.index("N") if "N" in self.kinds else None

    def _stray(self, words: Words) -> None:
        raise ValueError("this is no MPS section or entry")

    def _title(self, words: Words) -> None:
        """The model's name, on the line after NAME."""
        self.entry = self._stray

    def _sense(self, words: Words) -> None:
        if len(words) > 1 or words[0].upper() not in _SENSES:
            raise ValueError("OBJSENSE must be MIN or MAX")
        self.sense, self.entry = _SENSES[words[0].upper()], self._stray

    def _row(self, words: Words) -> None:
        kind = words[0].upper()
        if kind == "N" and len(words) == 6:  # Gurobi's priority, weight and tolerances
            raise ValueError("it has several objectives, which cannot be read")
        if len(words) != 2 or kind not in ("N", "L", "G", "E"):
            raise ValueError("a row must be N, L, G or E, and a name")
        if words[1] in self.rows:
            raise ValueError("two rows have the same name")
        self.rows[words[1]] = len(self.kinds)
        self.kinds.append(kind)

    def _column(self, words: Words) -> None:
        if len(words) not in (3, 5):
            raise ValueError("an entry must be a column, and one or two rows with a value each")
        if words[1] == "'MARKER'":
            if words[2] not in ("'INTORG'", "'INTEND'"):
                raise ValueError("a marker must be 'INTORG' or 'INTEND'")
            self.between_markers = words[2] == "'INTORG'"
            return
        if words[0] != self.column:
            self.column = words[0]
            if self.column in self.columns:
                raise ValueError("two columns have the same name")
            self.columns[self.column] = len(self.starts)
            self.starts.append(len(self.values))
            self.integer.append(self.between_markers)
        self.entry_rows.append(self.rows[words[1]])
        self.values.append(_number(words[2]))
        if len(words) == 5:
            self.entry_rows.append(self.rows[words[3]])
            self.values.append(_number(words[4]))

    def _row_values(self, words: Words, values: dict[int, float]) -> None:
        """An entry of RHS or RANGES. The vector's own name, which comes first, may be left out."""
        if not 2 <= len(words) <= 5:
            raise ValueError("an entry must have one or two rows, with a value each")
        for k in range(len(words) % 2, len(words), 2):
            i = self.rows[words[k]]
            if i in values:
                raise ValueError(f"{words[k]} has a duplicate entry")
            values[i] = _number(words[k + 1])

    def _bound(self, words: Words) -> None:
        kind, j, value = self._bound_fields(words)
        if kind in ("LO", "LI", "FX", "MI", "FR"):
            self._limit(self.lower, j, -math.inf if kind in ("MI", "FR") else value)
        if kind in ("UP", "UI", "FX", "SC", "SI", "PL", "FR"):
            self._limit(self.upper, j, math.inf if kind in ("PL", "FR") else value)
        if kind in ("LI", "UI", "SI", "BV"):
            self.integer[j] = True
        if kind in ("SC", "SI"):
            self.semicontinuous.add(j)
        if kind == "BV":
            self.binary.append(j)

    def _bound_fields(self, words: Words) -> tuple[str, int, float]:
        """The kind, the column and the value. The vector's own name may be left out."""
        kind = words[0].upper()
        if kind not in _BOUNDS_WITH_VALUE and kind not in _BOUNDS_WITHOUT_VALUE:
            raise ValueError(f"{words[0]!r} is no section and no kind of bound")
        if len(words) == 4:
            return kind, self.columns[words[2]], _number(words[3])
        needs_none = kind in _BOUNDS_WITHOUT_VALUE or kind in ("SC", "SI")
        if needs_none and (len(words) == 2 or (len(words) == 3 and words[2] in self.columns)):
            return kind, self.columns[words[-1]], math.inf
        if len(words) == 3:
            return kind, self.columns[words[1]], _number(words[2])
        raise ValueError("a bound must be its kind, a name, a column and a value")

    def _limit(self, limits: dict[int, float], j: int, value: float) -> None:
        if limits.setdefault(j, value) != value:
            raise ValueError("the column has a duplicate bound, with another value")

    def _set_or_member(self, words: Words) -> None:
        """A set is "S1 name" or "S1 SOS name priority"; a member "x 1", "x:1" or "set x 1"."""
        if words[0].upper() in ("S1", "S2") and not self._is_member(words):
            names = words[2:] if len(words) > 2 and words[1] == "SOS" else words[1:]
            self.sets.append(SpecialOrderedSet(names[0] if names else "", int(words[0][1])))
            return
        if len(words) == 1:
            words = words[0].rsplit(":", 1)
        if not self.sets or len(words) not in (2, 3):
            raise ValueError("an SOS must be S1 or S2, and then a line for each column and weight")
        j = self.columns[words[-2]]
        if j in self.sets[-1].weights:
            raise ValueError(f"{words[-2]} is twice in one SOS")
        self.sets[-1].weights[j] = _number(words[-1])

    def _is_member(self, words: Words) -> bool:
        """Whether this is a column and its weight, though the column be named like a keyword."""
        return len(words) == 2 and words[0] in self.columns and words[1][0] in "+-.0123456789"

    def _indicator(self, words: Words) -> None:
        if len(words) != 4 or words[0].upper() != "IF" or _number(words[3]) not in (0, 1):
            raise ValueError("an indicator must be IF, a row, a column, and 0 or 1")
        i = self.rows[words[1]]
        if i in self.indicators or self.kinds[i] == "N":
            raise ValueError(f"{words[1]} is an N row, or has an indicator already")
        self.indicators[i] = Indicator(self.columns[words[2]], int(_number(words[3])))

    def _product(self, words: Words) -> None:
        if len(words) != 3:
            raise ValueError("a quadratic entry must be two columns and a value")
        pair = (self.columns[words[0]], self.columns[words[1]])
        self.Q[pair] = self.Q.get(pair, 0.0) + _number(words[2])  # SCIP writes a square in halves

    def _contents(self) -> Contents:
        names, width = list(self.rows), len(self.columns)
        kept = [i for i, kind in enumerate(self.kinds) if kind != "N"]
        position = {i: k for k, i in enumerate(kept)} if self.quadratic or self.indicators else {}
        A, objective = self._matrix(), self._objective_row()
        c, offset = np.zeros(width), 0.0
        if objective is not None:
            c, offset = A[[objective]].toarray().ravel(), -self.rhs.get(objective, 0.0)
        products = {i: self._products(heading, Q) for (heading, i), Q in self.quadratic.items()}
        quadratic_cost = [] if objective is None else products.get(objective, [])
        flip = -1 if self.text.startswith(NEGATED) else 1
        lower, upper = self._column_limits()
        row_lower, row_upper = self._row_limits()
        return Contents(
            sense=flip * self.sense,
            offset=flip * offset + 0.0,
            c=flip * c,
            products=[Product(flip * q, j, k) for q, j, k in quadratic_cost],
            columns=list(self.columns),
            lower=lower,
            upper=upper,
            integer=np.array(self.integer, bool),
            semicontinuous=sorted(self.semicontinuous),
            rows=[names[i] for i in kept],
            A=A[kept],
            row_lower=row_lower[kept],
            row_upper=row_upper[kept],
            row_products={position[i]: terms for i, terms in products.items() if i in position},
            indicators={position[i]: indicator for i, indicator in self.indicators.items()},
            sets=self.sets,
        )

    def _matrix(self) -> sparse.csr_array:
        starts = np.array([*self.starts, len(self.values)], np.int32)
        entries = (np.array(self.values, float), np.array(self.entry_rows, np.int32), starts)
        A = sparse.csc_array(entries, (len(self.rows), len(self.columns)))
        lengths = np.diff(starts)
        A.sum_duplicates()
        if A.nnz < len(self.values):
            name = list(self.columns)[(np.diff(A.indptr) < lengths).argmax()]
            raise ValueError(f"the column {name} has a duplicate entry for one row.")
        return A.tocsr()

    def _products(self, heading: str, Q: dict[tuple[int, int], float]) -> list[Product]:
        """QCMATRIX has Q of x'Qx, QMATRIX has Q of x'Qx / 2, and the others a triangle of that."""
        if heading == "QCMATRIX":
            return [Product(q, j, k) for (j, k), q in Q.items()]
        mirrored = [Q.get((k, j)) for j, k in Q if j != k]
        if heading == "QMATRIX":
            if mirrored != [q for (j, k), q in Q.items() if j != k]:
                raise ValueError("QMATRIX is not symmetric. Give one triangle as QUADOBJ.")
            return [Product(q / 2, j, k) for (j, k), q in Q.items()]
        if any(q is not None for q in mirrored):
            raise ValueError(f"{heading} has both triangles. Give a whole matrix as QMATRIX.")
        return [Product(q / 2 if j == k else q, j, k) for (j, k), q in Q.items()]

    def _column_limits(self) -> tuple[np.ndarray, np.ndarray]:
        for j, high in self.upper.items():
            if high < 0 and j not in self.lower:  # some readers then drop the lower bound of 0
                name = list(self.columns)[j]
                raise ValueError(
                    f"{name} has a negative upper bound alone. Give it an LO or MI line."
                )
        width = len(self.columns)
        lower, upper = by_position(self.lower, 0, width), by_position(self.upper, np.inf, width)
        binary = np.array(self.integer, bool)  # an integer column with no bound is binary
        binary[[*self.lower, *self.upper]] = False
        binary[self.binary] = True
        lower[binary], upper[binary] = np.maximum(lower[binary], 0), np.minimum(upper[binary], 1)
        return lower, upper

    def _row_limits(self) -> tuple[np.ndarray, np.ndarray]:
        kinds, rhs = np.array(self.kinds, "U1"), by_position(self.rhs, 0, len(self.kinds))
        lower, upper = np.where(kinds == "L", -np.inf, rhs), np.where(kinds == "G", np.inf, rhs)
        for i, width in self.ranges.items():
            limit = self.rhs.get(i, 0.0)
            if self.kinds[i] == "L" or (self.kinds[i] == "E" and width < 0):
                lower[i] = limit - abs(width)
            else:
                upper[i] = limit + abs(width)
        return lower, upper
