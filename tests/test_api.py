import inspect
import re
from pathlib import Path

import lpmodels


def test_the_manual_lists_exactly_the_public_names():
    page = (Path(__file__).parents[1] / "docs" / "api.md").read_text()
    cells = [line.split("|")[1] for line in page.splitlines() if line.startswith("| `")]
    assert sorted(re.findall(r"`(\w+)`", " ".join(cells))) == sorted(lpmodels.__all__)


def test_every_public_name_has_a_docstring():
    assert [name for name in lpmodels.__all__ if not inspect.getdoc(getattr(lpmodels, name))] == []
