"""Arguments that have a second, older name."""

from typing import Any


def one_spelling(**given: Any) -> tuple[str, Any]:
    """The name that was used, and its value. The preferred name comes first."""
    used = [name for name, value in given.items() if value is not None] or [next(iter(given))]
    if len(used) > 1:
        raise ValueError(f"{used[1]} is the older name of {used[0]}. Give {used[0]} alone.")
    return used[0], given[used[0]]
