"""`lifecat query`."""

import sys
from typing import Annotated

from rich.text import Text
from typer import Option

from ..census.filter import Criteria
from ..formats.records import record_of, write_csv, write_json
from ..patterns.pattern import Pattern
from ..patterns.wording import counted, percent
from .messages import note
from .opening import opened
from .options import Db, Format, Formatted, Limit, Sort, with_filter
from .output import picture, print_table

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
    """
    with opened(db) as catalogue:
        if format is Format.TABLE and limit is None:
            limit = _TABLE_ROWS
        found = catalogue.query(sort=sort, limit=limit, **criteria)
        coverage = catalogue.coverage(**criteria)  # before any row: a census may finish meanwhile
        if count:
            print(catalogue.count(**criteria))
        elif format is Format.TABLE:
            shown = list(found)
            rest = catalogue.count(**criteria) - len(shown) if len(shown) == limit else 0
            _print_patterns(shown, rest, coverage.complete)
        else:
            (write_json if format is Format.JSON else write_csv)(map(record_of, found), sys.stdout)
    sys.stdout.flush()
    note(coverage)


def _print_patterns(patterns: list[Pattern], rest: int, proved: bool) -> None:
    if patterns:
        headings = ("pattern", "id", "name", "period", "cells", "size", "share", "notes")
        print_table(headings, map(_row, patterns), spaced=True)
    if rest:
        print(f"\n... and {counted(rest, 'more pattern')}; --limit shows more.")
    elif not patterns:
        note("No such pattern occurs on this grid." if proved else "No stored pattern matches.")


def _row(p: Pattern) -> tuple[object, ...]:
    notes = ["walled"] * (p.free is False) + [str(p.kind)] * (p.kind != "single")
    notes += ["travels"] * bool(p.displacement)
    drawing = Text(picture(p.board), style="cyan")
    return (
        drawing,
        p.id,
        p.name,
        p.period,
        p.population,
        f"{p.height}×{p.width}",
        p.basin and percent(p.basin.share) + " (sample)" * bool(p.basin.sample),
        ", ".join(notes) or None,
    )
