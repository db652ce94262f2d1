"""A task: some work on one span of units. It is the same on a thread and on a cluster."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from ..errors import LifecatError
from ..jit import clock
from ..life.grid import Grid
from ..questions.scope import Question
from ..questions.spans import Span
from .machine import gpu_fault
from .plans import EFFORT, Finds, Plan
from .workers import TICK, Workers

_MOST_WORK = 10_000  # A task ends early once it has found this much, so that memory stays small.
_PACE_SECONDS = 0.05

_latest: dict[tuple[Question, str | None], Plan] = {}
_planning = threading.Lock()


class OtherVersionError(LifecatError):
    """A worker whose units would not mean what the coordinator's do."""


def plan_for(code: str, question: Question, version: str | None = None) -> Plan:
    """The checked plan of a standard question, keeping to a version if one is given and it can.

    Only the latest is kept, as its tables can be large.
    """
    with _planning:
        if (question, version) not in _latest:
            forget_plan()
            plan = (method := resolve_name(code)).plan(question)
            if version not in (None, plan.version) and method.other_plan:
                other = method.other_plan(question)
                plan = other if other.version == version else plan
            if not plan.plain:
                method.self_check(question)
            _latest[question, version] = _latest[question, plan.version] = plan
        return _latest[question, version]


def forget_plan() -> None:
    _latest.clear()


@dataclass(frozen=True)
class Job:
    """What to search, and what to make of what a task finds."""

    code: str  # as in `Search`
    question: Question
    version: str
    describe: Callable[[Any, Grid], Any] | None = None  # in place of the search's own
    gpu: bool = False  # Each worker that has one uses it.


class Outcome(NamedTuple):
    done: Span
    described: Any
    work: int = 0  # roughly how many patterns there are to save


def run_task(job: Job, span: Span, seconds: float) -> Outcome:
    """Search from the start of the span for about so long."""
    _, plan = _plans_for(job)
    batches, work, deadline = list[Finds](), 0, time.monotonic() + seconds
    for progress in plan.advances(EFFORT, span):
        batches.append(progress.found)
        work += progress.found.work
        if work >= _MOST_WORK or time.monotonic() >= deadline:
            break
    describe = job.describe or resolve_name(job.code).describe
    described = describe(batches[0].joined(batches), job.question.grid)
    return Outcome((span[0], progress.reached), described, work)


def gpu_worth(job: Job) -> float:
    """Make this worker's GPU ready for a job: how many of its processor's cores it is worth."""
    processor, gpu = map(_pace_of, _plans_for(job))
    return max(gpu / processor, 1.0)


def _plans_for(job: Job) -> tuple[Plan, Plan]:
    """The processor's plan, and the one that this worker runs."""
    plan = plan_for(job.code, job.question, job.version)
    if plan.version != job.version:
        raise OtherVersionError(plan.version)
    with _planning:
        return plan, plan.on_gpu() if job.gpu and plan.on_gpu and not gpu_fault() else plan


def _pace_of(plan: Plan) -> float:
    """The starts that it steps in a second, where a full census has most of them."""
    began, stepped = clock.now(), 1
    for progress in plan.advances(EFFORT, (plan.units // 200, plan.units)):
        stepped += progress.stepped
        if clock.now() > began + _PACE_SECONDS:
            break
    return stepped / (clock.now() - began)


def sweep(workers: Workers, job: Job, spans: Iterable[Span]) -> Iterator[Outcome | None]:
    """Search all the spans: each outcome as it comes, and None at each idle tick.

    Two tasks a worker are in flight. What a task leaves of its span goes first in the queue, and is
    only cut up when work runs short, so the finished units stay a few long spans.
    """
    waiting, running = deque(spans), dict[Any, Span]()
    ended: SimpleQueue[Any] = SimpleQueue()
    try:
        while waiting or running:
            wanted = 2 * max(workers.size(), 1)
            scarce = len(waiting) + len(running) < wanted
            while waiting and len(running) < wanted:
                span = waiting.popleft()
                future = workers.submit(run_task, job, span, workers.seconds / (4 if scarce else 1))
                running[future] = span
                future.add_done_callback(ended.put)
            try:
                future = ended.get(timeout=TICK)
            except Empty:
                yield None
                continue
            (first, end), outcome = running.pop(future), workers.result(future)
            rest = (outcome.done[1] if outcome else first, end)
            short = wanted - len(waiting) - len(running)
            waiting.extendleft(reversed(_pieces(rest, 8 if short > 1 else 1)))
            yield outcome
    finally:
        for future in running:
            future.cancel()


def _pieces(span: Span, most: int) -> list[Span]:
    """Each is twice as long as the last, since most work lies near where a search has stopped."""
    first, end = span
    cuts = sorted({first, *(first + ((end - first) >> n) for n in range(most))})
    return list(pairwise(cuts))
