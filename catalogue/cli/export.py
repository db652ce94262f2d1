"""`lifecat export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..census.filter import Criteria
from ..figures import counted
from ..formats.writing import FORMATS
from .messages import note
from .opening import opened
from .options import Db, Limit, Scale, Sort, with_filter
from .single import ANY_PATTERN, check_binary, source_of


@with_filter
def export(
    criteria: Criteria,
    pattern: Annotated[
        str | None, Argument(metavar="PATTERN", help=f"{ANY_PATTERN} Without it: all that match.")
    ] = None,
    format: Annotated[
        str | None,
        Option(metavar="|".join(FORMATS), help="What to write. Default: as --file ends, or rle."),
    ] = None,
    file: Annotated[Path | None, Option(metavar="PATH", help="Write this one file.")] = None,
    sheet: Annotated[
        bool, Option("--sheet", help="Set them side by side, in one RLE or picture.")
    ] = False,
    scale: Scale = None,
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
      lifecat export pulsar --file pulsar.gif
      lifecat export --period 2 --free --distinct-rotors --sheet
      lifecat export --rows 5 --cols 5 --period 3- --out oscillators
    """
    if not (out or file):
        check_binary(format)
    with opened(db) as catalogue:
        coverage = catalogue.coverage(**criteria) if pattern is None else None
        count = catalogue.export(
            None if pattern is None else source_of(pattern),
            out=out or (None if file else sys.stdout.buffer),
            file=file,
            format=format,
            sheet=sheet,
            scale=scale,
            sort=sort,
            limit=limit,
            **criteria,
        )
    sys.stdout.flush()
    if out or file or not count:
        place = out or file
        note(f"Wrote {counted(count, 'pattern')}{f' to {place}' if place else ''}.")
    if coverage is not None:
        note(coverage)
