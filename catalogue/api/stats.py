"""The counts of what repeats in a place, which are given only where they are proved."""

from typing import Any

from sqlalchemy import Connection

from ..errors import BadInputError, quoted
from ..life.grid import Place, Topology, parse_topology
from ..questions.filter import Filter, Properties, RangeLike, parse_filter, places_of
from ..search.advice import check_proved
from ..store import censuses, patterns


def _check(by: str) -> None:
    if by not in ("period", "population"):
        raise BadInputError(f"cannot count by {quoted(by)}; use period or population")


def places_to_count(
    rows: RangeLike, cols: RangeLike, by: str, criteria: Properties, square: bool = False
) -> list[Place]:
    _check(by)
    topology = None if criteria.get("spaceships") else criteria.get("topology")
    if topology is not None and parse_topology(topology) is Topology.PLANE:
        raise BadInputError("a box has no walls; drop `topology`, and give `free` or `spaceships`")
    world = parse_filter(rule=criteria.get("rule"), topology=topology)
    return sorted(places_of(rows, cols, world, square))


def filters_to_count(
    rows: RangeLike | None, cols: RangeLike | None, by: str, criteria: Properties
) -> list[Filter]:
    if rows is None and cols is None:
        _check(by)
        return [parse_filter(**criteria)]
    places = places_to_count(rows or 0, cols or 0, by, criteria)
    return [parse_filter(rows=each.rows, cols=each.cols, **criteria) for each in places]


def proved(db: Connection, where: Filter) -> Filter:
    if not where.census_place:
        raise BadInputError(
            "counts belong to a place; give `rows` and `cols`, "
            "or for the plane `free`, `single`, a `period` and a `population`"
        )
    check_proved(db, where)
    return where


def summary_of(db: Connection, place: Place, by: str, criteria: Properties) -> dict[str, Any]:
    where = parse_filter(rows=place.rows, cols=place.cols, **criteria)
    if not (coverage := censuses.coverage(db, where)).complete:
        return place.grid.record() | {"filter": where.record(), "proved": False}
    record = patterns.tally(db, where, by).record(patterns.digest(db, where)[1])
    return record | {"proved": True, "imported": coverage.imported}
