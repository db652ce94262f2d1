"""Who runs tasks, and the loop that keeps them busy."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from ...census.spans import Span
from ...jit.stopping import stopping_when
from ...life.grid import positive
from .tasks import Job, Outcome, run_task

Value = TypeVar("Value")

TICK = 0.2
_MOST_THREADS = 1024


@dataclass(frozen=True)
class Workers:
    """Threads or a cluster, behind the same few functions."""

    submit: Callable[..., Any]  # as an Executor's
    result: Callable[[Any], Any]  # of a finished future; None if its task must run again
    size: Callable[[], int]  # how many tasks can run at once just now
    seconds: float  # the length of a task
    most_cores: int | None = None

    def cores(self) -> int:
        """What a projection may count on."""
        return max(1, min(self.size(), self.most_cores or self.size()))

    def map(self, function: Callable[..., Value], *lists: Iterable[object]) -> list[Value]:
        futures = [self.submit(function, *arguments) for arguments in zip(*lists, strict=True)]
        return [future.result() for future in futures]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def threads(jobs: int | None) -> Iterator[Workers]:
    """A pool of threads. Whatever they are still doing when it is left is stopped."""
    count = cores() if jobs is None else min(positive("jobs", jobs), _MOST_THREADS)
    pool, over = ThreadPoolExecutor(count), threading.Event()

    def submit(task: Callable[..., Any], *arguments: object) -> Future[Any]:
        return pool.submit(stopping_when(over.is_set)(task), *arguments)

    try:
        yield Workers(submit, Future.result, lambda: count, seconds=0.25, most_cores=cores())
    finally:
        over.set()
        pool.shutdown(wait=False, cancel_futures=True)


def interruptibly(
    function: Callable[..., Value], *arguments: object, meanwhile: Callable[[], None] = lambda: None
) -> Value:
    """Call on another thread. Compiling is deaf to Ctrl-C for seconds, and waiting is not."""
    with threads(1) as worker:
        future: Future[Value] = worker.submit(function, *arguments)
        while wait([future], TICK).not_done:
            meanwhile()
        return future.result()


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
