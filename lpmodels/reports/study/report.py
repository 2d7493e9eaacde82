"""The report of a study: one page, and its tables and figures as files for a paper."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from lpmodels.common.files import read_bytes, write_atomically
from lpmodels.reports.pages import write_page
from lpmodels.reports.study.figures import Plot
from lpmodels.reports.study.ledger import exceptions, logs, outcomes, versions
from lpmodels.reports.study.notes import differences, solved_meaning
from lpmodels.reports.study.runs import SCORES, comparable, judged, read_rounds
from lpmodels.reports.study.scores import predictions
from lpmodels.reports.study.tables import Table
from lpmodels.reports.study.times import comparison
from lpmodels.solvers.files import expanded

_MANIFEST = ".report-files"  # the header, then a line a file: its SHA-256 and its path
_HEADER = "lpmodels report files 1"


def write_study_report(results: pd.DataFrame, folder: str | PathLike[str], *, title: str) -> Path:
    """Write ``report.html``, ``tables/`` and ``figures/`` in ``folder``; return the page's path.

    ``results`` has a row a run, as in a study's ``results.csv``. The folder's ``rounds.csv``
    and ``logs/`` are used if it has them. Files of an earlier report that this one lacks are
    removed, unless they have been edited.
    """
    page = expanded(folder) / "report.html"
    runs, rounds = judged(results), read_rounds(page.parent / "rounds.csv")
    problems = dict(list(runs.groupby("problem")))
    parts: list[tuple[str, list[Table | Plot]]] = [("Outcomes", _cautioned(outcomes(runs), runs))]
    for name, own in comparable(runs):
        rivals = problems[own["problem"].iloc[0]]  # another loss puts a method in another group
        parts.append((f"Times: {name}", _cautioned(comparison(name, own, rounds), rivals)))
    parts += [
        ("Prediction", _cautioned(predictions(runs), runs.dropna(subset=list(SCORES), how="all"))),
        ("Flagged, failed and skipped", list(exceptions(runs))),
        ("Hardware and versions", list(versions(runs))),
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
    counts = runs["outcome"].value_counts().to_dict()
    with _replacing(page.parent, files):
        write_page(
            page,
            "study.html",
            title=title,
            sections=sections,
            counts=counts,
            solved=solved_meaning(runs),
            hardware=[name for name in runs["hardware"].unique() if name],
            logs=logs(runs, page.parent / "logs"),
        )
    return page


def _cautioned(items: Iterable[Table | Plot], runs: pd.DataFrame) -> list[Table | Plot]:
    """Each table says how the methods differ, since it may be printed without the others."""
    caution = differences(runs)
    return [replace(item, caution=caution) if isinstance(item, Table) else item for item in items]


@contextmanager
def _replacing(folder: Path, files: dict[str, bytes]) -> Iterator[None]:
    """Write the files, and remove the earlier report's others once the block has succeeded.

    Meanwhile the manifest lists the files of both reports, so an interruption leaves no orphan.
    """
    folder.mkdir(parents=True, exist_ok=True)
    earlier, entries = _unedited(folder), [_entry(name, files[name]) for name in files]
    _write_manifest(folder, [*earlier.values(), *entries])
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write_atomically(folder / name, content)
    yield
    for name in earlier.keys() - files.keys():
        (folder / name).unlink()
    _write_manifest(folder, entries)


def _unedited(folder: Path) -> dict[str, str]:
    """The entries of the files that are as a report wrote them. A damaged line matches none."""
    manifest = folder / _MANIFEST
    lines = read_bytes(manifest).decode(errors="replace").splitlines() if manifest.exists() else []
    listed = {line.partition(" ")[2] for line in lines}
    paths = [*folder.glob("tables/*"), *folder.glob("figures/*")]
    names = listed & {path.relative_to(folder).as_posix() for path in paths if path.is_file()}
    entries = {name: _entry(name, read_bytes(folder / name)) for name in sorted(names)}
    return {name: entry for name, entry in entries.items() if entry in lines}


def _write_manifest(folder: Path, entries: list[str]) -> None:
    write_atomically(folder / _MANIFEST, "\n".join([_HEADER, *entries, ""]))


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {name}"
