"""`lifecat export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..census.filter import Criteria
from ..errors import BadInputError
from ..formats.writing import FORMATS
from ..patterns.wording import counted
from .messages import note
from .opening import opened
from .options import Db, Limit, Sort, with_filter


@with_filter
def export(
    criteria: Criteria,
    pattern: Annotated[
        str | None,
        Argument(metavar="ID_OR_NAME", help="One pattern. Without it: all that match."),
    ] = None,
    format: Annotated[str, Option(metavar="|".join(FORMATS), help="What to write.")] = "rle",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write one file a pattern in this folder.")
    ] = None,
    sort: Sort = None,
    limit: Limit = None,
    db: Db = None,
) -> None:
    """Write patterns as files for Golly, or as animated pictures.

    A walled or torus pattern carries its grid, so that Golly runs it unchanged.

    \b
    Examples:
      lifecat export pulsar --format gif > pulsar.gif
      lifecat export --rows 5 --cols 5 --period 3- --out oscillators
    """
    if format.lower() == "gif" and out is None and sys.stdout.isatty():
        raise BadInputError("a gif would garble the terminal; redirect it, or give --out DIR")
    with opened(db) as catalogue:
        coverage = catalogue.coverage(**criteria) if pattern is None else None
        count = catalogue.export(
            pattern, out=out or sys.stdout.buffer, format=format, sort=sort, limit=limit, **criteria
        )
    sys.stdout.flush()
    if out or not count:
        note(f"Wrote {counted(count, 'pattern')}{f' to {out}' if out else ''}.")
    if coverage is not None:
        note(coverage)
