"""Checking a catalogue."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from ..census.filter import Filter
from ..census.scope import Question
from ..errors import quoted
from ..search.table import RESULTS, in_reach, search_for
from ..store import patterns
from ..store.database import Database
from ..store.rechecking import pattern_fault
from .running import Running, answer, estimates

Checked = Callable[[int, int], None]
"""It is told how many patterns have been checked, and of how many."""

Checking = Callable[[Question, int, int], None]
"""It is told whose record is to be checked next, how many have been, and of how many."""

SOUPS = 1000
_BRIEF_SECONDS = 10.0  # of a search that is run again unasked

log = logging.getLogger("lifecat")


@dataclass(frozen=True)
class Inspection:
    """How closely to look. Without `search`, only what takes seconds is searched again."""

    running: Running
    checked: Checked
    checking: Checking
    soups: int = SOUPS
    seed: int = 0
    search: bool = False


def faults_in(db: Connection, how: Inspection) -> Iterator[str]:
    """A line for each fault."""
    total = patterns.count(db, Filter())
    for done, row in enumerate(patterns.rows(db, Filter()), 1):
        if fault := pattern_fault(row):
            yield f"pattern {quoted(row.id, 300)} under {quoted(row.rule)}: {fault}"
        how.checked(done, total)
    yield from record_faults(db, how)


def record_faults(db: Connection, how: Inspection) -> Iterator[str]:
    """The same for the records of runs, taking the patterns on trust."""
    records = [record for results in RESULTS for record in results.RUNS.readable(db)]
    for done, record in enumerate(records):
        if isinstance(record, str):
            yield record
            continue
        how.checking(record, done, len(records))
        results = search_for(record).results
        faults = list(results.faults(db, record, how.soups, how.seed))
        if not faults and results.RUNS.begun(db, record).complete:
            faults = _faults_of_searching_again(db, record, how)
        yield from (f"{results.title(record)}: {fault}" for fault in faults)


def _faults_of_searching_again(db: Connection, question: Question, how: Inspection) -> list[str]:
    """Answer the question in a catalogue of its own, and compare."""
    if not in_reach(question):
        return ["no search can have taken it"]
    search = search_for(question)
    with scratch() as again:
        if not (how.search or (search.may_be_brief(question) and _is_brief(again, question, how))):
            log.info(
                "It takes too long to search %s again unasked; lifecat verify `search` does.",
                question,
            )
            return []
        answer(again, question, how.running)
        with again.reading() as fresh:
            return list(search.results.differences(db, fresh, question))


def _is_brief(database: Database, question: Question, how: Inspection) -> bool:
    needed = estimates(database, [question], how.running.workers)
    return all(estimate.seconds <= _BRIEF_SECONDS and not estimate.huge for estimate in needed)


@contextmanager
def scratch() -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder, "new.db"))) as new:
        yield new
