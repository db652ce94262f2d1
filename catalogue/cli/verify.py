"""`lifecat verify`."""

from functools import partial
from typing import Annotated

from typer import Option

import lifecat

from ..errors import StoreError
from ..patterns.wording import counted
from .messages import plain
from .options import Db
from .progress import Meter


def verify(
    boards: Annotated[int, Option(metavar="N", help="Random boards to try on each census.")] = 1000,
    seed: Annotated[int, Option(metavar="N", help="Chooses the random boards.")] = 0,
    db: Db = None,
) -> None:
    """Check every pattern and census, independently of the search.

    Each fault is printed on a line of its own, and then the exit status is 1.
    """
    with lifecat.Catalogue(db) as catalogue, Meter() as meter:
        faults = catalogue.verify(boards=boards, seed=seed, watch=partial(show_checked, meter))
        complete = sum(census.complete for census in catalogue.censuses())
    for fault in faults:
        print(plain(fault), flush=True)
    if faults:
        raise StoreError(f"found {counted(len(faults), 'fault')}; restore a copy, or populate anew")
    print(f"No faults in the patterns or in {complete_censuses(complete)}.")


def show_checked(meter: Meter, done: int, total: int) -> None:
    meter.show("Checking", done / total, f"of {counted(total, 'pattern')}")


def complete_censuses(number: int) -> str:
    return counted(number, "complete census", "complete censuses")
