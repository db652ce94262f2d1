"""A private copy of some patterns, and the rankings and counts that a gallery draws from it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from more_itertools import chunked
from sqlalchemy import Connection, case, func, or_, select

from ..life.grid import Place, Topology, World
from ..life.rule import Rule
from ..patterns.columns import Columns, Row
from ..patterns.pattern import Origin, Pattern
from ..questions.filter import Filter, Order
from . import fates, origins, plane
from .engines import file_engine, transaction
from .patterns import COLUMNS, condition, count, find, pattern_in, save, streamed
from .schema import METADATA, ORIGINS

_BATCH = 2000


def interest(p: Any) -> tuple[Any, ...]:
    """The key that puts the interesting first: of a pattern, or in SQL of the table's columns."""
    unnamed = p.name == None  # noqa: E711 (SQL has no `is`)
    return p.kind != "single", p.kind != "pseudo", -p.period, unnamed, p.walls != 0, p.population


@contextmanager
def excerpt(db: Connection, where: Filter, order: Order, limit: int | None) -> Iterator[Connection]:
    """A temporary store of the chosen patterns and the fates of their worlds.

    A SQLite catalogue is its own excerpt if all of it is chosen and censuses found it all.
    """
    whole = where == Filter() and limit is None
    if whole and db.dialect.name == "sqlite" and not origins.recorded(db):
        # Copying would refuse a damaged row before the counts, which go by these columns, met it.
        keys = COLUMNS.rule, COLUMNS.topology, COLUMNS.period, COLUMNS.population
        for row in db.execute(select(*COLUMNS).group_by(*keys)):
            pattern_in(row)
        yield db
        return
    with tempfile.TemporaryDirectory() as folder:
        engine = file_engine(Path(folder) / "excerpt.db", "mode=rwc")
        try:
            with transaction(engine, write=True) as copy:
                METADATA.create_all(copy)
                copy.info[fates.EXCERPT] = True
                chosen = find(db, where, () if limit is None else order, limit)
                for batch in chunked(_credited(db, chosen), _BATCH):
                    save(copy, Columns.of(batch))
                    _keep_origins(copy, batch)
                for question in fates.RUNS.finished(db):
                    if where.admits(question.world):
                        fates.RUNS.copy(db, copy, question)
                for box in plane.RUNS.finished(db):
                    if where.rule in (None, box.grid.rule) and where.topology is not Topology.TORUS:
                        plane.RUNS.copy(db, copy, box)
                yield copy
        finally:
            engine.dispose()


def _credited(db: Connection, stored: Iterator[Pattern]) -> Iterator[Pattern]:
    """Each with its origins, unless censuses found all that is stored."""
    return origins.marked(db, stored) if origins.recorded(db) else stored


def _keep_origins(copy: Connection, patterns: list[Pattern]) -> None:
    """An excerpt has no censuses to go by, so a census is recorded too, where it is not alone."""
    mixed = [p for p in patterns if p.origins != (Origin.CENSUS,)]
    for origin in Origin:
        if some := [p for p in mixed if origin in (p.origins or ())]:
            origins.save(copy, Columns.of(some), origin)


def found(
    copy: Connection, where: Filter, order: Order = (), limit: int | None = None
) -> Iterator[Pattern]:
    """As `find`, with their origins."""
    return _credited(copy, find(copy, where, order, limit))


def by_origin(copy: Connection) -> dict[Origin, int]:
    """How many of an excerpt's patterns have each origin as the first of theirs."""
    rank = case({origin.value: n for n, origin in enumerate(Origin)}, value=ORIGINS.c.origin)
    firsts = select(func.min(rank).label("rank")).group_by(ORIGINS.c.rule, ORIGINS.c.id).subquery()
    counts = dict(copy.execute(select(firsts.c.rank, func.count()).group_by("rank")).all())
    counts[0] = counts.get(0, 0) + count(copy, Filter()) - sum(counts.values())  # the unrecorded
    return {origin: counts[n] for n, origin in enumerate(Origin) if counts.get(n)}


def holds(copy: Connection, p: Pattern) -> bool:
    """Whether an excerpt has the pattern. Going straight to the driver is several times faster."""
    sql = "SELECT 1 FROM patterns WHERE (rule, topology, period, population, id) = (?, ?, ?, ?, ?)"
    key = (str(p.rule), p.topology.value, p.period, p.population, p.id)
    return copy.exec_driver_sql(sql, key).first() is not None


def worlds(db: Connection) -> set[World]:
    """The rules and topologies that have a pattern."""
    pairs = db.execute(select(COLUMNS.rule, COLUMNS.topology).distinct())
    return {World(Rule(rule), Topology(topology)) for rule, topology in pairs}


def numbers(db: Connection, filters: Sequence[Filter], by: str = "period") -> dict[int, int]:
    """How many patterns of each period, or population, pass any of the filters."""
    query = select(COLUMNS[by], func.count()).where(or_(*map(condition, filters)))
    return dict(db.execute(query.group_by(COLUMNS[by]).order_by(COLUMNS[by])).all())


def ranked(
    db: Connection, where: Filter, limit: int | None = None, travelling: bool = False
) -> Iterator[Pattern]:
    """The patterns that pass, the interesting first."""
    query = select(*COLUMNS).where(condition(where)).limit(limit)
    query = query.order_by(*interest(COLUMNS), COLUMNS.id)
    if travelling:
        query = query.where(COLUMNS.moves_generations.is_not(None))
    return _credited(db, map(pattern_in, map(Row._make, streamed(db, query))))


def by_basin(db: Connection, grid: Place, rarest_first: bool = False) -> Iterator[Pattern]:
    """The patterns that some boards of a grid with fates end as."""
    patterns = found(db, Filter().on(grid), (("basin", not rarest_first),))
    return (pattern for pattern in patterns if pattern.basin and pattern.basin.boards)
