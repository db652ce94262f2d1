"""Stored counts, each of which is one row.

A count of a grid's cycles is written only when it is finished. One of the plane's objects grows as
it runs.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from ..errors import StoreError, quoted
from ..life.grid import Grid, Plane, whole_number
from ..patterns.pattern import Kind
from ..questions.counts import Count, CountQuestion, ObjectCount, ObjectTotals
from ..questions.coverage import proof_of
from ..questions.filter import filter_of
from ..questions.scope import Census, Scope
from . import patterns
from .runs import Runs
from .schema import COUNTS, POPULATIONS


def get(db: Connection, question: CountQuestion) -> Count | None:
    """All that is stored of a question. A damaged row is as good as none."""
    count = next(readable(db, **_key_of(question)), None)
    return count if isinstance(count, Count) else None


def proved(db: Connection, question: CountQuestion, censuses: Iterable[Census]) -> Count | None:
    """From one of these censuses, or else from a stored count. An import is the last resort."""
    census, count = proof_of(question, censuses), get(db, question)
    if count and question.by_population and count.by_population is None:
        count = None
    if not census or (census.imported and count and not count.imported):
        return count
    cycles = patterns.tally(db, filter_of(question), "population").cycles
    return Count(question, sum(cycles.values()), cycles, imported=census.imported)


def listed(db: Connection) -> list[Count]:
    """Every sound count, by rule, topology and size."""
    return [count for count in readable(db) if isinstance(count, Count)]


def readable(db: Connection, **key: object) -> Iterator[Count | str]:
    """Each count, with a line in the place of each whose row makes no sense."""
    for row in db.execute(select(COUNTS).filter_by(**key).order_by(*COUNTS.primary_key)).all():
        try:
            yield _count_in(row)
        except (ValueError, TypeError, AttributeError) as error:
            size, cause = quoted(f"{row.rows}×{row.cols}"), str(error).partition(";")[0]
            yield f"count of {size} under {quoted(row.rule)}: its record makes no sense ({cause})"


def save(db: Connection, count: Count) -> bool:
    """Keep a count unless as much is stored already: whether it was kept."""
    ours = get(db, count.question)
    if ours and any(ours.differences(count)):
        raise StoreError(
            f"the catalogue has another answer to {count.question}, so nothing was changed; "
            "run lifecat verify `search`"
        )
    if ours and (ours.by_population is not None or count.by_population is None):
        return False
    key, populations = _key_of(count.question), count.by_population
    db.execute(delete(COUNTS).filter_by(**key))
    db.execute(
        insert(COUNTS).values(
            **key,
            cycles=str(count.cycles),
            imported=count.imported,
            by_population=None if populations is None else json.dumps(populations),
            densest=count.densest_cells,
        )
    )
    return True


def _key_of(question: CountQuestion) -> dict[str, Any]:
    scope = question.scope
    return question.grid.lying().record() | {"period": scope.period, "free": scope.free}


def _count_in(row: Row[Any]) -> Count:
    grid = Grid(row.rows, row.cols, row.topology, row.rule)
    scope = Scope(whole_number("period", row.period, 1, 2), row.free)
    question = CountQuestion(grid, scope, by_population=row.by_population is not None)
    if any(getattr(row, name) != value for name, value in _key_of(question).items()):
        raise ValueError("it is not in its standard form")
    cycles = whole_number("cycles", int(row.cycles), 0)
    if not question.by_population:
        return Count(question, cycles, imported=row.imported)
    populations = {int(cells): int(n) for cells, n in json.loads(row.by_population).items()}
    if sum(populations.values()) != cycles:
        raise ValueError("its populations do not add up")
    count = Count(question, cycles, populations, row.densest, row.imported)
    if cycles and (count.densest is None or count.densest.sum() != max(populations)):
        raise ValueError("its densest board is not that")
    return count


KINDS = Kind.SINGLE, Kind.PSEUDO
"""Each has a column."""


def _columns_of(question: ObjectCount) -> dict[str, Any]:
    rule, scope = str(question.place.rule), question.scope
    return {"rule": rule, "period": scope.period, "max_population": scope.max_population}


def _question_in(row: Row[Any]) -> ObjectCount:
    most = whole_number("max_population", row.max_population, 1)
    for numbers in totals_in(row).numbers.values():
        if len([whole_number("a count", number, 0) for number in numbers]) != most + 1:
            raise ValueError("it lacks some populations")
    return ObjectCount(
        Plane(rule=row.rule), Scope(whole_number("period", row.period, 1), True, most)
    )


OBJECT_RUNS = Runs("count", POPULATIONS, "complete", _columns_of, _question_in)


def totals_in(row: Any) -> ObjectTotals:
    return ObjectTotals({kind: json.loads(getattr(row, kind)) for kind in KINDS}, row.imported)


def values_of(found: ObjectTotals) -> dict[str, str]:
    return {str(kind): json.dumps(found.numbers[kind]) for kind in KINDS}


def finished_totals(db: Connection, question: ObjectCount) -> list[ObjectTotals]:
    """The complete counts of its rule and period, however far they go. Imports come last."""
    key = {"rule": str(question.place.rule), "period": question.scope.period, "complete": True}
    found = [totals_in(row) for _, row in OBJECT_RUNS.listed(db, **key)]
    return sorted(found, key=lambda each: each.imported)


def totals_for(db: Connection, question: ObjectCount) -> ObjectTotals | None:
    """A complete count that goes at least as far."""
    most = question.scope.max_population or 0
    return next((each for each in finished_totals(db, question) if each.most >= most), None)
