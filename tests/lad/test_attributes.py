"""What every kind of attribute must do, and that a new kind needs no change to other modules."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from lpmodels import sql
from lpmodels.lad.features.attributes import (
    DERIVED_KINDS,
    SOURCE_KINDS,
    Codes,
    Condition,
    Cuts,
    Derived,
    Levels,
    LevelSets,
    Missing,
    attributes_in,
    records_of,
)
from lpmodels.lad.features.binarizer import binary_table
from lpmodels.lad.features.columns import Columns
from lpmodels.lad.features.conditions import rule_text
from lpmodels.lad.features.pruning import pruned, with_cuts
from lpmodels.pricing.conjunction import Conjunction, conjunction_of

TABLE = pd.DataFrame(
    {
        "age": [20, 30, 31, 50, None, 70],
        "town": ["Ayr", "Ely", "Rye", "Usk", "new", None],
        "size": ["S", "M", "L", "XL", None, "new"],
        "owner": ["no", "yes", None, "new", "no", "yes"],
    }
)
AGE = Cuts("age", (30.0, 60.0))
TOWN = Levels("town", ("Ayr", "Ely", "Rye", "Usk"))
SIZE = Levels("size", ("S", "L", "XL"), in_order=True, declared=("S", "M", "L", "XL"))
OWNER = Levels("owner", ("no", "yes"))
CODED_AGE = Cuts("age", (30.0, 60.0), codes=(20.0, 50.0))
ONLY_CODES = Cuts("age", (), codes=(31.0,))
GROUPED = Levels("town", ("Ayr", "Rye", "York"), groups=(("Ayr", "Ely"),), codes=("Usk",))
CODED_SIZE = Levels("size", ("S", "M", "L"), in_order=True, codes=("XL",))
FAMILIES = [
    [CODED_AGE, Codes(CODED_AGE), Missing(CODED_AGE)],
    [Codes(ONLY_CODES), Missing(ONLY_CODES)],
    [GROUPED, LevelSets(GROUPED, (0, 1, 0, 1)), Codes(GROUPED)],
    [CODED_SIZE, Codes(CODED_SIZE), Missing(CODED_SIZE)],
    [AGE, Missing(AGE)],
    [TOWN, LevelSets(TOWN, (0, 2, 0, 2, 1)), Missing(TOWN)],
    [SIZE],
    [OWNER, Missing(OWNER)],
]


def test_the_families_have_every_kind():
    kinds = {type(attribute) for family in FAMILIES for attribute in family}
    assert kinds == {*SOURCE_KINDS, *DERIVED_KINDS}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_saved_record_gives_the_same_attributes(family):
    [record] = records_of(family)
    assert attributes_in(record.model_validate_json(record.model_dump_json())) == family


@pytest.mark.parametrize("family", FAMILIES)
def test_each_literal_holds_in_a_database_where_it_holds_on_the_bins(family):
    table = binary_table(family, TABLE)
    with closing(sqlite3.connect(":memory:")) as database:
        TABLE.to_sql("cases", database)
        for literal in range(2 * len(table.names)):
            rule, row = conjunction_of([literal]), sql.Row()
            [passed] = Columns(family).tests(rule).values()
            test = row.checked(family[0].source.case_sql(passed.astype(float), row))
            found = [bool(x) for (x,) in database.execute(f"SELECT {test} FROM cases")]
            assert found == table.cover(rule).tolist(), rule_text(family, rule)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_bins_of_the_source_follow_from_the_table(family):
    source = family[0].source
    found = Columns(family).bins(binary_table(family, TABLE), source.name)
    assert found.tolist() == source.bins(TABLE[source.name]).tolist()


@dataclass(frozen=True)
class Lowest(Derived):
    """A kind that the package does not have: one test, that a number is in its first bin."""

    width = 1

    def bins_from(self, source_bins):
        return np.where(source_bins == self.source.missing_bin, 2, source_bins == 0)

    def conditions(self, tests):
        return [Condition(">" if negated else "<=", self.source.cuts[0]) for _, negated in tests]

    def saved_fields(self):
        return {}

    @classmethod
    def from_saved(cls, source, fields):
        return None


def test_a_new_kind_is_binned_worded_and_pruned():
    family, rule = [AGE, Lowest(AGE)], Conjunction(ones=(2,))
    table = binary_table(family, TABLE)
    assert table.cover(rule).tolist() == (TABLE.age <= 30).tolist()
    assert Columns(family).tests(rule)["age"].tolist() == [True, False, False, False]
    assert rule_text(family, rule) == "age <= 30"
    fewer, _ = with_cuts(family, table, pruned(family, [0, 2]))
    assert fewer == (Cuts("age", (30.0,)), Lowest(Cuts("age", (30.0,))))
