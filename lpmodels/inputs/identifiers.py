"""Signs that a column names or numbers the rows, and measures nothing."""

import re

import numpy as np
import pandas as pd

_ID_HEADING = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|identifier)$|^id[\W_]|^(row|row.?n(o|um|umber)|index)$)"
    r"|[a-z]I[dD]$|^Unnamed: 0$"
)
_NUMBERED_HEADING = re.compile(
    r"(?i)(^|[\W_])(account|acct|app|application|card|case|claim|client|contract|cust|customer"
    r"|employee|invoice|loan|member|order|patient|phone|policy|record|ref|reference|serial|ticket)"
    r"[\W_]?(no|nr|num|number|code|key)\.?$"
)
_CODE_HEADING = re.compile(r"(?i)(^|[\W_])(no|nr|number|code|key)\.?$|^(#|case|record|serial)$")
_PERSON_HEADING = re.compile(
    r"(?i)^((full|first|last|sur|user|customer|client|patient|employee|person).?)?name$"
    r"|(^|[\W_])(address|phone|telephone)$"
)
_SUBJECT_HEADING = re.compile(
    r"(?i)^(patient|pat|pt|subject|subj|usubj|participant|person|respondent|customer|client|nhs)"
    r"[\W_]?(id|no|nr|num|number)\.?$|^(id|record_id|mrn|patient|participant)$"
)
_TIME_HEADING = re.compile(r"(?i)(^|[\W_])(age|year|month|week|day|date|hour|time)s?($|[\W_])")
_EMAIL = re.compile(r"\S+@\S+\.\w+")
_YEARS = (1800, 2050)

_FEWEST_VALUES = 10  # fewer may all differ by chance
_MANY_VALUES = 20
_NEARLY_ALL = 0.9
_ROWS_OF_A_NAME = 2.5  # on average; a category has more rows to a level
_ROWS_OF_A_PERSON = 10  # the same, under a heading that says whose they are


def is_identifier(name: str, column: pd.Series, observations: np.ndarray | None = None) -> bool:
    """Whether the column holds near-unique text, or distinct whole numbers headed like ``id``."""
    if column.dtype.kind in "iuf":
        numbered = len(column) >= _MANY_VALUES and _NUMBERED_HEADING.search(name)
        return bool(numbered or _ID_HEADING.search(name)) and _are_distinct_whole_numbers(column)
    return _holds_unordered_labels(column) and _are_names(name, column, observations)


def names_subjects(name: str, column: pd.Series) -> bool:
    """Whether many labels or whole numbers are headed like ``patient_id``, however they repeat."""
    if not _SUBJECT_HEADING.search(name) or column.astype(str).nunique() < _FEWEST_VALUES:
        return False
    if column.dtype.kind in "iuf":
        return not (column.dropna().to_numpy(float) % 1).any()
    return _holds_unordered_labels(column)


def is_running_number(name: str, column: pd.Series) -> bool:
    """Whether whole numbers count the rows, from any start, in any step and with any gaps.

    They must rise or fall down the table, unless their heading is that of a number. Years, and
    columns headed as an age or a time, count something else.
    """
    if column.dtype.kind not in "iuf" or len(column) < _FEWEST_VALUES or _TIME_HEADING.search(name):
        return False
    values = column.to_numpy(float, na_value=np.nan)
    values = values[np.isfinite(values)]
    if len(values) < _FEWEST_VALUES or (values != np.floor(values)).any():
        return False
    if _CODE_HEADING.search(name):
        return _have_one_step(values)
    if len(values) < _MANY_VALUES or _YEARS[0] <= values.min() <= values.max() <= _YEARS[1]:
        return False
    steps = np.diff(values)
    in_order = max(np.mean(steps > 0), np.mean(steps < 0)) >= _NEARLY_ALL
    return bool(in_order) and _have_one_step(values)


def may_be_code(name: str, column: pd.Series) -> bool:
    """Whether distinct whole numbers are headed like a code, or open a table with no header."""
    if column.dtype.kind not in "iuf" or len(column) < _MANY_VALUES:
        return False
    long_and_first = name == "x1" and (column.to_numpy(float, na_value=np.nan) >= 10_000).all()
    suspect = long_and_first or _CODE_HEADING.search(name)
    return bool(suspect) and _are_distinct_whole_numbers(column)


def _holds_unordered_labels(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return not column.dtype.ordered
    held = pd.api.types.infer_dtype(column)
    if held.startswith("mixed"):
        return any(isinstance(cell, str) for cell in column)
    return held in ("string", "bytes")


def _are_names(heading: str, column: pd.Series, observations: np.ndarray | None) -> bool:
    known = column.notna().to_numpy()
    codes = pd.factorize(column[known].astype(str) if column.dtype == object else column[known])
    held = None if observations is None else np.maximum(observations[known], 1)
    counts = pd.Series(np.bincount(codes[0], held), codes[1]).sort_values(ascending=False)
    values, rows = len(counts), counts.sum()
    if values > 1 and values >= _NEARLY_ALL * rows and _ID_HEADING.search(heading):
        return True
    if values < _FEWEST_VALUES:
        return False
    personal = bool(_PERSON_HEADING.search(heading) or _ID_HEADING.search(heading))
    if rows < 2 * values or (personal and rows <= _ROWS_OF_A_PERSON * values):
        return True
    if 2 * sum(bool(_EMAIL.search(str(cell))) for cell in counts.index) > values:
        return True
    if values < _MANY_VALUES:
        return False
    rows_besides_commonest = rows - counts.iloc[0]  # which may be a filler, such as "unknown"
    if values >= _NEARLY_ALL * rows_besides_commonest:
        return True
    return rows <= _ROWS_OF_A_NAME * values


def _have_one_step(values: np.ndarray) -> bool:
    """Whether many values lie one and the same step apart, while next to none are equal.

    A measurement whose values lie that close has about one tie for every two such steps.
    """
    gaps = np.diff(np.sort(values))
    ties = np.count_nonzero(gaps == 0)
    commonest = np.unique(gaps[gaps > 0], return_counts=True)[1].max(initial=0)
    return bool(commonest >= max(10 * (ties + 1), len(gaps) / 10))


def _are_distinct_whole_numbers(column: pd.Series) -> bool:
    values = column.dropna().to_numpy(float)
    whole = bool((values == np.floor(values)).all())
    return whole and len(column) > 1 and len(column.unique()) >= _NEARLY_ALL * len(column)
