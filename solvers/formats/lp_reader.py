"""The LP format of CPLEX, with what Gurobi, SCIP, HiGHS and CBC add to it when they write one."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np
from scipy import sparse

from lpmodels.solvers.formats import lp_bulk
from lpmodels.solvers.formats.contents import (
    Contents,
    Indicator,
    Product,
    SpecialOrderedSet,
    by_position,
)
from lpmodels.solvers.formats.lp_syntax import (
    SIDES,
    Section,
    Syntax,
    error_at,
    is_expression,
    sections,
    syntax_of,
)

_MISPLACED = (
    "a term or a limit is not understood. A row is terms joined by signs, with any products in "
    "square brackets, then one relation and one number"
)


def read_lp(text: str) -> Contents:
    """Raises ValueError, with the line, for whatever is not understood."""
    syntax = syntax_of(text)
    text = re.sub(r"\\.*", "", text)  # comments
    return _Reader(text, syntax).read()


@dataclass
class _Rows:
    """Rows as they are read. Row i has the entries from ``starts[i]`` to ``starts[i + 1]``."""

    names: list[str | None] = field(default_factory=list)
    sides: list[int] = field(default_factory=list)
    limits: list[float] = field(default_factory=list)
    starts: list[int] = field(default_factory=lambda: [0])
    columns: "array[int]" = field(default_factory=lambda: array("i"))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    products: dict[int, list[Product]] = field(default_factory=lambda: defaultdict(list))
    indicators: dict[int, Indicator] = field(default_factory=dict)

    def matrix(self, width: int) -> sparse.csr_array:
        entries = (np.array(self.values, float), np.array(self.columns, np.int32))
        A = sparse.csr_array((*entries, np.array(self.starts, np.int32)), (len(self.names), width))
        A.sum_duplicates()
        return A

    def lower_and_upper(self) -> tuple[np.ndarray, np.ndarray]:
        sides = np.array(self.sides, int)
        limits = np.array(self.limits, float)
        return np.where(sides < 0, -np.inf, limits), np.where(sides > 0, np.inf, limits)

    def filled_names(self) -> list[str]:
        """Row i is called ri if it has no name, with underscores in front if that is taken."""
        taken = set(self.names) if None in self.names else set()

        def unused(name: str) -> str:
            return unused(f"_{name}") if name in taken else name

        return [name or unused(f"r{i}") for i, name in enumerate(self.names)]


class _Reader:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text, self.syntax = text, syntax
        self.columns: dict[str, int] = defaultdict(count().__next__)  # numbered as they are met
        self.objective, self.rows = _Rows(), _Rows()
        self.lower: dict[int, float] = {}
        self.upper: dict[int, float] = {}
        self.sets: list[SpecialOrderedSet] = []

    def read(self) -> Contents:
        found = sections(self.text, self.syntax)
        lists = []
        for section in found:
            if section.kind in ("minimize", "maximize"):
                self._objective(section)
            elif section.kind == "rows":
                self._rows(section)
            elif section.kind == "bounds":
                self._bounds(section)
            elif section.kind == "sos":
                self._ordered_sets(section)
            else:
                lists.append(section)
        self._check_names(found)
        listed: dict[str, list[int]] = defaultdict(list)
        for section in lists:
            listed[section.kind] += self._listed(section)
        return self._contents(1 if found[0].kind == "minimize" else -1, listed)

    def _contents(self, sense: int, listed: dict[str, list[int]]) -> Contents:
        width, binary = len(self.columns), listed["binary"]
        lower, upper = by_position(self.lower, 0, width), by_position(self.upper, np.inf, width)
        lower[binary], upper[binary] = np.maximum(lower[binary], 0), np.minimum(upper[binary], 1)
        integer = np.zeros(width, bool)
        integer[binary + listed["general"]] = True
        row_lower, row_upper = self.rows.lower_and_upper()
        return Contents(
            sense=sense,
            offset=0.0 - self.objective.limits[0],
            c=self.objective.matrix(width).toarray().ravel(),
            products=self.objective.products[0],
            columns=list(self.columns),
            lower=lower,
            upper=upper,
            integer=integer,
            semicontinuous=sorted(set(listed["semi"])),
            rows=self.rows.filled_names(),
            A=self.rows.matrix(width),
            row_lower=row_lower,
            row_upper=row_upper,
            row_products=dict(self.rows.products),
            indicators=self.rows.indicators,
            sets=self.sets,
        )

    def _objective(self, section: Section) -> None:
        """It is kept as the row "objective = 0"."""
        text = self.text[section.start : section.end]
        label = "" if ":" in text else "objective:"
        if not self._in_bulk(f"{label} {text} = 0", self.objective):
            name, constant, _ = self._statements(section, self.objective)
            self.objective.names.append(name)
            self.objective.limits.append(-constant)
            self.objective.starts.append(len(self.objective.columns))
        if len(self.objective.names) > 1:
            complaint = "the objective has a limit. Put 'Subject To' before the rows"
            raise error_at(self.text, section.start, complaint)

    def _rows(self, section: Section) -> None:
        if self._in_bulk(self.text[section.start : section.end], self.rows):
            return
        label, _, begun = self._statements(section, self.rows)
        if label or begun or len(self.rows.names) in self.rows.indicators:
            last = len(self.text[: section.end].rstrip()) - 1
            raise error_at(self.text, last, "the last row has no limit")

    def _in_bulk(self, text: str, rows: _Rows) -> bool:
        """Add the rows, if they are of the kind that can be read all at once."""
        found = lp_bulk.linear_rows(text, self.syntax)
        if found is None:
            return False
        rows.names += found.names
        rows.sides += found.sides
        rows.limits += found.limits.tolist()
        rows.starts += (len(rows.columns) + found.ends).tolist()
        columns = np.array(list(map(self.columns.__getitem__, found.variables)), np.intc)
        rows.columns.frombytes(columns[found.term_variables].tobytes())
        rows.values.frombytes(found.coefficients.tobytes())
        return True

    def _statements(self, section: Section, rows: _Rows) -> tuple[str | None, float, bool]:
        """Add each row that a limit ends.

        Gives the label and the constant of what follows the last, and whether that has any term.
        """
        columns, add_column, add_value = self.columns, rows.columns.append, rows.values.append
        label, constant, begun = None, 0.0, False
        for piece in self.syntax.piece.finditer(self.text, section.start, section.end):
            sign, number, name, colon, relation, limit, arrow, products = piece.groups()
            if relation:
                if arrow:
                    self._indicator(piece, rows, constant)
                else:
                    rows.names.append(label)
                    rows.sides.append(SIDES[relation])
                    rows.limits.append(_signed(limit) - constant)
                    rows.starts.append(len(rows.columns))
                    label = None
                constant, begun = 0.0, False
            elif colon:
                if begun or label or sign or not (name or number):
                    raise self._error(piece, "a name comes before the last row has its limit")
                label = (number or "") + (name or "")
            elif begun and not sign:
                raise self._error(piece, _MISPLACED)
            else:
                value = float(number) if number else 1.0
                if sign and sign.count("-") % 2:
                    value = -value
                if name:
                    add_column(columns[name])
                    add_value(value)
                elif number:
                    constant += value
                elif products:
                    rows.products[len(rows.names)] += self._products(products, value)
                else:
                    raise self._error(piece, _MISPLACED)
                begun = True
        return label, constant, begun

    def _indicator(self, piece: re.Match[str], rows: _Rows, constant: float) -> None:
        """What has been read of this row is the condition of "b = 1 -> ..."."""
        i, value = len(rows.names), _signed(piece["limit"])
        alone = (
            list(rows.values[rows.starts[-1] :]) == [1] and not constant and i not in rows.products
        )
        again = i in rows.indicators or rows is self.objective
        if again or not alone or SIDES[piece["relation"]] != 0 or value not in (0, 1):
            raise self._error(piece, "an indicator must be as in 'b = 1 ->' or 'b = 0 ->'")
        rows.values.pop()
        rows.indicators[i] = Indicator(rows.columns.pop(), int(value))

    def _products(self, brackets: str, factor: float) -> Iterator[Product]:
        """The terms of "[ 2 x ^2 - x * y ]", which "/ 2" may follow."""
        inside, _, divisor = brackets[1:].rpartition("]")
        if divisor:
            factor /= 2
        for sign, number, first, second in self.syntax.product.findall(inside):
            coefficient = factor * _signed(sign + (number or "1"))
            yield Product(coefficient, self.columns[first], self.columns[second or first])

    def _bounds(self, section: Section) -> None:
        if found := lp_bulk.two_sided_bounds(self.text[section.start : section.end], self.syntax):
            names, lower, upper = found
            columns = list(map(self.columns.__getitem__, names))
            self.lower.update(zip(columns, lower.tolist(), strict=True))
            self.upper.update(zip(columns, upper.tolist(), strict=True))
            return
        for bound in self.syntax.bound.finditer(self.text, section.start, section.end):
            left, before, name, after, right, free = bound.groups()
            if not (before or after or free):
                raise self._error(bound, "a bound must be as in '0 <= x <= 5' or 'x free'")
            j = self.columns[name]
            if before and after and SIDES[before] * SIDES[after] != 1:
                raise self._error(bound, "the two relations of a bound must point the same way")
            if free:  # an upper bound stays: CBC writes "x <= 2" and then "x Free"
                self.lower[j] = -math.inf
            if before:
                self._bound(j, -SIDES[before], _signed(left))
            if after:
                self._bound(j, SIDES[after], _signed(right))

    def _bound(self, j: int, side: int, value: float) -> None:
        if side >= 0:
            self.lower[j] = value
        if side <= 0:
            self.upper[j] = value

    def _ordered_sets(self, section: Section) -> None:
        for piece in self.syntax.member.finditer(self.text, section.start, section.end):
            label, level, name, weight = piece.groups()
            if level:
                self.sets.append(SpecialOrderedSet(label or "", int(level)))
            elif not (name and self.sets):
                raise self._error(piece, "an SOS must be as in 'name: S1:: x:1 y:2'")
            elif self.columns[name] in self.sets[-1].weights:
                raise self._error(piece, f"{name} is twice in one SOS")
            else:
                self.sets[-1].weights[self.columns[name]] = _signed(weight)

    def _listed(self, section: Section) -> list[int]:
        """A name that occurs nowhere else is refused, since it may be a misspelt heading."""
        names = self.text[section.start : section.end].split()
        for name in names:
            if name not in self.columns:
                place = self.text.index(name, section.start)
                complaint = f"{name!r} is neither a section nor a variable that is used"
                raise error_at(self.text, place, complaint)
        return [self.columns[name] for name in names]

    def _check_names(self, found: list[Section]) -> None:
        for section in found[1:]:
            if section.heading in self.columns:
                complaint = f"{section.heading!r} is both a section and a variable. Rename it"
                raise error_at(self.text, section.start - 1, complaint)
        for name in self.columns if self.syntax.spaced else ():
            if is_expression(name, self.columns):
                complaint = f"{name!r} may be one name or not. Rename it, or put in spaces"
                raise error_at(self.text, self.text.index(name), complaint)

    def _error(self, piece: re.Match[str], complaint: str) -> ValueError:
        return error_at(self.text, piece.start(), complaint)


def _signed(text: str) -> float:
    """A number after any signs, perhaps with spaces between."""
    try:
        return float(text)
    except ValueError:
        text = "".join(text.split())
        digits = text.lstrip("+-")
        return float(digits) * (-1) ** text.removesuffix(digits).count("-")
