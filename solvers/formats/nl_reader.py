"""Reading AMPL's .nl format (Gay, "Writing .nl Files", 2005)."""

import codecs
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyomo.environ as pyo

from lpmodels.solvers.formats.assembly import Limits, add_rows, new_model
from lpmodels.solvers.formats.nl_operators import OPERATORS
from lpmodels.solvers.formats.nl_records import BinaryRecords, TextRecords
from lpmodels.solvers.model.expressions import total

_CONSTANTS = {"n": "d", "l": "i", "s": "h"}  # each letter's kind of field
_REAL_SUFFIX, _SUFFIX_OWNER = 4, 3  # bits of a suffix's kind. The owner 0 is the variables.
_UNSUPPORTED = {"F": "an imported function", "L": "a logical constraint"}


class _Unsupported(ValueError):
    """The file is sound, but states what the model cannot hold."""


def read_nl(content: bytes, columns: list[str] | None, rows: list[str] | None) -> Any:
    """``columns`` and ``rows`` are the lines of the .col and the .row file, if there are any."""
    content = content.removeprefix(codecs.BOM_UTF8)
    if not content.strip():
        raise ValueError("it is empty.")
    if content[:1] not in b"gb":
        raise ValueError("it is not an .nl file, whose first letter is g or b.")
    if content[:1] == b"g" and content[-1:] not in b"\r\n":
        raise ValueError("its last line has no end. It may have been cut short.")
    file = _File(TextRecords(content) if content[:1] == b"g" else BinaryRecords(content))
    with _located(file):
        file.read_header()
    names = _named(columns, file.n, 0, "x", ".col")
    m = new_model(names, [(-math.inf, math.inf)] * file.n, file.integer)
    with _located(file):
        file.read_segments(list(m.x.values()))
    for variable, limits, whole in zip(m.x.values(), file.limits["b"], file.integer, strict=True):
        variable.bounds = limits
        if whole and limits == (0, 1):
            variable.domain = pyo.Binary
    bodies = (file.body("C", "J", i) for i in range(file.m))
    add_rows(m, _named(rows, file.m, file.objectives, "r", ".row"), bodies, file.limits["r"])
    cost = file.body("O", "G", 0) if file.objectives else 0
    m.objective = pyo.Objective(expr=cost, sense=file.sense)
    _add_ordered_sets(m, file.suffixes["sosno"], file.suffixes["ref"])
    return m


@contextmanager
def _located(file: "_File") -> Iterator[None]:
    try:
        yield
    except _Unsupported as error:
        raise ValueError(f"it has {error} ({file.records.place}), which cannot be read.") from None
    except (ValueError, LookupError, ArithmeticError, TypeError) as error:
        raise ValueError(f"it is damaged at {file.records.place}: {error}.") from error


def _named(names: list[str] | None, count: int, spare: int, letter: str, end: str) -> list[str]:
    if names is None:
        return [f"{letter}{k}" for k in range(count)]
    if not count <= len(names) <= count + spare:
        raise ValueError(f"the {end} file beside it has {len(names)} names, not {count + spare}.")
    return names[:count]


def _add_ordered_sets(m: Any, numbers: dict[int, float], weights: dict[int, float]) -> None:
    """Variables with one ``sosno`` form a set: of type 1 if it is positive, and 2 if negative."""
    x, sets = list(m.x.values()), defaultdict(list)
    for j, number in numbers.items():
        if number:
            sets[int(number)].append(j)
    for level in (1, 2):
        members = {
            abs(number): ([x[j] for j in columns], [weights.get(j, 0.0) for j in columns])
            for number, columns in sets.items()
            if (number < 0) == (level == 2)
        }
        if members:
            sos = pyo.SOSConstraint(list(members), rule=lambda _, k, of=members: of[k], sos=level)
            m.add_component(f"sos{level}", sos)


class _File:
    """The records of a file, read in order, and what they have stated so far."""

    def __init__(self, records: TextRecords | BinaryRecords) -> None:
        self.records, self.sense = records, pyo.minimize
        self.limits: dict[str, list[Limits]] = {"r": [], "b": []}
        self.suffixes: dict[str, dict[int, float]] = defaultdict(dict)
        self._parts: dict[str, dict[int, Any]] = {letter: {} for letter in "COJG"}

    def read_header(self) -> None:
        sizes, _, _, nonlinear, _, discrete, nonzeros, _, _ = self.records.header()
        self.n, self.m, self.objectives = sizes[:3]
        if min(sizes) < 0 or self.n + self.m > self.records.size:
            raise ValueError("it is too short for the sizes that it states")
        if self.objectives > 1:
            raise _Unsupported("several objectives")
        self._nonzeros = dict(zip("JG", nonzeros, strict=True))
        # The variables come in groups, by where they are nonlinear. Each ends with its integers.
        in_rows, in_objective, in_both = nonlinear
        ends = (in_both, in_rows, in_objective, self.n)
        self.integer = [False] * self.n
        for end, count in zip(ends, (*discrete[2:], sum(discrete[:2])), strict=True):
            for j in range(end - count, end):
                self.integer[j] = True

    def read_segments(self, x: list[Any]) -> None:
        self._x = dict(enumerate(x))
        while not self.records.done:
            self._segment(self.records.letter())
        stated = {"C": self.m, "O": self.objectives}
        whole = all(sorted(self._parts[key]) == list(range(n)) for key, n in stated.items())
        for key, owner in ("JC", "GO"):
            whole &= sum(map(len, self._parts[key].values())) == self._nonzeros[key]
            whole &= self._parts[key].keys() <= self._parts[owner].keys()
        if not whole or (len(self.limits["r"]), len(self.limits["b"])) != (self.m, self.n):
            raise ValueError("it lacks some of what its header states, and may be cut short")

    def body(self, nonlinear: str, linear: str, i: int) -> Any:
        """A row or the objective, from the two segments that hold its parts."""
        return self._sum(self._parts[nonlinear][i], self._parts[linear].get(i, []))

    def _segment(self, letter: str) -> None:
        fields = self.records.fields
        if letter == "C":
            (i,) = fields("i")
            self._parts["C"][i] = self._expression()
        elif letter == "O":
            i, sense = fields("ii")
            self.sense = {0: pyo.minimize, 1: pyo.maximize}[sense]
            self._parts["O"][i] = self._expression()
        elif letter in "JG":
            i, count = fields("ii")
            self._parts[letter][i] = self._terms(count)
        elif letter == "V":  # a defined variable, which stands for an expression
            j, count, _ = fields("iii")
            terms = self._terms(count)
            self._x[j] = self._sum(self._expression(), terms)
        elif letter in "rb":
            fields("")
            self.limits[letter] = [
                self._limits() for _ in range(self.m if letter == "r" else self.n)
            ]
        elif letter == "x":
            for value, variable in self._terms(*fields("i")):
                variable.set_value(value, skip_validation=True)
        elif letter == "S":
            self._suffix(*fields("iis"))
        elif letter in "dk":  # starting duals, and the columns' lengths
            for _ in range(*fields("i")):
                fields("id" if letter == "d" else "i")
        elif letter in _UNSUPPORTED:
            raise _Unsupported(_UNSUPPORTED[letter])
        else:
            raise ValueError(f"no segment begins with {letter!r}")

    def _suffix(self, kind: int, count: int, name: str) -> None:
        if name == "sos":
            raise _Unsupported("a piecewise-linear term")
        is_real = kind & _REAL_SUFFIX or isinstance(self.records, TextRecords)
        pairs = [self.records.fields("id" if is_real else "ii") for _ in range(count)]
        if not kind & _SUFFIX_OWNER:
            if not all(0 <= j < self.n for j, _ in pairs):
                raise ValueError(f"the suffix {name} is on a variable that it does not have")
            self.suffixes[name] = dict(map(tuple, pairs))

    def _terms(self, count: int) -> list[tuple[float, Any]]:
        return [(a, self._x[j]) for j, a in (self.records.fields("id") for _ in range(count))]

    @staticmethod
    def _sum(other: Any, terms: list[tuple[float, Any]]) -> Any:
        linear = pyo.quicksum(a * variable for a, variable in terms if a)
        return total([other, linear]) if pyo.is_potentially_variable(other) else linear + other

    def _limits(self) -> Limits:
        fields = self.records.fields
        match self.records.letter():
            case "0":
                low, high = fields("dd")
            case "1":
                low, high = -math.inf, *fields("d")
            case "2":
                low, high = *fields("d"), math.inf
            case "3":
                fields("")
                low, high = -math.inf, math.inf
            case "4":
                low = high = fields("d")[0]
            case "5":
                raise _Unsupported("a complementarity condition")
            case _:
                raise ValueError("these are no limits")
        return low, high

    def _expression(self) -> Any:
        """One in prefix notation, of any depth."""
        waiting: list[tuple[int, Callable[..., Any], list[Any]]] = []
        while True:
            letter, fields = self.records.letter(), self.records.fields
            if letter == "o":
                (code,) = fields("i")
                if code not in OPERATORS:
                    raise _Unsupported(f"the operator o{code}")
                count, operation = OPERATORS[code]
                waiting.append((count or fields("i")[0], operation, []))
                continue
            if letter == "v":
                value = self._x[fields("i")[0]]
            elif letter in _CONSTANTS:
                value = float(*fields(_CONSTANTS[letter]))
            else:
                raise ValueError(f"{letter!r} begins no operator, variable or number")
            while waiting and len(waiting[-1][2]) + 1 == waiting[-1][0]:
                _, operation, arguments = waiting.pop()
                value = operation(*arguments, value)
            if not waiting:
                return value
            waiting[-1][2].append(value)
