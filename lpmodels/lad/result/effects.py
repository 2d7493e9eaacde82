"""Each column's Shapley value in a row's score, against a typical row.

A typical row draws each cell from its own column of the training rows. A rule is a product of
tests x_j, one for each column, which such a row passes with probabilities p_j. Then column i gets

    weight * (x_i - p_i) * integral from 0 to 1 of prod_{j != i} (t x_j + (1 - t) p_j) dt,

by Owen's multilinear extension (1972). Gauss-Legendre quadrature is exact for that polynomial.
"""

import warnings
from collections.abc import Sequence

import numpy as np

from lpmodels.common.exceptions import ModelWarning
from lpmodels.lad.result.rules import RuleModel, RuleSet
from lpmodels.pricing.table import BinaryTable


def column_effects(
    model: RuleModel, output: int, shares: Sequence[float], table: BinaryTable, names: Sequence[str]
) -> np.ndarray:
    """The table's rows, with a column for each name. ``shares`` are as in ``Counts``."""
    columns, rules, typical = model.columns, model.sets[output], iter(shares)
    effects, place = np.zeros((len(names), table.rows)), {name: j for j, name in enumerate(names)}
    for rule in rules.rules:
        tests = columns.chances(rule.conjunction)
        x = np.array([passed[columns.bins(table, name)] for name, passed in tests.items()])
        p = np.array([next(typical) for _ in tests])
        own = [place[name] for name in tests]
        if rule.unseen is None:
            effects[own] += rule.weight * _shapley(x, p[:, None])
        else:  # a rounded rule of one column, whose points are the card's on any cell
            effects[own] += rules.amounts(rule, x) - rule.weight * p
    for term, weight in rules.terms.items():
        effects[place[term.column]] += weight * (table.cover(term) - next(typical))
    return effects.T


def shares_from_coverage(model: RuleModel, rules: RuleSet) -> list[float]:
    """For a file without counts: as if each column of a rule let the same share of rows pass."""
    columns = model.columns
    sizes = [len(columns.tests(rule.conjunction)) for rule in rules.rules]
    if max(sizes, default=1) > 1 or rules.terms:
        warnings.warn(
            "This model was saved without the counts of its training rows, so a typical row is "
            "estimated from each rule's coverage. Pass against=, a table of typical rows.",
            ModelWarning,
            stacklevel=4,
        )
    pairs = zip(rules.rules, sizes, strict=True)
    shares = [max(x.coverage, 0.0) ** (1 / size) for x, size in pairs for _ in range(size)]
    return shares + [0.5] * len(rules.terms)


def _shapley(x: np.ndarray, p: np.ndarray) -> np.ndarray:
    nodes, weights = np.polynomial.legendre.leggauss((len(x) + 1) // 2)
    integrals = np.zeros(x.shape)
    for t, weight in zip((nodes + 1) / 2, weights / 2, strict=True):
        mixed = t * x + (1 - t) * p  # which is 0 only where x - p is
        integrals += weight * mixed.prod(axis=0) / np.where(mixed > 0, mixed, 1.0)
    return (x - p) * integrals
