"""How each kind of result is saved, verified and merged. See `Results` and `Resumable`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from sqlalchemy import Connection

from ..errors import StoreError
from ..formats.reading import start_from
from ..life.board import Board, pack, step
from ..life.grid import Box, Grid, Plane
from ..life.rule import Rule
from ..life.start import cycle_through, settle
from ..life.symmetry import groups_on, members, oriented
from ..patterns.canonical import pattern_of
from ..patterns.columns import Columns
from ..patterns.pattern import Origin, Pattern
from ..questions.counts import Count, CountQuestion, ObjectCount, ObjectTotals
from ..questions.coverage import Result
from ..questions.fates import AshCounts, FateCounts, FatesQuestion, GridFates, PlaneFates
from ..questions.filter import Filter, filter_of
from ..questions.scope import Question
from ..questions.spans import Begun
from ..run.answers import Results, Resumable
from ..run.driver import Work
from ..store import censuses, counts, fates, origins, patterns, plane
from ..store.database import Database
from ..store.rechecking import remove_faulty
from .plane.runners import fate_of, growth_of

# Random boards, and the patterns that they settle into. Plain NumPy: nothing of the search.


_PATIENCE = 1 << 12  # generations; a board that takes longer proves nothing either way


def soup_patterns(question: Question, count: int, seed: int) -> Iterator[Pattern]:
    """The patterns within the question's scope that so many random boards end on."""
    grid, scope = question.place, question.scope
    if not isinstance(grid, Grid):
        return
    for board in _recurring(_soups(question, count, seed), grid.rule, grid.torus):
        phases = cycle_through(board, grid.rule, grid.torus, scope.period or _PATIENCE)
        if phases is not None and question.includes(p := pattern_of(phases, grid.rule, grid.torus)):
            yield p


def _soups(question: Question, count: int, seed: int) -> Board:
    grid, chance = question.grid, np.random.default_rng(seed)
    noise = chance.random((count, grid.rows, grid.cols))
    groups = groups_on(question.scope.symmetry, grid.rows, grid.cols)
    for n, group in enumerate(groups):
        some = noise[n :: len(groups)]
        some[:] = (
            np.max([oriented(some, way) for way in members(group)], axis=0) ** group.bit_count()
        )
    return noise < chance.uniform(0.15, 0.65, (count, 1, 1))


def _recurring(boards: Board, rule: Rule, torus: bool) -> Iterator[Board]:
    """A board of each cycle that is reached, but the empty one, by Brent's method."""
    seen, marks = set(), boards
    for time in range(1, 2 * _PATIENCE):
        boards = step(boards, rule, torus)
        back = (boards == marks).all(axis=(1, 2))
        for board in boards[back]:
            if board.any() and board.tobytes() not in seen:
                seen.add(board.tobytes())
                yield board
        boards, marks = boards[~back], (marks if time & time - 1 else boards)[~back]
        if not len(boards):
            return


_MOST_NAMED = 10
_LONGEST_RUN = 20_000  # generations for which the longest-lived board is run again


class _Censuses(Resumable):
    name, runs = "censuses", censuses.RUNS

    def title(self, question: Question) -> str:
        return f"census of {question}"

    def is_answered(self, db: Connection, question: Question) -> bool:
        """Any census can prove the answer, but a damaged one of its own is still to be repaired."""
        own = censuses.of(db, question)
        if own and (own.complete or own.damaged):
            return own.complete
        return censuses.coverage(db, filter_of(question)).complete

    def is_damaged(self, db: Connection, question: Question) -> bool:
        own = censuses.of(db, question)
        return bool(own and own.damaged)

    def clear(self, db: Connection, question: Question, damaged: bool) -> dict[str, Any]:
        """The patterns that are stored stay, unless they are not true patterns."""
        if damaged:
            remove_faulty(db, filter_of(question))
        return {"patterns": patterns.count(db, filter_of(question))}

    def save(self, db: Connection, question: Question, found: list[Columns]) -> None:
        censuses.save(db, Columns.joined(found))

    def closing_values(self, db: Connection, question: Question) -> dict[str, Any] | None:
        count, digest = patterns.digest(db, filter_of(question))
        return {"digest": digest} if count == self.runs.row(db, question).patterns else None

    def answer(self, db: Connection, question: Question, searched: bool, seconds: float) -> Result:
        where = filter_of(question)
        imported = not searched and censuses.coverage(db, where).imported
        by = "population" if isinstance(question.place, Plane) else "period"
        return Result(question, patterns.tally(db, where, by), searched, seconds, imported)

    def faults(self, db: Connection, question: Question, soups: int, seed: int) -> Iterator[str]:
        census = censuses.of(db, question)
        assert census
        if census.digest is None:
            if census.damaged:
                yield "patterns have been lost or added since its finished units were searched"
            return
        if fault := censuses.digest_fault(db, census):
            yield fault
        reached = set(soup_patterns(question, soups, seed))
        missed = sorted(pattern.id for pattern in reached if not patterns.has(db, pattern))
        yield from (f"a random board ends on {id}, which is missing" for id in missed)

    def differences(self, db: Connection, fresh: Connection, question: Question) -> Iterator[str]:
        where, recorded = filter_of(question), self.runs.row(db, question)
        count, digest = patterns.digest(fresh, where)
        if digest != recorded.digest:
            missing = (p.id for p in patterns.find(fresh, where) if not patterns.has(db, p))
            ids = ", ".join(islice(missing, _MOST_NAMED)) or "none"
            yield f"a new search finds {count} patterns, not {recorded.patterns}; missing: {ids}"

    def merge(self, db: Connection, source: Connection) -> int:
        return censuses.merge(db, censuses.completed(source), Filter())


class _RunsOfStarts(Resumable):
    """What the fates of a grid and of a box have in common."""

    runs: fates.FateRuns

    def title(self, question: FatesQuestion) -> str:
        return str(question)

    def is_answered(self, db: Connection, question: FatesQuestion) -> bool:
        return self.begun(db, question).complete

    def is_damaged(self, db: Connection, question: FatesQuestion) -> bool:
        return bool(self.runs.damage(db, question))

    def differences(
        self, db: Connection, fresh: Connection, question: FatesQuestion
    ) -> Iterator[str]:
        if not self.agree(db, fresh, question):
            yield "a new run gives other counts"

    def agree(self, db: Connection, other: Connection, question: FatesQuestion) -> bool:
        return self.runs.get(db, question) == self.runs.get(other, question)

    def merge(self, db: Connection, source: Connection) -> int:
        ours, theirs = self.runs.finished(db), self.runs.finished(source)
        for question in theirs:
            if question not in ours:
                self.runs.copy(source, db, question, imported=True)
            elif not self.agree(db, source, question):
                raise _disagreement(question)
        return len(set(theirs) - set(ours))


def _disagreement(question: Question) -> StoreError:
    return StoreError(
        f"the catalogues disagree on {question}, so nothing was merged; "
        "run lifecat verify `search` on each"
    )


class _GridFates(_RunsOfStarts):
    name, runs = "fates", fates.RUNS

    def clear(self, db: Connection, question: FatesQuestion, damaged: bool) -> dict[str, Any]:
        return fates.clear(db, question)

    def save(self, db: Connection, question: FatesQuestion, found: list[FateCounts]) -> None:
        total = FateCounts()
        for some in found:
            total.add(some)
        ends = Columns.from_rows(total.basins)
        if question.sample:  # The patterns of exact fates were saved by the census.
            origins.save(db, ends, Origin.SAMPLE)
        fates.add(db, question, total, ends)

    def closing_values(self, db: Connection, question: FatesQuestion) -> dict[str, Any]:
        gardens = self.runs.row(db, question).gardens_of_eden
        return {
            "complete": True,
            "smallest_garden": _smallest_garden(question) if gardens else None,
        }

    def answer(self, db: Connection, question: FatesQuestion, *_: object) -> GridFates:
        found = fates.get(db, question)
        if found.gardens_of_eden and not found.smallest_garden_cells:  # An older version ran them.
            return replace(found, smallest_garden_cells=_smallest_garden(question))
        return found

    def faults(self, db: Connection, question: FatesQuestion, *_: object) -> Iterator[str]:
        if damage := fates.damage(db, question):
            yield damage
        elif self.runs.begun(db, question).complete:
            stored = fates.get(db, question)
            ids = set(patterns.ids(db, Filter().on(question.place)))
            if stored.basins.keys() != ids and not (question.sample and stored.basins.keys() < ids):
                yield "the patterns that have basins are not those that are stored for the grid"
            longest = settle(start_from(stored.longest_rle), _LONGEST_RUN).transient
            if longest not in (None, stored.longest_transient):
                yield f"its longest transient is {longest}, not {stored.longest_transient}"

    def differences(
        self, db: Connection, fresh: Connection, question: FatesQuestion
    ) -> Iterator[str]:
        yield from super().differences(db, fresh, question)
        ours, new = (self.runs.row(each, question).smallest_garden for each in (db, fresh))
        if ours not in (None, new):
            yield "a new run gives another smallest Garden of Eden"


def _smallest_garden(question: FatesQuestion) -> bytes:
    from .fates.gardens import smallest_garden

    return pack(smallest_garden(question.grid.lying()))


class _PlaneFates(_RunsOfStarts):
    """Exact fates also take the census of the box's spaceships, of every period.

    A spaceship that fits the box has a phase that is one of its starts, and stays within the box's
    size. So that start either comes back as it was, and is stored, or still fits the box at the
    limit, and then there is no proof.
    """

    name, runs = "plane_fates", plane.RUNS

    def is_damaged(self, db: Connection, question: FatesQuestion) -> bool:
        if super().is_damaged(db, question) or self._lacks_its_census(db, question):
            return True
        return not question.sample and CENSUSES.is_damaged(db, question.ship_census)

    def agree(self, db: Connection, other: Connection, question: FatesQuestion) -> bool:
        """Another version may tell growth from an explosion otherwise, but no more than that."""
        if self.runs.row(db, question).version == self.runs.row(other, question).version:
            return super().agree(db, other, question)
        ours, theirs = (plane.get(each, question) for each in (db, other))
        return ours == replace(theirs, causes=ours.causes, unsettled_starts=ours.unsettled_starts)

    def _lacks_its_census(self, db: Connection, question: FatesQuestion) -> bool:
        """The census of spaceships is begun with exact fates, and is complete when they are."""
        row = self.runs.row(db, question)
        if not row or question.sample or row.lingering:
            return False
        ships = censuses.RUNS.row(db, question.ship_census)
        return not ships or (row.complete and ships.digest is None)

    def clear(self, db: Connection, question: FatesQuestion, damaged: bool) -> dict[str, Any]:
        ships = question.ship_census
        if not question.sample and (damaged or not censuses.RUNS.begun(db, ships).complete):
            censuses.RUNS.begin(db, ships, "", **CENSUSES.clear(db, ships, damaged))
        return plane.clear(db, question)

    def save(self, db: Connection, question: FatesQuestion, found: list[AshCounts]) -> None:
        total = AshCounts()
        for some in found:
            total.add(some)
        left = Columns.from_rows(total.objects.keys() | total.wholes)
        origins.save(db, left, Origin.SAMPLE if question.sample else Origin.START)
        plane.add(db, question, total)
        if not question.sample:
            self._carry_on_the_census(db, question)

    def _carry_on_the_census(self, db: Connection, question: FatesQuestion) -> None:
        row, ships = self.runs.row(db, question), question.ship_census
        if not censuses.RUNS.row(db, ships) or censuses.RUNS.begun(db, ships).complete:
            return
        if row.lingering:
            censuses.RUNS.forget(db, ships)
        elif row.starts < question.boards:
            censuses.RUNS.record(db, ships, [], row.progress)
        elif values := CENSUSES.closing_values(db, ships):
            censuses.RUNS.complete(db, ships, **values)

    def closing_values(self, db: Connection, question: FatesQuestion) -> dict[str, Any]:
        return {"complete": True}

    def answer(self, db: Connection, question: FatesQuestion, *_: object) -> PlaneFates:
        return replace(plane.get(db, question), growth_of=growth_of)

    def faults(self, db: Connection, question: FatesQuestion, *_: object) -> Iterator[str]:
        """The longest-lived start and that of the rarest object are run again, as by `identify`."""
        if damage := plane.damage(db, question):
            yield damage
            return
        if self._lacks_its_census(db, question):
            yield f"its census of spaceships is missing; run: {question.command()}"
        if not self.runs.begun(db, question).complete:
            return
        own = plane.get(db, replace(question, commonest=1))
        if (own.unsettled and not own.unsettled_starts) or (own.transients and not own.longest_rle):
            yield "its notable starts are missing"
            return
        if own.longest_transient:
            ash = fate_of(own.longest_rle)[1]
            if not ash or ash.generation != own.longest_transient:
                yield f"its longest-lived start does not settle at {own.longest_transient}"
        for id, rle in own.smallest_starts.items():
            ash = fate_of(rle)[1]
            if not ash or id not in (pattern.id for pattern in ash.objects):
                yield f"the smallest start of {id} does not leave it"


class _Counts:
    """A count is stored only when it is finished."""

    name = "counts"

    def title(self, question: CountQuestion) -> str:
        return str(question)

    def records(self, db: Connection) -> Iterator[CountQuestion | str]:
        return (each if isinstance(each, str) else each.question for each in counts.readable(db))

    def is_answered(self, db: Connection, question: CountQuestion) -> bool:
        count = counts.get(db, question)
        return bool(count and (count.by_population is not None or not question.by_population))

    def begun(self, db: Connection, question: CountQuestion) -> Begun:
        return Begun(complete=self.is_answered(db, question))

    def keep(self, database: Database, work: Work, outcomes: Callable[[], Iterator[Any]]) -> None:
        (count,) = filter(None, outcomes())
        with database.writing() as db:
            counts.save(db, count)

    def answer(self, db: Connection, question: CountQuestion, *_: object) -> Count:
        count = counts.get(db, question)
        assert count
        return count.answering(question)

    def faults(self, db: Connection, question: CountQuestion, *_: object) -> Iterator[str]:
        if (board := self.answer(db, question).densest) is not None:
            grid, scope = question.grid, question.scope
            phases = cycle_through(np.pad(board, int(scope.free)), grid.rule, grid.torus, 2)
            if phases is None or len(phases) != scope.period:
                yield "its densest board is not one of those cycles"

    def differences(
        self, db: Connection, fresh: Connection, question: CountQuestion
    ) -> Iterator[str]:
        return self.answer(db, question).differences(self.answer(fresh, question))

    def merge(self, db: Connection, source: Connection) -> int:
        return sum(counts.save(db, replace(each, imported=True)) for each in counts.listed(source))


class _ObjectCounts(Resumable):
    """A count is one row, so nothing of it can be lost unnoticed."""

    name, runs = "object_counts", counts.OBJECT_RUNS

    def title(self, question: ObjectCount) -> str:
        return str(question)

    def is_answered(self, db: Connection, question: ObjectCount) -> bool:
        return counts.totals_for(db, question) is not None

    def is_damaged(self, db: Connection, question: ObjectCount) -> bool:
        return False

    def clear(self, db: Connection, question: ObjectCount, damaged: bool) -> dict[str, Any]:
        none = [0] * (1 + (question.scope.max_population or 0))
        numbers = counts.values_of(ObjectTotals(dict.fromkeys(counts.KINDS, none)))
        return {"complete": False, **numbers}

    def save(self, db: Connection, question: ObjectCount, found: list[Any]) -> None:
        numbers = self._own(db, question).numbers
        for n, kind in enumerate(counts.KINDS):
            numbers[kind] = np.sum([numbers[kind], *(each[n] for each in found)], axis=0).tolist()
        self.runs.update(db, question, **counts.values_of(ObjectTotals(numbers)))

    def closing_values(self, db: Connection, question: ObjectCount) -> dict[str, Any]:
        return {"complete": True}

    def answer(self, db: Connection, question: ObjectCount, *_: object) -> ObjectTotals | None:
        return counts.totals_for(db, question)

    def faults(self, db: Connection, question: ObjectCount, *_: object) -> Iterator[str]:
        own, others = self._own(db, question), counts.finished_totals(db, question)
        if self.begun(db, question).complete and not all(map(own.agrees_with, others)):
            yield "another count of that period has other numbers"

    def differences(
        self, db: Connection, fresh: Connection, question: ObjectCount
    ) -> Iterator[str]:
        if not self._own(db, question).agrees_with(self._own(fresh, question)):
            yield "a new count gives other numbers"

    def merge(self, db: Connection, source: Connection) -> int:
        added = 0
        for question, row in self.runs.listed(source, complete=True):
            theirs = counts.totals_in(row)
            if not all(map(theirs.agrees_with, counts.finished_totals(db, question))):
                raise _disagreement(question)
            if not self.is_answered(db, question):
                self.runs.begin(db, question, "", complete=False, **counts.values_of(theirs))
                self.runs.complete(db, question, complete=True, imported=True)
                added += 1
        return added

    def _own(self, db: Connection, question: ObjectCount) -> ObjectTotals:
        return counts.totals_in(self.runs.row(db, question))


CENSUSES, _GRID_FATES, _PLANE_FATES = _Censuses(), _GridFates(), _PlaneFates()
_COUNTS, _OBJECT_COUNTS = _Counts(), _ObjectCounts()

RESULTS: tuple[Results, ...] = CENSUSES, _GRID_FATES, _PLANE_FATES, _COUNTS, _OBJECT_COUNTS
"""Every kind of result. The censuses come first, since the others rest on their patterns."""


def results_for(question: Question) -> Results:
    match question:
        case FatesQuestion(place=place):
            return _PLANE_FATES if isinstance(place, Box) else _GRID_FATES
        case CountQuestion():
            return _COUNTS
        case ObjectCount():
            return _OBJECT_COUNTS
    return CENSUSES
