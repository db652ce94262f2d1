"""A task: some work on one span of units. It is the same on a thread and on a cluster."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..life.errors import LifecatError
from ..life.grid import Grid
from ..life.pattern import Pattern
from ..life.scope import Question
from ..life.spans import Span
from .units import Cycles, Plan

Found = TypeVar("Found")

EFFORT = 10_000_000  # a few hundredths of a second between looks at the clock
_MOST_CYCLES = 10_000

_plans: dict[Question, Plan] = {}
_planning = threading.Lock()


class OtherVersionError(LifecatError):
    """A worker whose units would not mean what the coordinator's do."""


def plan_for(question: Question) -> Plan:
    """The plan of a standard question. Only the latest is kept, as its tables can be large."""
    with _planning:
        if question not in _plans:
            _plans.clear()
            _plans[question] = _plan(question)
        return _plans[question]


def forget_plan() -> None:
    _plans.clear()


def _plan(question: Question) -> Plan:
    question.check_reach()
    if question.scope.period:
        from .period.plan import plan as by_period

        return by_period(question)
    if question.scope.symmetry:
        from .symmetric.plan import plan as by_symmetry

        return by_symmetry(question)
    from .full.plan import plan as full

    return full(question.grid)


def patterns_in(cycles: Cycles, grid: Grid) -> list[Pattern]:
    from ..life.compiled.reduce import patterns_of

    return patterns_of(cycles.boards, cycles.periods, grid.rule, grid.torus)


class Outcome(NamedTuple, Generic[Found]):
    done: Span
    found: list[Found]


@dataclass(frozen=True)
class Job(Generic[Found]):
    """What to search, and what to make of the cycles."""

    question: Question
    version: str
    finish: Callable[[Cycles, Grid], list[Found]]


def run_task(job: Job[Found], span: Span, seconds: float) -> Outcome[Found]:
    """Search from the start of the span for about so long."""
    plan = plan_for(job.question)
    if plan.version != job.version:
        raise OtherVersionError(plan.version)
    (reached, end), batches, count = span, [], 0
    deadline = time.monotonic() + seconds
    while (
        reached < end
        and count < _MOST_CYCLES
        and (reached == span[0] or time.monotonic() < deadline)
    ):
        reached, cycles, _ = plan.advance(reached, end, EFFORT)
        if len(cycles.periods):
            batches.append(cycles)
            count += int(cycles.periods.sum()) // 4 + len(cycles.periods)
    if not batches:
        return Outcome((span[0], reached), [])
    cycles = Cycles(*map(np.concatenate, zip(*batches, strict=True)))
    return Outcome((span[0], reached), job.finish(cycles, job.question.grid))
