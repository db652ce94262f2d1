"""`lifecat add`, `lifecat verify` and `lifecat merge`."""

import sys
from functools import partial
from typing import Annotated

from typer import Argument, Option

import lifecat

from ..errors import StoreError
from ..figures import counted
from ..formats.writing import write_json
from ..patterns.wording import type_of
from ..questions.scope import Question
from .descriptions import MaxGenerations, show_running
from .messages import Meter, SearchMeter, ask, note, plain, while_read
from .options import (
    ANY_PATTERN,
    Cols,
    Db,
    Jobs,
    OwnRule,
    OwnTopology,
    Rows,
    Scheduler,
    Shown,
    TableOrJson,
    Yes,
    source_of,
)
from .output import print_table


def add(
    sources: Annotated[list[str], Argument(metavar="PATTERN...", help=ANY_PATTERN)],
    rows: Rows = None,
    cols: Cols = None,
    topology: OwnTopology = None,
    rule: OwnRule = None,
    max_generations: MaxGenerations = None,
    format: Shown = TableOrJson.TABLE,
    db: Db = None,
) -> None:
    """Store a pattern of your own, or the objects that a start settles into.

    Each is run as by identify. What is added proves nothing, and is marked as added.

    \b
    Examples:
      lifecat add mine.rle
      lifecat add pulsar acorn
    """
    with lifecat.Catalogue(db) as catalogue, Meter() as meter:
        added = catalogue.add(
            *map(source_of, sources),
            rows=rows,
            cols=cols,
            topology=topology,
            rule=rule,
            max_generations=max_generations,
            watch=partial(show_running, meter),
        )
    if format is TableOrJson.JSON:
        write_json((each.pattern.record() | {"new": each.new} for each in added), sys.stdout)
    else:
        print_table(
            ("id", "name", "type", "rule", "new"),
            (
                (p.id, p.name, type_of(p), p.rule, "yes" if new else "no")
                for p, new in ((each.pattern, each.new) for each in added)
            ),
        )
    sys.stdout.flush()
    note(f"Added {counted(sum(each.new for each in added), 'new pattern')}.")


def verify(
    boards: Annotated[int, Option(metavar="N", help="Random boards to try on each census.")] = 1000,
    seed: Annotated[int, Option(metavar="N", help="Chooses the random boards.")] = 0,
    search: Annotated[
        bool, Option("--search", help="Search every complete census again, however long it takes.")
    ] = False,
    yes: Yes = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = None,
) -> None:
    """Check every pattern and census, and search again those that take only seconds.

    Each fault is printed on a line of its own, and then the exit status is 1.
    """
    with (
        lifecat.Catalogue(db) as catalogue,
        SearchMeter("Stopped, so not everything was checked.") as meter,
    ):
        faults = catalogue.verify(
            boards=boards,
            seed=seed,
            watch=partial(show_checked, meter),
            watch_records=partial(show_record, meter),
            search=search,
            jobs=jobs,
            scheduler=scheduler,
            yes=yes or ask,
            watch_search=meter.watch if search else lambda _: None,
        )
        complete = 0 if faults else sum(census.complete for census in catalogue.censuses())
    with while_read(sys.stdout):
        for fault in faults:
            print(plain(fault))
    if faults:
        raise StoreError(f"found {counted(len(faults), 'fault')}; restore a copy, or populate anew")
    print(f"No faults in the patterns or in {complete_censuses(complete)}.")


def show_checked(meter: Meter, done: int, total: int) -> None:
    meter.show("Checking", done / total, f"of {counted(total, 'pattern')}")


def show_record(meter: Meter, question: Question, done: int, total: int) -> None:
    meter.show("Checking", done / total, f"of {counted(total, 'record')}, now at {question}")


def complete_censuses(number: int) -> str:
    return counted(number, "complete census", "complete censuses")


def merge(
    others: Annotated[
        list[str] | None,
        Argument(metavar="OTHER...", help="Catalogues, by path or URL, or census files."),
    ] = None,
    published: Annotated[
        bool, Option("--published", help="Add the long searches that come with lifecat.")
    ] = False,
    db: Db = None,
) -> None:
    """Check another catalogue, and add its patterns, complete censuses, fates and counts.

    Each is all or nothing, and harmless to repeat.

    \b
    Examples:
      lifecat merge --published
      lifecat merge lifecat.db --db postgresql://me@localhost/life
    """
    from ..api.verify import spared_text
    from ..store.location import locate

    spared = list[Question]()
    with lifecat.Catalogue(db) as catalogue, Meter() as meter:
        for other in [*others] if others else [None]:
            added = catalogue.merge(
                other,
                published=published,
                watch=partial(show_checked, meter),
                watch_records=partial(show_record, meter),
            )
            meter.clear()
            patterns = counted(added.patterns, "pattern")
            whence = f" from {locate(other)}" if others and len(others) > 1 else ""
            note(f"Added {patterns} and {complete_censuses(added.censuses)}{whence}.")
            if fates := added.fates + added.plane_fates:
                note(f"Added {counted(fates, 'set')} of fates.")
            if counts := added.counts + added.object_counts:
                note(f"Added {counted(counts, 'count')}.")
            spared += added.spared
    if spared:
        note(spared_text(spared))
