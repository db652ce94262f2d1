"""`lifecat stats`."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

import lifecat

from ..errors import BadInputError
from ..figures import counted
from ..formats.writing import write_csv, write_json
from ..questions.coverage import Counts
from ..questions.filter import each_in, is_range, parse_filter
from ..questions.scope import EVERYTHING, FIRST_CENSUS, Census
from .messages import note, plain
from .options import AnySides, Db, Format, Formatted, Plot, Square, with_filter
from .output import print_records, print_table, print_tally, summary

_OF_THE_GRID = "rule", "topology", "rows", "cols", "proved"
_TOTALS = "patterns", "free", "cycles"


@with_filter
def stats(
    criteria: dict[str, Any],
    rows: AnySides = None,
    cols: AnySides = None,
    square: Square = False,
    by: Annotated[str, Option(metavar="period|population", help="What to count by.")] = "period",
    format: Formatted = Format.TABLE,
    plot: Plot = None,
    db: Db = None,
) -> None:
    """List the censuses of every rule, or count what repeats on some grids or the plane.

    For one grid it fails unless the counts are proved complete. A range has a row for each grid.

    \b
    Examples:
      lifecat stats
      lifecat stats --rows 4 --cols 4 --format json
      lifecat stats --rows 1-6 --square --period 1 --by population
      lifecat stats --period 2 --max-population 14 --free --single
    """
    sides = [rows or cols if square else rows, cols or rows if square else cols]
    if not all(re.fullmatch(r"[-–+.\d\s]+", side) for side in sides if side):
        raise BadParameter("--rows and --cols must be numbers, or ranges such as 2-6")
    with lifecat.Catalogue(db) as catalogue:
        if not any(sides) and criteria.keys() <= {"rule", "topology", "spaceships"} and not square:
            if plot:
                raise BadParameter("a plot shows counts; give --rows and --cols")
            _print_censuses(catalogue.censuses(**criteria), format)
            return
        if not (any(sides) or square):
            _print_grid(catalogue, criteria, by, format, plot)
        elif not (sides[0] and sides[1]):
            raise BadInputError("counts belong to a grid; give `rows` and `cols`")
        elif square or is_range(sides[0]) or is_range(sides[1]):
            records = catalogue.summaries(sides[0], sides[1], by=by, square=square, **criteria)
            if plot:
                lifecat.plot(records, plot)
            _print_sequence(records, by, format)
            if caveat := parse_filter(**criteria).caveat:
                note(caveat)
        else:
            (height,), (width,) = each_in("rows", sides[0]), each_in("cols", sides[1])
            _print_grid(catalogue, criteria | {"rows": height, "cols": width}, by, format, plot)


def _print_grid(
    catalogue: "lifecat.Catalogue",
    criteria: dict[str, Any],
    by: str,
    format: Format,
    plot: Path | None,
) -> None:
    tally, coverage = catalogue.stats(by=by, **criteria), catalogue.coverage(**criteria)
    record, where = tally.record(catalogue.digest(**criteria)), tally.where
    if plot:
        lifecat.plot([record | {"imported": coverage.imported}], plot)
    if format is Format.JSON:
        print(json.dumps(record))
    elif format is Format.CSV:
        fields = (by, *Counts._fields[1:])
        write_csv(
            (dict(zip(fields, row, strict=True)) for row in tally.by_period()), sys.stdout, fields
        )
    else:
        what = ", ".join([str(tally.grid), *where.terms()])
        print(plain(f"{what}: {summary(tally, where.spaceships)}"))
        print_tally(tally, where.spaceships)
        print(f"\ndigest {record['digest']}")
    sys.stdout.flush()
    if format is Format.TABLE or coverage.imported or coverage.caveat:
        note(coverage)


def _print_sequence(records: list[dict[str, Any]], by: str, format: Format) -> None:
    """A row for each grid: its totals, and then its patterns of each period or population."""
    keys = sorted({int(key) for record in records for key in record.get("patterns", ())})
    rows = [
        {key: record[key] for key in _OF_THE_GRID}
        | {key: sum(record[key].values()) if key in record else None for key in _TOTALS}
        | {"boards": record.get("boards")}
        | {
            f"{by}_{n}": record["patterns"].get(str(n), 0) if record["proved"] else None
            for n in keys
        }
        for record in records
    ]
    if format is Format.JSON:
        write_json(records, sys.stdout)
    elif format is Format.CSV:
        write_csv(rows, sys.stdout, _OF_THE_GRID)
    elif rows:
        each = (f"p{n}" if by == "period" else str(n) for n in keys)
        print_table(("grid", "proved", *_TOTALS, "boards", *each), map(_table_row, rows))
    sys.stdout.flush()
    if imported := sum(record.get("imported", False) for record in records):
        note(f"The counts of {counted(imported, 'grid')} rest on an imported census.")


def _table_row(row: dict[str, Any]) -> tuple[object, ...]:
    numbers = (value for key, value in row.items() if key not in _OF_THE_GRID)
    return f"{row['rows']}×{row['cols']}", "yes" if row["proved"] else "no", *numbers


def _print_censuses(censuses: list[Census], format: Format) -> None:
    if format is not Format.TABLE:
        fields = list(Census(FIRST_CENSUS.grid, EVERYTHING, 0).record())
        print_records(map(Census.record, censuses), format, fields)
    elif censuses:
        print_table(("rule", "grid", "coverage", "patterns", "digest"), map(_census_row, censuses))
    else:
        note(f"No such census has been taken. Start with: {FIRST_CENSUS.command()}")


def _census_row(c: Census) -> tuple[object, ...]:
    grid = c.grid.size + (" torus" if c.grid.torus else "")
    return c.grid.rule, grid, c.coverage, c.patterns, c.digest and c.digest[:16]
