"""The searches that store nothing: every evolution of a start, and every board that recurs."""

import math
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from more_itertools import consume

from ..errors import BadInputError
from ..figures import counted
from ..life.board import Board, cropped
from ..life.grid import Box, Grid, positive, whole_number
from ..life.rule import LIFE
from ..life.transitions import RuleRange, parse_rule_range
from ..questions.evolutions import LONGEST_PERIOD, Evolution, Motion, RulesQuestion
from ..questions.filter import Range, RangeLike, parse_filter
from ..questions.scope import Question
from ..run.driver import Consent, Driver, Sweep, Watch, unwatched
from ..run.tasks import Outcome
from ..search.cycles import Words, recurring_words
from ..search.rules.finds import Records
from ..search.table import check_reach, running
from .sources import Source, drawing_in

_SINGLE_PERIODS = 8  # that are searched one by one, however little each costs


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
    scheduler: Any = None,
    yes: Consent = False,
    watch: Watch = unwatched,
) -> "Evolutions":
    """The still lifes, oscillators and spaceships of any rule, where each phase fits a box.

    With a source they are those that have its cells for a phase, whatever rule or grid it names.
    `between` is like `"B3/S23..B36/S238"`. The keywords from `jobs` on are as for `populate`.
    """
    box, spaceships = Box(rows, cols), bool(spaceships) or displacement is not None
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
        where.scope(),
        start=None if source is None else _start_in(source, box),
        least_period=int(least),
        most_period=None if most == math.inf else int(most),
        between=RuleRange() if between is None else parse_rule_range(between),
    )
    check_reach(question)
    limit = None if limit is None else whole_number("limit", limit, 0)
    jobs = None if jobs is None else positive("jobs", jobs)
    return Evolutions(
        question, bool(smallest), limit, partial(running, jobs, scheduler, False, yes, watch)
    )


def _start_in(source: Source, box: Box) -> tuple[tuple[bool, ...], ...]:
    board = cropped(drawing_in(source).board)
    if not board.size:
        raise BadInputError("the start has no live cells; leave it out to take every start")
    if np.any(np.sort(board.shape) > sorted((box.rows, box.cols))):
        raise BadInputError(
            f"the start is {len(board)}×{board.shape[1]}, but each phase must fit {box.size}; "
            "raise `rows` or `cols`"
        )
    return tuple(map(tuple, board.tolist()))


class Evolutions(Iterator[Evolution]):
    """A stream of evolutions, which searches as it is read.

    At its end, `complete` tells whether nothing was left out, and `verdict` says so in words.
    `found` has the number of each `Motion` that the search has met, given out or not.
    """

    def __init__(
        self,
        question: RulesQuestion,
        smallest: bool,
        limit: int | None,
        running: Callable[[], AbstractContextManager[Driver]],
    ):
        self._question, self._running = question, running
        self._smallest_only, self._limit = smallest, limit
        self._stops_early = limit is not None and not smallest  # The smallest are known last.
        self.found = Counter[Motion]()
        self._ended = self._cut_short = False
        self._stream = self._listed()

    def __next__(self) -> Evolution:
        return next(self._stream)

    def count(self) -> dict[Motion, int]:
        """How many of each period and displacement it gives in all, in place of reading it."""
        self._stream.close()
        self.found, self._ended = Counter(), False
        if self._smallest_only or self._stops_early:
            return dict(sorted(Counter(each.motion for each in self._listed()).items()))
        consume(self._tallied(replace(self._question, listed=False)))
        self._ended = True
        return dict(sorted(self.found.items()))

    @property
    def complete(self) -> bool:
        return self._ended and not self._cut_short

    @property
    def verdict(self) -> str:
        if not self._ended:
            where = "" if self._limit is None else f" at a `limit` of {self._limit:,}"
            return f"Incomplete: it stopped{where}, and there may be more."
        total = counted(self.found.total(), "evolution")
        if self._smallest_only and self.found:
            total = f"the {len(self.found):,} smallest of {total}"
        if self._cut_short:
            return (
                f"Incomplete: {total} to period {LONGEST_PERIOD:,}. "
                "A start was still running then, and may have a longer period."
            )
        return f"Complete for {self._question}: {total}."

    def _listed(self) -> Generator[Evolution, None, None]:
        from ..search.rules.finds import evolutions_in

        room = math.inf if self._limit is None else self._limit
        for records in [self._smallest()] if self._smallest_only else self._all():
            yield from evolutions_in(records[: int(min(room, len(records)))], self._question)
            room -= len(records)
            if room < 0 or (room == 0 and self._stops_early):
                return
        self._ended = True

    def _all(self) -> Iterator[Records]:
        if self._stops_early:
            return self._shortest_first()
        return (outcome.described.records for outcome in self._tallied(self._question))

    def _shortest_first(self) -> Iterator[Records]:
        """Search in stages, each of which runs the starts again for some longer periods.

        A stage has one period while that doubles the work. As fewer starts are still running, it
        has more, and at last all the rest. What it finds beyond its first period is sorted.
        """
        question = self._question
        least, most = question.least_period, question.most_period or LONGEST_PERIOD
        # No period is shorter than the displacement, and the work does not grow before that.
        singly_until = max([least, *(question.scope.displacement or ())]) + _SINGLE_PERIODS
        periods, steps_before = 1, 0
        while least <= most:
            last = least + periods - 1 if least + periods <= most else question.most_period
            longer, steps = list[Records](), 0
            for outcome in self._tallied(replace(question, least_period=least, most_period=last)):
                records = outcome.described.records
                yield records[records["period"] == least]
                longer.append(records[records["period"] > least])
                steps += outcome.described.steps
            records = np.concatenate(longer)
            yield records[records["period"].argsort(kind="stable")]
            least += periods
            if least < singly_until or steps > 2 * steps_before:
                periods = 1
            else:
                periods = 4 * periods if steps > 1.1 * steps_before else most
            steps_before = steps

    def _smallest(self) -> Records:
        """A tie goes to the lowest unit, so the order of the tasks makes no difference."""
        best: dict[Motion, tuple[Any, ...]] = {}
        for outcome in self._tallied(replace(self._question, listed=False)):
            counts, records, *_ = outcome.described
            for motion, record in zip(counts, records, strict=True):
                rival = record["population"], outcome.done, record.copy()
                best[motion] = min(best.get(motion, rival), rival, key=lambda each: each[:2])
        return np.array([best[motion][2] for motion in sorted(best)])

    def _tallied(self, question: RulesQuestion) -> Iterator[Outcome]:
        """Run all the units. A search with a limit needs no consent."""
        with self._running() as driver:
            work = Sweep(question, driver)
            for outcome in driver.listing(work, head_start=True, asks=not self._stops_early):
                self.found += outcome.described.counts
                self._cut_short |= outcome.described.cut_short
                yield outcome


_ALWAYS_BRIEF = 24  # cells
_ASK_LESS = "choose a smaller grid"


def bruteforce(
    rows: int,
    cols: int,
    *,
    rule: str | None = None,
    topology: str | None = None,
    jobs: int | None = None,
    yes: Consent = False,
) -> Iterator[Board]:
    """The boards that return to themselves, the empty one included, in increasing binary order."""
    grid = Grid(rows, cols, topology or "bounded", rule or LIFE)
    check_reach(Question(grid), _ASK_LESS)
    with running(jobs, yes=yes, otherwise=_ASK_LESS) as driver:
        describe = partial(recurring_words, shape=(grid.rows, grid.cols))
        work = Sweep(Question(grid), driver, describe=describe)
        found = [each.described for each in driver.listing(work, grid.cells <= _ALWAYS_BRIEF)]
    return _boards(np.unique(np.concatenate([np.zeros(1, np.uint64), *found])), grid)


def _boards(words: Words, grid: Grid) -> Iterator[Board]:
    shifts = np.arange(grid.cells, dtype=np.uint64)[::-1].reshape(grid.rows, grid.cols)
    for first in range(0, len(words), 4096):
        yield from (words[first : first + 4096, None, None] >> shifts & np.uint64(1)).astype(bool)
