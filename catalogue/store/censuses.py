"""The records of censuses, and of the work units that they have finished.

Each record counts the stored patterns within its scope. Whatever saves a pattern keeps that count,
so a row that is lost, even from an unfinished census, shows as a difference.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from ..census.coverage import Coverage, coverage_of
from ..census.filter import Filter, filter_of
from ..census.scope import Census, Question, Scope, lengths_text, parse_displacement
from ..census.spans import Begun, Span, spans_in, spans_text
from ..errors import StoreError
from ..life.grid import Grid, Topology, whole_number
from ..life.symmetry import parse_symmetry
from ..patterns.pattern import Pattern
from . import patterns
from .faults import making_sense
from .schema import CENSUSES


def listed(db: Connection) -> list[Census]:
    """Every census as it is recorded, by rule, topology, size and scope."""
    return [_census(row) for row in _rows(db)]


def readable(db: Connection) -> Iterator[Census | str]:
    """The same, with a line in the place of each record that makes no sense."""
    for row in _rows(db):
        try:
            yield _census(row)
        except StoreError as error:
            yield str(error.__cause__)


def checked(db: Connection, census: Census) -> Census:
    """The census, marked as damaged unless its patterns are as many as it recorded."""
    stored = patterns.count(db, filter_of(census.question))
    return replace(census, damaged=stored != _row(db, census.question).patterns)


def coverage(db: Connection, where: Filter) -> Coverage:
    """How far the censuses answer a filter. Each that a claim would rest on is checked first."""
    records, seen = listed(db), set[Question]()
    while True:
        found = coverage_of(where, records)
        claimed = {c.question for c in found.censuses if found.grid} - seen
        if not claimed:
            return found
        records = [checked(db, c) if c.question in claimed else c for c in records]
        seen |= claimed


def of(db: Connection, question: Question) -> Census | None:
    """The census of just this standard question, checked."""
    return checked(db, _census(row)) if (row := _row(db, question)) else None


def begun(db: Connection, question: Question) -> Begun:
    row = _row(db, question)
    if not row:
        return Begun()
    complete = _census(row).complete
    return Begun(row.version, spans_in(row.finished), row.progress, complete)


def begin(db: Connection, question: Question, version: str, again: bool = False) -> None:
    """Record a census as begun. One left unfinished by another version starts again."""
    row = _row(db, question)
    if again or not row or (row.version != version and row.digest is None):
        stored = patterns.count(db, filter_of(question))
        _replace(db, question, version=version, progress=0.0, patterns=stored, imported=False)


def save(db: Connection, found: Iterable[Pattern]) -> None:
    """Add the patterns that are new, and count them for each unfinished census that has them."""
    unfinished = [_census(row).question for row in _rows(db) if row.digest is None]
    groups = defaultdict(list)
    for pattern in found:
        groups[tuple([question.includes(pattern) for question in unfinished])].append(pattern)
    for within, group in groups.items():
        added = patterns.save(db, group)
        for question in compress(unfinished, within):
            _update(db, question, patterns=CENSUSES.c.patterns + added)


def record(db: Connection, question: Question, finished: list[Span], progress: float) -> None:
    _update(db, question, finished=spans_text(finished), progress=progress)


def complete(
    db: Connection, question: Question, count: int, digest: str, imported: bool = False
) -> None:
    """Record a census as complete. A record that is already so stays as it is."""
    row = _row(db, question)
    if not row or row.digest is None:
        version = row.version if row else ""
        _replace(
            db,
            question,
            version=version,
            progress=1.0,
            patterns=count,
            digest=digest,
            imported=imported,
        )


def start_counting(db: Connection) -> None:
    """Give a count to the unfinished censuses that an upgrade has brought without one."""
    for census in readable(db):
        if isinstance(census, Census) and _row(db, census.question).patterns is None:
            _update(db, census.question, patterns=patterns.count(db, filter_of(census.question)))


def _update(db: Connection, question: Question, **values: object) -> None:
    db.execute(update(CENSUSES).filter_by(**_key(question)).values(values))


def _replace(db: Connection, question: Question, **values: object) -> None:
    db.execute(delete(CENSUSES).filter_by(**_key(question)))
    db.execute(insert(CENSUSES).values(**_key(question), **values, finished=""))


def _rows(db: Connection) -> Sequence[Row[Any]]:
    return db.execute(select(CENSUSES).order_by(*CENSUSES.primary_key)).all()


def _row(db: Connection, question: Question) -> Any:
    return db.execute(select(CENSUSES).filter_by(**_key(question))).first()


def _key(question: Question) -> dict[str, object]:
    grid, scope = question.grid, question.scope
    return {
        "rule": str(grid.rule),
        "topology": str(question.world.topology),
        "rows": grid.rows,
        "cols": grid.cols,
        "symmetry": scope.symmetry or "",
        "period": scope.period or 0,
        "free": scope.free,
        "max_population": scope.max_population or 0,
        "displacement": lengths_text(scope.displacement),
    }


def _census(row: Row[Any]) -> Census:
    with making_sense("census", row):
        scope = Scope(
            period=whole_number("period", row.period, 0) or None,
            free=row.free,
            max_population=whole_number("max_population", row.max_population, 0) or None,
            symmetry=parse_symmetry(row.symmetry) if row.symmetry else None,
            spaceships=row.topology == Topology.PLANE,
            displacement=parse_displacement(row.displacement) if row.displacement else None,
        )
        topology = Topology.BOUNDED if scope.spaceships else row.topology
        question = Question(Grid(row.rows, row.cols, topology, row.rule), scope)
        if any(getattr(row, name) != value for name, value in _key(question.standard()).items()):
            raise ValueError("it is not in its standard form")
        spans_in(row.finished)
        count = None if row.digest is None else whole_number("patterns", row.patterns, 0)
        digest = None if row.digest is None else str(row.digest)
        return Census(question.grid, scope, float(row.progress), count, digest, row.imported)
