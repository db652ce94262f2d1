"""Adding to a catalogue: a pattern from elsewhere, another catalogue, or a census file."""

import operator
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
from more_itertools import chunked
from sqlalchemy import Connection

import lifecat

from ..errors import BadInputError, IncompleteError, StoreError, quoted
from ..formats.census import census_head, ids_in, is_census, read_census
from ..life.board import Board, generations
from ..life.grid import MAX_SIDE, Grid, Topology
from ..patterns.columns import Columns
from ..patterns.ids import decode, prefix_of
from ..patterns.pattern import Origin, Pattern
from ..patterns.reached import MAX_VOLUME
from ..patterns.reduce import patterns_in
from ..questions.filter import Filter, filter_of
from ..questions.scope import Census, Question
from ..search.advice import coverage_in
from ..search.results import RESULTS
from ..store import censuses, origins, patterns
from ..store.database import Database
from .identify import Identification, Outcome, lookup
from .verify import Checked, Inspection, faults_in, record_faults, scratch


@dataclass(frozen=True)
class Added:
    """A pattern that `add` has stored, and whether the catalogue lacked it."""

    pattern: Pattern
    new: bool


def patterns_to_add(found: Identification, name: str) -> list[Pattern]:
    """A cycle or a spaceship is stored whole. So is whatever a start on a grid settles into."""
    if found.pattern and (found.grid or found.transient == 0):
        return [found.pattern]
    if found.ash and found.ash.objects:
        return list(found.ash.objects)
    why = {Outcome.DIED_OUT: "dies out", Outcome.SETTLED: "is too large to describe"}.get(
        found.outcome, f"has not settled after {found.generations:,} generations"
    )
    why = "keeps growing" if found.growth else why
    raise BadInputError(f"{name} {why}, so nothing was added; lifecat identify tells more")


def add(database: Database, found: list[Pattern]) -> list[Added]:
    with database.writing() as db:
        added = [Added(p, not patterns.has(db, p)) for p in dict.fromkeys(found)]
        origins.save(db, Columns.of(each.pattern for each in added), Origin.ADD)
    return added


_BATCH = 20_000


def write_census(db: Connection, where: Filter, out: BinaryIO) -> int:
    period = int(where.period.low) if where.period else None
    question = where.census_place and Question(where.census_place, where.scope(period)).standard()
    if question and where.place:  # A symmetry has several spellings there.
        where = replace(where, symmetry=question.scope.symmetry)
    if not question or filter_of(question).terms() != where.terms():
        raise BadInputError(
            "a census is of `rows` and `cols`, or of the plane's `free` and `single` patterns, "
            "and of only such a scope as populate takes"
        )
    if not (coverage := coverage_in(db, where)).complete:
        raise IncompleteError(str(coverage))
    count, digest = patterns.digest(db, where)
    census = Census(question.place, question.scope, 1.0, count, digest)
    out.write(census_head(census, lifecat.__version__).encode())
    for some in chunked(patterns.ids(db, where), _BATCH):
        out.write("".join(f"{id}\n" for id in some).encode())
    return count


def load_census(path: Path, into: Database, checked: Checked) -> None:
    """Fill an empty catalogue from a file, or refuse the file whole."""
    try:
        census = read_census(path)
        total = census.patterns or 0
        with into.writing() as db:
            for done, some in enumerate(chunked(ids_in(path), _BATCH)):
                checked(done * _BATCH, total)
                for found in _patterns(some, census.question, total):
                    patterns.save(db, found)
            if censuses.digest_fault(db, census):
                raise BadInputError("its ids are out of order, or some are there twice")
            censuses.adopt(db, census)
    except BadInputError as error:
        raise BadInputError(
            f"{quoted(path)} is no sound census, so nothing was merged: {error}"
        ) from None


def _patterns(ids: list[str], question: Question, total: int) -> Iterator[Columns]:
    """Each id draws a board, which must recur as the id says and lead back to it."""
    grid, alike = question.grid, defaultdict[tuple[int, ...], dict[str, Board]](dict)
    for id in ids:
        board, topology = decode(id)
        period = prefix.period if (prefix := prefix_of(id)) else 0
        if max(board.shape) > (grid.cols or MAX_SIDE) or not (
            board.any() and 0 < period * board.size <= MAX_VOLUME
        ):
            raise _foreign(id)
        if topology is Topology.PLANE and not question.scope.spaceships:
            board = np.pad(board, min(period - 1, grid.cols or MAX_SIDE))  # for its other phases
        board = board.T if len(board) > board.shape[1] else board
        alike[period, *board.shape][id] = board
    for (period, rows, cols), boards in alike.items():
        stack = np.array(list(boards.values()))
        if question.scope.spaceships:
            found = Columns.of(lookup(id, rule=grid.rule) for id in boards)
        else:
            frame = Grid(rows, cols, grid.topology, grid.rule)
            _check_periods(list(boards), stack, period, frame)
            found = patterns_in((stack, np.full(len(stack), period)), frame, to_come=total)
        for id, true_id, chosen in zip(boards, found["id"], question.chooses(found), strict=True):
            if id != true_id or not chosen:
                raise _foreign(id)
        yield found


def _check_periods(ids: list[str], first: Board, period: int, grid: Grid) -> None:
    for time, later in enumerate(
        islice(generations(first, grid.rule, grid.torus), 1, period + 1), 1
    ):
        if (wrong := (later == first).all(axis=(1, 2)) != (time == period)).any():
            raise _foreign(ids[int(np.argmax(wrong))])


def _foreign(id: str) -> BadInputError:
    return BadInputError(f"{quoted(id)} is not the id of one of its patterns")


@dataclass(frozen=True)
class Merged:
    """How many patterns, complete censuses, finished fates and counts a merge added."""

    patterns: int
    censuses: int
    fates: int = 0
    counts: int = 0
    plane_fates: int = 0
    object_counts: int = 0
    spared: tuple[Question, ...] = field(default=(), compare=False)  # what was not searched again

    def __add__(self, other: "Merged") -> "Merged":
        return Merged(*map(operator.add, vars(self).values(), vars(other).values()))


def merge(database: Database, other: Database, how: Inspection, published: bool = False) -> Merged:
    """`other` may also stand for a census file, whose patterns are worked out and need no check.

    What is `published` came with the very code that would check it, so only its digests are.
    """
    database.exists()  # whatever is wrong with the target is said before the long check
    database.check_writable()
    with scratch() as loaded:
        taken, faults = other, faults_in
        if (path := other.location.path) and path.is_file() and is_census(path):
            load_census(path, loaded, how.checked)
            taken, faults = loaded, record_faults
        with taken.reading() as source:
            if not published and (fault := next(faults(source, how), None)):
                raise StoreError(
                    f"{other.location} fails its check, so nothing was merged: {fault}"
                )
            with database.writing() as db:
                return _add(db, source, tuple(how.spared))


def _add(db: Connection, source: Connection, spared: tuple[Question, ...]) -> Merged:
    before = patterns.count(db, Filter())
    for rows in chunked(patterns.storable(db, patterns.rows(source, Filter())), _BATCH):
        censuses.save(db, Columns.from_rows(rows))
    origins.copy(source, db)
    answers = {results.name: results.merge(db, source) for results in RESULTS}
    return Merged(patterns.count(db, Filter()) - before, spared=spared, **answers)
