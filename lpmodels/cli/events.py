"""``--time`` and ``--event``: the two columns that are a survival model's target."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from lpmodels.cli.data import require_columns, training_table, without_blanks

if TYPE_CHECKING:
    import pandas as pd

    from lpmodels.tables.cells import Cells

Time = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="survival: the time to the event, or to the last contact."),
]
Event = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="survival: 1 or yes for an event, 0 or no if censored."),
]


class FollowUp(NamedTuple):
    """The names of the two columns."""

    time: str
    event: str

    def target(self, cells: "Cells") -> "pd.DataFrame":
        """y, less the rows that lack either value."""
        import pandas as pd

        from lpmodels.inputs.events import read_columns

        require_columns(cells, [self.time], "--time")
        require_columns(cells, [self.event], "--event")
        time = without_blanks(cells.numbers(self.time).rename(self.time), "--time")
        event = without_blanks(cells.inferred(self.event).rename(self.event), "--event")
        event, time = event.align(time, join="inner")
        events, times = read_columns(event, time, len(time))
        return pd.DataFrame({"event": events, "time": times}, time.index)

    def training_rows(
        self, cells: "Cells", drop: list[str] | None
    ) -> tuple["pd.DataFrame", "pd.DataFrame"]:
        y = self.target(cells)
        if not y["event"].any():
            raise ValueError(
                f"The event column {self.event!r} has no event: every row is censored, so there is "
                "no hazard to learn. It must be 1, or yes, where the event happened."
            )
        return training_table(cells, drop, {self.time: y["time"], self.event: y["event"]}), y


def follow_up(
    survival: bool, time: str | None, event: str | None, target: str | None
) -> FollowUp | None:
    """The flags of a survival model, checked. Any other model must have neither."""
    if not survival:
        if time or event:
            raise ValueError("--time and --event apply to survival only.")
        return None
    if target or not (time and event):
        raise ValueError("survival needs --time COLUMN and --event COLUMN, and takes no --target.")
    if time == event:
        raise ValueError(f"--time and --event both name {time!r}. Give two columns.")
    return FollowUp(time, event)
