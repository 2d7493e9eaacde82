"""Fewer tests: only the cuts and columns that some rules use."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lpmodels.lad.features.attributes import Attribute, Cuts, Missing
from lpmodels.lad.features.binarizer import table_of_bins
from lpmodels.pricing.table import BinaryTable


def pruned(
    attributes: Sequence[Attribute],
    used: Collection[int],
    keep: Collection[str] = (),
    linear: Collection[str] = (),
) -> dict[str, list[float]]:
    """The parameter ``cuts`` that leaves the ``used`` tests, and the columns to ``keep`` whole.

    Only numbers lose single cuts. One that is used only for being missing, or in ``linear`` terms,
    keeps its middle cut.
    """
    tests = [(attribute, t) for attribute in attributes for t in range(attribute.width)]
    needed = [tests[j] for j in sorted(used)]
    names = {attribute.name for attribute, _ in needed} | set(linear)
    cuts: dict[str, list[float]] = {}
    for a in attributes:
        if a.name in keep:
            continue
        if a.name not in names:
            cuts[a.name] = []
        elif isinstance(a, Cuts) and a.kind == "number":
            cuts[a.name] = [a.cuts[t] for each, t in needed if each is a] or [a.cuts[a.width // 2]]
    return cuts


def with_cuts(
    attributes: Sequence[Attribute], table: BinaryTable, cuts: Mapping[str, Sequence[float]]
) -> tuple[tuple[Attribute, ...], BinaryTable]:
    """What a fit with ``cuts`` from ``pruned`` would learn. The tests keep their order."""
    kept: list[Attribute] = []
    bins = []
    for attribute, own in zip(attributes, table.bins, strict=True):
        source, chosen = attribute.source, cuts.get(attribute.name)
        if chosen is not None and not chosen:
            continue
        if chosen is None or not isinstance(source, Cuts):
            kept.append(attribute)
        elif isinstance(attribute, Missing):
            kept.append(Missing(replace(source, cuts=tuple(chosen))))
        else:
            kept.append(replace(source, cuts=tuple(chosen)))
            joined = np.append(np.searchsorted(chosen, source.cuts), [len(chosen), len(chosen) + 1])
            own = joined.astype(own.dtype)[own]
        bins.append(own)
    fewer = table_of_bins(kept, np.array(bins, table.bins.dtype).reshape(-1, table.rows))
    numbers = {name: x for name, x in table.numbers.items() if cuts.get(name, True)}
    terms = tuple(term for term in table.terms if term.column in numbers)
    return tuple(kept), replace(fewer, terms=terms, numbers=numbers)
