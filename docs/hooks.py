"""What the site needs beyond mkdocs and mkdocstrings."""

import html
import re
from itertools import groupby
from typing import Any

import griffe
import ziamath

_MATH = re.compile(r"^```math\n(.*?)^```", re.MULTILINE | re.DOTALL)


def on_page_markdown(markdown: str, **_: Any) -> str:
    """Typeset each block of mathematics as SVG, so that a page needs no script and no font."""
    return _MATH.sub(_typeset, markdown)


def _typeset(block: re.Match[str]) -> str:
    latex = " ".join(block[1].split())
    picture = ziamath.Latex(latex, size=19).svg()
    return f'<div class="math" role="img" aria-label="{html.escape(latex)}">{picture}</div>'


class SharedEntries(griffe.Extension):
    """Keep a docstring's entry for several names as one. griffe repeats it for each name."""

    def on_class(self, *, cls: griffe.Class, **_: Any) -> None:
        _join_entries(cls.docstring)

    def on_function(self, *, func: griffe.Function, **_: Any) -> None:
        _join_entries(func.docstring)


def _join_entries(docstring: griffe.Docstring | None) -> None:
    for section in docstring.parsed if docstring else ():
        if section.kind.value in ("parameters", "attributes"):
            shared = [list(same) for _, same in groupby(section.value, lambda e: e.description)]
            section.value = [same[0] for same in shared]
            for first, *others in shared:
                if others:
                    first.name = ", ".join(entry.name for entry in (first, *others))
                    first.value = None  # their defaults may differ
