"""Users' paths, and writing files whole or not at all."""

import errno
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

_PREFIX, _DRAFT, _LOCK = ".lpmodels-", ".tmp", ".lock"


def expanded(path: str | os.PathLike[str]) -> Path:
    """With the home folder for a leading ``~``. ``Path.expanduser`` fails on ``~draft.csv``."""
    return Path(os.path.expanduser(path))


@contextmanager
def drafts(*paths: Path) -> Iterator[list[Path]]:
    """Gives a file to write for each path, and puts them in place once all are written.

    Whatever goes wrong, the files that were there stay as they were and no other is left. Only a
    killed process leaves its drafts, and the next write to that folder clears them.
    """
    targets = [expanded(path).resolve() for path in paths]
    try:
        for folder in {target.parent for target in targets}:
            _clear_abandoned(folder)
        with ExitStack() as stack:
            files = [stack.enter_context(_draft(target)) for target in targets]
            yield files
            for file in files:
                with file.open("ab") as written:
                    os.fsync(written.fileno())
            for file, target in zip(files, targets, strict=True):
                file.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(paths[0])) from None


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """An empty file beside the target, with its permissions."""
    if target.is_dir() or (target.exists() and not os.access(target, os.W_OK)):
        # A rename would not ask.
        raise OSError(errno.EACCES, f"{target.name} is a folder, or read-only")
    with _new_lock(target.parent) as lock:
        file = lock.with_suffix(_DRAFT)
        try:
            file.touch(exist_ok=False)
            if target.exists():
                file.chmod(target.stat().st_mode)
            yield file
        finally:
            file.unlink(missing_ok=True)


@contextmanager
def _new_lock(folder: Path) -> Iterator[Path]:
    """A file that the system holds for this process, and so shows that a draft's writer lives.

    The draft itself is not locked, since on a Windows share that would bar writing to it.
    """
    while True:
        lock = folder / f"{_PREFIX}{uuid.uuid4().hex}{_LOCK}"
        held = lock.open("xb")
        try:
            if sys.platform != "win32":  # where it is enough that the file is open
                with suppress(OSError):  # on a disk without locks, nobody can clear it either
                    fcntl.flock(held, fcntl.LOCK_EX)
            if lock.exists():  # or another writer cleared it just before it was locked
                yield lock
                return
        finally:
            held.close()
            with suppress(OSError):  # another writer may be clearing it
                lock.unlink()


def _clear_abandoned(folder: Path) -> None:
    """Remove each draft whose lock nobody holds. One that cannot be removed stops no write."""
    for lock in folder.glob(f"{_PREFIX}*{_LOCK}"):
        with suppress(OSError):
            if sys.platform == "win32":
                lock.unlink()  # fails while it is open
                lock.with_suffix(_DRAFT).unlink()
            else:
                with lock.open("r+b") as held:
                    fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    lock.with_suffix(_DRAFT).unlink(missing_ok=True)
                    lock.unlink()
