"""`lifecat verify` and `lifecat merge`."""

from functools import partial
from typing import Annotated

from typer import Argument, Option

from ..api.catalogue import Catalogue
from ..api.trust import SOUPS
from ..life.errors import StoreError
from .options import Db
from .output import counted, note, plain
from .progress import Meter


def verify(
    boards: Annotated[
        int, Option(metavar="N", help="Random boards to try on each census.")
    ] = SOUPS,
    seed: Annotated[int, Option(metavar="N", help="Chooses the random boards.")] = 0,
    db: Db = None,
) -> None:
    """Check every pattern and census, independently of the search.

    Each fault is printed on a line of its own, and then the exit status is 1.
    """
    with Catalogue(db) as catalogue, Meter() as meter:
        faults = catalogue.verify(boards=boards, seed=seed, watch=partial(_show, meter))
        complete = sum(census.complete for census in catalogue.censuses())
    for fault in faults:
        print(plain(fault), flush=True)
    if faults:
        raise StoreError(f"found {counted(len(faults), 'fault')}; restore a copy, or populate anew")
    print(f"No faults in the patterns or in {_censuses(complete)}.")


def merge(
    other: Annotated[str, Argument(help="The path or URL of the catalogue to take from.")],
    db: Db = None,
) -> None:
    """Check another catalogue, and add its patterns and complete censuses.

    It is all or nothing, and harmless to repeat.

    \b
    Example:
      lifecat merge lifecat.db --db postgresql://me@localhost/life
    """
    with Catalogue(db) as catalogue, Meter() as meter:
        added = catalogue.merge(other, watch=partial(_show, meter))
    note(f"Added {counted(added.patterns, 'pattern')} and {_censuses(added.censuses)}.")


def _show(meter: Meter, done: int, total: int) -> None:
    meter.show("Checking", done / total, f"of {counted(total, 'pattern')}")


def _censuses(number: int) -> str:
    return counted(number, "complete census", "complete censuses")
