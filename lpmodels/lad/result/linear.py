"""A fitted model's linear terms as a table, in words and in SQL."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lpmodels import sql
from lpmodels.inputs.quantities import DATES, spelled
from lpmodels.pricing.linear import LinearTerm

TermWeights = Mapping[LinearTerm, float]
_UNITS = dict.fromkeys(DATES, "days") | {"duration": "seconds", "time": "seconds"}


def listed_terms(terms: TermWeights) -> pd.DataFrame:
    """``weight`` is what a term adds from ``low`` to ``high``."""
    numbers = [(w / t.span, w, t.low, t.high, t.missing) for t, w in terms.items()]
    columns = ["slope", "weight", "low", "high", "missing"]
    listed = pd.DataFrame(np.reshape(numbers, (-1, len(columns))), columns=columns)
    listed.insert(0, "term", pd.Series([str(term) for term in terms], dtype=str))
    listed.insert(3, "column", pd.Series([term.column for term in terms], dtype=str))
    return listed


def term_note(term: LinearTerm) -> str:
    """What a reader needs besides the term's own words."""
    unit = "" if term.kind == "number" else f"in {_UNITS.get(term.kind, 'periods')}; "
    return f"{unit}{spelled(term.missing, term.kind)} if missing"


def term_lines(terms: TermWeights) -> list[str]:
    if not terms:
        return []
    lines = [f"{w / t.span:+10.4g}  times   {t}  ({term_note(t)})" for t, w in terms.items()]
    return [f"{'slope':>10}          linear term, added to the weights", *lines, ""]


def term_sql(term: LinearTerm, weight: float, row: sql.Row) -> str:
    """The weight times ``LinearTerm.values``."""
    low, high = row.number(term.low), row.number(term.high)
    clipped = row.least([high, row.greatest([low, row.measured(term.column, term.kind)])])
    filled = min(max(term.missing, term.low), term.high)
    codes = [row.equals(term.column, term.kind, code) for code in term.codes]
    no_value = " OR ".join([row.is_blank(term.column, term.kind), *codes])
    above_low = sql.case([(no_value, row.number(filled - term.low))], f"{clipped} - {low}")
    return row.times(weight / term.span, above_low)
