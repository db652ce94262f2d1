"""The records of censuses, and of the work units that they have finished."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from ..census.scope import Census, Question, Scope
from ..census.spans import Span, merged
from ..errors import StoreError
from ..life.grid import Grid
from .schema import CENSUSES


def listed(db: Connection) -> list[Census]:
    """Every census, by rule, topology, size and scope."""
    return [_census(row) for row in db.execute(select(CENSUSES).order_by(*CENSUSES.primary_key))]


def completed(db: Connection) -> list[Census]:
    return [census for census in listed(db) if census.complete]


def headway(db: Connection, question: Question) -> tuple[str | None, list[Span], float]:
    """The version of a census's plan, its finished units and their share of the work."""
    row = _row(db, question)
    return (row.version, _spans(row.finished), row.progress) if row else (None, [], 0.0)


def begin(db: Connection, question: Question, version: str) -> None:
    """Record a census as begun. One left unfinished by another version starts again."""
    row = _row(db, question)
    if not row or (row.version != version and row.digest is None):
        _replace(db, question, version=version, progress=0.0)


def record(
    db: Connection,
    question: Question,
    version: str,
    spans: list[Span],
    share: Callable[[list[Span]], float],
) -> list[Span] | None:
    """Add finished units: all that are now finished, or None if another process completed it."""
    row = _row(db, question)
    if row and row.digest is not None:
        return None
    if not row or row.version != version:
        raise StoreError(
            f"another version of lifecat has restarted the census of {question}; let one finish it"
        )
    finished = merged([*_spans(row.finished), *spans])
    text = " ".join(f"{first:x}-{end:x}" for first, end in finished)
    values = {"finished": text, "progress": max(row.progress, share(finished))}
    db.execute(update(CENSUSES).filter_by(**_key(question)).values(values))
    return finished


def complete(db: Connection, question: Question, patterns: int, digest: str) -> None:
    """Record a census as complete. A record that is already so stays as it is."""
    row = _row(db, question)
    if not row or row.digest is None:
        version = row.version if row else ""
        _replace(db, question, version=version, progress=1.0, patterns=patterns, digest=digest)


def _replace(db: Connection, question: Question, **values: object) -> None:
    db.execute(delete(CENSUSES).filter_by(**_key(question)))
    db.execute(insert(CENSUSES).values(**_key(question), **values, finished=""))


def _row(db: Connection, question: Question) -> Any:
    return db.execute(select(CENSUSES).filter_by(**_key(question))).first()


def _key(question: Question) -> dict[str, object]:
    grid, scope = question.grid, question.scope
    return {
        "rule": str(grid.rule),
        "topology": str(grid.topology),
        "rows": grid.rows,
        "cols": grid.cols,
        "symmetry": scope.symmetry or "",
        "period": scope.period or 0,
        "free": scope.free,
        "max_population": scope.max_population or 0,
    }


def _census(row: Any) -> Census:
    grid = Grid(row.rows, row.cols, row.topology, row.rule)
    scope = Scope(row.period or None, row.free, row.max_population or None, row.symmetry or None)
    return Census(grid, scope, row.progress, row.patterns, row.digest)


def _spans(text: str) -> list[Span]:
    ends = (span.split("-") for span in text.split())
    return [(int(first, 16), int(end, 16)) for first, end in ends]
