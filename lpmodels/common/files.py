"""Reading a file of bounded size, and writing one whole or not at all."""

import os
from pathlib import Path

from lpmodels.common.limits import FILE
from lpmodels.solvers.files import drafts


def read_bytes(path: Path) -> bytes:
    cure = "Give a smaller file."
    FILE.check(path.stat().st_size, f"{path} has", cure)
    with path.open("rb") as file:
        content = file.read(-1 if path.is_file() else FILE.most + 1)  # a pipe tells no size
    FILE.check(len(content), f"{path} has at least", cure)
    return content


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    with drafts(Path(path)) as [draft]:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
