"""What all plots share: colours, axes, labels that stay text, and embedding in a page."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
INK = "#1f2933"
SIZE = (6.0, 3.6)  # inches
_STYLE: Any = {
    "font.size": 10,
    "svg.fonttype": "none",  # the browser supplies the fonts
    "svg.hashsalt": "lpmodels",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def colour(position: int) -> str:
    return _COLOURS[position % len(_COLOURS)]


def label(value: Any, width: int = 28) -> str:
    """A user's text on one line, shortened in the middle, and never read as mathematics."""
    text = "".join(c if c.isprintable() else " " for c in str(value))
    if len(text) > width:
        text = f"{text[: width // 2]}…{text[1 - width // 2 :]}"
    return text.replace("$", r"\$")


def prepared(ax: Axes | None, title: str, size: tuple[float, float] = SIZE) -> Axes:
    """The caller's axes, or those of a new pyplot figure, in the house style."""
    if ax is None:
        from matplotlib import pyplot  # only here, so that pages never load a GUI backend

        _, ax = pyplot.subplots(figsize=size, layout="constrained")
    ax.set_title(title, loc="left", fontsize="medium", fontweight="bold")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def rendered(draw: Callable[[Axes], object], size: tuple[float, float], kind: str) -> bytes:
    """What ``draw`` puts on new axes, as an "svg", "pdf" or "png" file."""
    file = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=size, layout="constrained")
        draw(figure.add_subplot())
        figure.savefig(file, format=kind, metadata=_UNDATED[kind])
    return file.getvalue()


def embedded(draw: Callable[[Axes], object], size: tuple[float, float] = SIZE) -> str:
    """The drawing as a data URI for an ``<img>``."""
    return "data:image/svg+xml;base64," + base64.b64encode(rendered(draw, size, "svg")).decode()
