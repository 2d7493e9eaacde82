"""Long expressions, on lines that a reviewer can read and at a depth that a database can parse."""

from collections.abc import Sequence

from lpmodels.common.limits import SQL_TEXT

BREAK = "\0"  # ends a line until the text is finished, since a column's name may hold a newline
_WIDTH = 100  # characters, past which the parts of an expression get a line each
_MOST_ON_A_LINE = 2  # branches of a CASE, however long they are
_MOST_OPERANDS = 50  # far below any database's limit on depth or on a function's arguments


def case(branches: Sequence[tuple[str, str]], otherwise: str, subject: str = "") -> str:
    """A CASE of these conditions and values. With a ``subject``, they are what it may equal."""
    if not branches:
        return otherwise
    lines = [f"WHEN {condition} THEN {value}" for condition, value in branches]
    lines.append(f"ELSE {otherwise}")
    if len(branches) <= _MOST_ON_A_LINE and not any(BREAK in line for line in [subject, *lines]):
        return " ".join([f"CASE {subject}".rstrip(), *lines, "END"])
    return _block(f"CASE {subject}".rstrip(), lines, "END", " ")


def total(terms: Sequence[str]) -> str:
    """A sum of products, nested so that its depth grows as the logarithm of its length."""
    if len(terms) <= 1:
        return terms[0] if terms else "0"
    if len(terms) > _MOST_OPERANDS:
        terms = [total(group) for group in _groups(terms)]
        return total(terms)
    signed = [f"- {term[1:]}" if term.startswith("-") else f"+ {term}" for term in terms[1:]]
    return _block("(", [terms[0], *signed], ")")


def product(factors: Sequence[str]) -> str:
    return _block("(", [factors[0], *(f"* {factor}" for factor in factors[1:])], ")")


def extreme(function: str, values: Sequence[str]) -> str:
    """The least or the greatest. No value may be NULL, on which databases differ."""
    if len(values) == 1:
        return values[0]
    if len(values) > _MOST_OPERANDS:
        return extreme(function, [extreme(function, group) for group in _groups(values)])
    return listing(f"{function}(", values, ")")


def listing(opening: str, values: Sequence[str], closing: str) -> str:
    return _block(opening, [*(f"{value}," for value in values[:-1]), values[-1]], closing)


def check_size(characters: int) -> None:
    cure = "Fit a smaller model, or score the rows in Python."
    SQL_TEXT.check(characters, "This SQL would take at least", cure)


def finished(expression: str) -> str:
    return expression.replace(BREAK, "\n")


def _groups(operands: Sequence[str]) -> list[Sequence[str]]:
    starts = range(0, len(operands), _MOST_OPERANDS)
    return [operands[start : start + _MOST_OPERANDS] for start in starts]


def _block(opening: str, parts: Sequence[str], closing: str, padding: str = "") -> str:
    """On one line if that is short, and else with an indented line for each part."""
    size = sum(map(len, [opening, *parts]))
    check_size(size)
    if size <= _WIDTH:
        return padding.join([opening, " ".join(parts), closing])
    body = BREAK + BREAK.join(parts)
    return f"{opening}{body.replace(BREAK, BREAK + '  ')}{BREAK}{closing}"
