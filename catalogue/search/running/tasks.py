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

    small = question.scope == EVERYTHING and question.grid.cells <= plain.MOST_CELLS
    key = question, small if version is None else version.endswith(plain.NAME)
    with _planning:
        if key not in _plans:
            _plans.clear()
            _plans[key] = plain.plan(question.grid) if key[1] else _tuned_plan(question)
        return _plans[key]


def forget_plan() -> None:
    _plans.clear()


def _tuned_plan(question: Question) -> Plan:
    question.check_reach()
    if question.scope.period:
        from ..period.plan import plan as by_period

        return by_period(question)
    if question.scope.symmetry:
        from ..symmetric.plan import plan as by_symmetry

        return by_symmetry(question)
    from ..full.plan import plan as full

    return full(question.grid)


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
    plan = plan_for(job.question, job.version)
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
    return Outcome((span[0], reached), job.finish(Cycles.joined(batches), job.question.grid))
