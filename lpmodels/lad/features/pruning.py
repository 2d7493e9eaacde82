"""Fewer tests: only the cuts and columns that some rules use."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lpmodels.lad.features.attributes import Attribute
from lpmodels.lad.features.binarizer import table_of_bins
from lpmodels.pricing.table import BinaryTable


def pruned(
    attributes: Sequence[Attribute],
    used: Collection[int],
    keep: Collection[str] = (),
    linear: Collection[str] = (),
) -> dict[str, list[float]]:
    """The parameter ``cuts`` that leaves the ``used`` tests, and the columns to ``keep`` whole.

    A column that no test and no ``linear`` term uses gets an empty list.
    """
    tests = [(a, t) for a, attribute in enumerate(attributes) for t in range(attribute.width)]
    used_tests: dict[int, list[int]] = {}
    for a, t in (tests[j] for j in sorted(used)):
        used_tests.setdefault(a, []).append(t)
    used_columns = {attributes[a].name for a in used_tests} | set(linear)

    cuts: dict[str, list[float]] = {}
    for a, attribute in enumerate(attributes):
        if attribute.name in keep:
            continue
        if attribute.name not in used_columns:
            cuts[attribute.name] = []
        elif needed := attribute.cuts_needed(used_tests.get(a, [])):
            cuts[attribute.name] = needed
    return cuts


def with_cuts(
    attributes: Sequence[Attribute], table: BinaryTable, cuts: Mapping[str, Sequence[float]]
) -> tuple[tuple[Attribute, ...], BinaryTable]:
    """What a fit with ``cuts`` from ``pruned`` would learn. The tests keep their order."""
    kept: list[Attribute] = []
    bins = []
    for attribute, own in zip(attributes, table.bins, strict=True):
        if attribute.name not in cuts:
            kept.append(attribute)
            bins.append(own)
        elif chosen := cuts[attribute.name]:
            kept.append(attribute.with_cuts(chosen))
            bins.append(attribute.bins_with_cuts(chosen, own))
    fewer = table_of_bins(kept, np.array(bins, table.bins.dtype).reshape(-1, table.rows))
    numbers = {name: x for name, x in table.numbers.items() if cuts.get(name, True)}
    terms = tuple(term for term in table.terms if term.column in numbers)
    return tuple(kept), replace(fewer, terms=terms, numbers=numbers)
