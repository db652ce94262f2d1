"""Where patterns came from.

Whatever stores a pattern outside a census records that here. A census need not: its scope says
which patterns are its own.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from more_itertools import chunked
from sqlalchemy import Connection, select

from ..errors import quoted
from ..patterns.columns import Columns
from ..patterns.pattern import Origin, Pattern
from . import censuses
from .engines import insert_columns
from .patterns import SHORT_ID, streamed
from .schema import ORIGINS, PATTERNS

_BATCH = 500


def save(db: Connection, found: Columns, origin: Origin) -> None:
    """Add the patterns that are new, and this origin to them all."""
    censuses.save(db, found)
    columns = {"rule": found["rule"], "id": found["id"], "origin": [origin.value] * len(found)}
    insert_columns(db, ORIGINS, columns, order_by="id")


def recorded(db: Connection, rule: str | None = None) -> list[Origin]:
    """The origins, besides censuses, that some pattern has: under one rule, or under any."""
    query = select(ORIGINS.c.id).filter_by(**({"rule": str(rule)} if rule else {})).limit(1)
    return [each for each in Origin if db.scalar(query.filter_by(origin=each.value))]


def marked(db: Connection, stored: Iterable[Pattern]) -> Iterator[Pattern]:
    """Stored patterns, each with its origins."""
    # A proof about spaceships of every period is made from starts, which are on record.
    taken = [c.question for c in censuses.completed(db) if not c.question.is_by_starts]
    for batch in chunked(stored, _BATCH):
        origins = defaultdict[tuple[str, str], set[str]](set)
        rules, ids = {str(p.rule) for p in batch}, [p.id for p in batch]
        query = select(ORIGINS).where(ORIGINS.c.rule.in_(rules), ORIGINS.c.id.in_(ids))
        # Naming every origin lets the table's key serve.
        for rule, origin, id in db.execute(query.where(ORIGINS.c.origin.in_(list(Origin)))):
            origins[rule, id].add(origin)
        doubtful = Columns.of(p for p in batch if (p.rule, p.id) in origins)
        for question in taken:
            within = question.chooses(doubtful)
            for row in doubtful.where(within).rows():
                origins[row.rule, row.id].add(Origin.CENSUS)
            doubtful = doubtful.where([not each for each in within])
        for p in batch:
            own = origins.get((p.rule, p.id), {Origin.CENSUS})
            yield replace(p, origins=tuple(each for each in Origin if each in own))


def faults(db: Connection) -> Iterator[str]:
    for row in streamed(db, select(ORIGINS)):
        if row.origin not in list(Origin) or not all(isinstance(value, str) for value in row):
            yield f"the origin of {quoted(row.id)} makes no sense; delete its row in origins"


def copy(source: Connection, db: Connection) -> None:
    """Add the origins of another catalogue's patterns, but for those that were not `storable`."""

    def is_here(row: Any) -> bool:
        return bool(db.scalar(select(PATTERNS.c.id).filter_by(rule=row.rule, id=row.id)))

    rows = streamed(source, select(ORIGINS))
    for batch in chunked((row for row in rows if len(row.id) <= SHORT_ID or is_here(row)), 10_000):
        columns = dict(zip(ORIGINS.c.keys(), zip(*batch, strict=True), strict=True))
        insert_columns(db, ORIGINS, columns, order_by="id")
