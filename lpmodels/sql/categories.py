"""A column of categories: how its cells are compared with the levels, and which are unfit."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from lpmodels.inputs.frames import level_text
from lpmodels.inputs.spellings import NUMBER, PADDING, TRUTH, Categories, lower_case
from lpmodels.sql.dialects import Dialect
from lpmodels.sql.layout import BREAK


@dataclass(frozen=True)
class CategoryColumn:
    """``cell`` equals the constant of its level, unless it is ``blank`` or ``unfit``."""

    cell: str
    constants: dict[str, str]
    blank: str
    unfit: list[str]

    def among(self, levels: Sequence[str]) -> str:
        return _among(self.cell, [self.constants[level] for level in levels])


def category_column(
    dialect: Dialect, x: str, levels: Sequence[str], missing: Collection[str]
) -> CategoryColumn:
    """The levels say whether the column holds truth values, numbers or text."""
    missing = [cell for cell in missing if cell not in levels]
    if levels and all(level in ("True", "False") for level in levels):
        cell, unfit = dialect.flag(x)
        constants = {level: str(int(level == "True")) for level in levels}
        return CategoryColumn(cell, constants, dialect.blank_number(cell), [unfit])
    if levels and all(map(_is_number, levels)):
        return _codes(dialect, x, levels, missing)
    return _words(dialect, x, levels, missing)


def _codes(
    dialect: Dialect, x: str, levels: Sequence[str], missing: Sequence[str]
) -> CategoryColumn:
    cell = dialect.code(x)
    constants = {level: dialect.number(float(level)) for level in levels}
    blanks = [dialect.blank_number(cell)]
    blanks += [f"{cell} = {dialect.number(float(code))}" for code in missing if _is_finite(code)]
    return CategoryColumn(cell, constants, " OR ".join(blanks), [dialect.unfit_code(x, levels)])


def _words(
    dialect: Dialect, x: str, levels: Sequence[str], missing: Sequence[str]
) -> CategoryColumn:
    """Spaces and the case of ASCII levels are ignored, as in ``predict``, unless they matter.

    Any other cell that it would read as a level or as a blank must not pass for a new level.
    """
    known, blanks = Categories(levels), [cell for cell in ("", *missing) if cell not in levels]
    named = [*levels, *blanks]
    padded = any(level != level.strip(PADDING) for level in levels)
    trimmed = dialect.exact_text(dialect.as_text(x) if padded else f"TRIM({x})", named)
    cell, constants = trimmed, {level: dialect.text(level) for level in levels}
    distinct = len({level.lower() for level in named}) == len(named)
    if not padded and distinct and all(level.isascii() for level in levels):
        cell = dialect.exact_text(f"LOWER(TRIM({x}))", levels)
        constants = {level: dialect.text(level.lower()) for level in levels}

    blank = f"{x} IS NULL"
    if blanks == [""] and not padded:
        blank += f" OR TRIM({x}) = ''"
    elif blanks:
        blank += f" OR {_among(trimmed, [*map(dialect.text, blanks)])}"
    spellings = {*named, *known.missing, *map(level_text, known.by_number)}
    spellings |= {word for word, truth in TRUTH.items() if truth in known.by_number}
    words = sorted({lower_case(spelling.strip(PADDING)) for spelling in spellings})
    understood = f"{blank} OR {_among(cell, list(constants.values()))}" if levels else blank
    resembles = dialect.spells(x, words, numbers=bool(known.by_number))
    unfit = [dialect.unfit_text(x), f"NOT ({understood}){BREAK}  AND ({resembles})"]
    return CategoryColumn(cell, constants, blank, [condition for condition in unfit if condition])


def _among(cell: str, constants: Sequence[str]) -> str:
    if len(constants) == 1:
        return f"{cell} = {constants[0]}"
    return f"{cell} IN ({', '.join(constants)})"


def _is_finite(text: str) -> bool:
    return bool(NUMBER.fullmatch(text)) and math.isfinite(float(text))


def _is_number(level: str) -> bool:
    """Whether a number gives this level, as 7 does, and none gives 007."""
    return _is_finite(level) and level_text(float(level)) == level
