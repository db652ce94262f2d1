"""`lifecat populate` and `lifecat bruteforce`."""

import sys
from functools import partial
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import lifecat

from ..figures import duration
from ..life.board import drawn
from .messages import SearchMeter, ask, print_estimates, while_read
from .options import AnySides, Db, Displacement, Jobs, Rule, Scheduler, Topology, UnusedDb, Yes
from .output import print_tally, summary


def populate(
    rows: AnySides = None,
    cols: AnySides = None,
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
    spaceships: Annotated[
        bool, Option("--spaceships", help="With --period: find the spaceships that fit such a box.")
    ] = False,
    displacement: Displacement = None,
    kind: Annotated[
        str | None, Option(metavar="single|pseudo", help="With no grid: which. Default: single.")
    ] = None,
    estimate: Annotated[
        bool, Option("--estimate", help="Print the time, patterns and disk space, and stop.")
    ] = False,
    yes: Yes = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    gpu: Annotated[bool, Option("--gpu", help="Run a full census on an NVIDIA card.")] = False,
    db: Db = None,
) -> None:
    """Take the census of a grid: find all that repeats on it.

    With no grid, find every object of the plane that has a --period and --max-population.
    It can be stopped at any time, and the same command resumes.

    \b
    Examples:
      lifecat populate --rows 2-6 --cols 2-6
      lifecat populate --rows 7 --cols 7 --gpu
      lifecat populate --rows 7 --cols 7 --period 2 --free
      lifecat populate --rows 8 --cols 8 --symmetry D8
      lifecat populate --rows 5 --cols 6 --period 1-4 --spaceships
      lifecat populate --period 1 --max-population 14
    """
    if None in (rows, cols) and (rows or cols or None in (period, max_population)):
        raise BadParameter("give --rows and --cols, or for the plane --period and --max-population")
    request: dict[str, Any] = {
        **{"rule": rule, "topology": topology, "period": period, "symmetry": symmetry},
        **{"free": free, "max_population": max_population, "jobs": jobs, "scheduler": scheduler},
        **{"spaceships": spaceships, "displacement": displacement, "kind": kind, "gpu": gpu},
    }
    with lifecat.Catalogue(db) as catalogue, SearchMeter() as meter:
        meter.show("Preparing", None, "")
        if not estimate:
            catalogue.populate(rows, cols, yes=yes or ask, watch=partial(_show, meter), **request)
        else:
            print_estimates(meter, partial(catalogue.estimate, rows, cols, **request))


def _show(meter: SearchMeter, event: object) -> None:
    meter.watch(event)
    if isinstance(event, lifecat.Result):
        with while_read(sys.stdout):
            _print_result(event)


def _print_result(result: "lifecat.Result") -> None:
    how = f"searched in {duration(result.seconds)}" if result.searched else "already complete"
    how += " (imported)" if result.imported else ""
    spaceships = result.question.scope.spaceships
    print(f"{result.question}: {how}; {summary(result.tally, spaceships)}")
    print_tally(result.tally, spaceships)
    print()


def bruteforce(
    rows: Annotated[int, Argument(help="The grid's rows.")],
    cols: Annotated[int, Argument(help="The grid's columns.")],
    rule: Rule = None,
    topology: Topology = None,
    yes: Yes = False,
    jobs: Jobs = None,
    db: UnusedDb = None,
) -> None:
    """Print every board that returns to itself. It needs no catalogue.

    Boards are rows of @ (alive) and x (dead), in increasing binary order.

    \b
    Example:
      lifecat bruteforce 3 4
    """
    for board in lifecat.bruteforce(
        rows, cols, rule=rule, topology=topology, jobs=jobs, yes=yes or ask
    ):
        print("\n".join(drawn(board)), end="\n\n")
