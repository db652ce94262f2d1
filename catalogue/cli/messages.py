"""Messages and progress, which go to standard error, and pipes whose reader may go away.

Progress is a bar on a terminal, and otherwise an occasional plain line.
"""

import errno
import logging
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self, TextIO

from rich.console import Console
from typer import confirm

import lifecat

from ..figures import duration
from ..questions.scope import Question

if TYPE_CHECKING:
    from rich.progress import Progress

_UNWRAPPED = 10_000


def console(stderr: bool = False) -> Console:
    """It takes nothing for markup, and does not fold what goes to a pipe."""
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _UNWRAPPED
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


@contextmanager
def while_read(stream: TextIO) -> Iterator[None]:
    """End the block quietly if the stream's pipe is closed, and drop all later output to it.

    A command that stores something puts only its printing in the block, and so finishes its job.
    """
    try:
        yield
        stream.flush()
    except OSError as error:
        closed_on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
        if error.errno != errno.EPIPE and not closed_on_windows:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


_KEYWORDS = (
    "rows cols rule topology period symmetry free walled spaceships displacement sort limit steps "
    "jobs scheduler gpu yes search sample seed out file format sheet scale size "
    "generations margin count timeout cnf between labels grid_lines blank first stator "
    "single kind population max_population published square title"
)
_KEYWORD = re.compile(f"`({_KEYWORDS.replace(' ', '|')})`")


def plain(text: object) -> str:
    """Text that cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def note(message: object) -> None:
    """Print a message, with the API's keywords as options."""
    text = _KEYWORD.sub(lambda word: f"--{word[1].replace('_', '-')}", plain(message))
    with while_read(sys.stderr):
        print(text, file=sys.stderr)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def notes_from_the_log() -> Iterator[None]:
    """Pass on what the package logs, such as that it is compiling."""
    log, handler = logging.getLogger("lifecat"), _Notes()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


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


_BRIEF = 3.0  # A search of fewer seconds is not worth announcing.
_RESUMES = "Stopped. What was saved is safe, and the same command resumes."
NOT_KEPT = "Stopped. Its unfinished work is not kept."


def ask(estimate: "lifecat.Estimate") -> bool:
    """Whether the user wants a huge search. Without a terminal there is nobody to say so."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    return confirm(f"{estimate.question} is a huge search. Go ahead?", err=True)


class SearchMeter(Meter):
    """Tells the user of estimates, of progress, and of a search that outgrows its estimate."""

    def __init__(self, stopped: str = _RESUMES) -> None:
        super().__init__()
        self._stopped = stopped  # It is said after Ctrl-C.
        self._estimates: dict[Question, lifecat.Estimate] = {}  # Those that have not been outgrown.

    def __exit__(self, kind: object = None, error: object = None, *_: object) -> None:
        self.clear()
        if kind is KeyboardInterrupt:
            note(" ".join([self._stopped, *getattr(error, "__notes__", ())]))

    def watch(self, event: object) -> None:
        if isinstance(event, lifecat.Headway):
            self._show_headway(event)
            return
        self.clear()
        if isinstance(event, lifecat.Estimate):
            self._estimates[event.question] = event
            if event.seconds > _BRIEF or event.huge:
                note(f"Estimate for {event.question}: {event}.")

    def _show_headway(self, headway: "lifecat.Headway") -> None:
        question = headway.question
        if headway.outgrown and (outgrown := self._estimates.pop(question, None)):
            note(f"{question} has outgrown its estimate of {duration(outgrown.seconds)}.")
        estimate = self._estimates.get(question)
        roughly = "about" if estimate and not estimate.at_least else "at least"
        left = f"{roughly} {duration(headway.seconds_left)} left"
        self.show(str(question), headway.progress, left if headway.workers else "no workers yet")


def print_estimates(meter: Meter, estimates: Callable[..., list["lifecat.Estimate"]]) -> None:
    """Each is printed as soon as it is made."""

    def show(line: str) -> None:
        meter.clear()
        print(line, flush=True)

    if not estimates(watch=lambda estimate: show(f"{estimate.question}: {estimate}")):
        show("Already complete: there is nothing to search.")
