"""`lifecat query`."""

import sys
from collections.abc import Iterator
from typing import Annotated

from rich.text import Text
from typer import Option

import lifecat

from ..figures import counted, percent
from ..life.grid import Topology
from ..patterns.details import off_the_seam
from ..patterns.pattern import Basin, Frequency, Pattern
from ..questions.filter import Criteria, Filter, parse_filter
from .messages import note
from .options import Db, Format, Formatted, Limit, Sort, with_filter
from .output import picture, print_records, print_table

_TABLE_ROWS = 50


@with_filter
def query(
    criteria: Criteria,
    sort: Sort = None,
    limit: Limit = None,
    count: Annotated[bool, Option("--count", help="Print only how many match.")] = False,
    format: Formatted = Format.TABLE,
    db: Db = None,
) -> None:
    """List stored patterns, and say whether the list is proved complete.

    The table stops at 50 unless --limit says otherwise. JSON and CSV give all.

    \b
    Examples:
      lifecat query --period 2 --free --single
      lifecat query --rows 6 --cols 6 --sort -period --format json
      lifecat query --rows 5 --cols 5 --topology plane --sort -times
    """
    with lifecat.Catalogue(db, warn=False) as catalogue:
        if format is Format.TABLE and limit is None:
            limit = _TABLE_ROWS
        found = catalogue.query(sort=sort, limit=limit, **criteria)
        coverage = catalogue.coverage(**criteria)  # before any row: a census may finish meanwhile
        if count:
            print(catalogue.count(**criteria))
        elif format is Format.TABLE:
            shown = list(found)
            rest = catalogue.count(**criteria) - len(shown) if len(shown) == limit else 0
            _print_patterns(shown, rest)
            if not (shown or rest):
                note(_none(parse_filter(**criteria), coverage.complete))
        else:
            print_records(map(Pattern.record, found), format)
        elsewhere = list(_elsewhere(catalogue, criteria)) if "name" in criteria else []
    sys.stdout.flush()
    if elsewhere:
        note(f"The name also matches {' and '.join(elsewhere)}.")
    note(coverage)


def _print_patterns(patterns: list[Pattern], rest: int) -> None:
    if patterns:
        headings = "pattern id name period cells size times share from notes"
        print_table(headings.split(), map(_row, patterns), spaced=True)
    if rest:
        print(f"\n... and {counted(rest, 'more pattern')}; --limit shows more.")


def _none(where: Filter, proved: bool) -> str:
    if not (proved and where.census_place):
        return "No stored pattern matches."
    if not where.place:
        return "There is no such pattern on the plane."
    if not where.spaceships:
        return "No such pattern occurs on this grid."
    terms = [term for term in where.terms() if term != "spaceships"]
    return (
        f"No spaceship{' of ' if terms else ''}{', '.join(terms)} fits {where.census_place.size}."
    )


def _elsewhere(catalogue: "lifecat.Catalogue", criteria: Criteria) -> Iterator[str]:
    """Where else a name has matches."""
    here = parse_filter(**criteria).in_one_world()
    if here.box:  # The objects of a box are of several kinds already.
        return
    places: dict[Topology, tuple[str, Criteria]] = {
        Topology.BOUNDED: ("on bounded grids", {}),
        Topology.TORUS: ("on tori (`topology` torus)", {"topology": "torus"}),
        Topology.PLANE: ("among the spaceships (`spaceships`)", {"spaceships": True}),
    }
    for topology, (words, choice) in places.items():
        asked: Criteria = {"name": criteria["name"], "rule": criteria.get("rule"), **choice}
        if topology is not here.topology and (count := catalogue.count(**asked)):
            yield f"{count:,} {words}"


def _share(common: Basin | Frequency) -> str:
    remarks = (["sample"] if common.sample else []) + (["imported"] if common.imported else [])
    return percent(common.share) + (f" ({', '.join(remarks)})" if remarks else "")


def _row(p: Pattern) -> tuple[object, ...]:
    notes = (["walled"] if p.free is False else []) + ([str(p.kind)] if p.kind != "single" else [])
    notes += [p.speed or ""] if p.spaceship else (["travels"] if p.displacement else [])
    common = p.basin or p.frequency
    drawing = Text(picture(off_the_seam(p)), style="cyan")
    return (
        drawing,
        p.id,
        p.name,
        p.period,
        p.population,
        None if p.spaceship else f"{p.height}×{p.width}",
        p.frequency and p.frequency.times,
        common and _share(common),
        p.origins and ", ".join(p.origins),
        ", ".join(notes) or None,
    )
