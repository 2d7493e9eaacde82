"""``help()`` is enough to call each public name, and its example runs."""

import doctest
import inspect
import re
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

import pytest
from matplotlib import pyplot

import lpmodels
from lpmodels.solvers.registry import REGISTERED

# These describe their fields, and need no example.
RECORDS = {
    *(
        "BestConjunction",
        "Conflict",
        "Decomposition",
        "Result",
        "Scorecard",
        "Stability",
        "Verification",
    ),
    *("MasterSolution", "ModelColumn", "Outcome", "Priced", "Round"),
}
HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)


def sections(thing):
    """The text under each heading of a numpy-style docstring."""
    _, *parts = HEADING.split(inspect.getdoc(thing) or "")
    return dict(zip(parts[::2], parts[1::2], strict=True))


def described(section):
    """The names in a section's entries. An entry may have several, and must have a description."""
    entries = re.findall(r"^(\S[^:\n]*).*\n +\S", section, re.MULTILINE)
    return {name.strip("\\* ") for entry in entries for name in entry.split(",")}


def is_called(thing):
    """Whether users call it, as they do not an exception, an enumeration or a protocol."""
    if not inspect.isclass(thing):
        return True
    return not issubclass(thing, Exception | Enum) and Protocol not in thing.__bases__


def summary_faults(thing):
    summary = (inspect.getdoc(thing) or "").split("\n\n")[0]
    if "\n" in summary or not summary.endswith("."):
        yield "the summary is not one line that ends in a full stop"


def call_faults(thing):
    signature, found = inspect.signature(thing), sections(thing)
    taken = set(signature.parameters) - {"self", "cls"}
    named = described(found.get("Parameters", ""))
    yield from (f"Parameters lacks {name}" for name in sorted(taken - named))
    yield from (f"{name} is no parameter" for name in sorted(named - taken))
    returns = not inspect.isclass(thing) and signature.return_annotation not in (None, "None")
    if returns and not found.get("Returns", "").strip():
        yield "there is no Returns"


def record_faults(record):
    names = inspect.get_annotations(record)
    named = described(sections(record).get("Attributes", ""))
    if not named:
        yield "there is no Attributes"
    yield from (
        f"Attributes lacks {name}" for name in names if name[0] != "_" and name not in named
    )


def example_faults(thing):
    if not sections(thing).get("Examples", "").startswith(">>> import lpmodels as lp\n"):
        yield "there is no Examples section that begins with the import"


def methods(kind):
    """The public methods that the package defines, by name. Inherited ones count."""
    if not inspect.isclass(kind):
        return {}
    ours = [base for base in kind.__mro__ if base.__module__.startswith("lpmodels")]
    names = {name for base in ours for name in vars(base) if not name.startswith(("_", "set_"))}
    members = {name: getattr(kind, name) for name in sorted(names)}
    return {name: member for name, member in members.items() if inspect.isroutine(member)}


@pytest.mark.parametrize("name", lpmodels.__all__)
def test_help_is_enough_to_call_it(name):
    thing = getattr(lpmodels, name)
    faults = list(summary_faults(thing))
    if name in RECORDS:
        faults += record_faults(thing)
    elif is_called(thing):
        faults += [*call_faults(thing), *example_faults(thing)]
    for label, method in methods(thing).items():
        faults += [f"{label}: {fault}" for fault in (*summary_faults(method), *call_faults(method))]
    assert not faults, "\n".join(faults)


def run_examples(thing):
    """doctest's report of the examples that fail. Each docstring starts with no names."""
    report = []
    test = doctest.DocTestParser().get_doctest(thing.__doc__ or "", {}, thing.__name__, None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    doctest.DocTestRunner(verbose=False, optionflags=flags).run(test, out=report.append)
    return "".join(report)


@pytest.fixture
def offline_in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LPMODELS_DATA", raising=False)
    monkeypatch.setattr(
        "lpmodels.datasets.openml.fetch_openml",
        lambda **_: pytest.fail("an example must use a data set that needs no network"),
    )
    solvers = dict(REGISTERED)
    yield
    REGISTERED.clear()
    REGISTERED.update(solvers)
    pyplot.close("all")


@pytest.mark.slow
@pytest.mark.usefixtures("offline_in_an_empty_folder")
@pytest.mark.parametrize("name", lpmodels.__all__)
def test_the_examples_run(name):
    thing = getattr(lpmodels, name)
    report = "".join(run_examples(each) for each in (thing, *methods(thing).values()))
    assert not report, report


def test_a_poor_docstring_fails():
    def add(a, b, c) -> int:
        """The sum of
        three numbers.

        Parameters
        ----------
        a, d : int
            Two of them.
        b : int

        Examples
        --------
        >>> 1 + 1
        3
        """

    @dataclass
    class Point:
        x: float

    assert list(call_faults(add)) == [
        "Parameters lacks b",
        "Parameters lacks c",
        "d is no parameter",
        "there is no Returns",
    ]
    assert list(summary_faults(add)) and list(example_faults(add))
    assert list(record_faults(Point)) == ["there is no Attributes", "Attributes lacks x"]
    assert "Expected:" in run_examples(add)
