"""The counts of the plane's objects by population. Each is one row, which grows as it runs."""

import json
from typing import Any

from sqlalchemy import Connection, Row

from ..life.grid import Plane, whole_number
from ..patterns.pattern import Kind
from ..questions.counts import ObjectCount, Populations
from ..questions.scope import Scope
from .runs import Runs
from .schema import POPULATIONS

KINDS = Kind.SINGLE, Kind.PSEUDO
"""Each has a column."""


def _columns_of(question: ObjectCount) -> dict[str, Any]:
    rule, scope = str(question.place.rule), question.scope
    return {"rule": rule, "period": scope.period, "max_population": scope.max_population}


def _question_in(row: Row[Any]) -> ObjectCount:
    most = whole_number("max_population", row.max_population, 1)
    for numbers in populations_in(row).numbers.values():
        if len([whole_number("a count", number, 0) for number in numbers]) != most + 1:
            raise ValueError("it lacks some populations")
    return ObjectCount(
        Plane(rule=row.rule), Scope(whole_number("period", row.period, 1), True, most)
    )


RUNS = Runs("count", POPULATIONS, "complete", _columns_of, _question_in)


def populations_in(row: Any) -> Populations:
    return Populations({kind: json.loads(getattr(row, kind)) for kind in KINDS}, row.imported)


def values_of(found: Populations) -> dict[str, str]:
    return {str(kind): json.dumps(found.numbers[kind]) for kind in KINDS}


def finished(db: Connection, question: ObjectCount) -> list[Populations]:
    """The complete counts of its rule and period, however far they go. Imports come last."""
    key = {"rule": str(question.place.rule), "period": question.scope.period, "complete": True}
    found = [populations_in(row) for _, row in RUNS.listed(db, **key)]
    return sorted(found, key=lambda each: each.imported)


def get(db: Connection, question: ObjectCount) -> Populations | None:
    """A complete count that goes at least as far."""
    most = question.scope.max_population or 0
    return next((each for each in finished(db, question) if each.most >= most), None)
