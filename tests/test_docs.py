"""Run the manual's examples as a reader would: a page from top to bottom, in an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

from lpmodels.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_commands(script):
    for line in script.replace("\\\n", " ").splitlines():
        if line.startswith("lpmodels "):
            with pytest.raises(SystemExit) as stop:
                main(shlex.split(line, comments=True)[1:])
            assert stop.value.code == 0, line


def run_page(page):
    text = page.read_text(encoding="utf-8")
    namespace = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "sh":
            run_commands(code)
        else:
            padding = "\n" * text.count("\n", 0, block.start(2))  # tracebacks show the page's lines
            exec(compile(padding + code, page, "exec"), namespace)


@pytest.fixture(autouse=True)
def offline_in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LPMODELS_DATA", raising=False)
    monkeypatch.setattr(
        "lpmodels.datasets.openml.fetch_openml",
        lambda **_: pytest.fail("an example must use a data set that needs no network"),
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page):
    run_page(page)


@pytest.mark.parametrize(
    ("text", "failure"),
    [
        ("```python\nzero = 0\n```\n\n```python\n1 / zero\n```\n", ZeroDivisionError),
        ("```sh\nlpmodels fit margin absent.csv\n```\n", AssertionError),
    ],
)
def test_a_broken_example_fails(text, failure, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(text)
    with pytest.raises(failure):
        run_page(page)
