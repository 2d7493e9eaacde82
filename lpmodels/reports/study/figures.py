"""The figures of a study, for the page and as PDF."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from lpmodels.reports.figures import SIZE, colour, embedded, label, prepared, rendered

_DASHES = ("-", "--", "-.", ":")
_MARKERS = "osD^vPX<>"


@dataclass(frozen=True)
class Plot:
    """``draw`` adds one line for each of ``methods``, in their order."""

    name: str
    caption: str
    methods: list[str]
    draw: Callable[[Axes], None]

    def source(self) -> str:
        return embedded(self._draw, self._size)

    def pdf(self) -> bytes:
        return rendered(self._draw, self._size, "pdf")

    @property
    def _columns(self) -> int:
        return max(1, min(4, 64 // (8 + max(map(len, self.methods)))))

    @property
    def _size(self) -> tuple[float, float]:
        return SIZE[0], SIZE[1] + 0.21 * (len(self.methods) // self._columns)

    def _draw(self, ax: Axes) -> None:
        self.draw(prepared(ax, ""))
        ax.grid(alpha=0.25)
        for position, line in enumerate(ax.lines):  # dashes tell them apart in grey print too
            line.set(color=colour(position), linestyle=_DASHES[position % len(_DASHES)])
        names = [label(method, 64) for method in self.methods]
        place: Any = "outside lower center"
        legend = ax.figure.legend(
            ax.lines, [" "] * len(names), loc=place, ncols=self._columns, frameon=False
        )
        for text, name in zip(legend.texts, names, strict=True):
            text.set_text(name)  # legend() in matplotlib 3.9 would drop one that starts with _


def draw_profile(ratios: pd.DataFrame, ax: Axes) -> None:
    """rho(tau), the share of instances on which a method's ratio is at most tau."""
    finite = ratios.to_numpy()[np.isfinite(ratios.to_numpy())]
    end = max(2, finite.max() ** 1.05)
    steps = np.unique([1, *finite, end])
    for method in ratios:
        shares = np.searchsorted(np.sort(ratios[method]), steps, side="right") / len(ratios)
        ax.step(steps, shares, where="post")
    ax.set(xscale="log", xlim=(1, end), ylim=(-0.02, 1.02))
    ax.set(xlabel="Time as a multiple of the quickest method's", ylabel="Share of instances")
    _plain_ticks(ax.xaxis)


def draw_growth(seconds: pd.DataFrame, failed: pd.DataFrame, ax: Axes) -> None:
    """Both frames are size by method. A point that includes a failure is hollow."""
    for position, method in enumerate(seconds):
        marker, own = _MARKERS[position % len(_MARKERS)], seconds[method]
        ax.plot(own, marker=marker)
        hollow = own[failed[method]]
        ax.scatter(
            hollow.index, hollow, c="w", marker=marker, edgecolors=colour(position), zorder=3
        )
    ax.set(yscale="log", xlabel=seconds.index.name.capitalize(), ylabel="Mean seconds")
    _plain_ticks(ax.yaxis)
    if seconds.index.max() > 20 * seconds.index.min() > 0:
        ax.set_xscale("log")
        _plain_ticks(ax.xaxis)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(8, integer=True))


def draw_bounds(courses: list[pd.DataFrame], ax: Axes) -> None:
    """Each frame has the rounds of one run. The shade is the gap that remains."""
    for position, own in enumerate(courses):
        seconds, shade = own["seconds"], colour(position)
        ax.step(seconds, own["bound"], where="post", marker="o", markevery=[-1], markersize=4)
        ax.fill_between(
            seconds, own["bound"], own["objective"], step="post", color=shade, alpha=0.12, lw=0
        )
    ax.set(xlabel="Seconds in the master and in pricing", ylabel="Bound")
    ends = [own["seconds"].max() for own in courses]
    if max(ends) > 5 * min(ends) > 0:
        ax.set_xscale("log")
        _plain_ticks(ax.xaxis)


def _plain_ticks(axis: Any) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 500 * low else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())
