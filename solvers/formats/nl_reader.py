"""Reading the text form of AMPL's .nl format (Gay, "Writing .nl Files", 2005)."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyomo.environ as pyo

from lpmodels.solvers.formats.assembly import Limits, add_rows, new_model
from lpmodels.solvers.model.convexity import sum_with_softplus
from lpmodels.solvers.model.expressions import total

_FUNCTIONS = {13: "floor", 14: "ceil", 37: "tanh", 38: "tan", 39: "sqrt", 40: "sinh", 41: "sin"}
_FUNCTIONS |= {42: "log10", 43: "log", 44: "exp", 45: "cosh", 46: "cos", 47: "atanh", 49: "atan"}
_FUNCTIONS |= {50: "asinh", 51: "asin", 52: "acosh", 53: "acos"}
_OPERATORS: dict[int, tuple[int | None, Callable[..., Any]]] = {  # with their numbers of arguments
    0: (2, sum_with_softplus),
    1: (2, lambda a, b: total([a, -b])),
    2: (2, operator.mul),
    3: (2, operator.truediv),
    5: (2, operator.pow),
    15: (1, abs),
    16: (1, operator.neg),
    22: (2, operator.lt),
    23: (2, operator.le),
    24: (2, operator.eq),
    28: (2, operator.ge),
    29: (2, operator.gt),
    35: (3, pyo.Expr_if),
    54: (None, sum_with_softplus),
} | {code: (1, getattr(pyo, name)) for code, name in _FUNCTIONS.items()}
_UNSUPPORTED = {"F": "an imported function", "L": "a logical constraint"}


class _Unsupported(ValueError):
    """The file is sound, but states what the model cannot hold."""


def read_nl(text: str, columns: list[str] | None, rows: list[str] | None) -> Any:
    """``columns`` and ``rows`` are the lines of the .col and the .row file, if there are any."""
    if not text.startswith("g"):
        raise ValueError("it is not an .nl file in text form, whose first letter is g.")
    if not text.endswith("\n"):
        raise ValueError("its last line has no end. It may have been cut short.")
    file = _File(text)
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
        raise ValueError(f"it has {error} (line {file.place}), which cannot be read.") from None
    except (ValueError, LookupError, ArithmeticError, TypeError) as error:
        raise ValueError(f"it is damaged at line {file.place}: {error}.") from error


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


def _number(word: str) -> float:
    if math.isnan(value := float(word)):
        raise ValueError(f"{word} is no number")
    return value


class _File:
    """The lines of a file, read in order, and what they have stated so far."""

    def __init__(self, text: str) -> None:
        self._lines = text.rstrip().split("\n")
        self.place, self.sense = 0, pyo.minimize
        self.limits: dict[str, list[Limits]] = {"r": [], "b": []}
        self.suffixes: dict[str, dict[int, float]] = defaultdict(dict)
        self._parts: dict[str, dict[int, Any]] = {letter: {} for letter in "COJG"}

    def read_header(self) -> None:
        self._words()
        sizes, _, _, nonlinear, _, discrete, nonzeros, _, _ = (
            [int(word) for word in self._words()] for _ in range(9)
        )
        self.n, self.m, self.objectives = sizes[:3]
        if min(sizes) < 0 or self.n + self.m > len(self._lines):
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
        while self.place < len(self._lines):
            first, *rest = self._words()
            self._segment(first[0], [first[1:], *rest])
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

    def _segment(self, letter: str, words: list[str]) -> None:
        if letter in "CO":
            self._parts[letter][int(words[0])] = self._expression()
            if letter == "O":
                self.sense = {"0": pyo.minimize, "1": pyo.maximize}[words[1]]
        elif letter in "JG":
            self._parts[letter][int(words[0])] = self._terms(words[1])
        elif letter == "V":  # a defined variable, which stands for an expression
            terms = self._terms(words[1])
            self._x[int(words[0])] = self._sum(self._expression(), terms)
        elif letter in "rb":
            self.limits[letter] = [
                self._limits() for _ in range(self.m if letter == "r" else self.n)
            ]
        elif letter == "x":
            for value, variable in self._terms(words[0]):
                variable.set_value(value, skip_validation=True)
        elif letter == "S":
            if words[2] == "sos":
                raise _Unsupported("a piecewise-linear term")
            self.suffixes[words[2]] = dict(self._pairs(words[1]))
        elif letter in "dk":  # starting duals, and the columns' lengths
            for _ in range(int(words[0])):
                self._words()
        elif letter in _UNSUPPORTED:
            raise _Unsupported(_UNSUPPORTED[letter])
        else:
            raise ValueError(f"no segment begins with {letter!r}")

    def _words(self) -> list[str]:
        if self.place == len(self._lines):
            raise ValueError("it ends too soon")
        self.place += 1
        return self._lines[self.place - 1].partition("#")[0].split()

    def _pairs(self, count: str) -> list[tuple[int, float]]:
        return [(int(j), _number(a)) for j, a in (self._words() for _ in range(int(count)))]

    def _terms(self, count: str) -> list[tuple[float, Any]]:
        return [(a, self._x[j]) for j, a in self._pairs(count)]

    @staticmethod
    def _sum(other: Any, terms: list[tuple[float, Any]]) -> Any:
        linear = pyo.quicksum(a * variable for a, variable in terms if a)
        return total([other, linear]) if pyo.is_potentially_variable(other) else linear + other

    def _limits(self) -> Limits:
        kind, *words = self._words()
        match [kind, *map(_number, words)]:
            case ["0", float(low), float(high)]:
                return low, high
            case ["1", float(high)]:
                return -math.inf, high
            case ["2", float(low)]:
                return low, math.inf
            case ["3"]:
                return -math.inf, math.inf
            case ["4", float(value)]:
                return value, value
            case ["5", *_]:
                raise _Unsupported("a complementarity condition")
        raise ValueError("these are no limits")

    def _expression(self) -> Any:
        """One in prefix notation, of any depth."""
        waiting: list[tuple[int, Callable[..., Any], list[Any]]] = []
        while True:
            (word,) = self._words()
            if word[0] == "o":
                if int(word[1:]) not in _OPERATORS:
                    raise _Unsupported(f"the operator {word}")
                count, operation = _OPERATORS[int(word[1:])]
                waiting.append((count or int(self._words()[0]), operation, []))
                continue
            if word[0] not in "vnsl":
                raise ValueError(f"{word[:40]!r} is no operator, variable or number")
            value = self._x[int(word[1:])] if word[0] == "v" else _number(word[1:])
            while waiting and len(waiting[-1][2]) + 1 == waiting[-1][0]:
                _, operation, arguments = waiting.pop()
                value = operation(*arguments, value)
            if not waiting:
                return value
            waiting[-1][2].append(value)
