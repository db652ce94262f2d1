"""What the commands that search have in common: asking, progress and stopping."""

import sys
from collections.abc import Callable

from typer import confirm

import lifecat

from ..search.estimate.estimate import BRIEF, Estimate, duration
from .messages import note
from .progress import Meter


def ask(estimate: Estimate) -> bool:
    """Whether the user wants a huge search. Without a terminal there is nobody to say so."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    return confirm(f"{estimate.question} is a huge search. Go ahead?", err=True)


class SearchMeter(Meter):
    """Tells the user of estimates, of progress, and of a search that outgrows its estimate."""

    def __init__(self) -> None:
        super().__init__()
        self._estimate: Estimate | None = None

    def __exit__(self, kind: object = None, *_: object) -> None:
        self.clear()
        if kind is KeyboardInterrupt:
            note("Stopped. What was saved is safe, and the same command resumes.")

    def watch(self, event: object) -> None:
        if not isinstance(event, lifecat.Headway):
            self.clear()
            self._estimate = event if isinstance(event, Estimate) else None
            if isinstance(event, Estimate) and (event.seconds > BRIEF or event.huge):
                note(f"Estimate for {event.question}: {event}.")
            return
        if event.outgrown and self._estimate:
            note(
                f"{event.question} has outgrown its estimate of {duration(self._estimate.seconds)}."
            )
            self._estimate = None
        unsure = not self._estimate or self._estimate.at_least
        left = f"{'at least' if unsure else 'about'} {duration(event.seconds_left)} left"
        self.show(str(event.question), event.progress, left if event.workers else "no workers yet")


def print_estimates(meter: Meter, estimates: Callable[..., list[Estimate]]) -> None:
    """Each is printed as soon as it is made."""

    def show(line: str) -> None:
        meter.clear()
        print(line, flush=True)

    if not estimates(watch=lambda estimate: show(f"{estimate.question}: {estimate}")):
        show("Already complete: there is nothing to search.")
