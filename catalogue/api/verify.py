"""Checking a catalogue."""

import logging
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from more_itertools import chunked
from sqlalchemy import Connection

from ..errors import StoreError, TooLargeError, quoted
from ..figures import few
from ..patterns.reduce import FEW
from ..questions.counts import Count, CountQuestion
from ..questions.filter import Filter, filter_of
from ..questions.scope import Question, Scope
from ..run.answers import Answers
from ..run.driver import Driver, Work
from ..search.results import RESULTS, results_for
from ..search.table import in_reach, search_for
from ..store import censuses, origins, patterns
from ..store.database import Database
from ..store.rechecking import confirmed, pattern_fault

Checked = Callable[[int, int], None]
"""It is told how many patterns have been checked, and of how many."""

Checking = Callable[[Question, int, int], None]
"""It is told whose record is to be checked next, how many have been, and of how many."""

SOUPS = 1000

log = logging.getLogger("lifecat")


@dataclass(frozen=True)
class Inspection:
    """How closely to look. Without `search`, only what takes seconds is searched again."""

    driver: Driver
    checked: Checked
    checking: Checking
    soups: int = SOUPS
    seed: int = 0
    search: bool = False
    spared: list[Question] = field(default_factory=list)  # what was not worked out again


def faults_in(db: Connection, how: Inspection) -> Iterator[str]:
    """A line for each fault.

    Plain NumPy works out a sample of the patterns, and any that the compiled code does not confirm.
    """
    total = patterns.count(db, Filter())
    stride, done = 1 if how.search else total // (FEW + 1) + 1, 0
    for rows in chunked(patterns.rows(db, Filter()), FEW):
        right = confirmed(rows, total) if stride > 1 else set()
        for row in rows:
            sampled = (done + how.seed) % stride == 0
            if (sampled or row not in right) and (fault := pattern_fault(row)):
                yield f"pattern {quoted(row.id, 300)} under {quoted(row.rule)}: {fault}"
            done += 1
            how.checked(done, total)
    yield from origins.faults(db)
    yield from record_faults(db, how)


def record_faults(db: Connection, how: Inspection) -> Iterator[str]:
    """The same for the records of runs, taking the patterns on trust.

    Periods 1 and 2 of what a census has listed are also counted, which shares no search with it.
    """
    records = [record for results in RESULTS for record in results.records(db)]
    claims = list(_counts_of_censuses(db))
    for done, record in enumerate(records):
        if isinstance(record, str):
            yield record
            continue
        how.checking(record, done, len(records))
        yield from (
            f"{results_for(record).title(record)}: {x}" for x in _faults_of(db, record, how)
        )
    for done, claim in enumerate(claims):
        how.checking(claim.question, done, len(claims))
        if works := _worth_repeating(claim.question, how, lambda q: [how.driver.work_for(q)]):
            count = how.driver.result_of(works[0])
            yield from (f"{claim.question}: {fault}" for fault in claim.differences(count))


def _faults_of(db: Connection, question: Question, how: Inspection) -> list[str]:
    """If nothing else is wrong, answer the question in a catalogue of its own, and compare."""
    results = results_for(question)
    faults = list(results.faults(db, question, how.soups, how.seed))
    if faults or not results.begun(db, question).complete:
        return faults
    if not in_reach(question):
        return ["no search can have taken it"]
    with scratch() as again:
        answers = Answers(again, how.driver, results_for)
        if not _worth_repeating(question, how, lambda q: list(answers.ready([q]))):
            return []
        answers.one(question)
        with again.reading() as fresh:
            return list(results.differences(db, fresh, question))


def _worth_repeating(
    question: Question, how: Inspection, works_for: Callable[[Question], list[Work]]
) -> list[Work]:
    """Its work; none if that takes too long, or more memory than there is."""
    patience = search_for(question).patience(question, how.driver.workers.cores())
    try:
        works = works_for(question) if patience or how.search else []
    except TooLargeError:
        log.info("This machine cannot check %s.", question)
        return []
    brief = all(x.estimate.seconds <= patience and not x.estimate.huge for x in works)
    if how.search or (patience and brief):
        return works
    how.spared.append(question)
    return []


def spared_text(spared: Sequence[Question]) -> str:
    """One line on all that was not worked out again."""
    names = few(list(dict.fromkeys(map(str, spared))), 4)
    return f"The long searches were not run again ({names}). lifecat verify `search` runs them."


def _counts_of_censuses(db: Connection) -> Iterator[Count]:
    for question in censuses.RUNS.readable(db):
        if isinstance(question, str) or not _is_countable(question.scope):
            continue
        if (census := censuses.of(db, question)) and census.complete:
            try:
                cycles = patterns.tally(db, filter_of(question)).cycles
            except StoreError:  # A pattern is damaged, and has a line of its own.
                continue
            for period in (1, 2):
                if question.scope.period in (None, period):
                    asked = CountQuestion(question.grid, replace(question.scope, period=period))
                    yield Count(asked, cycles.get(period, 0))


def _is_countable(scope: Scope) -> bool:
    return scope == Scope(scope.period, scope.free) and scope.period in (None, 1, 2)


@contextmanager
def scratch() -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder, "new.db"))) as new:
        yield new
