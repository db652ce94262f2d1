"""Progress on standard error: a bar on a terminal, and otherwise an occasional plain line."""

import sys
import time
from typing import TYPE_CHECKING, Self

from .messages import note
from .output import console

if TYPE_CHECKING:
    from rich.progress import Progress

_FIRST_LINE, _LONGEST_SILENCE = 5.0, 30.0


class Meter:
    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._began = self._due = 0.0
        self.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, what: str, share: float | None, detail: str) -> None:
        """`share` is None while it is not known how much there is to do."""
        text = detail if share is None else f"{min(share, 0.999):.1%}, {detail}"
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _started_bar(share is not None)
            bar.update(bar.task_ids[0], description=what, completed=share or 0, text=text)
        elif text and (now := time.monotonic()) >= self._due:
            note(f"{what}: {text}")
            self._due = now + min(now - self._began, _LONGEST_SILENCE)

    def clear(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._began = None, time.monotonic()
        self._due = self._began + _FIRST_LINE


def _started_bar(measured: bool) -> "Progress":
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    what, text = (
        TextColumn(f"{{task.{f}}}", markup=False) for f in ("description", "fields[text]")
    )
    columns = (what, BarColumn(30), text) if measured else (SpinnerColumn(), what, text)
    bar = Progress(
        *columns,
        console=console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    bar.add_task("", total=1, text="")
    bar.start()
    return bar
