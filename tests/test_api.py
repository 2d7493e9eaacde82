import inspect
import re
from enum import Enum
from pathlib import Path
from typing import Protocol

import pandas as pd
import pytest
import typer

import lpmodels
from lpmodels.cli.app import app


def test_the_manual_lists_exactly_the_public_names():
    pages = "".join(page.read_text() for page in Path(__file__).parents[1].glob("docs/api/*.md"))
    assert sorted(re.findall(r"::: lpmodels\.(\w+)", pages)) == sorted(lpmodels.__all__)


def test_every_public_name_has_a_docstring():
    """Its own, and neither a base's nor the signature that a dataclass is given."""
    texts = {name: getattr(lpmodels, name).__doc__ or "" for name in lpmodels.__all__}
    assert [name for name, text in texts.items() if not text or text.startswith(f"{name}(")] == []


def arguments(owner, function):
    """A line each, with its position unless it is keyword-only, and its default if it has one."""
    for at, each in enumerate(inspect.signature(function).parameters.values()):
        place = "" if each.kind == each.KEYWORD_ONLY else f"{at}: "
        default = "" if each.default is each.empty else f"={each.default!r}"
        yield f"{owner}({place}{each.name}{default})"


def members(name, kind):
    if issubclass(kind, Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in kind)
        return
    ours = [base for base in kind.__mro__ if base.__module__.startswith("lpmodels")]
    if not issubclass(kind, Exception) and Protocol not in kind.__bases__:
        yield from arguments(name, kind)
    parameters = inspect.signature(kind).parameters if hasattr(kind, "get_params") else {}
    for member in {member for base in ours for member in vars(base)}.difference(parameters):
        if not member.startswith(("_", "set_")):
            yield f"{name}.{member}"
            if inspect.isroutine(method := getattr(kind, member)):
                lines = arguments(f"{name}.{member}", method)
                yield from (line for line in lines if not line.endswith(": self)"))


def surface():
    for name in lpmodels.__all__:
        yield name
        thing = getattr(lpmodels, name)
        yield from members(name, thing) if inspect.isclass(thing) else arguments(name, thing)
        if hasattr(thing, "fit"):
            y = [(i + 6, i) for i in range(6)] if name == "ChoquetRanker" else [0] * 6 + [1] * 6
            if name == "LADSurvival":
                y = pd.DataFrame({"event": y, "time": range(12)})
            fitted = thing().fit(pd.DataFrame({"a": range(12)}), y)
            learned = (key for key in vars(fitted) if re.fullmatch(r"[a-z].*_", key))
            yield from (f"{name}.{key}" for key in learned)
    for name, command in typer.main.get_command(app).commands.items():
        for each in command.params:
            yield from (f"lpmodels {name} {flag}" for flag in [*each.opts, *each.secondary_opts])


@pytest.mark.filterwarnings("ignore::lpmodels.ModelWarning")
def test_nothing_becomes_public_or_goes_by_accident():
    """Programs rely on every line of public.txt, so lines may be added and never changed."""
    promised = Path(__file__).with_name("public.txt").read_text().splitlines()
    assert sorted(set(surface())) == promised
