"""A task: some work on one span of units. It is the same on a thread and on a cluster."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from ...census.fates import FatesQuestion
from ...census.scope import EVERYTHING, Question
from ...census.spans import Span
from ...errors import LifecatError
from ...life.grid import Grid
from ...patterns.pattern import Pattern
from ...patterns.reduce import patterns_in, ships_in
from .units import Plan

Found = TypeVar("Found")
Finish = Callable[[Any, Grid], list[Found]]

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
    from .. import plain

    question.check_reach()
    small = question.scope == EVERYTHING and question.grid.cells <= plain.MOST_CELLS
    fates = isinstance(question, FatesQuestion)
    small = small and (fates or version is None or version.endswith(plain.NAME))
    with _planning:
        if (question, small) not in _plans:
            _plans.clear()
            _plans[question, small] = _plan(question, small)
        return _plans[question, small]


def forget_plan() -> None:
    _plans.clear()


def describer_for(question: Question) -> Callable[..., list[Pattern]]:
    """What makes patterns of the cycles that a census finds."""
    return ships_in if question.scope.spaceships else patterns_in


def _plan(question: Question, small: bool) -> Plan:
    from .. import checking, plain

    if isinstance(question, FatesQuestion):
        from ..fates.plan import plan_of

        return plan_of(question)
    if small:
        return plain.plan(question.grid)
    checking.check_kernel(question)
    return checking.tuned_plan(question)


class Outcome(NamedTuple, Generic[Found]):
    done: Span
    found: list[Found]
    work: int = 0  # that it is to save


@dataclass(frozen=True)
class Job(Generic[Found]):
    """What to search, and what to make of what is found."""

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
        batches.append(progress.found)
        count += progress.found.work
        if count >= _MOST_CYCLES or time.monotonic() >= deadline:
            break
    found = job.finish(progress.found.joined(batches), job.question.grid)
    return Outcome((span[0], progress.reached), found, count)
