"""`lifecat populate`."""

import sys
from functools import partial
from typing import Annotated, Any

from typer import Option, confirm

import lifecat

from ..search.estimate.estimate import BRIEF, Estimate, duration
from .messages import note
from .options import Db, Jobs, Rule, Topology, Yes
from .output import print_tally, summary
from .progress import Meter


def populate(
    rows: Annotated[str, Option(metavar="RANGE", help="A number, or a range such as 2-6.")],
    cols: Annotated[str, Option(metavar="RANGE", help="A number, or a range such as 2-6.")],
    rule: Rule = None,
    topology: Topology = None,
    period: Annotated[
        str | None, Option(metavar="RANGE", help="Search by backtracking for these periods only.")
    ] = None,
    free: Annotated[bool, Option("--free", help="With --period: free patterns only.")] = False,
    max_population: Annotated[
        int | None, Option(metavar="N", help="With --period: a least population of at most N.")
    ] = None,
    symmetry: Annotated[
        str | None,
        Option(
            metavar="CLASS",
            help="Search only boards with this symmetry about the centre: "
            "C2, C4, D2_+, D2_x, D4_+, D4_x or D8.",
        ),
    ] = None,
    estimate: Annotated[
        bool, Option("--estimate", help="Print the time, patterns and disk space, and stop.")
    ] = False,
    yes: Yes = False,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="tcp://HOST:PORT", help="Run on this Dask cluster.")
    ] = None,
    db: Db = None,
) -> None:
    """Take the census of a grid: find all that repeats on it.

    It can be stopped at any time, and the same command resumes.

    \b
    Examples:
      lifecat populate --rows 2-6 --cols 2-6
      lifecat populate --rows 7 --cols 7 --period 2 --free
      lifecat populate --rows 8 --cols 8 --symmetry D8
    """
    request: dict[str, Any] = {
        **{"rule": rule, "topology": topology, "period": period, "symmetry": symmetry},
        **{"free": free, "max_population": max_population, "jobs": jobs, "scheduler": scheduler},
    }
    with lifecat.Catalogue(db) as catalogue, Meter() as meter:
        meter.show("Preparing", None, "")
        try:
            if not estimate:
                catalogue.populate(
                    rows, cols, yes=yes or ask, watch=partial(_show, meter), **request
                )
                return
            estimates = catalogue.estimate(rows, cols, **request)
        except KeyboardInterrupt:
            meter.clear()
            note("Stopped. What was saved is safe, and the same command resumes.")
            raise
    for each in estimates:
        print(f"{each.question}: {each}")
    if not estimates:
        print("Already complete: there is nothing to search.")


def ask(estimate: Estimate) -> bool:
    """Whether the user wants a huge search. Without a terminal there is nobody to say so."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    return confirm(f"{estimate.question} is a huge search. Go ahead?", err=True)


def _show(meter: Meter, event: "Estimate | lifecat.Headway | lifecat.Result") -> None:
    if isinstance(event, lifecat.Headway):
        left = f"about {duration(event.seconds_left)} left"
        meter.show(str(event.question), event.progress, left if event.workers else "no workers yet")
        return
    meter.clear()
    if isinstance(event, Estimate):
        if event.seconds > BRIEF or event.huge:
            note(f"Estimate for {event.question}: {event}.")
        return
    how = f"searched in {duration(event.seconds)}" if event.searched else "already complete"
    print(f"{event.question}: {how}; {summary(event.tally)}")
    print_tally(event.tally)
    print(flush=True)
