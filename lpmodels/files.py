"""Reading a file of bounded size, and writing one whole or not at all."""

import errno
import os
import uuid
from pathlib import Path

from lpmodels import limits


def read_bytes(path: Path) -> bytes:
    limits.FILE.check(path.stat().st_size, f"{path} has", "Give a smaller file.")
    return path.read_bytes()


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Whatever goes wrong, the file that was there stays as it was and no other is left."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):  # a rename would not ask
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()
