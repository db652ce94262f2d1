"""`lifecat count` and `lifecat sequence`."""

import sys
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

import lifecat

from ..figures import counted
from ..formats.writing import write_one_or_many
from ..questions.counts import Count
from .messages import NOT_KEPT, SearchMeter, ask, note, print_estimates, while_read
from .options import Db, Jobs, Plot, Rule, Scheduler, Shown, Sides, TableOrJson, Topology, Yes
from .output import picture, print_records, print_table


def count(
    rows: Sides,
    cols: Sides,
    period: Annotated[str, Option(metavar="1|2|1-2", help="The period of the cycles.")],
    rule: Rule = None,
    topology: Topology = None,
    free: Annotated[bool, Option("--free", help="Only those that need no wall.")] = False,
    by: Annotated[
        str | None,
        Option(metavar="population", help="Count each population, and show one of the densest."),
    ] = None,
    format: Shown = TableOrJson.TABLE,
    estimate: Annotated[
        bool, Option("--estimate", help="Print the time and memory, and stop.")
    ] = False,
    yes: Yes = False,
    jobs: Jobs = None,
    db: Db = None,
) -> None:
    """Count the still lifes or period-2 cycles of a grid, without listing them.

    It reaches far larger grids than a census. Each position and orientation counts, as in stats.

    \b
    Examples:
      lifecat count --rows 12 --cols 12 --period 1 --free
      lifecat count --rows 8 --cols 8 --period 1 --free --by population
    """
    request: dict[str, Any] = {"rule": rule, "topology": topology, "free": free, "by": by}
    request |= {"rows": rows, "cols": cols, "period": period, "jobs": jobs}
    with lifecat.Catalogue(db) as catalogue, SearchMeter(NOT_KEPT) as meter:

        def watch(event: object) -> None:
            meter.watch(event)
            if isinstance(event, Count) and format is TableOrJson.TABLE:
                with while_read(sys.stdout):
                    _print_count(event)

        meter.show("Preparing", None, "")
        if estimate:
            print_estimates(meter, partial(catalogue.estimate_count, **request))
            return
        found = catalogue.count_cycles(yes=yes or ask, watch=watch, **request)
    if format is TableOrJson.JSON:
        write_one_or_many([each.record() for each in found], sys.stdout)


def _print_count(count: Count) -> None:
    scope = count.question.scope
    cycles = counted(count.cycles, "free cycle" if scope.free else "cycle")
    print(
        f"{count.grid}: {cycles} of period {scope.period}{', imported' if count.imported else ''}"
    )
    if count.by_population and count.densest is not None:
        print_table(("population", "cycles"), count.by_population.items())
        print(f"\nOne of the densest, with {counted(max(count.by_population), 'cell')}:\n")
        print(f"{picture(count.densest)}\n\n{count.densest_rle}\n")


class Listing(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    BFILE = "bfile"


def sequence(
    name: Annotated[
        str | None, Argument(metavar="NAME", help="Such as still-lifes. Without it: list them.")
    ] = None,
    size: Annotated[
        str | None,
        Option(
            metavar="RANGE", help="The sides of the grids, or the numbers of cells, such as 1-8."
        ),
    ] = None,
    rule: Rule = None,
    topology: Topology = None,
    free: Annotated[bool, Option("--free", help="Only cycles that need no wall.")] = False,
    period: Annotated[int | None, Option(metavar="N", help="Of the oscillators.")] = None,
    format: Annotated[
        Listing, Option(case_sensitive=False, help="How to print. A b-file is for the OEIS.")
    ] = Listing.TABLE,
    plot: Plot = None,
    yes: Yes = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = None,
) -> None:
    """Print a sequence with a proved term for each n×n grid, or for each number of cells.

    It takes what the catalogue has, and works out and stores the rest.

    \b
    Examples:
      lifecat sequence
      lifecat sequence still-lifes --free --size 1-12 --format bfile
      lifecat sequence oscillators --period 2 --size 1-16
    """
    if name is None and plot:
        raise BadParameter("a plot shows one sequence; give its name")
    if name is None:
        _print_names(format)
        return
    if size is None:
        raise BadParameter("a sequence needs --size, such as 1-8")
    with lifecat.Catalogue(db) as catalogue, SearchMeter() as meter:
        meter.show("Preparing", None, "")
        found = catalogue.sequence(
            name,
            size,
            rule=rule,
            topology=topology,
            free=free,
            period=period,
            jobs=jobs,
            scheduler=scheduler,
            yes=yes or ask,
            watch=meter.watch,
        )
    if plot:
        lifecat.plot(found, plot)
    if format is Listing.BFILE:
        sys.stdout.buffer.write(found.bfile().encode())  # As text, it would get CRLF on Windows.
    elif format is Listing.TABLE:
        print_table(("n", "value"), found.terms.items())
    else:
        _print_listing(found.records(), format)
    sys.stdout.flush()
    if format is Listing.TABLE:
        note(found.definition + (f" This is OEIS {found.oeis}." if found.oeis else ""))
    if found.imported:
        note(found.credit())
    if format is Listing.BFILE and 1 not in found.terms:
        note(
            f"The OEIS wants a b-file to begin at n = 1; for that, use `size` 1-{max(found.terms)}."
        )


def _print_names(format: Listing) -> None:
    from ..api.sequence import DEFINITIONS

    if format is Listing.BFILE:
        raise BadParameter("a b-file holds one sequence; give its name")
    records = [
        {"name": name, "definition": each.words, "oeis": each.oeis}
        for name, each in DEFINITIONS.items()
    ]
    _print_listing(records, format)
    sys.stdout.flush()
    note("The A-numbers are for B3/S23, for `free` cycles, and for oscillators of `period` 2.")


def _print_listing(records: list[dict[str, Any]], format: Listing) -> None:
    if format is Listing.TABLE:
        print_table(list(records[0]), (list(record.values()) for record in records))
    else:
        print_records(records, format)
