"""A task: some work on one span of units. It is the same on a thread and on a cluster."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from ...census.scope import EVERYTHING, Question
from ...census.spans import Span
from ...errors import LifecatError
from ...life.grid import Grid
from .units import Cycles, Plan

Found = TypeVar("Found")
Finish = Callable[[Cycles, Grid], list[Found]]

EFFORT = 10_000_000  # a few hundredths of a second between looks at the clock
_MOST_CYCLES = 10_000

_plans: dict[tuple[Question, bool], Plan] = {}
_planning = threading.Lock()


class OtherVersionError(LifecatError):
    """A worker whose units would not mean what the coordinator's do."""


def plan_for(question: Question, version: str | None = None) -> Plan:
    """The plan of a standard question, to go on with the units of a version if one is given.

    Only the latest is kept, as its tables can be large.
    """
    from .. import checking, plain

    question.check_reach()
    small = question.scope == EVERYTHING and question.grid.cells <= plain.MOST_CELLS
    small = small and (version is None or version.endswith(plain.NAME))
    with _planning:
        if (question, small) not in _plans:
            _plans.clear()
            if not small:
                checking.check_kernel(question)
            _plans[question, small] = (
                plain.plan(question.grid) if small else checking.tuned_plan(question)
            )
        return _plans[question, small]


def forget_plan() -> None:
    _plans.clear()


class Outcome(NamedTuple, Generic[Found]):
    done: Span
    found: list[Found]


@dataclass(frozen=True)
class Job(Generic[Found]):
    """What to search, and what to make of the cycles."""

    question: Question
    version: str
    finish: Finish[Found]


def run_task(job: Job[Found], span: Span, seconds: float) -> Outcome[Found]:
    """Search from the start of the span for about so long."""
    plan = plan_for(job.question, job.version)
    if plan.version != job.version:
        raise OtherVersionError(plan.version)
    batches, count, deadline = [], 0, time.monotonic() + seconds
    for progress in plan.advances(EFFORT, span):
        if len(periods := progress.cycles.periods):
            batches.append(progress.cycles)
            count += int(periods.sum()) // 4 + len(periods)
        if count >= _MOST_CYCLES or time.monotonic() >= deadline:
            break
    found = job.finish(Cycles.joined(batches), job.question.grid) if batches else []
    return Outcome((span[0], progress.reached), found)
