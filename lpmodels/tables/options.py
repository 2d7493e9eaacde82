"""What a reader can be told about a file, and how messages name it."""

from collections.abc import Sequence
from dataclasses import dataclass

from lpmodels.inputs.parameters import check_choice, check_number


@dataclass(frozen=True)
class Options:
    """The options of ``read_table``."""

    separator: str | None = None
    decimal: str | None = None
    header: int | str | None = "auto"
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None
    missing: Sequence[str] = ()
    categories: Sequence[str] = ()

    def __post_init__(self) -> None:
        separator = self.separator
        if separator is not None and (
            not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n'
        ):
            raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")
        check_choice("decimal", self.decimal, (".", ",", None))
        check_number("header", self.header, least=1, whole=True, also=["auto", None])
        check_choice("day_first", self.day_first, (True, False, None))
        for name in ("encoding", "sheet"):
            if not isinstance(given := getattr(self, name), str | None):
                raise ValueError(f"{name} must be a name, in quotes, not {given!r}.")
        for name in ("missing", "categories"):
            given = getattr(self, name)
            if not isinstance(given, list | tuple) or not all(isinstance(x, str) for x in given):
                raise ValueError(f"{name} must be a list of strings, not {given!r}.")


def cure(option: str, value: str | int | list[str] | None) -> str:
    """An option as Python takes it and as the command line does."""
    typed = value[0] if isinstance(value, list) else value
    if value is None:
        typed = "none"
    return f"{option}={value!r} (--{option} {typed!r})"
