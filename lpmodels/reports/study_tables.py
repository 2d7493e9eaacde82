"""A table of a study, as CSV, Markdown and LaTeX in which text stays text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from lpmodels.tables.writing import csv_text

_LATEX = str.maketrans(
    {c: "\\" + c for c in "&%$#_{}"}
    | {c: "{" + c + "}" for c in "[]*"}  # which a preceding \\ or rule would take as its own
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
    }
)


@dataclass(frozen=True)
class Table:
    """``shown`` is for reading; its first ``labels`` columns are text and the others figures.

    The CSV holds ``numbers`` instead where a shown cell joins several of them.
    """

    name: str
    caption: str
    shown: pd.DataFrame
    labels: int = 1
    note: str = ""
    numbers: pd.DataFrame | None = None

    @cached_property
    def rows(self) -> list[list[str]]:
        """The headings, then the cells."""
        body = self.shown.astype(object).to_numpy()
        return [[_cell(value) for value in row] for row in (self.shown.columns, *body)]

    def csv(self) -> str:
        return csv_text(self.shown if self.numbers is None else self.numbers)

    def markdown(self) -> str:
        head, *body = ([_markdown(cell) for cell in row] for row in self.rows)
        rule = [":--" if i < self.labels else "--:" for i in range(len(head))]
        lines = "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))
        return f"{lines}\n{_markdown(self._legend)}\n"

    def latex(self) -> str:
        head, *body = (" & ".join(map(_latex, row)) + r" \\" for row in self.rows)
        columns = ("l" * self.labels).ljust(self.shown.shape[1], "r")
        lines = [
            r"% Needs \usepackage{booktabs}.",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_latex(self._legend)}}}",
            rf"\label{{tab:{self.name}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    @property
    def _legend(self) -> str:
        return _cell(f"{self.caption}. {self.note}".strip())


def spreads(summary: pd.DataFrame, form: str) -> Iterable[str]:
    """Each row's mean ± sd, or its mean alone where there is no sd."""
    for mean, sd in zip(summary["mean"], summary["sd"], strict=True):
        yield " ± ".join(format(value, form) for value in (mean, sd) if pd.notna(value))


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:z.4g}"
    return "".join(c if c.isprintable() else " " for c in str(value))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", text)


def _latex(text: str) -> str:
    escaped = re.sub("-(?=-)", "-{}", text.translate(_LATEX))
    return "{}" + escaped if escaped.startswith("(") else escaped
