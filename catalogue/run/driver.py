"""The one driver: estimate a search, get consent, and give its outcomes as a stream."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any, Protocol

from ..errors import BadInputError, TooLargeError
from ..jit import clock
from ..life.grid import Grid
from ..questions.scope import Question
from ..questions.spans import Begun, Span, gaps, merged
from .cluster import cluster
from .estimates import Estimate, estimate_from, profile_of
from .plans import Method, Search
from .tasks import Job, Outcome, forget_plan, gpu_worth, plan_for, run_task, sweep
from .workers import Workers, interruptibly, threads

_HEADWAY_SECONDS, _MOST_PIECES = 0.5, 200
_OUTGROWN = 2, 5.0  # a factor, and some seconds more
_BRIEF_SECONDS, _BRIEF_WORK = 1.5, 60_000  # of a head start, at the most

log = logging.getLogger("lifecat")


@dataclass(frozen=True)
class Headway:
    """How far a running search has come."""

    question: Question
    progress: float  # from 0 to 1, earlier runs included
    seconds_left: float
    workers: int
    outgrown: bool = False  # It has taken twice as long as was estimated.


Consent = bool | Callable[[Estimate], bool]

Watch = Callable[[Any], None]
"""It is told of each `Estimate` and `Headway`, and of each stored answer."""


def unwatched(*_: object) -> None:
    pass


class Work(Protocol):
    """A search that is estimated and ready to run."""

    estimate: Estimate
    begun: float  # the progress of earlier runs

    def outcomes(self, workers: Workers) -> Iterator[Any]:
        """Run it: each outcome as it comes, and None at each idle tick."""

    def left(self) -> float:
        """The share of the estimated work that is still to do."""


@dataclass(frozen=True)
class Driver:
    """Who runs searches, who is told of them, and whether a huge one is wanted."""

    search_for: Callable[[Question], Search]
    workers: Workers
    yes: Consent = False
    watch: Watch = unwatched
    otherwise: str = ""  # This replaces a search's own advice on asking less.

    def ask_less(self, question: Question) -> str:
        return self.otherwise or self.search_for(question).ask_less(question)

    def consenting(self, estimate: Estimate) -> "Driver":
        """Refuse a huge search that is not wanted. Consent to one goes for the smaller ones too."""
        if estimate.huge and not (self.yes(estimate) if callable(self.yes) else self.yes):
            raise TooLargeError(
                f"{estimate.question} would take {estimate}; add `yes` to go ahead, "
                f"or {self.ask_less(estimate.question)}"
            )
        return replace(self, yes=True) if estimate.huge else self

    def permitting(self, work: Work) -> "Driver":
        """Tell of some work's estimate, and get consent to it."""
        self.watch(work.estimate)
        return self.consenting(work.estimate)

    def work_for(self, question: Question, begun: Begun | None = None) -> Work:
        method = resolve_name(self.search_for(question).code)
        if not isinstance(method, Method):
            return method(question, self)  # type: ignore[no-any-return]
        return Sweep(question, self, begun).estimated()

    def outcomes_of(self, work: Work) -> Iterator[Any]:
        """Run some work, and tell of its headway. None comes at each idle tick."""
        estimate, began = work.estimate, clock.now()
        due = began + _HEADWAY_SECONDS
        for outcome in work.outcomes(self.workers):
            yield outcome
            if (now := clock.now()) >= due:
                left = work.left()
                # Pieces differ in cost, so the estimate counts as much as a fifth of the work.
                pace = (now - began + 0.2 * estimate.seconds) / (1.2 - min(left, 1))
                outgrown = now - began > _OUTGROWN[0] * estimate.seconds + _OUTGROWN[1]
                progress, workers = 1 - (1 - work.begun) * left, self.workers.size()
                self.watch(Headway(estimate.question, progress, left * pace, workers, outgrown))
                due = now + _HEADWAY_SECONDS

    def result_of(self, work: Work) -> Any:
        """Run some work that has a single outcome, and store nothing."""
        (result,) = (each for each in self.permitting(work).outcomes_of(work) if each is not None)
        return result

    def listing(self, work: "Sweep", head_start: bool, asks: bool = True) -> Iterator[Outcome]:
        """Run a search that stores nothing. If it `asks` consent, that comes before any outcome."""
        firsts = work.head_start() if head_start else []
        if work.spans and asks:
            self.permitting(work.estimated())
        yield from firsts
        if work.spans:
            if not asks:
                self.watch(work.estimated().estimate)
            yield from filter(None, self.outcomes_of(work))


@contextmanager
def workers_for(jobs: int | None, scheduler: Any = None, gpu: bool = False) -> Iterator[Workers]:
    """Threads, or a cluster. The last search's tables go when they do."""
    if scheduler is not None and jobs is not None:
        raise BadInputError("a cluster uses all its workers; drop `jobs` or `scheduler`")
    try:
        with threads(jobs, gpu) if scheduler is None else cluster(scheduler, gpu) as workers:
            yield workers
    finally:
        forget_plan()


class Sweep:
    """The units of a search that are still to do. Work of another version is no help."""

    def __init__(
        self,
        question: Question,
        driver: Driver,
        begun: Begun | None = None,
        describe: Callable[[Any, Grid], Any] | None = None,
    ):
        self._question, self._driver, begun = question, driver, begun or Begun()
        code, standard = driver.search_for(question).code, question.standard()
        self._plan = interruptibly(
            plan_for, code, standard, begun.version if begun.finished else None
        )
        begun = begun if self._plan.version == begun.version else Begun()
        self.job = Job(code, standard, self._plan.version, describe, bool(driver.workers.gpus))
        self.units, self.begun, self.finished = self._plan.units, begun.progress, [*begun.finished]

    @property
    def spans(self) -> list[Span]:
        return gaps((0, self.units), self.finished)

    def head_start(self) -> list[Outcome]:
        """The first tasks. A small search ends within them, in less time than an estimate takes."""
        outcomes, deadline = list[Outcome](), clock.worked() + _BRIEF_SECONDS
        while (
            self.spans and clock.worked() < deadline and sum(x.work for x in outcomes) < _BRIEF_WORK
        ):
            outcomes.append(
                interruptibly(run_task, self.job, self.spans[0], self._driver.workers.seconds)
            )
            self.finished = merged([*self.finished, outcomes[-1].done])
        return outcomes

    def estimated(self) -> "Sweep":
        job, workers, gpus = self.job, self._driver.workers, None
        if self._plan.on_gpu:
            gpus = [each.result() for each in [submit(gpu_worth, job) for submit in workers.gpus]]
        elif job.gpu:
            log.info("%s is too small for a GPU, so the processor searches it.", self._question)
        method, cores, speed = resolve_name(job.code), workers.cores(), sum(gpus or [1])
        self._profile = interruptibly(
            profile_of, method, job.question, self._plan, self.spans, cores, speed
        )
        estimate = estimate_from(self._question, self._profile, method.lumpy, cores, gpus)
        needs = self._driver.search_for(self._question).needs(self._question)
        self.estimate = replace(estimate, time_only=bool(needs))
        del self._plan  # Its tables are large, and `plan_for` keeps the latest.
        return self

    def outcomes(self, workers: Workers) -> Iterator[Outcome | None]:
        """The spans are cut into pieces of like cost, enough to keep the workers busy."""
        tasks = min(int(self._profile.seconds / workers.seconds), _MOST_PIECES)
        pieces = self._profile.cut(self.spans, max(4 * workers.cores(), tasks))
        for outcome in sweep(workers, self.job, pieces):
            if outcome:
                self.finished = merged([*self.finished, outcome.done])
            yield outcome

    def left(self) -> float:
        return self._profile.share(self.spans)
