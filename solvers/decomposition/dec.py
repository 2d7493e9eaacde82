"""The .dec file of GCG, which lists the rows of each block by name."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lpmodels.solvers.files import drafts, expanded
from lpmodels.solvers.formats.reading import is_path, read_text, reading, without_gz

_COMMENT = re.compile(r"\\.*")
_SETTINGS = ("PRESOLVED", "NBLOCKS", "CONSDEFAULTMASTER", "INCOMPLETE")
_ALIASES = {
    "BLOCK": ("BLOCKCONSS", "BLOCKCONS"),
    "MASTERCONSS": ("MASTERCONS",),
    "BLOCKVARS": ("BLOCKVAR",),
    "MASTERVARS": ("MASTERVAR", "STATICVARS", "STATICVAR"),
    "LINKINGVARS": ("LINKINGVAR",),
} | dict.fromkeys(_SETTINGS, ())
_KEYWORDS = {word: key for key, aliases in _ALIASES.items() for word in (key, *aliases)}


@dataclass
class Dec:
    """The names in a .dec file. Blocks count from 1, as they do there."""

    presolved: bool = False
    block_rows: dict[int, list[str]] = field(default_factory=dict)
    master_rows: list[str] = field(default_factory=list)
    block_variables: dict[int, list[str]] = field(default_factory=dict)
    master_variables: list[str] = field(default_factory=list)
    linking_variables: list[str] = field(default_factory=list)


def dec_beside(model_file: str | os.PathLike[str]) -> Path | None:
    """The .dec file with the model file's name, if there is one."""
    plain = without_gz(expanded(model_file))
    files = (plain.with_suffix(suffix) for suffix in (".dec", ".DEC", ".dec.gz"))
    return next(filter(Path.is_file, files), None)


def read_dec(path: str | os.PathLike[str]) -> Dec:
    file = expanded(path)
    with reading(file):
        return _parsed(_COMMENT.sub("", read_text(file, "surrogateescape")).split())


def write_dec(
    path: str | os.PathLike[str], blocks: Sequence[Sequence[str]], master: Sequence[str]
) -> None:
    """Write the names of each block's rows, and of the master's."""
    if not is_path(path) or expanded(path).suffix.lower() != ".dec":
        raise ValueError(f"path must end in .dec, but it is {str(path)!r}.")
    target = expanded(path)
    if not target.parent.is_dir():
        raise ValueError(f"The folder {str(target.parent)!r} does not exist. Create it first.")
    for name in (name for names in (*blocks, master) for name in names):
        if name.upper() in _KEYWORDS or re.search(r"[\s\\]", name):
            raise ValueError(f"A .dec file cannot hold the name {name!r}. Rename that row.")
    lines = ["PRESOLVED", "0", "NBLOCKS", str(len(blocks))]
    for number, names in enumerate(blocks, 1):
        lines += [f"BLOCK {number}", *names]
    with drafts(target) as [file]:
        text = "\n".join([*lines, "MASTERCONSS", *master, ""])
        file.write_text(text, encoding="utf-8", newline="\n")


def _parsed(words: list[str]) -> Dec:
    dec, settings = Dec(), {}
    numbered = {"BLOCK": dec.block_rows, "BLOCKVARS": dec.block_variables}
    lists = {
        "MASTERCONSS": dec.master_rows,
        "MASTERVARS": dec.master_variables,
        "LINKINGVARS": dec.linking_variables,
    }
    for keyword, section in _sections(words):
        if keyword in lists:
            lists[keyword] += section
            continue
        if not section or not section[0].isdecimal():
            raise ValueError(f"{keyword} must be followed by a whole number.")
        number, names = int(section[0]), section[1:]
        if keyword in numbered:
            numbered[keyword].setdefault(number, []).extend(names)
        elif names:
            raise ValueError(f"{names[0]!r}, after {keyword} {number}, is no keyword.")
        else:
            settings[keyword] = number

    if "NBLOCKS" not in settings:
        raise ValueError("it has no NBLOCKS line, with the number of blocks.")
    for number in (*dec.block_rows, *dec.block_variables):
        if not 1 <= number <= settings["NBLOCKS"]:
            raise ValueError(
                f"it has a block {number}, but blocks count from 1 to NBLOCKS, "
                f"which is {settings['NBLOCKS']}."
            )
    dec.presolved = bool(settings.get("PRESOLVED"))
    return dec


def _sections(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each keyword, with the words up to the next."""
    starts = [k for k, word in enumerate(words) if word.upper() in _KEYWORDS]
    if words and starts[:1] != [0]:
        raise ValueError(f"it begins with {words[0][:40]!r}, which is no keyword of a .dec file.")
    for start, end in zip(starts, [*starts[1:], len(words)], strict=False):
        yield _KEYWORDS[words[start].upper()], words[start + 1 : end]
