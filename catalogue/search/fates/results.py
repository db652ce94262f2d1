"""How fates are saved, verified and merged. `kind.Results` says what each function is for."""

from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType
from typing import Any

from sqlalchemy import Connection

from ...census.fates import FateCounts, Fates, FatesQuestion
from ...census.filter import Filter
from ...errors import StoreError
from ...formats.drawing import start_of
from ...formats.reading import read
from ...life.board import pack
from ...life.settle import settle
from ...patterns.columns import Columns
from ...patterns.pattern import Origin
from ...store import fates, origins, patterns

RUNS = fates.RUNS
_LONGEST_RUN = 20_000  # generations for which the longest-lived board is run again


def title(question: FatesQuestion) -> str:
    return str(question)


def is_answered(db: Connection, question: FatesQuestion) -> bool:
    return RUNS.begun(db, question).complete and not is_damaged(db, question)


def is_damaged(db: Connection, question: FatesQuestion) -> bool:
    return bool(fates.damage(db, question))


def clear(db: Connection, question: FatesQuestion, damaged: bool) -> dict[str, Any]:
    return fates.clear(db, question)


def save(db: Connection, question: FatesQuestion, found: list[FateCounts]) -> None:
    counts = FateCounts()
    for some in found:
        counts.add(some)
    ends = Columns.from_rows(counts.basins)
    if question.sample:  # The patterns of exact fates were saved by the census.
        origins.save(db, ends, Origin.SAMPLE)
    fates.add(db, question, counts, ends)


def closing_values(db: Connection, question: FatesQuestion) -> dict[str, Any]:
    gardens = RUNS.row(db, question).gardens_of_eden
    return {"complete": True, "smallest_garden": _smallest_garden(question) if gardens else None}


def answer(db: Connection, question: FatesQuestion, searched: bool, seconds: float) -> Fates:
    found = fates.get(db, question)
    if found.gardens_of_eden and not found.smallest_garden_cells:  # An older version ran them.
        return replace(found, smallest_garden_cells=_smallest_garden(question))
    return found


def _smallest_garden(question: FatesQuestion) -> bytes:
    from .gardens import smallest_garden

    return pack(smallest_garden(question.grid.lying()))


def faults(db: Connection, question: FatesQuestion, soups: int, seed: int) -> Iterator[str]:
    if damage := fates.damage(db, question):
        yield damage
        return
    if not RUNS.begun(db, question).complete:
        return
    stored = fates.get(db, question)
    ids = set(patterns.ids(db, Filter().on(question.grid)))
    if stored.basins.keys() != ids and not (question.sample and stored.basins.keys() < ids):
        yield "the patterns that have basins are not those that are stored for the grid"
    longest = settle(start_of(read(stored.longest_rle.encode())), _LONGEST_RUN)
    if longest.transient not in (None, stored.longest_transient):
        yield f"its longest transient is {longest.transient}, not {stored.longest_transient}"


def differences(db: Connection, fresh: Connection, question: FatesQuestion) -> Iterator[str]:
    new, stored = fates.get(fresh, question), fates.get(db, question)
    if new != stored:
        yield "a new run gives other counts"
    elif stored.smallest_garden_cells not in (None, new.smallest_garden_cells):
        yield "a new run gives another smallest Garden of Eden"


def merge(db: Connection, source: Connection) -> int:
    return merge_from(fates, db, source)


def merge_from(store: ModuleType, db: Connection, source: Connection) -> int:
    """`store` is the module that keeps the fates of grids, or that of the plane."""
    ours, theirs = store.finished(db), store.finished(source)
    for question in theirs:
        if question not in ours:
            store.copy(source, db, question, imported=True)
        elif store.get(db, question) != store.get(source, question):
            raise StoreError(
                f"the catalogues disagree on {question}, so nothing was merged; "
                "run lifecat verify `search` on each"
            )
    return len(set(theirs) - set(ours))
