"""Which tests the columns of a training table get."""

import itertools
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api import types

from lpmodels.common.limits import FEWEST_ROWS, TESTS
from lpmodels.inputs.columns import identifier_columns, warn_of_constants
from lpmodels.inputs.frames import check_category_count, level_text
from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from lpmodels.inputs.quantities import kind_of, measured, measured_cuts
from lpmodels.lad.features.attributes import (
    Attribute,
    Codes,
    Cuts,
    Levels,
    LevelSets,
    Missing,
    Source,
    family,
)
from lpmodels.lad.features.cuts import choose_cuts, cut_count, cut_kind, given_cuts, with_bands
from lpmodels.lad.features.level_order import MOST_TESTS, given_sets, level_sets
from lpmodels.lad.features.own_bands import (
    Groups,
    given_codes,
    given_groups,
    with_groups,
    without_codes,
)
from lpmodels.tuning.observations import row_counts

_MANY_RARE = 3  # levels
_RARE_SHARE = 0.05  # of the rows; in a tiny table, every level has few


@dataclass(frozen=True, kw_only=True)
class LiteralSpec:
    """The parameters that say which literals there are, as far as they go without a table."""

    max_cuts: int | str | None  # a number, no limit, "coarse" or "fine"
    cuts: Any
    is_missing: bool
    category_sets: bool | Mapping[Any, Any]  # learned or not; or the user's own
    special: Any
    level_groups: Any

    @classmethod
    def of(cls, given: Mapping[str, Any], rich: bool) -> Self:
        """Each "auto" gives coarse cuts and levels or, if ``rich``, fine cuts, blanks and sets."""
        most = given["max_cuts"]
        check_number("max_cuts", most, least=1, whole=True, also=["auto", "coarse", "fine", None])
        if is_auto(most):
            most = "fine" if rich else "coarse"
        check_choice("is_missing", given["is_missing"], ["auto", True, False])
        if not isinstance(given["category_sets"], Mapping):
            check_choice("category_sets", given["category_sets"], ["auto", True, False])
        switches = {
            name: rich if is_auto(given[name]) else given[name]
            for name in ("is_missing", "category_sets")
        }
        own = {name: given[name] for name in ("cuts", "special", "level_groups")}
        return cls(max_cuts=most, **own, **switches)

    def on(self, frame: pd.DataFrame, rows: float) -> "Literals":
        """For this table, which holds so many observations."""
        most, finer = self.max_cuts, False
        if isinstance(most, str):
            most = cut_count(rows, most == "fine")
            finer = most != cut_count(rows, False)
        own = self.category_sets if isinstance(self.category_sets, Mapping) else {}
        cuts, own_sets = given_cuts(self.cuts, frame), given_sets(own, frame)
        groups = given_groups(self.level_groups, frame)
        codes = given_codes(self.special, frame, [*groups, *own_sets])
        _check_overlap(groups, cuts, own_sets, codes)
        return Literals(
            max_cuts=most,
            cuts=cuts,
            groups=groups,
            codes=codes,
            is_missing=self.is_missing,
            category_sets=self.category_sets is True,
            own_sets=own_sets,
            finer=finer,
            bands=self.max_cuts == "fine",
        )


def _check_overlap(
    groups: Mapping[str, Groups],
    cuts: Mapping[str, list[Any]],
    own_sets: Mapping[str, LevelSets],
    codes: Mapping[str, Source],
) -> None:
    """Refuse two parameters that say different things of one column or level."""
    for name in groups:
        if cuts.get(name) or name in own_sets:
            other = "category_sets" if name in own_sets else "cuts"
            raise ValueError(f"level_groups and {other} both name column {name!r}. Keep one.")
    for name, finder in codes.items():
        listed = {level for group in groups.get(name, ()) for level in group}
        listed.update(own_sets[name].source.levels if name in own_sets else ())
        if both := sorted(listed.intersection(finder.codes)):
            raise ValueError(
                f"special gives {both[0]!r} of column {name!r} a band of its own, so it cannot be "
                "in level_groups or category_sets too."
            )


@dataclass(frozen=True, kw_only=True)
class Literals:
    """Which literals a table gets."""

    max_cuts: int | None
    cuts: Mapping[str, list[Any]] = field(default_factory=dict)
    is_missing: bool = False
    category_sets: bool = False  # whether they are learned
    own_sets: Mapping[str, LevelSets] = field(default_factory=dict)
    groups: Mapping[str, Groups] = field(default_factory=dict)
    codes: Mapping[str, Source] = field(default_factory=dict)  # what finds each column's
    finer: bool = False  # whether there are more than coarse cuts, which may move to round numbers
    bands: bool = False  # whether a value that many rows share gets cuts on both sides

    def parameters(self, attributes: Collection[Attribute], kept: Mapping[str, Any]) -> dict:
        """What another call needs to learn these attributes. ``kept`` are the pruned cuts."""
        moved = {}
        for attribute in attributes:
            if own := attribute.cuts_to_name(self.finer):
                moved[attribute.name] = own
        cuts = {**self.cuts, **moved, **kept}
        needed: dict[str, Any] = {"max_cuts": self.max_cuts, "is_missing": self.is_missing}
        if not self.own_sets:
            needed["category_sets"] = self.category_sets
        if cuts:
            needed["cuts"] = cuts
        return needed


def learn_attributes(
    frame: pd.DataFrame,
    weights: np.ndarray,
    literals: Literals,
    ordered: Collection[str] = (),
    target: np.ndarray | None = None,
    counts: np.ndarray | None = None,
) -> tuple[Attribute, ...]:
    """The tests of each column that has any. Truth values named ``ordered`` count as numbers.

    Sets of categories need the ``target``: floats for numbers, or whole numbers for classes.
    ``counts`` are the independent observations that each row holds.
    """
    counts = row_counts(weights) if counts is None else counts
    if not weights.all():
        kept = weights > 0
        frame, weights, counts = frame[kept], weights[kept], counts[kept]
        target = None if target is None else target[kept]
    named = [*literals.cuts, *literals.own_sets, *literals.groups, *literals.codes, *ordered]
    frame = frame.drop(columns=identifier_columns(frame, named, counts))
    ordinary = without_codes(frame, literals.codes)
    learned = _sources(ordinary, weights, counts, literals, ordered)
    sets = literals.own_sets
    if literals.category_sets and any(source.may_have_sets for source in learned.values()):
        assert target is not None
        sets = _level_sets(ordinary, weights, counts, learned, target)
    families = {}
    for name, source in learned.items():
        codes = literals.codes[name].codes if name in literals.codes else ()
        families[name] = _family(
            replace(source, codes=codes), sets.get(name), frame[name], literals.is_missing
        )
    warn_of_constants([name for name, own in families.items() if not own])
    return tuple(attribute for own in families.values() for attribute in own)


def _family(
    source: Any, sets: LevelSets | None, column: pd.Series, is_missing: bool
) -> list[Attribute]:
    missing = Missing(source) if is_missing and _partly_blank(source, column) else None
    return family(source, sets and replace(sets, source=source), Codes(source), missing)


def _sources(
    frame: pd.DataFrame,
    weights: np.ndarray,
    counts: np.ndarray,
    literals: Literals,
    ordered: Collection[str],
) -> dict[str, Source]:
    """How each column is read: as the user said, or else as its cells suggest."""
    learned: dict[str, Source] = {}
    tests = 0
    for name, column in frame.items():
        if name in literals.cuts:
            if not literals.cuts[name]:
                continue
            kind = _coded_kind(name, literals) or str(cut_kind(column))
            learned[name] = Cuts(name, measured_cuts(name, literals.cuts[name], kind), kind)
        elif name in literals.own_sets:
            learned[name] = literals.own_sets[name].source
        elif name in literals.groups:
            groups = literals.groups[name]
            listed = {level for group in groups for level in group}
            learned[name] = with_groups(_levels(column, counts, listed), groups, column)
        elif name in literals.codes:
            learned[name] = _beside_codes(column, weights, counts, literals)
        else:
            learned[name] = _source(column, weights, counts, literals, name in ordered)
        tests += learned[name].width
        TESTS.check(tests, "X would give at least", "Lower max_cuts, or drop columns.")
    return learned


def _coded_kind(name: str, literals: Literals) -> str | None:
    """The kind of quantity that a column was before its codes became blanks."""
    return literals.codes[name].quantity if name in literals.codes else None


def _beside_codes(
    column: pd.Series, weights: np.ndarray, counts: np.ndarray, literals: Literals
) -> Source:
    if kind := _coded_kind(str(column.name), literals):
        return _cuts(column, kind, weights, counts, literals)
    return _levels(column, counts)


def _partly_blank(source: Source, column: pd.Series) -> bool:
    blank = source.blanks(column)
    return bool(blank.any() and not blank.all())


def _level_sets(
    frame: pd.DataFrame,
    weights: np.ndarray,
    counts: np.ndarray,
    learned: Mapping[str, Source],
    target: np.ndarray,
) -> dict[str, LevelSets]:
    """Every column counts, with cuts of its own, so that dropping unused cuts changes no set."""
    coarse, attributes = Literals(max_cuts=MOST_TESTS), []
    for name, column in frame.items():
        if name in learned and learned[name].quantity is None:
            attributes.append(learned[name])
        else:
            with suppress(ValueError):  # a column without tests need not be one that could have any
                attributes.append(_source(column, weights, counts, coarse, False))
    bins = [a.bins(frame[a.name]) for a in attributes]
    return level_sets(attributes, bins, target, weights, counts)


def _source(
    column: pd.Series, weights: np.ndarray, counts: np.ndarray, literals: Literals, ordered: bool
) -> Source:
    kind = kind_of(column)
    if types.infer_dtype(column) == "boolean":
        kind = "number" if ordered else None
    if kind is None:
        return _levels(column, counts)
    return _cuts(column, kind, weights, counts, literals)


def _cuts(
    column: pd.Series, kind: str, weights: np.ndarray, counts: np.ndarray, literals: Literals
) -> Cuts:
    name, values = str(column.name), measured(column, kind)
    cuts = choose_cuts(values, kind, weights, literals.max_cuts, name, literals.finer)
    if kind != "number":
        return Cuts(name, cuts, kind)
    if not cuts and np.isnan(values).any() and np.isin(values, (0, 1)).any():
        cuts = (0.0,)  # only ones, or only zeros, beside blanks
    more = with_bands(cuts, values, counts) if literals.bands else cuts
    return Cuts(name, more, kind, banded=more != cuts)


def _levels(column: pd.Series, counts: np.ndarray, listed: Collection[str] = ()) -> Levels:
    """The ``listed`` levels are named by the user, and so are kept however rare they are."""
    name = str(column.name)
    codes, distinct = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    levels = list(dict.fromkeys(map(level_text, distinct)))
    check_category_count(name, len(levels))
    if len(levels) == 1 and codes.min() == 0:  # one level tells rows apart only beside blanks
        return Levels(name, ())
    if len(levels) > 1 and getattr(column.dtype, "ordered", False):
        declared = tuple(dict.fromkeys(map(level_text, column.cat.categories)))
        return Levels(name, tuple(levels), True, declared if len(declared) > len(levels) else ())
    return _without_rare(Levels(name, tuple(sorted(levels))), column, counts, listed)


def _without_rare(
    attribute: Levels, column: pd.Series, counts: np.ndarray, listed: Collection[str]
) -> Levels:
    """Several levels of a few rows each may be names or addresses, which a model must not hold."""
    size = len(attribute.levels)
    if size < _MANY_RARE:
        return attribute
    rows = np.bincount(attribute.bins(column), counts, size)[:size].round(6)
    rare = rows < min(FEWEST_ROWS, _RARE_SHARE * counts.sum())
    rare &= [level not in listed for level in attribute.levels]
    if rare.sum() < _MANY_RARE:
        return attribute
    common = tuple(itertools.compress(attribute.levels, ~rare))
    return Levels(attribute.name, common, pooled=True)
