"""The fates of boxes on the plane, finished or not. Their transients lie with those of grids.

A record holds the number of its starts and of its objects, so a lost row shows.
"""

import math
from collections.abc import Iterator
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Table,
    and_,
    delete,
    exists,
    func,
    insert,
    select,
)

from ..errors import IncompleteError
from ..life.grid import Box, Place, Topology, World, whole_number
from ..patterns.pattern import Frequency, Pattern
from ..questions.fates import (
    AshCounts,
    Cause,
    FatesQuestion,
    LongLived,
    Notable,
    Packed,
    PlaneFates,
    Unsettled,
    most_notable,
)
from . import fates
from .engines import insert_columns
from .schema import OBJECTS, PATTERNS, PLANE_FATES, STARTS, TRANSIENTS

TOTALS = ("starts", "objects", "die_out", "growth", "exploded", "at_limit", "lingering")
_CAUSES = {Cause.GROWTH: "growth", Cause.EXPLODED: "exploded", Cause.LIMIT: "at_limit"}
"""The column that counts each."""

_PARTS = OBJECTS, STARTS, TRANSIENTS
_OF_PATTERN = "period", "population", "id"


def _question_in(row: Row[Any]) -> FatesQuestion:
    sample, seed, *_ = (
        whole_number(name, getattr(row, name), 0) for name in ("sample", "seed", *TOTALS)
    )
    return FatesQuestion(Box(row.rows, row.cols, rule=row.rule), sample=sample or None, seed=seed)


def best_for(db: Connection, box: Box) -> FatesQuestion:
    if question := RUNS.best_for(db, box):
        return question
    wanted = FatesQuestion(box, sample=100_000 if box.cells > 30 else None)
    raise IncompleteError(f"{box.on_the_plane} has no fates to list; run: {wanted.command()}")


def damage(db: Connection, question: FatesQuestion) -> str | None:
    """What shows that rows of a question were lost or added, if anything does."""
    if not (row := RUNS.row(db, question)):
        return None
    key, cause = RUNS.key_of(question), STARTS.c.cause
    ended = cause.is_(None) == STARTS.c.transient.is_not(None), cause.in_(list(Cause))
    conditions: dict[Table, list[Any]] = {
        OBJECTS: [_is_start(OBJECTS.c.start, question.place)],
        STARTS: [_is_start(STARTS.c.start, question.place), *ended],
        TRANSIENTS: [],
    }
    if fault := fates.nonsense(db, key, conditions):
        return fault
    objects, settled = (
        db.scalar(select(func.sum(column)).filter_by(**key)) or 0
        for column in (OBJECTS.c.times, TRANSIENTS.c.boards)
    )
    followed = settled + unsettled_in(row)
    if followed != row.starts or (row.complete and followed != question.boards):
        return "the starts that settle and those that do not are not the starts that were run"
    if objects != row.objects:
        return "the objects do not add up to those that were left"
    stored = exists().where(*(PATTERNS.c[name] == OBJECTS.c[name] for name in _OF_PATTERN))
    stored = stored.where(PATTERNS.c.rule == key["rule"], _on_the_plane())
    orphans = select(OBJECTS.c.id).filter_by(**key).where(~stored)
    if not db.info.get(fates.EXCERPT) and db.execute(orphans.limit(1)).first():
        return "an object that was left is missing"
    return None


def unsettled_in(row: Any) -> int:
    return sum(getattr(row, column) for column in _CAUSES.values())


def _is_start(cells: ColumnElement[bytes], box: Place) -> ColumnElement[bool]:
    """SQLite sorts numbers and text before any bytes."""
    return and_(cells >= b"", func.length(cells) == (box.cells + 7) // 8)


def clear(db: Connection, question: FatesQuestion) -> dict[str, Any]:
    """Delete what a question has counted: the values that its own row starts with."""
    RUNS.clear(db, question)
    return {"complete": False, **dict.fromkeys(TOTALS, 0)}


def add(db: Connection, question: FatesQuestion, counts: AshCounts) -> None:
    """Add the counts of units that have not been counted before."""
    key, lefts = RUNS.key_of(question), list(counts.objects.values())
    sums = "times", "squares", "products"
    columns = {name: [value] * len(lefts) for name, value in key.items()}
    columns |= {name: [getattr(row, name) for row in counts.objects] for name in _OF_PATTERN}
    columns |= {name: [getattr(left, name) for left in lefts] for name in sums}
    columns["start_population"] = [left.smallest.population for left in lefts]
    columns["start"] = [left.smallest.cells for left in lefts]
    smaller = (
        "(excluded.start_population, excluded.start) < (objects.start_population, objects.start)"
    )
    changes = [f"{name} = objects.{name} + excluded.{name}" for name in sums] + [
        f"{name} = CASE WHEN {smaller} THEN excluded.{name} ELSE objects.{name} END"
        for name in ("start_population", "start")
    ]
    insert_columns(db, OBJECTS, columns, "id", f"DO UPDATE SET {', '.join(changes)}")
    fates.add_transients(db, question, counts.transients)
    _keep_notable(db, question, counts.notable)
    RUNS.update(
        db, question, **{name: PLANE_FATES.c[name] + counts.totals[name] for name in TOTALS}
    )


def _keep_notable(db: Connection, question: FatesQuestion, more: list[Notable]) -> None:
    key, before = RUNS.key_of(question), _notable(db, question)
    if (notable := most_notable(before + more)) != before:
        db.execute(delete(STARTS).filter_by(**key))
        rows = [
            {"start": start.cells, "transient": None if cause else -rank, "cause": cause}
            for rank, start, cause in notable
        ]
        db.execute(insert(STARTS), [key | row for row in rows])


def _notable(db: Connection, question: FatesQuestion) -> list[Notable]:
    return most_notable(
        Notable(-(row.transient or 0), Packed.of(row.start), row.cause and Cause(row.cause))
        for row in db.execute(select(STARTS).filter_by(**RUNS.key_of(question)))
    )


def get(db: Connection, question: FatesQuestion) -> PlaneFates:
    """Finished fates. With `commonest`, they have so many of the commonest and of the rarest."""
    row, key, box = RUNS.row(db, question), RUNS.key_of(question), question.place
    kinds, squared = db.execute(
        select(func.count(), func.sum(OBJECTS.c.products)).filter_by(**key)
    ).one()
    ranked = select(OBJECTS).filter_by(**key)
    ranked = ranked.order_by(OBJECTS.c.times.desc(), *OBJECTS.primary_key)
    objects = list(db.execute(ranked.limit(question.commonest)))
    if question.commonest:
        objects += db.execute(ranked.offset(max(kinds - question.commonest, question.commonest)))
    errors = None
    if question.sample:
        errors = {each.id: _error(each, row.objects, int(squared)) for each in objects}
    notable = _notable(db, question)
    longest = tuple(LongLived(n.start.rle(box), -n.rank) for n in notable if not n.cause)
    return PlaneFates(
        **RUNS.common(db, question),
        longest_rle=longest[0].rle if longest else "",
        patterns=kinds,
        objects={each.id: each.times for each in objects},
        smallest_starts={each.id: Packed.of(each.start).rle(box) for each in objects},
        all_objects=row.objects,
        standard_errors=errors,
        causes={cause: getattr(row, column) for cause, column in _CAUSES.items()},
        lingering=row.lingering,
        longest_starts=longest,
        unsettled_starts=tuple(Unsettled(n.start.rle(box), n.cause) for n in notable if n.cause),
    )


def _error(left: Any, objects: int, squared: int) -> float:
    """The standard error of an object's share, as that of a ratio of two sums over the starts.

    Objects come in fours and other groups, so they cannot be taken as independent draws.
    """
    share = left.times / objects
    return (
        math.sqrt(max(left.squares - 2 * share * left.products + share**2 * squared, 0)) / objects
    )


def left_by(question: FatesQuestion) -> ColumnElement[bool]:
    """The condition that joins each pattern to its row among a question's objects."""
    same = [OBJECTS.c[name] == value for name, value in RUNS.key_of(question).items()]
    same += [OBJECTS.c[name] == PATTERNS.c[name] for name in ("rule", *_OF_PATTERN)]
    return and_(*same, _on_the_plane())


def _on_the_plane() -> ColumnElement[bool]:
    """An object is a free pattern or a spaceship. Saying so lets the key of the patterns serve."""
    return PATTERNS.c.topology.in_([str(Topology.BOUNDED), str(Topology.PLANE)])


def frequency_in(row: Any, question: FatesQuestion, record: Any) -> Frequency:
    """From the columns `times` and `start`, and the question's own row."""
    start = Packed.of(row.start)
    rle = start.rle(question.place)
    counts = row.times, record.objects, question.sample
    return Frequency(question.grid, *counts, rle, start.population, record.imported)


def frequencies_of(db: Connection, pattern: Pattern) -> Iterator[Frequency]:
    """How often it is left, from each box whose best fates leave it."""
    own = {name: getattr(pattern, name) for name in _OF_PATTERN}
    for question in RUNS.best(db, World(pattern.rule, Topology.PLANE)).values():
        if row := db.execute(select(OBJECTS).filter_by(**RUNS.key_of(question), **own)).first():
            yield frequency_in(row, question, RUNS.row(db, question))


RUNS = fates.FateRuns(
    "fates", PLANE_FATES, "complete", fates.columns_of, _question_in, _PARTS, damage, get
)
