"""Saving and finding patterns."""

import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import permutations, product
from operator import itemgetter
from typing import Any

from more_itertools import unique_everseen
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    and_,
    bindparam,
    exists,
    false,
    func,
    literal,
    or_,
    select,
    true,
)
from sqlalchemy.exc import DBAPIError

from ..errors import StoreError, quoted
from ..life.grid import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Box,
    Footprint,
    Grid,
    Topology,
    hidden_at,
    offsets,
    placements,
)
from ..life.rule import Rule
from ..life.start import Displacement
from ..life.symmetry import CLASSES, FAMILY, groups_on
from ..patterns.canonical import rotor_of
from ..patterns.columns import Columns, Row, row_of
from ..patterns.details import working_in
from ..patterns.ids import digest_of_ids, prefix_of
from ..patterns.names import names_like
from ..patterns.parts import box_terms
from ..patterns.pattern import Basin, Frequency, Kind, Pattern
from ..questions.coverage import Tally
from ..questions.fates import FatesQuestion
from ..questions.filter import FRACTIONAL, LARGEST, WHOLE, Filter, Order, Range
from . import fates, plane
from .engines import insert_columns
from .location import LONG_ID, TOO_LONG, code_of
from .schema import BASINS, OBJECTS, PATTERNS

# A filter as SQL.


Condition = ColumnElement[bool]
COLUMNS = PATTERNS.c


def condition(where: Filter) -> Condition:
    return and_(true(), *_terms(where))


def _terms(where: Filter) -> Iterator[Condition]:
    for key in ("rule", "kind") if where.box else ("rule", "topology", "kind"):
        if value := getattr(where, key):
            yield COLUMNS[key] == str(value)
    for key in (*WHOLE, *FRACTIONAL):
        if key not in ("height", "width") and (wanted := getattr(where, key)):
            yield _within(COLUMNS[key], wanted)
    if where.height or where.width:
        yield or_(
            _within(COLUMNS.height, where.height) & _within(COLUMNS.width, where.width),
            _within(COLUMNS.width, where.height) & _within(COLUMNS.height, where.width),
        )
    if where.max_population:
        yield COLUMNS.population <= where.max_population
    if where.free is not None:
        yield COLUMNS.topology != str(Topology.TORUS)
        yield COLUMNS.walls == 0 if where.free else COLUMNS.walls != 0
    if where.named or where.name is not None:
        yield COLUMNS.name.is_not(None)
    if where.name is not None:
        yield COLUMNS.name.in_(names_like(where.name)) | func.lower(COLUMNS.name).contains(
            where.name, autoescape=True
        )
    if where.displacement:
        moves = func.abs(COLUMNS.moves_rows), func.abs(COLUMNS.moves_cols)
        yield or_(*((moves[0] == a) & (moves[1] == b) for a, b in permutations(where.displacement)))
    if isinstance(place := where.census_place, Box):
        digit, most = box_terms(place.rows, place.cols)
        yield func.substr(COLUMNS.boxes, digit, 1) <= most
    if isinstance(place, Grid):
        yield _occurs(place, where.symmetry)
    elif where.symmetry and not (isinstance(place, Box) and where.symmetry == "C1"):
        names = [name for name, family in CLASSES.items() if where.symmetry in (name, family)]
        yield COLUMNS.symmetry.in_(names)


def _within(column: ColumnElement[Any], wanted: Range | None) -> Condition:
    if not wanted:
        return true()
    if wanted.low == wanted.high:
        return column == wanted.low
    return column >= wanted.low if wanted.high == math.inf else column.between(*wanted)


@lru_cache(maxsize=256)  # It takes longer to build than a small query takes to run.
def _occurs(grid: Grid, symmetry: str | None) -> Condition:
    short, long = sorted((grid.rows, grid.cols))
    if grid.torus:
        return (COLUMNS.height == short) & (COLUMNS.width == long)
    placements = list(_placements(short, long, symmetry))
    anywhere = [COLUMNS.walls == 0] if symmetry in (None, "C1") else []
    return and_(COLUMNS.height <= short, COLUMNS.width <= long, or_(*anywhere, *placements))


def _placements(short: int, long: int, symmetry: str | None) -> Iterator[Condition]:
    """One condition for each way that a pattern can stand on a bounded grid.

    Whether it has a position depends only on whether the room to spare along each axis is none,
    odd or even, so 0, 1 and 2 stand for all amounts.
    """
    for down, across in dict.fromkeys([(short, long), (long, short)]):
        for group in groups_on(symmetry, down, across):
            ways = []
            for spare in product(range(3), repeat=2):
                hidden = {hidden_at(*at, *spare) for at in offsets(0, *spare, (group,))}
                spills = [(TOP | BOTTOM | LEFT | RIGHT) & ~walls for walls in sorted(hidden)]
                ways.append(
                    _spare(COLUMNS.height, down, spare[0])
                    & _spare(COLUMNS.width, across, spare[1])
                    & or_(false(), *(COLUMNS.walls.bitwise_and(bits) == 0 for bits in spills))
                )
            yield (COLUMNS.symmetry_group.bitwise_and(group) == group) & or_(*ways)


def _spare(extent: ColumnElement[int], size: int, amount: int) -> Condition:
    return (extent < size) & (extent % 2 == (size - amount) % 2) if amount else extent == size


SHORT_ID = 2000
"""Every database holds an id of so many characters. A longer one may still do if it packs well."""

_KEY = list(PATTERNS.primary_key)
_TOPOLOGIES = {str(topology): topology for topology in Topology}
_KINDS = {str(kind): kind for kind in Kind}
_BATCH = 2000
_FOOTPRINT = {
    "height": 2**11,
    "width": 2**11,
    "walls": 2**9,
    "symmetry_group": 2**8,
    "images": 2**24,
}
"""For each of its columns, a bound on the values that a searched grid can hold."""

log = logging.getLogger("lifecat")


def pattern_in(row: Any, basin: Basin | None = None, frequency: Frequency | None = None) -> Pattern:
    if not is_legible(row):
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
        boxes=row.boxes,
        frequency=frequency,
    )


def is_legible(row: Any) -> bool:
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


def save(db: Connection, patterns: Columns) -> int:
    """Add those that are new: how many. `censuses.save` also keeps the censuses' counts."""
    return insert_columns(db, PATTERNS, patterns.lists, order_by="id")


def storable(db: Connection, rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that this database can hold. Each of the others brings a warning."""
    for row in rows:
        try:
            if len(row.id) > SHORT_ID:
                with db.begin_nested() as trial:
                    save(db, Columns.from_rows([row]))
                    trial.rollback()
        except DBAPIError as error:
            if code_of(error) != TOO_LONG:
                raise
            log.warning("%s was left out. This catalogue %s.", quoted(row.id), LONG_ID)
        else:
            yield row


def passing(db: Connection, where: Filter) -> Condition:
    """A filter as SQL.

    Rotors and rule ranges are not stored, so those patterns are chosen here and then named.
    """
    chosen = condition(where)
    if where.box:
        left = exists().where(plane.left_by(plane.best_for(db, where.box)))
        chosen &= left.correlate(PATTERNS)
    if not (where.distinct_rotors or where.works_in):
        return chosen
    query = select(*COLUMNS).where(chosen)
    if where.distinct_rotors:
        moving = (COLUMNS.period > 1) & (COLUMNS.topology != str(Topology.PLANE))
        query = query.where(moving).order_by(COLUMNS.population, COLUMNS.id)
    kept: Iterator[Pattern] = map(pattern_in, map(Row._make, streamed(db, query)))
    if where.works_in:
        kept = working_in(where.works_in, kept)
    if where.distinct_rotors:
        kept = unique_everseen(kept, rotor_of)
    keys: Any = bindparam(
        "kept", [p.rule + p.id for p in kept], expanding=True, literal_execute=True
    )
    return chosen & COLUMNS.rule.concat(COLUMNS.id).in_(keys)


def rows(
    db: Connection, where: Filter, order: Order = (), limit: int | None = None
) -> Iterator[Any]:
    return map(Row._make, streamed(db, _ordered(db, select(*COLUMNS), where, order, limit)))


def _ordered(
    db: Connection, query: Select[Any], where: Filter, order: Order, limit: int | None
) -> Select[Any]:
    keys = []
    for key, down in order:
        column = query.selected_columns[key]
        way = column.desc() if down else column.asc()
        keys.append(way.nulls_last() if getattr(column, "nullable", False) else way)
    return query.where(passing(db, where)).order_by(*keys, *_KEY).limit(limit)


def find(
    db: Connection, where: Filter, order: Order = (), limit: int | None = None
) -> Iterator[Pattern]:
    """The patterns that pass, in constant memory. Ties go by period, population and id.

    If the filter's grid has fates, each comes with its basin there.
    """
    if where.box:
        return _left_on_the_plane(db, where, plane.best_for(db, where.box), order, limit)
    if not (isinstance(grid := where.place, Grid) and (question := fates.RUNS.best_for(db, grid))):
        return map(pattern_in, rows(db, where, order, limit))
    same = [BASINS.c[name] == value for name, value in fates.RUNS.key_of(question).items()]
    same += [BASINS.c[name] == COLUMNS[name] for name in ("period", "population", "id")]
    query = select(*COLUMNS, func.coalesce(BASINS.c.boards, 0).label("basin"))
    query = _ordered(db, query.outerjoin(BASINS, and_(*same)), where, order, limit)
    sample, imported = question.sample, fates.RUNS.row(db, question).imported
    return (
        pattern_in(row, Basin(grid, row.basin, sample, imported)) for row in streamed(db, query)
    )


def _left_on_the_plane(
    db: Connection, where: Filter, question: FatesQuestion, order: Order, limit: int | None
) -> Iterator[Pattern]:
    """Each comes with its frequency. That says how common it is, so `basin` sorts by it too."""
    query = select(*COLUMNS, OBJECTS.c.times, OBJECTS.c.start, OBJECTS.c.times.label("basin"))
    query = _ordered(db, query.join(OBJECTS, plane.left_by(question)), where, order, limit)
    record = plane.RUNS.row(db, question)
    for row in streamed(db, query):
        yield pattern_in(row, frequency=plane.frequency_in(row, question, record))


def get(db: Connection, rule: str, id: str) -> Pattern | None:
    """An id's prefix gives the start of the key."""
    if not (prefix := prefix_of(id)):
        return None
    key = {"rule": str(rule), "topology": str(prefix.topology), "period": prefix.period, "id": id}
    if prefix.population:
        key["population"] = min(prefix.population, LARGEST)
    row = db.execute(select(*COLUMNS).filter_by(**key)).first()
    return pattern_in(row) if row else None


def has(db: Connection, pattern: Pattern) -> bool:
    row = row_of(pattern)
    key = {column.name: getattr(row, column.name) for column in _KEY}
    return db.execute(select(COLUMNS.id).filter_by(**key)).first() is not None


def count(db: Connection, where: Filter) -> int:
    return db.execute(select(func.count(COLUMNS.id)).where(passing(db, where))).scalar_one()


def ids(db: Connection, where: Filter) -> Iterator[str]:
    """In the default order."""
    query = select(COLUMNS.id).where(passing(db, where)).order_by(*_KEY)
    return map(itemgetter(0), streamed(db, query))


def digest(db: Connection, where: Filter) -> tuple[int, str]:
    return digest_of_ids(ids(db, where))


def tally(db: Connection, where: Filter, by: str = "period") -> Tally:
    """The counts on the filter's grid, derived from where each stored pattern can stand."""
    grid, boards = where.place or where.census_place, int(where.admits_empty_board())
    assert grid
    keys = [COLUMNS[key] for key in dict.fromkeys((by, "period"))]
    footprints = _packed_footprint().label("footprint")
    groups = select(*keys, footprints, func.count().label("number")).where(passing(db, where))
    cycles, patterns, free = Counter({int(by == "period"): boards}), Counter[int](), Counter[int]()
    bounded = isinstance(grid, Grid) and not grid.torus
    for row in db.execute(groups.group_by(*keys, "footprint")):
        if not all(type(value) is int for value in row):
            raise _damaged("a stored pattern")
        footprint = _unpacked_footprint(row.footprint)
        each = (
            placements(footprint, grid.rows, grid.cols, where.symmetry)
            if bounded
            else footprint.images
        )
        key, boards = getattr(row, by), boards + row.period * row.number * each
        cycles[key] += row.number * each
        patterns[key] += row.number
        free[key] += 0 if footprint.walls else row.number
    return Tally(
        grid.grid,
        _in_order(cycles),
        _in_order(patterns),
        _in_order(free) if bounded else None,
        by,
        boards,
        where,
    )


def _packed_footprint() -> ColumnElement[int]:
    """Its five columns as one number, by which SQLite groups rows about three times as fast."""
    packed: ColumnElement[int] = literal(0, BigInteger)
    for name, size in _FOOTPRINT.items():
        packed = packed * size + COLUMNS[name]
    return packed


def _unpacked_footprint(packed: int) -> Footprint:
    values = []
    for size in reversed(_FOOTPRINT.values()):
        packed, value = divmod(packed, size)
        values.append(value)
    return Footprint(*reversed(values))


def _in_order(counts: Counter[int]) -> dict[int, int]:
    return dict(sorted((+counts).items()))


def streamed(db: Connection, query: Any) -> Iterator[Any]:
    result = db.execute(query.execution_options(yield_per=_BATCH))
    try:
        for batch in result.partitions():
            yield from batch
    finally:
        if not db.closed:  # an interrupted stream can outlive its connection
            result.close()
