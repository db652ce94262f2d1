"""`lifecat stats`."""

import json
import sys
from typing import Any

from ..api.catalogue import Catalogue
from ..formats.records import write_csv, write_json
from ..life.scope import Census
from ..life.tally import Counts
from .options import Db, Format, Formatted, with_filter
from .output import note, print_table, print_tally, summary

_FIELDS = (
    *("rule", "topology", "rows", "cols", "period", "free", "max_population", "symmetry"),
    *("complete", "progress", "patterns", "digest"),
)


@with_filter
def stats(criteria: dict[str, Any], format: Formatted = Format.TABLE, db: Db = None) -> None:
    """List the censuses of every rule, or count what repeats on one grid.

    With --rows and --cols it fails unless the counts are proved complete.

    \b
    Examples:
      lifecat stats
      lifecat stats --rows 4 --cols 4 --format json
    """
    with Catalogue(db) as catalogue:
        if criteria.keys() <= {"rule", "topology"}:
            _print_censuses(catalogue.censuses(**criteria), format)
            return
        grid: dict[str, Any] = {"rows": None, "cols": None} | criteria
        tally = catalogue.stats(**grid)
        if format is Format.JSON:
            print(json.dumps(tally.as_dict()))
        elif format is Format.CSV:
            write_csv((row._asdict() for row in tally.by_period()), sys.stdout, Counts._fields)
        else:
            print(f"{tally.grid}: {summary(tally)}")
            print_tally(tally)
            print(f"\ndigest {catalogue.digest(**grid)}", flush=True)
            note(catalogue.coverage(**criteria))


def _print_censuses(censuses: list[Census], format: Format) -> None:
    if format is Format.JSON:
        write_json(map(_record, censuses), sys.stdout)
    elif format is Format.CSV:
        write_csv(map(_record, censuses), sys.stdout, _FIELDS)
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
        note("No such census has been taken. Start with: lifecat populate --rows 4 --cols 4")


def _record(census: Census) -> dict[str, object]:
    grid, scope = census.grid, census.scope
    values = (
        *(grid.rule, str(grid.topology), grid.rows, grid.cols),
        *(scope.period, scope.free, scope.max_population, scope.symmetry),
        *(census.complete, census.progress, census.patterns, census.digest),
    )
    return dict(zip(_FIELDS, values, strict=True))
