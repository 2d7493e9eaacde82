"""Reading a file of bounded size, and writing one whole or not at all."""

import errno
import os
import uuid
from pathlib import Path

from lpmodels.limits import FILE


def read_bytes(path: Path) -> bytes:
    cure = "Give a smaller file."
    FILE.check(path.stat().st_size, f"{path} has", cure)
    with path.open("rb") as file:
        content = file.read(-1 if path.is_file() else FILE.most + 1)  # a pipe tells no size
    FILE.check(len(content), f"{path} has at least", cure)
    return content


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
