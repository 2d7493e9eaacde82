"""Files that are written whole or not at all, by processes that may be killed."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from lpmodels.solvers.files import drafts

WRITER = """
import sys
from pathlib import Path
from lpmodels.solvers.files import drafts

with drafts(*map(Path, sys.argv[1:])) as files:
    for file in files:
        file.write_text("theirs")
    print("written", flush=True)
    input()
"""


@contextmanager
def paused_writer(*paths):
    """Another process, which has written its drafts and waits for a line to put them in place."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WRITER, *paths], **pipes) as process:
        assert process.stdout.readline() == "written\n"
        yield process


def write(path):
    with drafts(path) as [file]:
        file.write_text("ours")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["m.nl", "other.json"])
def test_the_next_write_clears_what_a_killed_one_left(name, tmp_path):
    before = {"m.nl": "old", ".notes.tmp": "a user's", ".notes.lock": "a user's"}
    for file, text in before.items():
        (tmp_path / file).write_text(text)
    with paused_writer(tmp_path / "m.nl", tmp_path / "m.row") as process:
        process.kill()
    assert contents(tmp_path).items() > before.items()
    write(tmp_path / name)
    assert contents(tmp_path) == before | {name: "ours"}


def test_a_write_spares_the_drafts_of_a_living_process(tmp_path):
    with paused_writer(tmp_path / "m.json") as process:
        write(tmp_path / "m.json")
        process.communicate("\n")
    assert process.returncode == 0 and contents(tmp_path) == {"m.json": "theirs"}


def test_a_write_spares_the_drafts_of_its_own_process(tmp_path):
    with drafts(tmp_path / "first") as [file]:
        file.write_text("slow")
        write(tmp_path / "second")
    assert contents(tmp_path) == {"first": "slow", "second": "ours"}


@pytest.mark.skipif(os.name == "nt", reason="there a file is held from the moment it is opened")
def test_a_lock_that_is_cleared_before_it_is_held_is_made_again(tmp_path, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.undo()
        write(tmp_path / "second")

    monkeypatch.setattr("fcntl.flock", overtaken)
    with drafts(tmp_path / "first") as [file]:
        assert file.with_suffix(".lock").exists()
    assert contents(tmp_path) == {"first": "", "second": "ours"}
