"""The sections of a .lp file, and the patterns of what is in them."""

import re
from collections.abc import Container
from functools import cache
from typing import NamedTuple

SIDES = {"<": -1, "<=": -1, "=<": -1, "=": 0, "==": 0, ">": 1, ">=": 1, "=>": 1}
"""Whether what is on the left of a relation is below, at or above what is on its right."""

_HEADINGS = {
    "unsupported": r"general[ ]constraints?|gen(?:eral)?[ ]?cons|lazy[ ]constraints|user[ ]cuts"
    r"|pwlobj|pwl|scenario[ ]\w+|m(?:in|ax)imize[ ]multi-objectives",
    "minimize": r"min(?:imi[sz]e|imum)?",
    "maximize": r"max(?:imi[sz]e|imum)?",
    "rows": r"subject[ \t]+to:?|such[ \t]+that:?|s\.t\.:?|st\.?",
    "bounds": r"bounds?",
    "general": r"gen(?:erals?)?|integers?",
    "binary": r"bin(?:ary|aries)?",
    "semi": r"semi-continuous|semis?",
    "sos": r"sos",
    "end": r"end",
}
# A heading begins a line. The same word before a colon, a relation or "free" is a name.
_HEADING = "|".join(f"(?P<{kind}>{words})" for kind, words in _HEADINGS.items())
_HEADING = rf"(?=[beglmpsui])(?:{_HEADING})(?!\S)(?![ \t]*(?:[:<>=]|free\b))"

_NUMBER = r"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?+"
_SIGNS = r"[-+][-+\s]*+"
_VALUE = rf"(?:{_SIGNS})?+(?:{_NUMBER}|(?i:inf(?:inity)?)\b)"
_RELATION = r"<=|>=|=[<>=]?+|<|>"
# The last four are a typeset minus, a dash and two relations, which must not pass for letters.
_RESERVED = r"-+*^<>=:\[\]\s\u2212\u2013\u2264\u2265"
_INDEX = r"\[(?:[^\[\]\s:]++|\[[^\[\]\s:]*+\])*+\]"  # as in x[1,-2]
_NAME = rf"[^{_RESERVED}0-9./][^{_RESERVED}]*+(?:{_INDEX}[^{_RESERVED}]*+)*+"
_PLAIN_NAME = re.compile(_NAME)
_GUROBI = "\\ LP format - for model browsing."  # a comment at the top of each of its files


class Section(NamedTuple):
    """``start`` and ``end`` are the places in the text of what follows the heading."""

    kind: str
    heading: str
    start: int
    end: int


class Syntax(NamedTuple):
    """``piece``, ``bound`` and ``member`` also match a stray character, so none is passed over."""

    spaced: bool
    """Whether only a space ends a name."""
    heading: re.Pattern[str]
    piece: re.Pattern[str]
    """Of a row: a term, a label with its colon, products in brackets, or a relation and a limit."""
    product: re.Pattern[str]
    bound: re.Pattern[str]
    member: re.Pattern[str]
    """Of the SOS section: the head of a set, or a variable with its weight."""
    labels: re.Pattern[str]
    """Any number of names, each with its colon."""
    # Each of these matches any number of such words, with a space between.
    names: re.Pattern[str]
    numbers: re.Pattern[str]
    limits: re.Pattern[str]


def syntax_of(text: str) -> Syntax:
    """Gurobi spaces every word, and so writes names such as "north-east" or "2nd" unchanged."""
    if _GUROBI in text[:1000]:
        number = rf"{_NUMBER}(?!\S)"
        return _syntax(rf"(?!{number})[^{_RESERVED}/][^\s:]*+", number, indent="")
    return _syntax(_NAME, _NUMBER, indent=r"[ \t]*+")


@cache
def _syntax(name: str, number: str, indent: str) -> Syntax:
    product = rf"(?:{number})?+\s*+{name}\s*+(?:\^\s*+2(?![\w.])|\*\s*+{name})\s*+"
    products = rf"\[\s*+(?:(?:{_SIGNS})?+{product}(?:{_SIGNS}{product})*+)?+\](?:\s*+/\s*+2\b)?+"
    row_ends = rf"(?=[^\S\n]*+(?:\n|\Z)|\s++{name}\s*+:)"
    piece = rf"""(?=\S)(?:
        (?P<sign>{_SIGNS})?+ (?:
            (?=[^{_RESERVED}./]|\.[0-9])
            (?P<number>{number})?+ \s*+ (?P<name>{name})?+ \s*+ (?P<colon>:)?+
          | (?(sign)(?!)) (?P<relation>{_RELATION}) \s*+ (?P<limit>{_VALUE})
            (?: \s*+ (?P<arrow>->) | {row_ends} )
          | (?P<products>{products})
        ) | \S ) \s*+"""
    bound = rf"""(?:
        (?: ({_VALUE}) \s*+ ({_RELATION}) \s*+ )?+ ({name})
        (?: \s*+ ({_RELATION}) \s*+ ({_VALUE}) (?!\S) | \s++ ((?i:free)) (?!\S) )?+
        | \S ) \s*+"""
    return Syntax(
        names=_several(name),
        labels=re.compile(rf"(?:\s++{name}:)*+"),
        numbers=_several(f"[-+]?{number}"),
        limits=_several(f"[-+]?(?:{number}|inf)"),
        spaced=name != _NAME,
        heading=re.compile(rf"\n{indent}{_HEADING}", re.IGNORECASE | re.ASCII),
        piece=re.compile(piece, re.VERBOSE),
        product=re.compile(rf"({_SIGNS})?({number})?\s*({name})\s*(?:\^\s*2|\*\s*({name}))"),
        bound=re.compile(bound, re.VERBOSE),
        member=re.compile(
            rf"(?:([^\s:]++)\s*+:\s*+)?[sS]([12])\s*+::|({name})\s*+:\s*+({_VALUE})(?!\S)|\S"
        ),
    )


def _several(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{word}(?: |\Z))*+")


def is_expression(name: str, variables: Container[str]) -> bool:
    """Whether a name such as "x+y" or "3x" could as well be terms, typed without spaces."""
    parts = _PLAIN_NAME.findall(name)
    return parts not in ([], [name]) and all(part in variables for part in parts)


def sections(text: str, syntax: Syntax) -> list[Section]:
    """The objective and the other sections before End, of a text without comments."""
    # With a line break in front, each heading follows one, and each place is one further on.
    headings = list(syntax.heading.finditer("\n" + text))
    first = len(text) - len(text.lstrip())
    for heading in headings:
        if heading.lastgroup == "unsupported":
            raise error_at(text, heading.start(), "this section is not supported")
    kinds = [str(heading.lastgroup) for heading in headings]
    if not kinds or kinds[0] not in ("minimize", "maximize") or headings[0].start() > first:
        raise error_at(text, first, "a .lp file must begin with Minimize or Maximize")
    if "end" not in kinds:
        raise ValueError("it has no End line. It may have been cut short.")
    last = kinds.index("end")
    if text[headings[last].end() - 1 :].strip():
        raise error_at(text, headings[last].start(), "there is more after End")
    found: list[Section] = []
    for kind, heading, following in zip(kinds[:last], headings, headings[1:], strict=False):
        if found and kind in ("minimize", "maximize"):
            raise error_at(text, heading.start(), "there is a second objective")
        found.append(Section(kind, heading[kind], heading.end() - 1, following.start() - 1))
    return found


def error_at(text: str, place: int, complaint: str) -> ValueError:
    """Names the line, and quotes it around the place."""
    number = text.count("\n", 0, place) + 1
    start = max(text.rfind("\n", 0, place) + 1, place - 30)
    quoted = text[start : place + 30].partition("\n")[0].strip()
    return ValueError(f"in line {number}, at {quoted!r}, {complaint}.")
