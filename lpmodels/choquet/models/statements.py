"""A decision maker's statements, as rows that are linear in the weights of terms."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from lpmodels.choquet.capacity.terms import Term, all_terms
from lpmodels.choquet.models.cone import maximise
from lpmodels.inputs.parameters import check_number

KINDS = ("more_important", "complements", "substitutes")
_LEAST_SLACK = 1e-4  # an interior point with less would move a solution too far in repairing it
_SPARE = 1.01  # a repair goes a little past the boundary, so that rounding cannot undo it


class Statement(NamedTuple):
    """Shapley(i) - Shapley(j), I(i, j) or -I(i, j), by its kind, is at least ``margin``.

    ``min_importance`` and the search for a range also have "major" for Shapley(i), and the search
    has "minor" for -Shapley(i).
    """

    kind: str
    i: int
    j: int
    margin: float

    def slack(self, sets: np.ndarray, maximum: bool) -> np.ndarray:
        """By how much the minimum or maximum of each row of ``sets`` meets the statement."""
        has_i, has_j = (sets == self.i).any(axis=1), (sets == self.j).any(axis=1)
        size = sets.shape[1]
        if self.kind == "more_important":
            return (1.0 * has_i - has_j) / size - self.margin
        if self.kind in ("major", "minor"):
            return has_i / (size if self.kind == "major" else -size) - self.margin
        sign = 1 if maximum == (self.kind == "substitutes") else -1
        return sign * (has_i & has_j) / max(size - 1, 1) - self.margin


@dataclass(frozen=True)
class Knowledge:
    """Statements, and an ``interior`` point: a mixture that meets them all with this ``slack``."""

    statements: tuple[Statement, ...] = ()
    interior: Mapping[Term, float] = field(default_factory=dict)
    slack: float = 0.0

    def __len__(self) -> int:
        return len(self.statements)

    @property
    def floor(self) -> float:
        """The least Shapley value that a criterion may have."""
        return max((each.margin for each in self.statements if each.kind == "major"), default=0.0)

    def without_floor(self) -> "Knowledge":
        """The decision maker's own statements."""
        own = tuple(each for each in self.statements if each.kind != "major")
        return Knowledge(own, self.interior, self.slack) if own else Knowledge()

    def rows(self, terms: Iterable[Term]) -> np.ndarray:
        """G, with a column for each term. Weights w meet the statements if G w >= 0."""
        listed = list(terms)
        G = np.empty((len(self), len(listed)))
        shapes = [(len(term.members), term.maximum) for term in listed]
        for shape in set(shapes) if self else ():
            alike = [t for t, other in enumerate(shapes) if other == shape]
            sets = np.array([listed[t].members for t in alike])
            G[:, alike] = [each.slack(sets, shape[1]) for each in self.statements]
        return G

    def violation(self, weights: Mapping[Term, float]) -> float:
        return float(-(self.rows(weights) @ list(weights.values())).min(initial=0.0))

    def repaired(self, weights: Mapping[Term, float]) -> dict[Term, float]:
        """The weights with as much of the interior point as undoes a solver's rounding."""
        repaired = dict(weights)
        if self.slack >= _LEAST_SLACK and (violation := self.violation(weights)) > 0:
            for term, share in self.interior.items():
                repaired[term] = repaired.get(term, 0.0) + _SPARE * share * violation / self.slack
        return repaired


def checked_knowledge(names: Sequence[str], k: int, given: Mapping[str, Any]) -> Knowledge:
    """The lists of pairs under each of ``KINDS``, if some capacity meets them all."""
    statements: dict[tuple, Statement] = {}
    for kind, entries in given.items():
        if not isinstance(entries, list | tuple | None):
            raise ValueError(f"{kind} must be a list of pairs of column names, not {entries!r}.")
        for entry in entries or ():
            new = _statement(kind, entry, names)
            statements[new[:3]] = max(new, statements.get(new[:3], new))
    if not statements:
        return Knowledge()
    knowledge = _with_interior(tuple(statements.values()), len(names), k)
    if knowledge.slack < -1e-9:
        raise ValueError(
            f"No {min(k, 2)}-additive capacity meets {', '.join(filter(given.get, given))} as "
            "given. Lower a margin, or drop a statement that contradicts the others."
        )
    return knowledge


def with_floor(knowledge: Knowledge, count: int, k: int, floor: float) -> Knowledge:
    """The statements, and that each of ``count`` Shapley values is at least ``floor``."""
    if not floor:
        return knowledge
    floors = tuple(Statement("major", i, i, floor) for i in range(count))
    if knowledge:
        wider = _with_interior(knowledge.statements + floors, count, k)
    else:
        wider = Knowledge(floors, {Term((i,)): 1 / count for i in range(count)}, 1 / count - floor)
    if wider.slack < -1e-9:
        raise ValueError(
            f"min_importance can be at most {widest_floor(knowledge, count, k):.4g} with {count} "
            f"criteria{' and these statements' * bool(knowledge)}, not {floor:g}. Lower it."
        )
    return wider


def widest_floor(knowledge: Knowledge, count: int, k: int) -> float:
    """The greatest Shapley value that all criteria can have at once, under the statements."""
    floors = tuple(Statement("major", i, i, 0.0) for i in range(count))
    G = Knowledge(knowledge.statements + floors).rows(all_terms(range(count), min(k, 2)))
    return max(_deepest(G, np.arange(len(G)) >= len(knowledge))[1], 0.0)


def _with_interior(statements: tuple[Statement, ...], count: int, k: int) -> Knowledge:
    """Its slack is negative if no mixture meets the statements."""
    named = {i for each in statements for i in (each.i, each.j)}
    spare = [i for i in range(count) if i not in named][:1]
    terms = list(all_terms(tuple(sorted([*named, *spare])), min(k, 2)))
    weights, slack = _deepest(Knowledge(statements).rows(terms), np.ones(len(statements), bool))
    interior = {term: w for term, w in zip(terms, weights.tolist(), strict=True) if w > 1e-12}
    return Knowledge(statements, interior, slack)


def _statement(kind: str, entry: Any, names: Sequence[str]) -> Statement:
    if not isinstance(entry, list | tuple) or len(entry) not in (2, 3) or entry[0] == entry[1]:
        raise ValueError(
            f"Each entry of {kind} is two different column names and perhaps a margin, as in "
            f"[('a', 'b'), ('a', 'c', 0.1)], not {entry!r}."
        )
    for name in entry[:2]:
        if str(name) not in names:
            raise ValueError(
                f"{kind} names {name!r}, which is not among the criteria {list(names)}. A column "
                "that is left out, such as a constant or an identifier, is not a criterion."
            )
    margin = entry[2] if len(entry) == 3 else 0.0
    check_number(f"A margin in {kind}", margin, least=0, most=1)
    return Statement(kind, names.index(str(entry[0])), names.index(str(entry[1])), float(margin))


def _deepest(G: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, float]:
    """The mixture whose least slack in the ``counted`` rows is greatest, and that slack."""
    slack = np.arange(G.shape[1] + 1) == G.shape[1]  # one more variable, and a free one
    rows = np.column_stack([G, -1.0 * counted])
    best = maximise(1.0 * slack, rows, ~slack, np.where(slack, -np.inf, 0))
    return best.x[:-1], best.value
