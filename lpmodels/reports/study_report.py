"""The report of a study: one page, and its tables and figures as files for a paper."""

import hashlib
from os import PathLike
from pathlib import Path

import pandas as pd

from lpmodels.files import write_atomically
from lpmodels.reports.pages import write_page
from lpmodels.reports.study_figures import Plot
from lpmodels.reports.study_ledger import exceptions, outcomes, versions
from lpmodels.reports.study_runs import comparable, judged
from lpmodels.reports.study_scores import predictions
from lpmodels.reports.study_tables import Table
from lpmodels.reports.study_times import comparison

_MANIFEST = ".report-files"  # the header, then a line a file: its SHA-256 and its path
_HEADER = "lpmodels report files 1"


def write_study_report(results: pd.DataFrame, folder: str | PathLike[str], *, title: str) -> Path:
    """Write ``report.html``, ``tables/`` and ``figures/`` in ``folder``; return the page's path.

    ``results`` has a row a run, as in a study's ``results.csv``. Files of an earlier report that
    this one lacks are removed, unless they have been edited.
    """
    runs = judged(results)
    parts: list[tuple[str, list[Table | Plot]]] = [
        ("Outcomes", list(outcomes(runs))),
        *((f"Times: {name}", list(comparison(name, own))) for name, own in comparable(runs)),
        ("Prediction", list(predictions(runs))),
        ("Flagged, failed and skipped", list(exceptions(runs))),
        ("Versions", list(versions(runs))),
    ]
    sections = [
        (heading, [i for i in own if isinstance(i, Table)], [i for i in own if isinstance(i, Plot)])
        for heading, own in parts
        if own
    ]
    files: dict[str, bytes] = {}
    for _, tables, plots in sections:
        files |= {f"figures/{plot.name}.pdf": plot.pdf() for plot in plots}
        for table in tables:
            texts = {"csv": table.csv(), "md": table.markdown(), "tex": table.latex()}
            files |= {f"tables/{table.name}.{end}": text.encode() for end, text in texts.items()}
    page = Path(folder).expanduser() / "report.html"
    _replace_files(page.parent, files)
    counts = runs["outcome"].value_counts().to_dict()
    write_page(page, "study.html", title=title, sections=sections, counts=counts)
    return page


def _replace_files(folder: Path, files: dict[str, bytes]) -> None:
    """The manifest lists a file before it is written, so an interruption leaves no orphan."""
    folder.mkdir(parents=True, exist_ok=True)
    manifest = folder / _MANIFEST
    earlier = manifest.read_text("utf-8").splitlines() if manifest.exists() else []
    for path in [*folder.glob("tables/*"), *folder.glob("figures/*")]:
        name = path.relative_to(folder).as_posix()
        listed = path.is_file() and any(line.endswith(f" {name}") for line in earlier)
        if listed and _entry(name, path.read_bytes()) in earlier:
            path.unlink()
    entries = [_entry(name, content) for name, content in files.items()]
    write_atomically(manifest, "\n".join([_HEADER, *entries, ""]))
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {name}"
