"""Running what is left of a search, and recording its units together with what they found."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from sqlalchemy import Connection

from ..census.scope import Question
from ..census.spans import Begun, Span, gaps, merged
from ..errors import BadInputError, StoreError
from ..jit import clock
from ..search.estimate.estimate import Estimate, profile_of
from ..search.estimate.profile import Profile
from ..search.running.cluster import cluster
from ..search.running.tasks import Finish, Found, Job, Outcome, forget_plan, plan_for
from ..search.running.workers import Workers, interruptibly, sweep, threads
from ..store.database import Database

_SAVE_SECONDS, _SAVE_WORK, _MOST_PIECES = 1.0, 60_000, 200
_OUTGROWN = 2, 5.0  # a factor, and some seconds more


@dataclass(frozen=True)
class Headway:
    """How far a running census has come."""

    question: Question
    progress: float  # from 0 to 1, earlier runs included
    seconds_left: float
    workers: int
    outgrown: bool = False  # it has taken twice as long as was estimated


@contextmanager
def workers_for(jobs: int | None, scheduler: Any) -> Iterator[Workers]:
    """Threads, or a cluster. The last search's tables go when they do."""
    if scheduler is not None and jobs is not None:
        raise BadInputError("a cluster uses all its workers; drop `jobs` or `scheduler`")
    try:
        with threads(jobs) if scheduler is None else cluster(scheduler) as workers:
            yield workers
    finally:
        forget_plan()


@dataclass(frozen=True)
class Rest(Generic[Found]):
    """What is left of a search."""

    job: Job[Found]
    units: int
    spans: list[Span]
    progress: float  # of earlier runs
    profile: Profile


def rest_of(
    question: Question, begun: Begun, finish: Finish[Found], workers: Workers
) -> Rest[Found]:
    """Units that were finished under another version of the plan count for nothing."""
    plan = interruptibly(plan_for, question, begun.version if begun.finished else None)
    begun = begun if plan.version == begun.version else Begun()
    spans = gaps((0, plan.units), begun.finished)
    profile = interruptibly(profile_of, question, plan, spans, workers.cores())
    return Rest(Job(question, plan.version, finish), plan.units, spans, begun.progress, profile)


class Ledger(NamedTuple, Generic[Found]):
    """Where a search is recorded. Its functions are called within one transaction."""

    database: Database
    begun: Callable[[Connection], Begun]
    record: Callable[[Connection, list[Span], float, list[Found]], None]


def run(
    rest: Rest[Found],
    ledger: Ledger[Found],
    workers: Workers,
    estimate: Estimate,
    watch: Callable[[Headway], None],
) -> None:
    """Run the units that are left, and record each second's."""
    spans, began = rest.spans, clock.now()
    while spans:  # more than once only if another process has recorded part of one of our tasks
        for outcomes in _batches(rest, spans, workers):
            spans, progress = _record(rest, ledger, outcomes)
            if not spans:
                return
            left, spent = rest.profile.share(spans), clock.now() - began
            # The estimate counts as much as timing a fifth of the work, as pieces differ in cost.
            pace = (spent + 0.2 * estimate.seconds) / (1.2 - min(left, 1))
            outgrown = spent > _OUTGROWN[0] * estimate.seconds + _OUTGROWN[1]
            watch(Headway(estimate.question, progress, left * pace, workers.size(), outgrown))


def _record(
    rest: Rest[Found], ledger: Ledger[Found], outcomes: list[Outcome[Found]]
) -> tuple[list[Span], float]:
    """The units still to do, and the progress. A unit that has run before is not counted again."""
    with ledger.database.writing() as db:
        version, finished, progress, complete = ledger.begun(db)
        if complete:  # by another process
            return [], 1
        if version != rest.job.version:
            raise StoreError(
                f"another version of lifecat has restarted the search of {rest.job.question}; "
                "let one finish it"
            )
        found, finished = list[Found](), list(finished)
        for outcome in outcomes:
            if gaps(outcome.done, finished) == [outcome.done]:
                finished = merged([*finished, outcome.done])
                found += outcome.found
        left = gaps((0, rest.units), finished)
        share = 1 - (1 - rest.progress) * rest.profile.share(left)
        progress = max(progress, share)
        ledger.record(db, finished, progress, found)
    return left, progress


def _batches(
    rest: Rest[Found], spans: list[Span], workers: Workers
) -> Iterator[list[Outcome[Found]]]:
    batch, due = list[Outcome[Found]](), clock.now() + _SAVE_SECONDS
    pieces = max(
        4 * workers.cores(), min(int(rest.profile.seconds / workers.seconds), _MOST_PIECES)
    )
    for outcome in sweep(workers, rest.job, rest.profile.cut(spans, pieces)):
        batch += [outcome] if outcome else []
        if clock.now() >= due or sum(each.work for each in batch) >= _SAVE_WORK:
            yield batch
            batch, due = [], clock.now() + _SAVE_SECONDS
    yield batch
