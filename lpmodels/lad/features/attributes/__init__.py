"""The kinds of test that a column of a raw table can get, a file each.

``base.py`` declares what a kind provides. Other modules call those members, and never ask for an
attribute's type. A new kind is a file here, and an entry in one of the two tables below.
"""

from collections.abc import Sequence
from typing import Any

from lpmodels.core.records import Record
from lpmodels.lad.features.attributes.base import Attribute, Condition, Derived, Source, Test
from lpmodels.lad.features.attributes.codes import Codes
from lpmodels.lad.features.attributes.cuts import Cuts
from lpmodels.lad.features.attributes.level_sets import LevelSets
from lpmodels.lad.features.attributes.levels import Levels
from lpmodels.lad.features.attributes.missing import Missing

SOURCE_KINDS: tuple[type[Source], ...] = (Cuts, Levels)
DERIVED_KINDS: tuple[type[Derived], ...] = (LevelSets, Codes, Missing)  # in their order in a table

__all__ = [
    "DERIVED_KINDS",
    "SOURCE_KINDS",
    "Attribute",
    "Codes",
    "Condition",
    "Cuts",
    "Derived",
    "LevelSets",
    "Levels",
    "Missing",
    "Source",
    "Test",
    "attributes_in",
    "family",
    "records_of",
    "sources",
]


def family(source: Source, *derived: Derived | None) -> list[Attribute]:
    """Those of one column's attributes that have a test. A constant has none of its value."""
    return [each for each in (source, *derived) if each is not None and each.width]


def sources(attributes: Sequence[Attribute]) -> list[Source]:
    """How each column that is tested is read."""
    return list({attribute.name: attribute.source for attribute in attributes}.values())


def records_of(attributes: Sequence[Attribute]) -> tuple[Record, ...]:
    """A saved record for each column, which holds all the attributes of that column."""
    records = []
    for source in sources(attributes):
        fields: dict[str, Any] = source.saved_fields()
        for attribute in attributes:
            if attribute.name == source.name:
                fields |= attribute.saved_fields()
        records.append(source.record(**fields))
    return tuple(records)


def attributes_in(record: Record) -> list[Attribute]:
    """The attributes that one column's saved record holds."""
    kind_of_record = {kind.record: kind for kind in SOURCE_KINDS}
    fields = dict(record)
    source = kind_of_record[type(record)].from_saved(fields)
    return family(source, *(kind.from_saved(source, fields) for kind in DERIVED_KINDS))
