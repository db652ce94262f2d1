"""Taking censuses: the search and the store joined."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..life.coverage import coverage_of
from ..life.errors import BadInputError, TooLargeError
from ..life.filter import filter_of, parse_filter
from ..life.pattern import Pattern
from ..life.ranges import RangeLike, parse_range
from ..life.scope import Question
from ..life.spans import Span, gaps
from ..life.tally import Tally
from ..search.estimate import Estimate, estimate_from, profile_of
from ..search.profile import Profile
from ..search.tasks import Job, patterns_in, plan_for
from ..search.workers import Workers, interruptibly, sweep, threads
from ..store import censuses, patterns
from ..store.database import Database

_SAVE_SECONDS, _SAVE_PATTERNS = 1.0, 20_000
_LONGEST_RANGE, _MOST_PIECES = 256, 200


@dataclass(frozen=True)
class Headway:
    """How far a running census has come."""

    question: Question
    progress: float  # from 0 to 1, earlier runs included
    seconds_left: float
    workers: int


@dataclass(frozen=True)
class Result:
    """A question that is now answered, by a new search or by the censuses already there."""

    question: Question
    tally: Tally
    searched: bool
    seconds: float


Event = Estimate | Headway | Result
Consent = bool | Callable[[Estimate], bool]


def questions_of(
    rows: RangeLike, cols: RangeLike, period: RangeLike | None, **criteria: Any
) -> list[Question]:
    """One question for each grid and period, smallest first, all checked."""
    questions: dict[Question, Question] = {}
    periods = [None] if period is None else _each("period", period)
    for down, across in sorted(
        product(_each("rows", rows), _each("cols", cols)), key=lambda s: s[0] * s[1]
    ):
        where = parse_filter(rows=down, cols=across, **criteria)
        assert where.grid
        for each in periods:
            question = Question(where.grid, where.scope(each))
            question.standard().check_reach()
            questions.setdefault(question.standard(), question)
    return list(questions.values())


def _each(name: str, value: RangeLike) -> list[int]:
    low, high = parse_range(name, value)
    if high - low >= _LONGEST_RANGE:
        raise BadInputError(f"the range of {name} is too long to search; give it a nearer end")
    return list(range(int(low), int(high) + 1))


def workers_for(jobs: int | None, scheduler: Any) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return threads(jobs)
    if jobs is not None:
        raise BadInputError("a cluster uses all its workers; drop --jobs or --scheduler")
    from ..search.cluster import cluster

    return cluster(scheduler)


@dataclass(frozen=True)
class _Rest:
    """What is left of a census."""

    job: Job[Pattern]
    units: int
    spans: list[Span]
    progress: float  # of earlier runs
    profile: Profile


def estimates(
    database: Database, questions: Iterable[Question], workers: Workers
) -> Iterator[Estimate]:
    for question in questions:
        if not _answered(database, question):
            rest = _rest_of(database, question.standard(), workers)
            yield estimate_from(question, rest.profile, workers.cores())


def take(
    database: Database,
    question: Question,
    workers: Workers,
    yes: Consent,
    watch: Callable[[Event], None],
) -> Result:
    began, searched = time.monotonic(), not _answered(database, question)
    if searched:
        database.check_writable()
        rest = _rest_of(database, question.standard(), workers)
        estimate = estimate_from(question, rest.profile, workers.cores())
        watch(estimate)
        require_consent(estimate, yes)
        _search(database, rest, workers, estimate, watch)
        where = filter_of(question.standard())
        with database.reading() as db:  # no pattern can join it now, so no lock is needed
            count, digest = patterns.digest(db, where)
        with database.writing() as db:
            censuses.complete(db, question.standard(), count, digest)
    with database.reading() as db:
        tally = patterns.tally(db, filter_of(question))
    result = Result(question, tally, searched, time.monotonic() - began)
    watch(result)
    return result


def require_consent(estimate: Estimate, yes: Consent) -> None:
    if estimate.huge and not (yes(estimate) if callable(yes) else yes):
        raise TooLargeError(
            f"{estimate.question} would take {estimate}; add --yes to go ahead, "
            "or ask less with lifecat populate --period or --symmetry"
        )


def _answered(database: Database, question: Question) -> bool:
    if not database.exists():
        return False
    with database.reading() as db:
        return coverage_of(filter_of(question), censuses.listed(db)).complete


def _rest_of(database: Database, question: Question, workers: Workers) -> _Rest:
    plan = interruptibly(plan_for, question)
    finished, progress = list[Span](), 0.0
    if database.exists():
        with database.reading() as db:
            finished, progress = censuses.headway(db, question, plan.version)
    spans = gaps((0, plan.units), finished)
    profile = interruptibly(profile_of, question, spans, workers.cores())
    return _Rest(Job(question, plan.version, patterns_in), plan.units, spans, progress, profile)


def _search(
    database: Database,
    rest: _Rest,
    workers: Workers,
    estimate: Estimate,
    watch: Callable[[Event], None],
) -> None:
    """Run the units that are left. Each second's are recorded together with their patterns."""
    question, version = rest.job.question, rest.job.version

    def progress(finished: list[Span]) -> float:
        return 1 - (1 - rest.progress) * rest.profile.share(gaps((0, rest.units), finished))

    with database.writing() as db:
        censuses.begin(db, question, version)
    began = time.monotonic()
    for done, found in _batches(rest, workers):
        with database.writing() as db:
            patterns.save(db, found)
            finished = censuses.record(db, question, version, done, progress)
        if finished is None or finished == [(0, rest.units)]:
            return
        left = rest.profile.share(gaps((0, rest.units), finished))
        # The estimate counts as much as timing a fifth of the work, since pieces differ in cost.
        pace = (time.monotonic() - began + 0.2 * estimate.seconds) / (1.2 - left)
        watch(Headway(question, progress(finished), left * pace, workers.size()))
    raise AssertionError("every unit was run, but not all are recorded")


def _batches(rest: _Rest, workers: Workers) -> Iterator[tuple[list[Span], list[Pattern]]]:
    done, found, due = list[Span](), list[Pattern](), time.monotonic() + _SAVE_SECONDS
    pieces = max(
        4 * workers.cores(), min(int(rest.profile.seconds / workers.seconds), _MOST_PIECES)
    )
    for outcome in sweep(workers, rest.job, rest.profile.cut(rest.spans, pieces)):
        if outcome:
            done.append(outcome.done)
            found += outcome.found
        if time.monotonic() >= due or len(found) >= _SAVE_PATTERNS:
            due = time.monotonic() + _SAVE_SECONDS
            yield done, found
            done, found = [], []
    yield done, found
