"""The fates of grids, finished or not.

Each board is counted once by its end and once by its transient, so a lost row shows.
"""

import math
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Row, Table, delete, exists, func, insert, select, update

from ..census.fates import Fates, FatesQuestion, Longest, Totals
from ..census.spans import Begun, Span, spans_in, spans_text
from ..errors import StoreError
from ..life.grid import Grid, World, whole_number
from ..life.run_lengths import rle_of, setting_on
from ..patterns.pattern import Basin, Pattern
from .faults import making_sense
from .schema import BASINS, FATES, PATTERNS, TRANSIENTS

EXCERPT = "excerpt"
"""The mark, in a connection's `info`, of a copy that is meant to hold only some patterns."""

_TABLES = (FATES, BASINS, TRANSIENTS)


def key_of(question: FatesQuestion) -> dict[str, Any]:
    return question.standard().grid.record() | {
        "sample": question.sample or 0,
        "seed": question.seed,
    }


def readable(db: Connection, **key: Any) -> Iterator[tuple[FatesQuestion, bool] | str]:
    """Each question and whether it is finished, or a line if its record makes no sense."""
    for row in db.execute(select(FATES).filter_by(**key).order_by(*FATES.primary_key)).all():
        try:
            yield _question(row), row.complete
        except StoreError as error:
            yield str(error.__cause__)


def finished(db: Connection, **key: Any) -> list[FatesQuestion]:
    """The questions that have sound answers."""
    rows = db.execute(select(FATES).filter_by(complete=True, **key).order_by(*FATES.primary_key))
    return [question for question in map(_question, rows.all()) if not is_damaged(db, question)]


def best(db: Connection, world: World, **size: int) -> dict[Grid, FatesQuestion]:
    """For each lying grid that has fates: the exact ones, or else its largest sample."""
    questions = finished(db, rule=str(world.rule), topology=str(world.topology), **size)
    return {q.grid: q for q in sorted(questions, key=lambda q: (q.grid, q.sample or math.inf))}


def is_damaged(db: Connection, question: FatesQuestion) -> bool:
    if not (row := _row(db, question)):
        return False
    ended, timed = (
        db.scalar(select(func.sum(table.c.boards)).filter_by(**key_of(question))) or 0
        for table in (BASINS, TRANSIENTS)
    )
    if ended + row.die_out != timed or (row.complete and timed != question.boards):
        return True
    # The patterns of exact fates belong to the census, which notices their loss and repairs it.
    return bool(question.sample) and not db.info.get(EXCERPT) and _lacks_a_pattern(db, question)


def _lacks_a_pattern(db: Connection, question: FatesQuestion) -> bool:
    stored = exists().where(*(column == BASINS.c[column.name] for column in PATTERNS.primary_key))
    orphans = select(BASINS.c.id).filter_by(**key_of(question)).where(~stored)
    return db.execute(orphans.limit(1)).first() is not None


def begun(db: Connection, question: FatesQuestion) -> Begun:
    row = _row(db, question)
    return (
        Begun(row.version, spans_in(row.finished), row.progress, row.complete) if row else Begun()
    )


def begin(db: Connection, question: FatesQuestion, version: str, again: bool = False) -> None:
    """Record fates as begun. Those left unfinished by another version start again."""
    row = _row(db, question)
    if again or not row or (row.version != version and not row.complete):
        _forget(db, question)
        values = {
            "version": version,
            "finished": "",
            "progress": 0,
            "die_out": 0,
            "gardens_of_eden": 0 if question.has_gardens else None,
        }
        values |= {"complete": False, "imported": False, **_columns_of(Longest())}
        db.execute(insert(FATES).values(**key_of(question), **values))


def record(
    db: Connection, question: FatesQuestion, finished: list[Span], progress: float, totals: Totals
) -> None:
    """Add the totals of units that have not been counted before."""
    row, key = _row(db, question), key_of(question)
    basins = (
        {"period": p.period, "population": p.population, "id": p.id, "boards": boards}
        for p, boards in totals.basins.items()
    )
    _add(db, BASINS, [key | basin for basin in basins])
    _add(
        db, TRANSIENTS, [key | {"transient": t, "boards": n} for t, n in totals.transients.items()]
    )
    values = {"finished": spans_text(finished), "progress": progress}
    values |= {
        "die_out": row.die_out + totals.die_out,
        "gardens_of_eden": row.gardens_of_eden + totals.gardens if question.has_gardens else None,
    }
    values |= _columns_of(_longest(row).joined(totals.longest))
    db.execute(update(FATES).filter_by(**key).values(values))


def complete(db: Connection, question: FatesQuestion) -> None:
    db.execute(
        update(FATES).filter_by(**key_of(question)).values(complete=True, progress=1, finished="")
    )


def get(db: Connection, question: FatesQuestion, commonest: int | None = None) -> Fates:
    """Finished fates, with the grid the way round that it is asked, and so many basins at most."""
    row, key, grid = _row(db, question), key_of(question), question.grid
    by_period = select(BASINS.c.period, func.sum(BASINS.c.boards), func.count()).filter_by(**key)
    periods = db.execute(by_period.group_by("period").order_by("period")).all()
    basins = select(BASINS.c.id, BASINS.c.boards).filter_by(**key).limit(commonest)
    basins = basins.order_by(BASINS.c.boards.desc(), *BASINS.primary_key)
    times = (
        select(TRANSIENTS.c.transient, TRANSIENTS.c.boards).filter_by(**key).order_by("transient")
    )
    board = _longest(row).lying if grid.rows <= grid.cols else _longest(row).standing
    cells = (board << -grid.cells % 8).to_bytes((grid.cells + 7) // 8)
    return Fates(
        grid,
        die_out=row.die_out,
        ends={period: int(boards) for period, boards, _ in periods},
        basins=dict(iter(db.execute(basins.execution_options(yield_per=10_000)))),
        transients=dict(db.execute(times).all()),
        longest_rle=rle_of(
            cells, grid.rows, grid.cols, setting_on(grid.rule, grid.rows, grid.cols, grid.torus)
        ),
        gardens_of_eden=row.gardens_of_eden,
        sample=question.sample,
        seed=question.seed if question.sample else None,
        imported=row.imported,
        patterns=sum(patterns for *_, patterns in periods),
    )


def basins_of(
    db: Connection, pattern: Pattern, questions: Iterable[FatesQuestion]
) -> Iterator[Basin]:
    """Its basin on each of these grids where it has one."""
    for question in questions:
        own = {"period": pattern.period, "population": pattern.population, "id": pattern.id}
        if boards := db.scalar(select(BASINS.c.boards).filter_by(**key_of(question), **own)):
            yield Basin(question.grid, boards, question.sample)


def copy(source: Connection, db: Connection, question: FatesQuestion, **changes: object) -> None:
    """Put another catalogue's fates in the place of ours."""
    _forget(db, question)
    for table in _TABLES:
        rows = source.execute(select(table).filter_by(**key_of(question))).mappings()
        for batch in rows.partitions(10_000):
            db.execute(
                insert(table), [{**row, **(changes if table is FATES else {})} for row in batch]
            )


def _forget(db: Connection, question: FatesQuestion) -> None:
    for table in _TABLES:
        db.execute(delete(table).filter_by(**key_of(question)))


def _add(db: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        new = import_module(f"sqlalchemy.dialects.{db.dialect.name}").insert(table)
        more = {"boards": table.c.boards + new.excluded.boards}
        db.execute(new.on_conflict_do_update(index_elements=table.primary_key, set_=more), rows)


def _row(db: Connection, question: FatesQuestion) -> Any:
    row = db.execute(select(FATES).filter_by(**key_of(question))).first()
    if row:
        _question(row)  # which checks that it makes sense
    return row


def _question(row: Row[Any]) -> FatesQuestion:
    with making_sense("fates", row):
        grid = Grid(row.rows, row.cols, row.topology, row.rule)
        sample, seed = (whole_number(name, getattr(row, name), 0) for name in ("sample", "seed"))
        question = FatesQuestion(grid, sample=sample or None, seed=seed)
        question.check_reach()
        spans_in(row.finished)
        _, *boards = _longest(row)
        gardens = row.gardens_of_eden if question.has_gardens else 0
        if min(row.die_out, gardens, row.progress, *boards) < 0 or max(boards) >> grid.cells:
            raise ValueError("a count or a board is out of range")
        if any(getattr(row, name) != value for name, value in key_of(question).items()):
            raise ValueError("it is not in its standard form")
        return question


def _longest(row: Any) -> Longest:
    return Longest(
        int(row.longest_transient), int(row.longest_lying, 16), int(row.longest_standing, 16)
    )


def _columns_of(longest: Longest) -> dict[str, Any]:
    return {
        "longest_transient": longest.transient,
        "longest_lying": f"{longest.lying:x}",
        "longest_standing": f"{longest.standing:x}",
    }
