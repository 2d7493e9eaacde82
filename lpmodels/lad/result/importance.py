"""How much each column, and each pair of columns, moves a rule model's score.

As in ``effects.py``, a typical row draws each cell from its own column of the training rows. The
score is f = sum_r w_r prod_k x_rk, where x_rk is rule r's test of column k. Averaging column j out
changes it by D_j f = f - E_j f. The mean square of that, for a set J of one column or of two, is

    E[(D_J f)^2] = sum_r sum_s w_r w_s prod_{j in J} Cov(x_rj, x_sj) prod_{k not in J} E[x_rk x_sk].

For one column it is Sobol's total effect. All that it needs is the share of the rows in each bin.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lpmodels.lad.features.attributes import Cuts
from lpmodels.lad.result.rules import RuleModel
from lpmodels.pricing.linear import LinearTerm

_VALUES_IN_A_BIN = 64  # at which a linear term is taken


class Cells(NamedTuple):
    """The cells that a typical row may draw from a column. Only linear terms read ``values``."""

    bins: np.ndarray
    shares: np.ndarray
    values: np.ndarray


def bin_shares(model: RuleModel, name: str) -> np.ndarray:
    """For a file that lacks them, equal shares in all the bins of known values."""
    if name in model.shares:
        return np.array(model.shares[name])
    source = model.columns.source(name)
    shares = np.ones(source.bin_count)
    shares[list(source.special_bins())] = 0.0
    return shares / shares.sum()


class TypicalScore:
    """One score of a model, on typical rows. Its parts are the rules, then the linear terms."""

    def __init__(self, model: RuleModel, output: int) -> None:
        rules = model.sets[output]
        self._model, self._rules = model, len(rules.rules)
        self._weights = np.array([*(rule.weight for rule in rules.rules), *rules.terms.values()])
        self._chances = [model.columns.chances(rule.conjunction) for rule in rules.rules]
        self.tested = [tuple(chances) for chances in self._chances]  # the columns of each part
        self.tested += [(term.column,) for term in rules.terms]

        self._shares: dict[str, np.ndarray] = {}  # of each column's cells
        self._tests: dict[str, np.ndarray] = {}  # x_rk, with a row for each part
        for name in dict.fromkeys(name for names in self.tested for name in names):
            cells = _cells(model, name, [term for term in rules.terms if term.column == name])
            tests = np.ones((len(self.tested), len(cells.bins)))
            for at, chances in enumerate(self._chances):
                if name in chances:
                    tests[at] = chances[name][cells.bins]
            for at, term in enumerate(rules.terms, start=self._rules):
                if term.column == name:
                    values = np.where(np.isnan(cells.values), term.missing, cells.values)
                    tests[at] = term.values({name: values})
            self._shares[name], self._tests[name] = cells.shares, tests

    def parts_with(self, names: Sequence[str]) -> list[int]:
        """The positions of the parts that test all these columns."""
        return [at for at, tested in enumerate(self.tested) if set(names) <= set(tested)]

    def mean_square(self, names: Sequence[str], parts: Sequence[int] | None = None) -> float:
        """E[(D_J f)^2] for these columns: of the whole score, or of some parts that test them."""
        own = self.parts_with(names) if parts is None else list(parts)
        products = np.outer(self._weights[own], self._weights[own])
        for name in dict.fromkeys(name for at in own for name in self.tested[at]):
            tests, shares = self._tests[name][own], self._shares[name]
            if name in names:
                tests = tests - (tests @ shares)[:, None]
            products *= (tests * shares) @ tests.T
        return max(float(products.sum()), 0.0)

    def mean(self) -> float:
        """Of the sum of the parts, which leaves out the intercept."""
        means = [tests @ self._shares[name] for name, tests in self._tests.items()]
        return float((self._weights * np.prod(means, axis=0)).sum())

    def mean_effects(self, name: str) -> np.ndarray:
        """For each bin of a column, the rules' mean sum on rows in that bin, less their mean."""
        shares = bin_shares(self._model, name)
        effects = np.zeros(len(shares))
        for at, chances in enumerate(self._chances):
            if name in chances:
                others = [self._tests[k][at] @ self._shares[k] for k in chances if k != name]
                effects += self._weights[at] * np.prod(others) * chances[name]
        return effects - effects @ shares


def _cells(model: RuleModel, name: str, terms: Sequence[LinearTerm]) -> Cells:
    """One for each bin. For linear terms, several that are spread evenly between its cuts."""
    shares, source = bin_shares(model, name), model.columns.source(name)
    if not terms:
        return Cells(np.arange(len(shares)), shares, np.full(len(shares), np.nan))
    assert isinstance(source, Cuts)
    offered = [term for term in model.terms if term.column == name]  # they span 95% of the rows
    ends = [*(term.low for term in offered), *(term.high for term in offered), *source.cuts]
    edges = np.array([min(ends), *source.cuts, max(ends)])
    places = (np.arange(_VALUES_IN_A_BIN) + 0.5) / _VALUES_IN_A_BIN
    values = np.full((len(shares), _VALUES_IN_A_BIN), np.nan)  # for a blank or a special code
    values[: source.missing_bin] = edges[:-1, None] + np.outer(np.diff(edges), places)
    bins = np.arange(len(shares)).repeat(_VALUES_IN_A_BIN)
    return Cells(bins, shares[bins] / _VALUES_IN_A_BIN, values.ravel())
