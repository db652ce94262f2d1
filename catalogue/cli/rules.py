"""`lifecat rules`."""

import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Annotated

from more_itertools import side_effect
from typer import Argument, Option

import lifecat

from ..errors import BadInputError
from ..questions.evolutions import FIELDS, Evolution, Motion
from .messages import SearchMeter, ask, note
from .options import ANY_PATTERN, Jobs, Scheduler, UnusedDb, Yes, source_of
from .output import print_records, print_table

_COLUMNS = "{:>6}  {:<5}  {:>5}  {:<14}  {:<16}  {}"


class Listing(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    RLE = "rle"
    SSS = "sss"


def rules(
    rows: Annotated[int, Option(metavar="N", help="With --cols: the box that each phase fits.")],
    cols: Annotated[int, Option(metavar="N", help="With --rows: that box, either way round.")],
    start: Annotated[
        str | None, Argument(metavar="PATTERN", help=f"{ANY_PATTERN} Without it: every start.")
    ] = None,
    period: Annotated[
        str | None, Option(metavar="RANGE", help="A number or a range, such as 2, 2-6 or 3-.")
    ] = None,
    spaceships: Annotated[bool, Option("--spaceships", help="Only spaceships.")] = False,
    displacement: Annotated[
        str | None, Option(metavar="N,N", help="Only ships that move so far in a period, as 2,1.")
    ] = None,
    max_population: Annotated[
        int | None, Option(metavar="N", help="The least population is at most N.")
    ] = None,
    between: Annotated[
        str | None, Option(metavar="MIN..MAX", help="Only these rules, such as B3/S23..B36/S238.")
    ] = None,
    smallest: Annotated[
        bool, Option("--smallest", help="Only one of the fewest cells for each period and move.")
    ] = False,
    limit: Annotated[int | None, Option(metavar="N", help="Stop after so many.")] = None,
    count: Annotated[
        bool, Option("--count", help="Print only how many there are of each period and move.")
    ] = False,
    format: Annotated[
        Listing, Option("--format", case_sensitive=False, help="How to print; sss is for 5S.")
    ] = Listing.TABLE,
    yes: Yes = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: UnusedDb = None,
) -> None:
    """List what a start can be in any isotropic rule. It needs no catalogue.

    It finds every still life, oscillator and spaceship that has the start for a phase, and where
    each phase fits the box. Each comes with the range of rules in which it runs so.

    \b
    Examples:
      lifecat rules 'obo!' --rows 5 --cols 5
      lifecat rules glider --rows 4 --cols 4 --period 1-4 --count
      lifecat rules --rows 3 --cols 3 --spaceships --smallest --format sss
    """
    if count and format in (Listing.RLE, Listing.SSS):
        raise BadInputError(f"counts cannot be written as {format}; use table, json or csv")

    def watch(event: object) -> None:
        sys.stdout.flush()  # What has been found reaches a pipe without waiting for more.
        meter.watch(event)

    meter = SearchMeter("Stopped, so the list is incomplete.")
    found = lifecat.rules(
        None if start is None else source_of(start),
        rows=rows,
        cols=cols,
        period=period,
        spaceships=spaceships,
        displacement=displacement,
        max_population=max_population,
        between=between,
        smallest=smallest,
        limit=limit,
        jobs=jobs,
        scheduler=scheduler,
        yes=yes or ask,
        watch=watch,
    )
    with meter:
        _print(found, count, format, meter)
    sys.stdout.flush()
    note(found.verdict)


def _print(found: "lifecat.Evolutions", count: bool, format: Listing, meter: SearchMeter) -> None:
    """On a terminal, the bar of progress makes way for each line."""
    if count:
        counts = found.count()
        meter.clear()
        _print_counts(counts, format)
    elif sys.stdout.isatty():
        _print_evolutions(side_effect(lambda _: meter.clear(), found), format)
    else:
        _print_evolutions(found, format)


def _print_counts(counts: dict[Motion, int], format: Listing) -> None:
    records = (motion._asdict() | {"count": number} for motion, number in counts.items())
    if format is not Listing.TABLE:
        print_records(records, format, (*Motion._fields, "count"))
    elif counts:
        rows = ((m.period, _move(m) or None, m.speed, number) for m, number in counts.items())
        print_table(("period", "moves", "speed", "count"), rows)


def _print_evolutions(evolutions: Iterable[Evolution], format: Listing) -> None:
    if format in (Listing.JSON, Listing.CSV):
        print_records(map(Evolution.record, evolutions), format, FIELDS)
    else:
        sys.stdout.writelines(f"{line}\n" for line in _lines(evolutions, format))


def _lines(evolutions: Iterable[Evolution], format: Listing) -> Iterator[str]:
    for n, e in enumerate(evolutions):
        if format is Listing.RLE:
            yield f"#N {e.apgcode}\n#C works in {e.rule_range}\n{e.rle}"
        elif format is Listing.SSS:
            yield f"{e.population}, {e.rule}, {e.dx}, {e.dy}, {e.period}, {e.runs}"
        else:
            if not n:
                yield _COLUMNS.format("period", "moves", "cells", "apgcode", "rle", "works in")
            move = _move(e.motion)
            yield _COLUMNS.format(e.period, move, e.population, e.apgcode, e.runs, e.rule_range)


def _move(motion: Motion) -> str:
    return f"{motion.dx},{motion.dy}" if motion.dx else ""
