"""The loop that keeps the workers busy."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Any

from ...census.spans import Span
from .tasks import Job, Outcome, run_task
from .workers import TICK, Workers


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
