"""How many rows each rule and band covers, and how those rows turned out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from lpmodels.common.limits import FEWEST_ROWS
from lpmodels.core.records import Counts, Tally
from lpmodels.lad.features.attributes.base import BinShares
from lpmodels.lad.result.bands import Band, bands_of
from lpmodels.lad.result.rules import RuleModel, RuleSet
from lpmodels.losses import REGRESSION_LOSSES
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning.observations import row_counts

_UPPER = 0.975  # the end of a 95% interval
_Z = float(ndtri(_UPPER))


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each row's outcome and weight, and how many independent observations it holds.

    Where rows share ``subjects``, numbered from 0, it is those that are independent.
    """

    values: np.ndarray
    weights: np.ndarray
    observations: np.ndarray
    subjects: np.ndarray | None = None

    @cached_property
    def _rows(self) -> np.ndarray:
        return row_counts(self.weights)

    def tally(self, covered: np.ndarray) -> Tally:
        """With Wilson's interval for a rate, and Student's for a mean."""
        at = np.flatnonzero(covered & (self.weights > 0))
        if not len(at):
            return Tally(rows=0, mean=None, low=None, high=None)
        shares = self.weights[at] / self.weights[at].sum()
        n = 1 / float(shares**2 @ (1 / self.observations[at]))  # Kish's effective number of rows
        if self.subjects is not None:
            n = min(n, _effective_rows(self.values[at], shares, self.subjects[at]))
        estimate = _rate if self.values.dtype == bool else _mean
        mean, low, high = estimate(self.values[at], shares, round(n, 9))
        return Tally(rows=float(self._rows[at].sum()), mean=mean, low=low, high=high)

    def size(self, covered: np.ndarray) -> float:
        """How many independent observations, or subjects, these rows hold."""
        size = round(float(self.observations @ covered), 6)
        if self.subjects is None:
            return size
        return min(size, len(np.unique(self.subjects[covered & (self.weights > 0)])))

    def are_few(self, covered: np.ndarray) -> bool:
        """Whether the outcome of these rows would tell of single ones."""
        return 0 < self.size(covered) < FEWEST_ROWS


def _effective_rows(values: np.ndarray, shares: np.ndarray, subjects: np.ndarray) -> float:
    """How many independent rows would give a mean as precise: the rows over the design effect.

    Few subjects show their likeness poorly, so each is then taken for one observation.
    """
    of_subjects = np.bincount(subjects, shares)
    least = 1 / float(of_subjects @ of_subjects)
    scaled = values / (float(np.abs(values).max()) or 1.0)
    if np.count_nonzero(of_subjects) < 2 * FEWEST_ROWS or not np.ptp(scaled):
        return least
    deviations = scaled - shares @ scaled
    variance_of_mean = float((np.bincount(subjects, shares * deviations) ** 2).sum())
    return float(shares @ deviations**2) / variance_of_mean if variance_of_mean else math.inf


def count(
    model: RuleModel,
    table: BinaryTable,
    y: np.ndarray,
    weights: np.ndarray,
    observations: np.ndarray | None = None,
    subjects: np.ndarray | None = None,
    *,
    discreet: bool = True,
) -> tuple[Counts, ...]:
    """For each set of rules. ``y`` holds numbers, or positions among the classes.

    If ``discreet``, no outcome is given from which that of a few rows could be worked out.
    """
    observations = row_counts(weights) if observations is None else observations
    if model.loss in REGRESSION_LOSSES:
        targets = [REGRESSION_LOSSES[model.loss].outcomes(y)]
    else:
        assert model.decision is not None
        targets = [y == c for c in model.decision.positives]
    bin_shares = model.columns.shares_in(table, weights)
    outcomes = [Outcomes(target, weights, observations, subjects) for target in targets]
    return tuple(
        _counts(model, rules, table, own, bin_shares, discreet)
        for rules, own in zip(model.sets, outcomes, strict=True)
    )


def _counts(
    model: RuleModel,
    rules: RuleSet,
    table: BinaryTable,
    outcomes: Outcomes,
    bin_shares: BinShares,
    discreet: bool,
) -> Counts:
    columns, bands = model.columns, bands_of(model.columns, rules)
    in_band = [np.isin(columns.bins(table, band.column), band.bins) for band in bands]
    hidden = _hidden_bands(bands, in_band, outcomes) if discreet else {}

    def tally(covered: np.ndarray, tests: Mapping[str, np.ndarray]) -> Tally:
        found = outcomes.tally(covered)
        if not discreet:
            return found
        few = outcomes.are_few(covered) or outcomes.are_few(~covered)
        if few or _tells_apart(tests, hidden):
            return Tally(rows=found.rows, mean=None, low=None, high=None)
        return found

    def band_test(band: Band) -> dict[str, np.ndarray]:
        return {band.column: np.isin(np.arange(len(bin_shares[band.column])), band.bins)}

    conjunctions = [rule.conjunction for rule in rules.rules]
    means = [x @ bin_shares[name] for c in conjunctions for name, x in columns.chances(c).items()]
    means += [np.average(table.cover(term), weights=outcomes.weights) for term in rules.terms]
    return Counts(
        everyone=tally(np.ones(table.rows, bool), {}),
        rules=tuple(tally(table.cover(c), columns.tests(c)) for c in conjunctions),
        bands=tuple(map(tally, in_band, map(band_test, bands))),
        shares=tuple(min(float(mean), 1.0) for mean in means),
    )


def _tells_apart(tests: Mapping[str, np.ndarray], hidden: Mapping[str, list[int]]) -> bool:
    """Whether a test of one column holds on some of that column's hidden bands, and not on all."""
    if len(tests) != 1:
        return False
    [(name, passed)] = tests.items()
    on_hidden = passed[hidden.get(name, [])]
    return bool(on_hidden.any() and not on_hidden.all())


def _hidden_bands(
    bands: Sequence[Band], in_band: Sequence[np.ndarray], outcomes: Outcomes
) -> dict[str, list[int]]:
    """For each column that has a band of few rows, one bin of each band that gets no outcome.

    A lone such band is what the others leave of the whole. So the smallest bands are hidden
    together, until they hold enough rows, and so is any rule that tells them apart.
    """
    sizes = [outcomes.size(rows) for rows in in_band]
    hidden: dict[str, list[int]] = {}
    held: dict[str, np.ndarray] = {}
    for at in np.argsort(sizes, kind="stable").tolist():
        name, size = bands[at].column, sizes[at]
        if 0 < size < FEWEST_ROWS or (name in held and outcomes.are_few(held[name])):
            hidden.setdefault(name, []).append(int(bands[at].bins[0]))
            held[name] = held.get(name, False) | in_band[at]
    return hidden


def check_counts(model: RuleModel, counts: Sequence[Counts]) -> None:
    """A saved model has those of its own rules, or none."""
    if not counts:
        return
    needed = []
    for rules in model.sets:
        tests = sum(len(model.columns.tests(rule.conjunction)) for rule in rules.rules)
        bands = bands_of(model.columns, rules)
        needed.append((len(rules.rules), len(bands), tests + len(rules.terms)))
    if needed != [(len(each.rules), len(each.bands), len(each.shares)) for each in counts]:
        raise ValueError("the statistics are not those of these rules")


def tally_array(tallies: Sequence[Tally] | None, length: int) -> np.ndarray:
    """A row for each: rows, mean, low and high. NaN stands for what is not known."""
    if tallies is None:
        return np.full((length, 4), np.nan)
    return np.array([(x.rows, x.mean, x.low, x.high) for x in tallies], float).reshape(-1, 4)


def complement(tallies: np.ndarray) -> np.ndarray:
    """The same rows' rates of the other outcome."""
    return np.column_stack([tallies[:, 0], 1 - tallies[:, [1, 3, 2]]])


def counted_rules(model: RuleModel, output: int, counts: Counts | None) -> pd.DataFrame:
    """The rules with their rows, and their purity or their mean y.

    Purity is the share of the rows that are on the side for which the rule's weight speaks.
    """
    listed = model.listed(output)
    name = "purity" if model.decision else REGRESSION_LOSSES[model.loss].outcome_name
    tallies = tally_array(counts.rules if counts else None, len(listed))
    if model.decision:
        tallies = np.where(listed.weight.to_numpy()[:, None] < 0, complement(tallies), tallies)
    return listed.join(pd.DataFrame(tallies, columns=["rows", name, f"{name}_low", f"{name}_high"]))


def _rate(outcomes: np.ndarray, shares: np.ndarray, n: float) -> tuple[float, float, float]:
    rate, z2 = min(float(shares[outcomes].sum() / shares.sum()), 1.0), _Z**2 / n
    centre, half = rate + z2 / 2, math.sqrt(z2 * (rate * (1 - rate) + z2 / 4))
    low, high = (centre - half) / (1 + z2), (centre + half) / (1 + z2)
    return rate, min(max(low, 0), rate), max(min(high, 1), rate)


def _mean(
    outcomes: np.ndarray, shares: np.ndarray, n: float
) -> tuple[float, float | None, float | None]:
    mean, unit = float(shares @ outcomes), float(np.abs(outcomes).max()) or 1.0
    variance = float(shares @ (outcomes / unit - mean / unit) ** 2)
    half = float(stdtrit(n - 1, _UPPER)) * math.sqrt(variance / (n - 1)) if n >= 2 else math.inf
    low, high = (x if math.isfinite(x) else None for x in (mean - half * unit, mean + half * unit))
    return mean, low, high
