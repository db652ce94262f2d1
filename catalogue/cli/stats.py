"""`lifecat stats`."""

import json
import sys
from dataclasses import asdict
from typing import Any

from ..census.filter import parse_filter
from ..census.scope import EVERYTHING, FIRST_CENSUS, Census
from ..census.tally import Counts
from ..formats.records import write_csv, write_json
from .messages import note, plain
from .opening import opened
from .options import Db, Format, Formatted, with_filter
from .output import print_table, print_tally, summary


@with_filter
def stats(criteria: dict[str, Any], format: Formatted = Format.TABLE, db: Db = None) -> None:
    """List the censuses of every rule, or count what repeats on one grid.

    With --rows and --cols it fails unless the counts are proved complete.

    \b
    Examples:
      lifecat stats
      lifecat stats --rows 4 --cols 4 --format json
    """
    with opened(db) as catalogue:
        if criteria.keys() <= {"rule", "topology"}:
            _print_censuses(catalogue.censuses(**criteria), format)
            return
        grid: dict[str, Any] = {"rows": None, "cols": None} | criteria
        tally = catalogue.stats(**grid)
        where, digest = parse_filter(**criteria), catalogue.digest(**grid)
        if format is Format.JSON:
            print(json.dumps(tally.as_dict() | {"filter": where.record(), "digest": digest}))
        elif format is Format.CSV:
            write_csv((row._asdict() for row in tally.by_period()), sys.stdout, Counts._fields)
        else:
            print(plain(f"{', '.join([str(tally.grid), *where.terms()])}: {summary(tally)}"))
            print_tally(tally)
            print(f"\ndigest {digest}")
        sys.stdout.flush()
        coverage = catalogue.coverage(**criteria)
        if format is Format.TABLE or any(census.imported for census in coverage.censuses):
            note(coverage)


def _print_censuses(censuses: list[Census], format: Format) -> None:
    if format is Format.JSON:
        write_json(map(_record, censuses), sys.stdout)
    elif format is Format.CSV:
        write_csv(
            map(_record, censuses),
            sys.stdout,
            list(_record(Census(FIRST_CENSUS.grid, EVERYTHING, 0))),
        )
    elif censuses:
        rows = (
            (
                c.grid.rule,
                c.grid.size + " torus" * c.grid.torus,
                c.coverage,
                c.patterns,
                c.digest and c.digest[:16],
            )
            for c in censuses
        )
        print_table(("rule", "grid", "coverage", "patterns", "digest"), rows)
    else:
        note(f"No such census has been taken. Start with: {FIRST_CENSUS.command()}")


def _record(census: Census) -> dict[str, object]:
    return {
        **census.grid.record(),
        **asdict(census.scope),
        "complete": census.complete,
        "progress": census.progress,
        "patterns": census.patterns,
        "digest": census.digest,
        "imported": census.imported,
        "damaged": census.damaged,
    }
