"""Answering questions from a catalogue, which consumes the outcomes of whatever it lacks."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from sqlalchemy import Connection

from ..errors import StoreError
from ..jit import clock
from ..questions.scope import Question
from ..questions.spans import Begun, gaps, merged
from ..store.database import Database
from ..store.runs import Runs
from .driver import Driver, Sweep, Work
from .tasks import Outcome

_SAVE_SECONDS, _SAVE_WORK = 1.0, 60_000

log = logging.getLogger("lifecat")


class Results(Protocol):
    """How one kind of result is kept. Searches can share one."""

    name: str  # by which `merge` counts them

    def title(self, question: Any) -> str:
        """What a line of `verify` calls the record."""

    def records(self, db: Connection) -> Iterator[Any]:
        """Each question that has been begun, or a line in its place if its row makes no sense."""

    def is_answered(self, db: Connection, question: Any) -> bool:
        """Whether the catalogue holds the whole answer, undamaged."""

    def begun(self, db: Connection, question: Any) -> Begun:
        """How far its own run has come. Damaged work counts for nothing."""

    def keep(self, database: Database, work: Any, outcomes: Callable[[], Iterator[Any]]) -> None:
        """Run some work by reading its outcomes, and store them."""

    def answer(self, db: Connection, question: Any, searched: bool, seconds: float) -> Any:
        """What the user is given."""

    def faults(self, db: Connection, question: Any, soups: int, seed: int) -> Iterator[str]:
        """What can be found wrong without searching again, perhaps from so many random boards."""

    def differences(self, db: Connection, fresh: Connection, question: Any) -> Iterator[str]:
        """How a complete answer differs from that of a new run."""

    def merge(self, db: Connection, source: Connection) -> int:
        """Add another catalogue's complete answers, after its patterns: how many are new."""


@dataclass
class Answers:
    """A catalogue, and the means to add to it. Estimated work is kept until it runs."""

    database: Database
    driver: Driver
    results_for: Callable[[Question], Results]
    _ready: dict[Question, Work] = field(default_factory=dict)

    def ready(self, questions: Iterable[Question]) -> Iterator[Work]:
        """The work of each search that is still to do, after those of any that it needs."""
        for question in {question.standard(): question for question in questions}.values():
            yield from self.ready(self.driver.search_for(question).needs(question))
            if work := self._work(question):
                self._ready[question] = work
                yield work

    def all(self, questions: list[Any]) -> list[Any]:
        """The last and largest is estimated first, so that a refusal comes before all work."""
        for work in self.ready(questions[1:][-1:]):
            self.driver = self.driver.consenting(work.estimate)
        return [self.one(question) for question in questions]

    def one(self, question: Question) -> Any:
        results, began, runs = self.results_for(question), clock.now(), 0
        work = self._permitted_work(question)
        for needed in self.driver.search_for(question).needs(question):
            self.one(needed)
        while work:  # It goes round twice if rows were lost during the run.
            if runs == 2:
                raise StoreError(
                    f"results of {question} are lost as they are saved; check the disk"
                )
            results.keep(self.database, work, partial(self.driver.outcomes_of, work))
            work, runs = self._permitted_work(question), runs + 1
        with self.database.reading() as db:
            found = results.answer(db, question, runs > 0, clock.now() - began)
        self.driver.watch(found)
        return found

    def _permitted_work(self, question: Question) -> Work | None:
        if work := self._work(question, writing=True):
            self.driver.permitting(work)
        return work

    def _work(self, question: Question, writing: bool = False) -> Work | None:
        """None if the question is answered."""
        results, begun = self.results_for(question), Begun()
        if self.database.exists():
            with self.database.reading() as db:
                if results.is_answered(db, question):
                    return None
                begun = results.begun(db, question.standard())
        if writing:
            self.database.check_writable()
        return self._ready.pop(question, None) or self.driver.work_for(question, begun)


class Resumable(ABC):
    """The `Results` of a search that has units, which are committed with what they found."""

    runs: Runs[Any]

    @abstractmethod
    def is_damaged(self, db: Connection, question: Any) -> bool:
        """Whether rows that the question's own run has stored were lost or added."""

    @abstractmethod
    def clear(self, db: Connection, question: Any, damaged: bool) -> dict[str, Any]:
        """Make ready for a run from its first unit: the values that its record starts with."""

    @abstractmethod
    def save(self, db: Connection, question: Any, found: list[Any]) -> None:
        """Store what some units have found. No unit comes twice."""

    @abstractmethod
    def closing_values(self, db: Connection, question: Any) -> dict[str, Any] | None:
        """What the record gains once every unit is saved; None if it must not be completed."""

    def records(self, db: Connection) -> Iterator[Any]:
        return self.runs.readable(db)

    def begun(self, db: Connection, question: Question) -> Begun:
        return Begun() if self.is_damaged(db, question) else self.runs.begun(db, question)

    def keep(self, database: Database, work: Sweep, outcomes: Callable[[], Iterator[Any]]) -> None:
        question = work.job.question
        with database.writing() as db:
            self._begin(db, question, work.job.version)
        while work.spans:  # It goes round again only if another process recorded part of a task.
            for batch in _batches(outcomes()):
                with database.writing() as db:
                    self._record(db, work, batch)
                if not work.spans:
                    break
        with database.reading() as db:  # Nothing can join the results now, so this needs no lock.
            values = self.closing_values(db, question)
        if values:
            with database.writing() as db:
                self.runs.complete(db, question, **values)

    def _begin(self, db: Connection, question: Question, version: str) -> None:
        """Record the run as begun, unless there is a sound record to go on with."""
        begun, damaged = self.runs.begun(db, question), self.is_damaged(db, question)
        if damaged:
            log.info("What is stored of %s is damaged, so it is searched again.", question)
        elif begun.complete or begun.version == version:
            return
        elif begun.finished:
            log.info(
                "Another version of lifecat began to search %s, and divided the work differently. "
                "It starts again from the beginning.",
                question,
            )
        self.runs.begin(db, question, version, **self.clear(db, question, damaged))

    def _record(self, db: Connection, work: Sweep, outcomes: list[Outcome]) -> None:
        """A unit that has run before, perhaps in another process, is not counted again."""
        question = work.job.question
        begun = self.runs.begun(db, question)
        if begun.complete:  # Another process has finished it.
            work.finished = [(0, work.units)]
            return
        if begun.version != work.job.version:
            raise StoreError(
                f"another version of lifecat has restarted the search of {question}; "
                "let one finish it"
            )
        found, work.finished = [], list(begun.finished)
        for outcome in outcomes:
            if gaps(outcome.done, work.finished) == [outcome.done]:
                work.finished = merged([*work.finished, outcome.done])
                found.append(outcome.described)
        progress = max(begun.progress, 1 - (1 - work.begun) * work.left())
        self.save(db, question, found)
        self.runs.record(db, question, work.finished, progress)


def _batches(outcomes: Iterator[Outcome | None]) -> Iterator[list[Outcome]]:
    batch, due = list[Outcome](), clock.now() + _SAVE_SECONDS
    for outcome in outcomes:
        if outcome:
            batch.append(outcome)
        if clock.now() >= due or sum(each.work for each in batch) >= _SAVE_WORK:
            yield batch
            batch.clear()  # The reader would hold on to it while the next one grows.
            due = clock.now() + _SAVE_SECONDS
    yield batch
