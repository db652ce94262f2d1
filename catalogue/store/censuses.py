"""The records of censuses.

Each record counts the stored patterns within its scope. Whatever saves a pattern keeps that count,
so a row that is lost, even from an unfinished census, shows as a difference.
"""

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row

from ..errors import StoreError
from ..life.grid import Plane, Topology, place_of, whole_number
from ..life.symmetry import parse_symmetry
from ..patterns.columns import Columns
from ..patterns.pattern import Kind
from ..questions.coverage import Coverage, coverage_of
from ..questions.filter import Filter, filter_of
from ..questions.scope import Census, Question, Scope, lengths_text, parse_displacement
from . import patterns
from .runs import Runs
from .schema import CENSUSES


def _columns_of(question: Question) -> dict[str, object]:
    place, scope = question.place, question.scope
    return {
        **{"rule": str(place.rule), "topology": str(place.topology)},
        **{"rows": place.rows, "cols": place.cols},
        "symmetry": scope.symmetry or "",
        "period": scope.period or 0,
        "free": scope.free,
        "max_population": scope.max_population or 0,
        "displacement": lengths_text(scope.displacement),
        "kind": str(scope.kind or ""),
    }


def _question_in(row: Row[Any]) -> Question:
    scope = Scope(
        period=whole_number("period", row.period, 0) or None,
        free=row.free,
        max_population=whole_number("max_population", row.max_population, 0) or None,
        symmetry=parse_symmetry(row.symmetry) if row.symmetry else None,
        spaceships=row.topology == Topology.PLANE,
        displacement=parse_displacement(row.displacement) if row.displacement else None,
        kind=Kind(row.kind) if row.kind else None,
    )
    if row.digest is not None:
        whole_number("patterns", row.patterns, 0)
    if not scope.kind:
        return Question(place_of(row.rows, row.cols, row.topology, row.rule), scope)
    question = Question(Plane(row.topology, row.rule), scope)
    if filter_of(question).census_place != question.place:
        raise ValueError("no census of the plane has such a scope")
    return question


RUNS = Runs("census", CENSUSES, "digest", _columns_of, _question_in)


def listed(db: Connection) -> list[Census]:
    """Every census as it is recorded, by rule, topology, size and scope."""
    return [_census(question, row) for question, row in RUNS.listed(db)]


def of(db: Connection, question: Question) -> Census | None:
    """The census of just this question, checked."""
    row = RUNS.row(db, question)
    return checked(db, _census(question.standard(), row)) if row else None


def checked(db: Connection, census: Census) -> Census:
    """The census, marked as damaged unless its patterns are as many as it recorded."""
    stored = patterns.count(db, filter_of(census.question))
    return replace(census, damaged=stored != RUNS.row(db, census.question).patterns)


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


def save(db: Connection, found: Columns) -> int:
    """Add the patterns that are new: how many. Each unfinished census that has them counts them.

    They are saved in groups, each within the scopes of the same censuses.
    """
    unfinished = [question for question, _ in RUNS.listed(db, digest=None)]
    groups = [(found, list[Question]())]
    for question in unfinished:
        divided = []
        for group, within in groups:
            chosen = question.chooses(group)
            divided.append((group.where(chosen), [*within, question]))
            if not all(chosen):
                divided.append((group.where([not each for each in chosen]), within))
        groups = [(group, within) for group, within in divided if group]
    total = 0
    for group, within in groups:
        total += (added := patterns.save(db, group))
        for question in within:
            RUNS.update(db, question, patterns=CENSUSES.c.patterns + added)
    return total


def completed(db: Connection) -> list[Census]:
    return [census for census in listed(db) if census.complete]


def merge(db: Connection, theirs: list[Census], changed: Filter) -> int:
    """Adopt some censuses whose patterns have been saved: how many are new.

    Each of them, and each here whose world was `changed`, must be just what is now in its scope.
    """
    ours = completed(db)
    for census in (*(each for each in ours if changed.admits(each.question.world)), *theirs):
        if fault := digest_fault(db, census):
            raise StoreError(
                f"the catalogues disagree on the census of {census.question} ({fault}), "
                "so nothing was merged; run lifecat verify on each"
            )
    for census in theirs:
        adopt(db, census)
    return len(completed(db)) - len(ours)


def adopt(db: Connection, census: Census) -> None:
    """Record a complete census that was taken elsewhere. Its patterns must be here already."""
    if not RUNS.row(db, census.question):
        RUNS.begin(db, census.question, version="")
    RUNS.complete(
        db, census.question, patterns=census.patterns, digest=census.digest, imported=True
    )


def digest_fault(db: Connection, census: Census) -> str | None:
    """How the stored patterns within its scope differ from those that it finished with."""
    count, digest = patterns.digest(db, filter_of(census.question))
    if (count, digest) == (census.patterns, census.digest):
        return None
    return (
        f"it finished with {census.patterns} patterns and digest {str(census.digest)[:16]}, "
        f"but {count} are there, with digest {digest[:16]}"
    )


def start_counting(db: Connection) -> None:
    """Give a count to the unfinished censuses that an upgrade has brought without one."""
    for question in RUNS.readable(db):
        if isinstance(question, Question) and RUNS.row(db, question).patterns is None:
            RUNS.update(db, question, patterns=patterns.count(db, filter_of(question)))


def _census(question: Question, row: Row[Any]) -> Census:
    count, digest = (None, None) if row.digest is None else (row.patterns, str(row.digest))
    return Census(question.place, question.scope, float(row.progress), count, digest, row.imported)
