"""Saving and finding patterns."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Select, func, select

from ..life.errors import StoreError, quoted
from ..life.filter import Filter, Order
from ..life.grid import Topology
from ..life.pattern import Displacement, Kind, Pattern
from ..life.tally import Tally
from ..life.walls import Footprint
from .conditions import COLUMNS, condition
from .schema import PatternRow

Row = tuple[Any, ...]
"""A pattern as stored: the values of the columns, in order."""

NAMES = tuple(COLUMNS.keys())

_KEY = list(PatternRow.__table__.primary_key)
_TOPOLOGIES = {str(topology): topology for topology in Topology}
_KINDS = {str(kind): kind for kind in Kind}
_BATCH, _ROWS_AT_ONCE = 2000, 200


def row_of(p: Pattern) -> Row:
    return (
        *(p.rule, p.topology.value, p.period, p.population, p.id),
        *(p.height, p.width, p.walls, p.group, p.images, p.cells),
        *(p.greatest_population, p.heat, p.volatility, p.mod, p.kind.value, p.symmetry, p.name),
        *(p.displacement or (None, None, None)),
    )


def pattern_in(row: Row) -> Pattern:
    rule, topology, period, population, id, height, width, walls, group, images, cells = row[:11]
    greatest, heat, volatility, mod, kind, _, name, *moves = row[11:]
    if topology not in _TOPOLOGIES or kind not in _KINDS:
        raise StoreError(f"the stored pattern {quoted(id)} is damaged; run: lifecat verify")
    return Pattern(
        *(id, rule, _TOPOLOGIES[topology], period, height, width, population, cells, walls, group),
        *(images, greatest, heat, volatility, mod, _KINDS[kind]),
        displacement=Displacement(*moves) if moves[-1] else None,
        name=name,
    )


def save(db: Connection, patterns: Iterable[Pattern]) -> None:
    """Add those that are new.

    Rows go straight to the driver, which is several times faster. It takes the GIL again for each
    statement, so a statement carries many rows.
    """
    rows = sorted(map(row_of, patterns), key=itemgetter(slice(len(_KEY))))
    marks = f"({', '.join(['?' if db.dialect.name == 'sqlite' else '%s'] * len(NAMES))})"
    whole = len(rows) - len(rows) % _ROWS_AT_ONCE
    for some, count in ((rows[:whole], _ROWS_AT_ONCE), (rows[whole:], 1)):
        values = ", ".join([marks] * count)
        sql = f"INSERT INTO patterns ({', '.join(NAMES)}) VALUES {values} ON CONFLICT DO NOTHING"
        if groups := [tuple(chain(*some[n : n + count])) for n in range(0, len(some), count)]:
            db.exec_driver_sql(sql, groups)


def rows(
    db: Connection, where: Filter, order: Order = (), limit: int | None = None
) -> Iterator[Row]:
    keys = [(COLUMNS[key].desc() if down else COLUMNS[key].asc()) for key, down in order]
    keys = [
        k.nulls_last() if COLUMNS[key].nullable else k
        for k, (key, _) in zip(keys, order, strict=True)
    ]
    return streamed(
        db, select(*COLUMNS).where(condition(where)).order_by(*keys, *_KEY).limit(limit)
    )


def find(
    db: Connection, where: Filter, order: Order = (), limit: int | None = None
) -> Iterator[Pattern]:
    """The patterns that pass, in constant memory. Ties go by period, population and id."""
    return map(pattern_in, rows(db, where, order, limit))


def get(db: Connection, where: Filter, id: str) -> Pattern | None:
    row = db.execute(select(*COLUMNS).where(condition(where), COLUMNS.id == id)).first()
    return pattern_in(tuple(row)) if row else None


def has(db: Connection, pattern: Pattern) -> bool:
    key = zip(_KEY, row_of(pattern), strict=False)
    return (
        db.execute(select(COLUMNS.id).where(*(c == value for c, value in key))).first() is not None
    )


def count(db: Connection, where: Filter) -> int:
    return db.execute(select(func.count(COLUMNS.id)).where(condition(where))).scalar_one()


def digest(db: Connection, where: Filter) -> tuple[int, str]:
    """How many patterns pass, and the SHA-256 of their ids, a line each, in the default order."""
    total, hashed = 0, hashlib.sha256()
    for (id,) in streamed(db, select(COLUMNS.id).where(condition(where)).order_by(*_KEY)):
        total += 1
        hashed.update(f"{id}\n".encode())
    return total, hashed.hexdigest()


def tally(db: Connection, where: Filter) -> Tally:
    """The counts on the filter's grid, derived from where each stored pattern can stand."""
    grid = where.grid
    assert grid
    shape = [COLUMNS[key] for key in ("height", "width", "walls", "symmetry_group", "images")]
    groups = select(COLUMNS.period, func.count(), *shape).where(condition(where))
    cycles, patterns, free = (
        Counter({1: int(where.admits_empty_board())}),
        Counter[int](),
        Counter[int](),
    )
    for period, number, *values in db.execute(groups.group_by(COLUMNS.period, *shape)):
        footprint = Footprint(*values)
        each = (
            footprint.images
            if grid.torus
            else footprint.cycles_on(grid.rows, grid.cols, where.symmetry)
        )
        cycles[period] += number * each
        patterns[period] += number
        free[period] += number * (not footprint.walls)
    return Tally(
        grid, _by_period(cycles), _by_period(patterns), None if grid.torus else _by_period(free)
    )


def _by_period(counts: Counter[int]) -> dict[int, int]:
    return dict(sorted((+counts).items()))


def streamed(db: Connection, query: Select[Any]) -> Iterator[Row]:
    result = db.execute(query.execution_options(yield_per=_BATCH))
    try:
        for batch in result.partitions():
            yield from map(tuple, batch)
    finally:
        if not db.closed:  # an interrupted stream can outlive its connection
            result.close()
