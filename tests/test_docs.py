"""Run the manual's examples as a reader would: a page from top to bottom, in an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

from lpmodels.cli import main

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))]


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


def test_the_readmes_examples_run():
    run_page(ROOT / "README.md")


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_examples_run(page):
    run_page(page)


def test_the_readme_shows_what_its_first_command_prints(capsys):
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    run_commands(re.search(r"^pip install .* && (.*)", text, re.MULTILINE)[1])
    shown = re.search(r"```text\n(.*?)```", text, re.DOTALL)[1].splitlines()
    assert set(shown) - {"..."} <= set(capsys.readouterr().out.splitlines())


def test_the_readme_links_to_pages_that_exist():
    links = re.findall(r"\]\(([^):#]+)[)#]", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert links and [link for link in links if not (ROOT / link).exists()] == []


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
