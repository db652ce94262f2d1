"""Checking a catalogue."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection

from ..census.fates import FatesQuestion
from ..census.filter import Filter, filter_of
from ..census.scope import Census, Question
from ..census.soups import soup_patterns
from ..errors import quoted
from ..formats.drawing import start_of
from ..formats.reading import read
from ..life.settle import settle
from ..search.estimate.estimate import Consent, Estimate
from ..search.running.workers import Workers
from ..store import censuses, fates, patterns
from ..store.database import Database
from ..store.rechecking import pattern_fault
from .fates import fates_estimates, take_fates
from .populate import Watch, estimates, take

Checked = Callable[[int, int], None]
"""Told how many patterns have been checked, and of how many."""

SOUPS = 1000
_BRIEF_CELLS, _BRIEF_SECONDS = 38, 10.0  # of a census that is searched again unasked
_MOST_NAMED, _LONGEST_RUN = 10, 20_000

log = logging.getLogger("lifecat")


@dataclass(frozen=True)
class Inspection:
    """How closely to look. Without `search`, only what takes seconds is searched again."""

    workers: Workers
    checked: Checked
    soups: int = SOUPS
    seed: int = 0
    search: bool = False
    yes: Consent = False
    watch: Watch = lambda _: None


def faults_in(db: Connection, how: Inspection) -> Iterator[str]:
    """A line for each fault."""
    yield from _pattern_faults(db, how)
    yield from record_faults(db, how)


def _pattern_faults(db: Connection, how: Inspection) -> Iterator[str]:
    total = patterns.count(db, Filter())
    for done, row in enumerate(patterns.rows(db, Filter()), 1):
        if fault := pattern_fault(row):
            yield f"pattern {quoted(row.id, 300)} under {quoted(row.rule)}: {fault}"
        how.checked(done, total)


def record_faults(db: Connection, how: Inspection) -> Iterator[str]:
    for census in censuses.readable(db):
        if isinstance(census, str):
            yield census
        else:
            for fault in _census_faults(db, census, how):
                yield f"census of {census.question}: {fault}"
    for record in fates.readable(db):
        if isinstance(record, str):
            yield record
        else:
            yield from (f"{record[0]}: {fault}" for fault in _fates_faults(db, *record, how))


def _census_faults(db: Connection, census: Census, how: Inspection) -> Iterator[str]:
    if not census.complete:
        if censuses.checked(db, census).damaged:
            yield "patterns have been lost or added since its finished units were searched"
        return
    if fault := digest_fault(db, census):
        yield fault
    reached = set(soup_patterns(census.question, how.soups, how.seed))
    missed = sorted(pattern.id for pattern in reached if not patterns.has(db, pattern))
    yield from (f"a random board ends on {id}, which is missing" for id in missed)
    if not (fault or missed):
        yield from _search_faults(db, census, how)


def _search_faults(db: Connection, census: Census, how: Inspection) -> Iterator[str]:
    """Take the census again in a catalogue of its own, and compare."""
    question, where = census.question, filter_of(census.question)
    if not question.in_reach:
        yield "no search can have taken it"
        return
    with scratch() as again:
        if not _is_wanted(question, estimates(again, [question], how.workers), how):
            return
        take(again, question, how.workers, how.yes, how.watch)
        with again.reading() as fresh:
            count, digest = patterns.digest(fresh, where)
            if digest != census.digest:
                missing = (p.id for p in patterns.find(fresh, where) if not patterns.has(db, p))
                ids = ", ".join(islice(missing, _MOST_NAMED)) or "none"
                yield f"a new search finds {count} patterns, not {census.patterns}; missing: {ids}"


def _fates_faults(
    db: Connection, question: FatesQuestion, finished: bool, how: Inspection
) -> Iterator[str]:
    if fates.is_damaged(db, question):
        yield "the basins and the boards that die out do not add up to the boards that were run"
        return
    if not finished:
        return
    stored, where = fates.get(db, question), Filter().on(question.grid)
    ids = {row.id for row in patterns.rows(db, where)}
    if ids != stored.basins.keys() and not (question.sample and ids > stored.basins.keys()):
        yield "the patterns that have basins are not those that are stored for the grid"
    longest = settle(start_of(read(stored.longest_rle.encode())), _LONGEST_RUN)
    if longest.transient not in (None, stored.longest_transient):
        yield f"its longest transient is {longest.transient}, not {stored.longest_transient}"
    with scratch() as again:
        wanted = _is_wanted(question, fates_estimates(again, [question], how.workers), how)
        if wanted and take_fates(again, question, how.workers, how.yes, how.watch) != stored:
            yield "a new run gives other counts"


@contextmanager
def scratch() -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder, "new.db"))) as new:
        yield new


def _is_wanted(question: Question, estimated: Iterator[Estimate], how: Inspection) -> bool:
    """Whether to search again. Estimates are slow, and made only if need be."""
    sampled = isinstance(question, FatesQuestion) and question.sample
    small = sampled or question.scope.period or question.free_cells <= _BRIEF_CELLS
    if how.search or (small and all(e.seconds <= _BRIEF_SECONDS and not e.huge for e in estimated)):
        return True
    log.info(
        "It takes too long to search %s again unasked; lifecat verify `search` does.", question
    )
    return False


def digest_fault(db: Connection, census: Census) -> str | None:
    count, digest = patterns.digest(db, filter_of(census.question))
    if (count, digest) == (census.patterns, census.digest):
        return None
    return (
        f"it finished with {census.patterns} patterns and digest {str(census.digest)[:16]}, "
        f"but {count} are there, with digest {digest[:16]}"
    )
