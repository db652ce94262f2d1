"""Saving and finding patterns."""

import hashlib
from collections import Counter, namedtuple
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any

from more_itertools import chunked
from sqlalchemy import Connection, Select, and_, func, select

from ..census.fates import FatesQuestion
from ..census.filter import Filter, Order
from ..census.scope import FULL_CELLS
from ..census.tally import Tally
from ..errors import BadInputError, IncompleteError, StoreError, quoted
from ..life.grid import Topology
from ..life.rule import Rule
from ..life.settle import Displacement
from ..life.symmetry import FAMILY
from ..life.walls import Footprint, placements
from ..patterns.pattern import Basin, Kind, Pattern
from . import fates
from .conditions import COLUMNS, condition
from .schema import BASINS, PATTERNS

Row = namedtuple("Row", COLUMNS.keys())  # type: ignore[misc]
"""A pattern as stored."""

_KEY = list(PATTERNS.primary_key)
_TOPOLOGIES = {str(topology): topology for topology in Topology}
_KINDS = {str(kind): kind for kind in Kind}
_BATCH, _ROWS_AT_ONCE = 2000, 200


def row_of(p: Pattern) -> Any:
    moves = p.displacement
    return Row(  # type: ignore[call-arg]
        rule=str(p.rule),
        topology=p.topology.value,
        period=p.period,
        population=p.population,
        id=p.id,
        height=p.height,
        width=p.width,
        walls=p.walls,
        symmetry_group=p.group,
        images=p.images,
        cells=p.cells,
        greatest_population=p.greatest_population,
        heat=p.heat,
        volatility=p.volatility,
        mod=p.mod,
        kind=p.kind.value,
        symmetry=p.symmetry,
        name=p.name,
        moves_rows=moves and moves.rows,
        moves_cols=moves and moves.cols,
        moves_generations=moves and moves.generations,
    )


def pattern_in(row: Any, basin: Basin | None = None) -> Pattern:
    if not _is_legible(row):
        raise _damaged(f"the stored pattern {quoted(row.id)}")
    moves = row.moves_rows, row.moves_cols, row.moves_generations
    return Pattern(
        id=row.id,
        rule=Rule(row.rule),
        topology=_TOPOLOGIES[row.topology],
        period=row.period,
        height=row.height,
        width=row.width,
        population=row.population,
        cells=row.cells,
        walls=row.walls,
        group=row.symmetry_group,
        images=row.images,
        greatest_population=row.greatest_population,
        heat=row.heat,
        volatility=row.volatility,
        mod=row.mod,
        kind=_KINDS[row.kind],
        displacement=Displacement(*moves) if row.moves_generations else None,
        name=row.name,
        basin=basin,
    )


def _is_legible(row: Any) -> bool:
    """Whether a row can be drawn and listed. Only `verify` can tell whether it is right."""
    return (
        _have_their_types(tuple(map(type, row)))
        and (row.topology in _TOPOLOGIES and row.kind in _KINDS and row.symmetry_group in FAMILY)
        and min(row.period, row.height, row.width, row.mod) > 0
        and len(row.cells) == (row.height * row.width + 7) // 8
        and any(row.cells)
        and (row.moves_rows is None) == (row.moves_cols is None) == (row.moves_generations is None)
    )


@cache
def _have_their_types(types: tuple[type, ...]) -> bool:
    return all(
        kind is column.type.python_type or (column.nullable and kind is type(None))
        for kind, column in zip(types, COLUMNS, strict=False)
    )


def _damaged(what: str) -> StoreError:
    return StoreError(f"{what} is damaged; run: lifecat verify")


def remove(db: Connection, row: Any) -> None:
    db.execute(PATTERNS.delete().filter_by(**{c.name: getattr(row, c.name) for c in _KEY}))


def save(db: Connection, patterns: Iterable[Pattern]) -> int:
    """Add those that are new: how many. `censuses.save` also keeps the censuses' counts.

    Rows go straight to the driver, which is several times faster. It takes the GIL again for each
    statement, so a statement carries many rows.
    """
    rows = sorted(map(row_of, patterns), key=attrgetter(*(column.name for column in _KEY)))
    marks = f"({', '.join(['?' if db.dialect.name == 'sqlite' else '%s'] * len(Row._fields))})"
    insert = f"INSERT INTO patterns ({', '.join(Row._fields)}) VALUES {{}} ON CONFLICT DO NOTHING"
    return sum(
        db.exec_driver_sql(
            insert.format(", ".join([marks] * len(some))), tuple(chain(*some))
        ).rowcount
        for some in chunked(rows, _ROWS_AT_ONCE)
    )


def rows(
    db: Connection, where: Filter, order: Order = (), limit: int | None = None
) -> Iterator[Any]:
    return map(Row._make, streamed(db, _ordered(select(*COLUMNS), where, order, limit)))


def _ordered(query: Select[Any], where: Filter, order: Order, limit: int | None) -> Select[Any]:
    keys = []
    for key, down in order:
        column = query.selected_columns[key]
        way = column.desc() if down else column.asc()
        keys.append(way.nulls_last() if getattr(column, "nullable", False) else way)
    return query.where(condition(where)).order_by(*keys, *_KEY).limit(limit)


def find(
    db: Connection, where: Filter, order: Order = (), limit: int | None = None
) -> Iterator[Pattern]:
    """The patterns that pass, in constant memory. Ties go by period, population and id.

    If the filter's grid has fates, each comes with its basin there.
    """
    grid, question = where.grid, fates_to_use(db, where, order)
    if not (grid and question):
        return map(pattern_in, rows(db, where, order, limit))
    same = [BASINS.c[name] == value for name, value in fates.key_of(question).items()]
    same += [BASINS.c[name] == COLUMNS[name] for name in ("period", "population", "id")]
    query = select(*COLUMNS, func.coalesce(BASINS.c.boards, 0).label("basin"))
    query = _ordered(query.outerjoin(BASINS, and_(*same)), where, order, limit)
    return (pattern_in(row, Basin(grid, row.basin, question.sample)) for row in streamed(db, query))


def fates_to_use(db: Connection, where: Filter, order: Order) -> FatesQuestion | None:
    """The best fates of the filter's grid. Sorting by basin needs some."""
    question = where.grid and fates.best(db, where.grid.world).get(where.grid.lying())
    if not question and any(key == "basin" for key, _ in order):
        if not where.grid:
            raise BadInputError("a basin belongs to a grid; give `rows` and `cols`")
        wanted = FatesQuestion(where.grid, sample=10**6 if where.grid.cells > 36 else None)
        cure = f"run: {wanted.command()}" if where.grid.cells <= FULL_CELLS else "it is too large"
        raise IncompleteError(f"{where.grid} has no fates to sort by; {cure}")
    return question or None


def get(db: Connection, where: Filter, id: str) -> Pattern | None:
    row = db.execute(select(*COLUMNS).where(condition(where), COLUMNS.id == id)).first()
    return pattern_in(row) if row else None


def has(db: Connection, pattern: Pattern) -> bool:
    key = {column.name: getattr(row_of(pattern), column.name) for column in _KEY}
    return db.execute(select(COLUMNS.id).filter_by(**key)).first() is not None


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
    groups = select(COLUMNS.period, func.count().label("number"), *shape).where(condition(where))
    cycles, patterns, free = (
        Counter({1: int(where.admits_empty_board())}),
        Counter[int](),
        Counter[int](),
    )
    for row in db.execute(groups.group_by(COLUMNS.period, *shape)):
        if not all(type(value) is int for value in row):
            raise _damaged("a stored pattern")
        period, number = row.period, row.number
        footprint = Footprint(row.height, row.width, row.walls, row.symmetry_group, row.images)
        each = (
            footprint.images
            if grid.torus
            else placements(footprint, grid.rows, grid.cols, where.symmetry)
        )
        cycles[period] += number * each
        patterns[period] += number
        free[period] += number * (not footprint.walls)
    return Tally(
        grid, _by_period(cycles), _by_period(patterns), None if grid.torus else _by_period(free)
    )


def _by_period(counts: Counter[int]) -> dict[int, int]:
    return dict(sorted((+counts).items()))


def streamed(db: Connection, query: Any) -> Iterator[Any]:
    result = db.execute(query.execution_options(yield_per=_BATCH))
    try:
        for batch in result.partitions():
            yield from batch
    finally:
        if not db.closed:  # an interrupted stream can outlive its connection
            result.close()
