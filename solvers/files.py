"""Users' paths, and writing files whole or not at all."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """With the home folder for a leading ``~``. ``Path.expanduser`` fails on ``~draft.csv``."""
    return Path(os.path.expanduser(path))


@contextmanager
def drafts(*paths: Path) -> Iterator[list[Path]]:
    """Gives a file to write for each path, and puts them in place once all are written.

    Whatever goes wrong, the files that were there stay as they were and no other is left.
    """
    targets = [expanded(path).resolve() for path in paths]
    files = [target.with_name(f".{uuid.uuid4().hex}.tmp") for target in targets]
    try:
        for file, target in zip(files, targets, strict=True):
            file.touch(exist_ok=False)
            if target.is_dir() or (target.exists() and not os.access(target, os.W_OK)):
                # A rename would not ask.
                raise OSError(errno.EACCES, f"{target.name} is a folder, or read-only")
            if target.exists():
                file.chmod(target.stat().st_mode)
        yield files
        for file in files:
            with file.open("ab") as written:
                os.fsync(written.fileno())
        for file, target in zip(files, targets, strict=True):
            file.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(paths[0])) from None
    finally:
        for file in filter(Path.exists, files):
            file.unlink()
