"""Taking censuses: the search and the store joined."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..census.coverage import proof_of
from ..census.filter import filter_of, parse_filter, parse_max_population
from ..census.ranges import RangeLike, parse_range
from ..census.scope import Question, Scope
from ..census.spans import Span, gaps
from ..census.tally import Tally
from ..errors import BadInputError
from ..jit import clock
from ..life.grid import Grid
from ..life.symmetry import parse_symmetry
from ..patterns.pattern import Pattern
from ..patterns.reduce import patterns_in
from ..search.estimate.estimate import Consent, Estimate, estimate_from, profile_of, require_consent
from ..search.estimate.profile import Profile
from ..search.running.tasks import Job, plan_for
from ..search.running.workers import Workers, interruptibly, sweep, threads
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
    seconds: float  # without any compiling


Event = Estimate | Headway | Result


def questions_of(
    rows: RangeLike,
    cols: RangeLike,
    rule: str | None,
    topology: str | None,
    period: RangeLike | None,
    free: bool,
    max_population: int | None,
    symmetry: str | None,
) -> list[Question]:
    """One question for each grid and period, smallest first, all checked."""
    most = None if max_population is None else parse_max_population(max_population)
    symmetry = None if symmetry is None else parse_symmetry(symmetry)
    periods = [None] if period is None else _each("period", period)
    questions: dict[Question, Question] = {}
    for grid, each in product(grids_of(rows, cols, rule, topology), periods):
        question = Question(grid, Scope(each, bool(free), most, symmetry))
        question.standard().check_reach()
        questions.setdefault(question.standard(), question)
    return list(questions.values())


def grids_of(
    rows: RangeLike, cols: RangeLike, rule: str | None, topology: str | None
) -> list[Grid]:
    """Every grid with sides in these ranges, smallest first."""
    world = parse_filter(rule=rule, topology=topology)
    sizes = product(_each("rows", rows), _each("cols", cols))
    return sorted((world.grid_of(*size) for size in sizes), key=lambda grid: grid.cells)


def _each(name: str, value: RangeLike) -> list[int]:
    low, high = parse_range(name, value)
    if high - low >= _LONGEST_RANGE:
        raise BadInputError(f"the range of {name} is too long to search; give it a nearer end")
    return list(range(int(low), int(high) + 1))


def workers_for(jobs: int | None, scheduler: Any) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return threads(jobs)
    if jobs is not None:
        raise BadInputError("a cluster uses all its workers; drop `jobs` or `scheduler`")
    from ..search.running.cluster import cluster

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
    began, searched = clock.now(), not _answered(database, question)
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
    result = Result(question, tally, searched, clock.now() - began)
    watch(result)
    return result


def _answered(database: Database, question: Question) -> bool:
    if not database.exists():
        return False
    with database.reading() as db:
        return proof_of(question, censuses.listed(db)) is not None


def _rest_of(database: Database, question: Question, workers: Workers) -> _Rest:
    version, finished, progress = None, list[Span](), 0.0
    if database.exists():
        with database.reading() as db:
            version, finished, progress = censuses.headway(db, question)
    plan = interruptibly(plan_for, question, version if finished else None)
    if plan.version != version:
        finished, progress = [], 0.0
    spans = gaps((0, plan.units), finished)
    profile = interruptibly(profile_of, question, plan, spans, workers.cores())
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
    began = clock.now()
    for done, found in _batches(rest, workers):
        with database.writing() as db:
            patterns.save(db, found)
            finished = censuses.record(db, question, version, done, progress)
        if finished is None or finished == [(0, rest.units)]:
            return
        left = rest.profile.share(gaps((0, rest.units), finished))
        # The estimate counts as much as timing a fifth of the work, since pieces differ in cost.
        pace = (clock.now() - began + 0.2 * estimate.seconds) / (1.2 - left)
        watch(Headway(question, progress(finished), left * pace, workers.size()))
    raise AssertionError("every unit was run, but not all are recorded")


def _batches(rest: _Rest, workers: Workers) -> Iterator[tuple[list[Span], list[Pattern]]]:
    done, found, due = list[Span](), list[Pattern](), clock.now() + _SAVE_SECONDS
    pieces = max(
        4 * workers.cores(), min(int(rest.profile.seconds / workers.seconds), _MOST_PIECES)
    )
    for outcome in sweep(workers, rest.job, rest.profile.cut(rest.spans, pieces)):
        if outcome:
            done.append(outcome.done)
            found += outcome.found
        if clock.now() >= due or len(found) >= _SAVE_PATTERNS:
            due = clock.now() + _SAVE_SECONDS
            yield done, found
            done, found = [], []
    yield done, found
