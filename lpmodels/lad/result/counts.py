"""How many rows each rule and band covers, and how those rows turned out."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from lpmodels.lad.result.bands import Columns
from lpmodels.lad.result.rules import RuleModel
from lpmodels.pricing.table import BinaryTable
from lpmodels.records import Counts, Tally
from lpmodels.tuning import whole_counts

_UPPER = 0.975  # the end of a 95% interval
_Z = float(ndtri(_UPPER))


def count(
    model: RuleModel, table: BinaryTable, y: np.ndarray, weights: np.ndarray
) -> tuple[Counts, ...]:
    """For each set of rules. ``y`` holds numbers, or positions among the classes."""
    columns, whole, shares = Columns(model.attributes), whole_counts(weights), _shares(weights)
    sizes = {name: columns.source(name).width + 2 for name in columns.first}
    spread = {name: np.bincount(columns.bins(table, name), shares, n) for name, n in sizes.items()}
    outcomes = [y == c for c in model.decision.positives] if model.decision else [y]
    weighty, counts = weights > 0, []
    for rules, outcome in zip(model.sets, outcomes, strict=True):

        def tally(covered: np.ndarray, outcome: np.ndarray = outcome) -> Tally:
            rows = np.flatnonzero(covered & weighty)
            return tally_of(outcome[rows], weights[rows], whole)

        means = [spread[c] @ x for rule in rules.rules for c, x in columns.tests(rule).items()]
        means += [shares @ table.cover(term) for term in rules.terms]
        bands = (np.isin(columns.bins(table, x.column), x.bins) for x in columns.bands(rules.rules))
        counts.append(
            Counts(
                everyone=tally(weighty),
                rules=tuple(tally(table.cover(rule.conjunction)) for rule in rules.rules),
                bands=tuple(map(tally, bands)),
                shares=tuple(min(float(mean), 1.0) for mean in means),
            )
        )
    return tuple(counts)


def check_counts(model: RuleModel, counts: Sequence[Counts]) -> None:
    """A saved model has those of its own rules, or none."""
    columns = Columns(model.attributes)
    needed = [
        (len(s.rules), len(columns.bands(s.rules)), sum(map(len, map(columns.tests, s.rules))))
        for s in model.sets
    ]
    found = [
        (len(each.rules), len(each.bands), len(each.shares) - len(s.terms))
        for each, s in zip(counts, model.sets, strict=False)
    ]
    if counts and (found != needed or len(counts) != len(needed)):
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
    listed, name = model.listed(output), "purity" if model.decision else "mean"
    tallies = tally_array(counts.rules if counts else None, len(listed))
    if model.decision:
        tallies = np.where(listed.weight.to_numpy()[:, None] < 0, complement(tallies), tallies)
    return listed.join(pd.DataFrame(tallies, columns=["rows", name, f"{name}_low", f"{name}_high"]))


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


def tally_of(outcome: np.ndarray, weights: np.ndarray, whole: bool) -> Tally:
    """Wilson's interval for a rate, and Student's for a mean.

    Whole weights count rows. Any others give the interval Kish's effective number of rows.
    """
    if not len(weights):
        return Tally(rows=0, mean=None, low=None, high=None)
    rows, shares = float(weights.sum() if whole else len(weights)), _shares(weights)
    n = rows if whole else 1 / float(shares @ shares)
    if outcome.dtype == bool:
        rate, z2 = min(float(weights[outcome].sum() / weights.sum()), 1.0), _Z**2 / n
        centre, half = rate + z2 / 2, math.sqrt(z2 * (rate * (1 - rate) + z2 / 4))
        low, high = (centre - half) / (1 + z2), (centre + half) / (1 + z2)
        return Tally(rows=rows, mean=rate, low=min(max(low, 0), rate), high=max(min(high, 1), rate))
    mean, unit = float(shares @ outcome), float(np.abs(outcome).max()) or 1.0
    variance = float(shares @ (outcome / unit - mean / unit) ** 2)
    half = float(stdtrit(n - 1, _UPPER)) * math.sqrt(variance / (n - 1)) if n >= 2 else math.inf
    ends = [x if math.isfinite(x) else None for x in (mean - half * unit, mean + half * unit)]
    return Tally(rows=rows, mean=mean, low=ends[0], high=ends[1])
