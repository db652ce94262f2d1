"""Taking censuses: the search and the store joined."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from sqlalchemy import Connection

from ..census.filter import filter_of
from ..census.scope import Question
from ..census.spans import Begun, Span
from ..census.tally import Tally
from ..errors import StoreError
from ..jit import clock
from ..patterns.pattern import Pattern
from ..search.estimate.estimate import (
    Consent,
    Estimate,
    consent_for,
    estimate_from,
    require_consent,
)
from ..search.running.tasks import describer_for
from ..search.running.workers import Workers
from ..store import censuses, patterns
from ..store.database import Database
from ..store.rechecking import remove_faulty
from .running import Headway, Ledger, Rest, rest_of, run

log = logging.getLogger("lifecat")


@dataclass(frozen=True)
class Result:
    """A question that is now answered, by a new search or by the censuses already there."""

    question: Question
    tally: Tally
    searched: bool
    seconds: float  # without any compiling


Event = Estimate | Headway | Result
Watch = Callable[[Event], None]


def estimates(
    database: Database, questions: Iterable[Question], workers: Workers
) -> Iterator[Estimate]:
    for question in questions:
        if not answered(database, question):
            rest, _ = _rest(database, question.standard(), workers)
            yield estimate_from(question, rest.profile, workers.cores())


def populate(
    database: Database, questions: list[Question], workers: Workers, yes: Consent, watch: Watch
) -> list[Result]:
    """Of several, the largest is estimated first, so that any refusal comes before all work."""
    yes = consent_for(estimates(database, questions[1:][-1:], workers), yes)
    return [take(database, question, workers, yes, watch) for question in questions]


def take(
    database: Database, question: Question, workers: Workers, yes: Consent, watch: Watch
) -> Result:
    began, searches = clock.now(), 0
    while not answered(database, question):  # twice if rows were lost during the search
        if searches == 2:
            raise StoreError(f"patterns of {question} are lost as they are saved; check the disk")
        database.check_writable()
        rest, damaged = _rest(database, question.standard(), workers)
        estimate = estimate_from(question, rest.profile, workers.cores())
        watch(estimate)
        require_consent(estimate, yes)
        with database.writing() as db:
            if damaged:
                log.info("The census of %s is damaged, and is searched again.", question)
                remove_faulty(db, filter_of(rest.job.question))
            censuses.begin(db, rest.job.question, rest.job.version, again=damaged)
        run(rest, _ledger(database, rest.job.question), workers, estimate, watch)
        _complete(database, rest.job.question)
        searches += 1
    with database.reading() as db:
        tally = patterns.tally(db, filter_of(question))
    result = Result(question, tally, searches > 0, clock.now() - began)
    watch(result)
    return result


def answered(database: Database, question: Question) -> bool:
    """Whether it is proved, and has no damaged census of its own to be repaired."""
    if not database.exists():
        return False
    with database.reading() as db:
        own = censuses.of(db, question.standard())
        if own and (own.complete or own.damaged):
            return own.complete
        return censuses.coverage(db, filter_of(question)).complete


def _rest(database: Database, question: Question, workers: Workers) -> tuple[Rest[Pattern], bool]:
    """What is left of a census, and whether that is all of it because its record is damaged."""
    begun, damaged = Begun(), False
    if database.exists():
        with database.reading() as db:
            own = censuses.of(db, question)
            damaged = bool(own and own.damaged)
            begun = begun if damaged else censuses.begun(db, question)
    return rest_of(question, begun, describer_for(question), workers), damaged


def _ledger(database: Database, question: Question) -> Ledger[Pattern]:
    def record(db: Connection, finished: list[Span], progress: float, found: list[Pattern]) -> None:
        censuses.save(db, found)
        censuses.record(db, question, finished, progress)

    return Ledger(database, lambda db: censuses.begun(db, question), record)


def _complete(database: Database, question: Question) -> None:
    with database.reading() as db:  # no pattern can join it now, so no lock is needed
        census = censuses.of(db, question)
        count, digest = patterns.digest(db, filter_of(question))
    if census and not census.damaged:
        with database.writing() as db:
            censuses.complete(db, question, count, digest)
