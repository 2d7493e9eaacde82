"""Fill a template, with every value escaped, and write the page."""

import math
from os import PathLike
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lpmodels import __version__
from lpmodels.common.files import write_atomically

_TEMPLATES = Environment(
    loader=PackageLoader("lpmodels.reports"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _number(value: float, digits: int = 4) -> str:
    """Significant digits, but thousands in full."""
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:z,.{digits}g}"


_TEMPLATES.filters["number"] = _number
_TEMPLATES.tests["finite"] = math.isfinite


def write_page(path: str | PathLike[str], template: str, *, title: str, **values: Any) -> None:
    """``template`` extends ``base.html``, and may import the macros of ``parts.html``."""
    page = _TEMPLATES.get_template(template).render(title=title, version=__version__, **values)
    write_atomically(path, page)
