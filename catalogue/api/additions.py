"""Adding to a catalogue: a pattern from elsewhere, another catalogue, or a census file."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from more_itertools import chunked
from sqlalchemy import Connection

import lifecat

from ..errors import BadInputError, StoreError, quoted
from ..formats.census import census_head, ids_in, is_census, read_census
from ..life.grid import MAX_SIDE, Grid
from ..life.symmetry import TRANSPOSE, oriented
from ..patterns.columns import Columns
from ..patterns.ids import boards_of, digits_in, prefix_of
from ..patterns.pattern import Origin, Pattern
from ..patterns.reached import MAX_VOLUME
from ..patterns.reduce import have_period, patterns_in
from ..questions.filter import Filter, filter_of
from ..questions.scope import Census, Question
from ..search import published
from ..search.advice import check_proved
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
    check_proved(db, where)
    count, digest = patterns.digest(db, where)
    census = Census(question.place, question.scope, 1.0, count, digest)
    out.write(census_head(census, lifecat.__version__).encode())
    for some in chunked(patterns.ids(db, where), _BATCH):
        out.write("".join(f"{id}\n" for id in some).encode())
    return count


def load_census(path: Path, db: Connection, checked: Checked) -> tuple[Census, int]:
    """Save the patterns that a file's ids stand for: its census, and how many are new."""
    census = read_census(path)
    total, added = census.patterns or 0, 0
    for done, some in enumerate(chunked(ids_in(path), _BATCH)):
        checked(done * _BATCH, total)
        added += censuses.save(db, Columns.joined(list(_patterns(some, census.question, total))))
    return census, added


def _patterns(ids: list[str], question: Question, total: int) -> Iterator[Columns]:
    """Each id draws a board, which must recur as the id says and lead back to it."""
    grid, alike = question.grid, defaultdict[tuple[str, int, int], dict[str, str]](dict)
    for id in ids:
        rows, cols, digits = digits_in(id)
        alike[id.partition("_")[0], rows, cols][id] = digits
    for (_, rows, cols), some in alike.items():
        first, longest = next(iter(some)), grid.cols or MAX_SIDE
        period = prefix.period if (prefix := prefix_of(first)) else 0
        if max(rows, cols) > longest or not 0 < period * rows * cols <= MAX_VOLUME:
            raise _foreign(first)
        if question.scope.spaceships:
            found = Columns.of(lookup(id, rule=grid.rule) for id in some)
        else:
            # An apgcode draws one phase, and the others need room around it.
            room = min(period - 1, longest) if prefix and not (prefix.walled or grid.torus) else 0
            boards = boards_of(list(some.values()), rows, cols)
            lying = oriented(boards, TRANSPOSE) if rows > cols else boards
            boards = np.pad(lying, [(0, 0), (room, room), (room, room)])
            frame = Grid(boards.shape[1], boards.shape[2], grid.topology, grid.rule)
            if not (recur := have_period(boards, period, frame)).all():
                raise _foreign(list(some)[recur.argmin()])
            found = patterns_in((boards, np.full(len(boards), period)), frame, to_come=total)
        for id, true_id, chosen in zip(some, found["id"], question.chooses(found), strict=True):
            if id != true_id or not chosen:
                raise _foreign(id)
        yield found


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


def merge(database: Database, other: Database, how: Inspection) -> Merged:
    """`other` may also stand for a census file, whose patterns are worked out and need no check.

    A published file came with the very code that would check it, so only its digests are checked.
    """
    database.exists()  # Whatever is wrong with the target is said before the long check.
    database.check_writable()
    path = other.location.path
    trusted = path is not None and published.includes(path)
    if not (path and path.is_file() and is_census(path)):
        with other.reading() as source:
            if not trusted:
                _refuse(other, faults_in(source, how))
            return _add(database, source, how)
    if trusted:
        with database.writing() as db:
            census, added = load_census(path, db, how.checked)
            return Merged(added, censuses.merge(db, [census], Filter.of(census.question.world)))
    with scratch() as loaded, loaded.writing() as source:
        try:
            census, _ = load_census(path, source, how.checked)
            if censuses.digest_fault(source, census):
                raise BadInputError("its ids are out of order, or some are there twice")
        except BadInputError as error:
            raise BadInputError(
                f"{quoted(path)} is no sound census, so nothing was merged: {error}"
            ) from None
        censuses.adopt(source, census)
        _refuse(other, record_faults(source, how))
        return _add(database, source, how)


def _refuse(other: Database, faults: Iterator[str]) -> None:
    if fault := next(faults, None):
        raise StoreError(f"{other.location} fails its check, so nothing was merged: {fault}")


def _add(database: Database, source: Connection, how: Inspection) -> Merged:
    with database.writing() as db:
        batches = chunked(patterns.storable(db, patterns.rows(source, Filter())), _BATCH)
        added = sum(censuses.save(db, Columns.from_rows(rows)) for rows in batches)
        origins.copy(source, db)
        answers = {results.name: results.merge(db, source) for results in RESULTS}
        return Merged(added, spared=tuple(how.spared), **answers)


def total_of(merges: list[Merged]) -> Merged:
    numbers = [each.name for each in fields(Merged) if each.type is int]
    sums: dict[str, Any] = {name: sum(getattr(x, name) for x in merges) for name in numbers}
    return Merged(**sums)
