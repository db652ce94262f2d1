"""Every evolution of a start, in any isotropic rule. No store is involved."""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from ..census.evolutions import LONGEST_PERIOD, Evolution, Motion, RulesQuestion
from ..census.filter import parse_filter
from ..census.ranges import Range, RangeLike
from ..census.scope import Scope
from ..census.spans import gaps
from ..errors import BadInputError
from ..figures import counted
from ..jit import clock
from ..life.board import cropped
from ..life.grid import Grid, positive, whole_number
from ..life.transitions import RuleRange, parse_rule_range
from ..search.estimate.estimate import Consent, estimate_from, profile_of, require_consent
from ..search.rules.finds import Records, summary_of
from ..search.running.sweeping import sweep
from ..search.running.tasks import Job, Outcome, plan_for, run_task
from ..search.running.workers import interruptibly
from ..search.table import check_reach
from .running import Event, headway_of, pieces_of, workers_for
from .sources import Source, drawing_in

_HEAD_START = 1.5  # Most searches end within so many seconds, and need no estimate.
_HEADWAY_SECONDS = 0.5


def rules(
    source: Source | None = None,
    *,
    rows: int,
    cols: int,
    period: RangeLike | None = None,
    spaceships: bool = False,
    displacement: str | tuple[int, int] | None = None,
    max_population: int | None = None,
    between: str | RuleRange | None = None,
    smallest: bool = False,
    limit: int | None = None,
    jobs: int | None = None,
    yes: Consent = False,
    watch: Callable[[Event], None] = lambda _: None,
) -> "Evolutions":
    """The still lifes, oscillators and spaceships of any rule whose phases each fit a box.

    With a source they are those that have its cells for a phase, whatever rule or grid it names.
    `between` is like `"B3/S23..B36/S238"`. `jobs`, `yes` and `watch` are as for `populate`.
    """
    box, spaceships = Grid(rows, cols), bool(spaceships) or displacement is not None
    where = parse_filter(
        period=period,
        spaceships=spaceships,
        displacement=displacement,
        max_population=max_population,
    )
    least, most = where.period or Range(1, math.inf)
    if (least if most == math.inf else most) > LONGEST_PERIOD:
        raise BadInputError(f"that period is too long; choose one up to {LONGEST_PERIOD}")
    question = RulesQuestion(
        box,
        Scope(None, False, where.max_population, None, spaceships, where.displacement),
        start=None if source is None else _start_in(source, box),
        least_period=int(least),
        most_period=None if most == math.inf else int(most),
        between=RuleRange() if between is None else parse_rule_range(between),
    )
    check_reach(question)
    limit = None if limit is None else whole_number("limit", limit, 0)
    jobs = None if jobs is None else positive("jobs", jobs)
    return Evolutions(question, bool(smallest), limit, jobs, yes, watch)


def _start_in(source: Source, box: Grid) -> tuple[tuple[bool, ...], ...]:
    board = cropped(drawing_in(source).board)
    if not board.size:
        raise BadInputError("the start has no live cells; leave it out to take every start")
    if np.any(np.sort(board.shape) > sorted((box.rows, box.cols))):
        raise BadInputError(
            f"the start is {len(board)}×{board.shape[1]} and does not fit {box.size}; "
            "raise `rows` or `cols`"
        )
    return tuple(map(tuple, board.tolist()))


class Evolutions:
    """A search across rules. It runs whenever it is iterated over or counted.

    After a run, `complete` tells whether nothing was left out, and `verdict` says so in words.
    `found` has the number of evolutions of each `Motion` that the run met, given out or not.
    """

    def __init__(
        self,
        question: RulesQuestion,
        smallest: bool,
        limit: int | None,
        jobs: int | None,
        yes: Consent,
        watch: Callable[[Event], None],
    ):
        self._question, self._smallest, self._limit = question, smallest, limit
        self._jobs, self._yes, self._watch = jobs, yes, watch
        self._begin()

    def _begin(self) -> None:
        self.found = Counter[Motion]()
        self._searched = self._cut_short = self._given_all = False

    def __iter__(self) -> Iterator[Evolution]:
        from ..search.rules.describing import evolutions_in

        self._begin()
        room = math.inf if self._limit is None else self._limit
        with closing(self._the_smallest() if self._smallest else self._all()) as batches:
            for records in batches:
                yield from evolutions_in(records[: int(min(room, len(records)))], self._question)
                room -= len(records)
                if room < 0 or (room == 0 and not self._searched):
                    return
        self._given_all = True

    def count(self) -> dict[Motion, int]:
        """How many of each period and displacement it would give. That is quicker than listing."""
        if self._smallest or self._limit is not None:
            return dict(sorted(Counter(evolution.motion for evolution in self).items()))
        self._begin()
        for _ in self._outcomes(listed=False):
            pass
        self._given_all = True
        return dict(sorted(self.found.items()))

    @property
    def complete(self) -> bool:
        return self._given_all and not self._cut_short

    @property
    def verdict(self) -> str:
        total = counted(self.found.total(), "evolution")
        if not self._given_all:
            why = "it was stopped" if self._limit is None else f"`limit` is {self._limit:,}"
            return f"Incomplete: {why}, and there may be more."
        if self._smallest and self.found:
            total = f"the {len(self.found):,} smallest of {total}"
        if self._cut_short:
            return (
                f"Incomplete: {total} to period {LONGEST_PERIOD:,}. "
                "Some starts were still running then, and may have a longer period."
            )
        return f"Complete for {self._question}: {total}."

    def _all(self) -> Generator[Records, None, None]:
        with closing(self._outcomes(listed=True)) as outcomes:
            yield from (outcome.described.records for outcome in outcomes)

    def _the_smallest(self) -> Generator[Records, None, None]:
        """A tie goes to the lowest unit, so the order of the tasks makes no difference."""
        best: dict[Motion, tuple[Any, ...]] = {}
        for outcome in self._outcomes(listed=False):
            counts, records, _ = outcome.described
            for motion, record in zip(counts, records, strict=True):
                rival = record["population"], outcome.done, record.copy()
                best[motion] = min(best.get(motion, rival), rival, key=lambda each: each[:2])
        yield np.array([best[motion][2] for motion in sorted(best)])

    def _outcomes(self, listed: bool) -> Generator[Outcome, None, None]:
        """The outcome of each task, after it has been counted."""
        question = replace(self._question, listed=listed)
        stops_early = self._limit is not None and not self._smallest
        with workers_for(self._jobs, None) as workers:
            plan = interruptibly(plan_for, question)
            job, units = Job(question, plan.version, summary_of), plan.units

            def taken(outcome: Outcome) -> Outcome:
                nonlocal units
                units -= outcome.done[1] - outcome.done[0]
                self.found += outcome.described.counts
                self._cut_short |= outcome.described.cut_short
                self._searched = not units
                return outcome

            seconds = workers.seconds if stops_early else _HEAD_START
            first = taken(interruptibly(run_task, job, (0, plan.units), seconds))
            if stops_early or self._searched:
                yield first
            if self._searched:
                return
            spans = gaps((0, plan.units), [first.done])
            profile = interruptibly(profile_of, question, plan, spans, workers.cores())
            self._watch(estimate := estimate_from(question, profile, workers.cores()))
            if not stops_early:  # Nothing is given out before a refusal.
                require_consent(estimate, self._yes)
                yield first
            left, began, due = 1.0, clock.now(), clock.now() + _HEADWAY_SECONDS
            for outcome in sweep(workers, job, pieces_of(profile, spans, workers)):
                if outcome:
                    left = max(left - profile.share([outcome.done]), 0)
                    yield taken(outcome)
                if (now := clock.now()) >= due:
                    self._watch(headway_of(estimate, 1 - left, left, now - began, workers))
                    due = now + _HEADWAY_SECONDS
