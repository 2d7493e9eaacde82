"""A table of a study, as CSV, Markdown and LaTeX in which text stays text."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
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


_METHODS_ACROSS = 3  # side by side on a page
_ROWS_DOWN = 18  # in one LaTeX float, which cannot break across pages
_LONGEST_HEADING = 9  # characters; LaTeX stacks the words of a longer one over figures
_LONGEST_LINE = 36  # characters; the same for a cell of text


@dataclass(frozen=True)
class Panel:
    """Columns that fit across a page. ``spans`` are the methods over them, with their widths."""

    spans: list[tuple[str, int]]
    head: list[str]
    body: list[list[str]]


@dataclass(frozen=True)
class Table:
    """``shown`` is for reading; its first ``labels`` columns are text and the others figures.

    Its headings may be pairs, of a method ("" for a label) and a measure. The CSV holds
    ``numbers`` instead where a shown cell joins several of them.
    """

    name: str
    caption: str
    shown: pd.DataFrame
    labels: int = 1
    note: str = ""
    numbers: pd.DataFrame | None = None
    caution: str = ""

    @cached_property
    def rows(self) -> list[list[str]]:
        """The headings, then the cells."""
        head, body = self.shown.columns, self.shown.astype(object).to_numpy()
        if head.nlevels > 1:
            head = [": ".join(filter(None, pair)) for pair in head]
        return [[_cell(value) for value in row] for row in (head, *body)]

    @cached_property
    def panels(self) -> list[Panel]:
        """The table, cut between methods if it has many. Each part repeats the labels."""
        columns, (head, *body) = self.shown.columns, self.rows
        if columns.nlevels == 1:
            return [Panel([], head, body)]
        over = columns.get_level_values(0)
        methods, panels = over[self.labels :].unique().to_numpy(), []
        for part in np.array_split(methods, math.ceil(len(methods) / _METHODS_ACROSS)):
            kept = np.flatnonzero(over.isin(["", *part]))
            spans = [(_cell(method), int((over == method).sum())) for method in part]
            cells = [[row[i] for i in kept] for row in body]
            panels.append(Panel(spans, [columns[i][1] for i in kept], cells))
        return panels

    def csv(self) -> str:
        return csv_text(self.shown if self.numbers is None else self.numbers)

    def markdown(self) -> str:
        head, *body = ([_markdown(cell) for cell in row] for row in self.rows)
        rule = [":--" if i < self.labels else "--:" for i in range(len(head))]
        lines = "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))
        return f"{lines}\n{_markdown(_cell(f'{self.caption}. {self._remarks}'.strip()))}\n"

    def latex(self) -> str:
        """A float for each panel and each page of its rows, shrunk if it is wider than the text."""
        pages = [
            replace(panel, body=panel.body[start : start + _ROWS_DOWN])
            for panel in self.panels
            for start in range(0, len(panel.body), _ROWS_DOWN)
        ]
        lines = [r"% Needs \usepackage{booktabs,graphicx}."]
        for number, page in enumerate(pages):
            lines += [
                r"\begin{table}[htbp]",
                r"\centering\setlength{\tabcolsep}{4pt}\setlength{\belowcaptionskip}{4pt}",
                rf"\caption{{{_latex(_cell(self.caption))}{' (continued)' if number else ''}.}}",
                *([] if number else [rf"\label{{tab:{self.name}}}"]),
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                *_tabular(page, self.labels),
                "}",
                rf"\par\smallskip{{\footnotesize\raggedright {_latex(self._remarks)}\par}}",
                r"\end{table}",
            ]
        return "\n".join(lines) + "\n"

    @property
    def _remarks(self) -> str:
        return _cell(f"{self.note} {self.caution}".strip())


def _tabular(panel: Panel, labels: int) -> Iterator[str]:
    yield rf"\begin{{tabular}}{{{('l' * labels).ljust(len(panel.head), 'r')}}}"
    yield r"\toprule"
    if panel.spans:
        over = [rf"\multicolumn{{{width}}}{{c}}{{{_latex(name)}}}" for name, width in panel.spans]
        yield " & ".join([""] * labels + over) + r" \\"
        edges = accumulate((width for _, width in panel.spans), initial=labels)
        yield "".join(rf"\cmidrule(lr){{{left + 1}-{right}}}" for left, right in pairwise(edges))
    headings = (
        _stacked(_wrap(text, _LONGEST_HEADING), "[b]{@{}r@{}}") for text in panel.head[labels:]
    )
    yield " & ".join([*map(_latex, panel.head[:labels]), *headings]) + r" \\"
    yield r"\midrule"
    for row in panel.body:
        texts = (_stacked(_wrap(text, _LONGEST_LINE), "[t]{@{}l@{}}") for text in row[:labels])
        figures = (_stacked(re.split(r" (?=\()", text), "[t]{@{}r@{}}") for text in row[labels:])
        yield " & ".join([*texts, *figures]) + r" \\"
    yield from (r"\bottomrule", r"\end{tabular}%")


def _wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False)


def _stacked(lines: list[str], alignment: str) -> str:
    text = r"\\".join(map(_latex, lines))
    return rf"\begin{{tabular}}{alignment}{text}\end{{tabular}}" if len(lines) > 1 else text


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
