"""One spelling for each category of a training column, whatever its case and spaces."""

import warnings
from collections import Counter, defaultdict

import pandas as pd

from lpmodels.common.exceptions import ModelWarning
from lpmodels.inputs.spellings import PADDING, lower_case

_LONGEST_CODE = 2  # characters, as in the genotype Aa or the unit mW
_DELIBERATE = 0.25  # a spelling with this share of a category's rows may be no slip


def with_one_spelling(column: pd.Series) -> pd.Series:
    """Text without padding, and each category in its commonest case. Empty text is missing.

    Any other column is returned as it is, and so is an ordered one, whose levels were declared.
    """
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    if categorical and column.cat.ordered:
        return column
    if pd.api.types.infer_dtype(column.cat.categories if categorical else column) != "string":
        return column
    counts = {cell: rows for cell, rows in column.value_counts().to_dict().items() if rows}
    groups = _by_lower_case(counts)
    spelling = {cell: cell.strip(PADDING) or None for cell in counts}
    if not _case_may_matter(groups, categorical):
        usual = {key: min(own, key=lambda text: (-own[text], text)) for key, own in groups.items()}
        spelling = {cell: text and usual[lower_case(text)] for cell, text in spelling.items()}
    elif not categorical:
        alike = max(groups.values(), key=len)
        warnings.warn(
            f"Column {column.name!r} has {', '.join(map(repr, sorted(alike)))}, which differ only "
            "in case, and are kept apart. Spell them alike if they are one category.",
            ModelWarning,
            stacklevel=2,
        )
    if all(cell == text for cell, text in spelling.items()):
        return column
    return column.astype(object).map(spelling).astype("category" if categorical else column.dtype)


def _by_lower_case(counts: dict[str, int]) -> dict[str, Counter[str]]:
    """The rows of each spelling, among those that differ only in case."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, rows in counts.items():
        if text := cell.strip(PADDING):
            groups[lower_case(text)][text] += rows
    return groups


def _case_may_matter(groups: dict[str, Counter[str]], categorical: bool) -> bool:
    """In short codes or a categorical, if a second spelling is common or nothing else differs."""
    varied = {key: own for key, own in groups.items() if len(own) > 1}
    if not varied:
        return False
    if not categorical and any(len(key) > _LONGEST_CODE for key in varied):
        return False
    if len(groups) == 1:
        return True
    return any(own.most_common(2)[1][1] >= _DELIBERATE * own.total() for own in varied.values())
