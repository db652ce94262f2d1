"""Merging one catalogue into another."""

from dataclasses import dataclass

from more_itertools import chunked
from sqlalchemy import Connection

from ..census.filter import Filter
from ..census.scope import Census
from ..errors import StoreError
from ..formats.census import is_census
from ..store import censuses, fates, patterns
from ..store.database import Database
from .census_files import load_census
from .verify import Inspection, digest_fault, faults_in, record_faults, scratch

_BATCH = 10_000


@dataclass(frozen=True)
class Merged:
    """How many patterns, complete censuses and finished fates a merge added."""

    patterns: int
    censuses: int
    fates: int = 0


def merge(database: Database, other: Database, how: Inspection) -> Merged:
    """`other` may also stand for a census file, whose patterns are worked out and need no check."""
    database.exists()  # whatever is wrong with the target is said before the long check
    database.check_writable()
    with scratch() as loaded:
        taken, faults = other, faults_in
        if (path := other.location.path) and path.is_file() and is_census(path):
            load_census(path, loaded, how.checked)
            taken, faults = loaded, record_faults
        with taken.reading() as source:
            if fault := next(faults(source, how), None):
                raise StoreError(
                    f"{other.location} fails its check, so nothing was merged: {fault}"
                )
            with database.writing() as db:
                return _add(db, source)


def _add(db: Connection, source: Connection) -> Merged:
    ours, theirs = _completed(db), _completed(source)
    before, incoming = patterns.count(db, Filter()), patterns.find(source, Filter())
    for batch in chunked(incoming, _BATCH):
        censuses.save(db, batch)
    for census in (*ours, *theirs):  # each must be exactly what the union holds within its scope
        if fault := digest_fault(db, census):
            raise StoreError(
                f"the catalogues disagree on the census of {census.question} ({fault}), "
                "so nothing was merged; run lifecat verify on each"
            )
    for census in theirs:
        censuses.complete(
            db, census.question, census.patterns or 0, census.digest or "", imported=True
        )
    added = patterns.count(db, Filter()) - before, len(_completed(db)) - len(ours)
    return Merged(*added, _add_fates(db, source))


def _add_fates(db: Connection, source: Connection) -> int:
    ours, theirs = fates.finished(db), fates.finished(source)
    for question in theirs:
        if question not in ours:
            fates.copy(source, db, question, imported=True)
        elif fates.get(db, question) != fates.get(source, question):
            raise StoreError(
                f"the catalogues disagree on {question}, so nothing was merged; "
                "run lifecat verify on each, with `search`"
            )
    return len(set(theirs) - set(ours))


def _completed(db: Connection) -> list[Census]:
    return [census for census in censuses.listed(db) if census.complete]
