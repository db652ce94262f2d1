"""`lifecat export` and `lifecat gallery`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lifecat

from ..figures import counted
from ..formats.writing import FORMATS, format_for
from ..questions.filter import Criteria, parse_filter
from .messages import SearchMeter, note
from .options import ANY_PATTERN, Db, Limit, Scale, Sort, check_binary, source_of, with_filter


@with_filter
def export(
    criteria: Criteria,
    patterns: Annotated[
        list[str] | None,
        Argument(metavar="PATTERN...", help=f"{ANY_PATTERN} Without any: all that match."),
    ] = None,
    format: Annotated[
        str | None,
        Option(
            "--format",
            metavar="FORMAT",
            help=f"{', '.join(FORMATS)}. Default: as --file ends, or rle.",
        ),
    ] = None,
    file: Annotated[Path | None, Option(metavar="PATH", help="Write this one file.")] = None,
    sheet: Annotated[
        bool, Option("--sheet", help="Set them side by side, in one RLE, post or picture.")
    ] = False,
    scale: Scale = None,
    labels: Annotated[bool, Option("--labels", help="Name each pattern in a picture.")] = False,
    grid_lines: Annotated[bool, Option("--grid-lines", help="Rule a picture into cells.")] = False,
    steps: Annotated[
        int | None, Option(metavar="N", help="Draw generations 0 to N side by side.")
    ] = None,
    blank: Annotated[
        bool, Option("--blank", help="With --steps: make numbered exercises, to be filled in.")
    ] = False,
    title: Annotated[
        str | None,
        Option(metavar="TEXT", help="Head a picture or sheet. With --steps: state the rule too."),
    ] = None,
    settled: Annotated[
        bool, Option("--settled", help="Write the pattern that a start settles into instead.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write one file a pattern in this folder.")
    ] = None,
    sort: Sort = None,
    limit: Limit = None,
    db: Db = None,
) -> None:
    """Write patterns as files for Golly, as pictures, or as a forum post.

    A walled or torus pattern carries its grid, so that Golly runs it unchanged.

    \b
    Examples:
      lifecat export pulsar --file pulsar.gif
      lifecat export glider blinker toad --sheet --labels --grid-lines --file class.pdf
      lifecat export mine.rle --format post
      lifecat export --period 2 --free --distinct-rotors --sheet
      lifecat export --rows 5 --cols 5 --period 3- --out oscillators
    """
    from ..api.export import searches_for  # It loads the store.

    if not (out or file):
        check_binary(format)
    with lifecat.Catalogue(db, warn=False) as catalogue:
        searches = [] if patterns else searches_for(format_for(format, file), sheet, criteria)
        coverages = [catalogue.coverage(**each) for each in searches]
        count = catalogue.export(
            *map(source_of, patterns or ()),
            out=out or (None if file else sys.stdout.buffer),
            file=file,
            format=format,
            sheet=sheet,
            scale=scale,
            labels=labels,
            grid_lines=grid_lines,
            steps=steps,
            blank=blank,
            title=title,
            settled=settled,
            sort=sort,
            limit=limit,
            **criteria,
        )
    sys.stdout.flush()
    if out or file or not count:
        place = out or file
        note(f"Wrote {counted(count, 'pattern')}{f' to {place}' if place else ''}.")
    for whose, coverage in zip(("", "Spaceships: "), coverages, strict=False):
        note(f"{whose}{coverage}")


@with_filter
def gallery(
    criteria: Criteria,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write, or to rebuild.")],
    title: Annotated[str | None, Option(metavar="TEXT", help="The site's title.")] = None,
    sort: Sort = None,
    limit: Limit = None,
    db: Db = None,
) -> None:
    """Publish the catalogue as a static web site.

    It holds every rule and topology, unless a filter says otherwise.

    \b
    Example:
      lifecat gallery --out site --title "Small oscillators" --period 2-
    """
    with lifecat.Catalogue(db) as catalogue, SearchMeter("Stopped.") as meter:

        def watch(share: float) -> None:
            meter.show("Building the gallery", share, "writing its pages")

        watch(0)
        count = catalogue.gallery(out, title=title, sort=sort, limit=limit, watch=watch, **criteria)
    if caveat := parse_filter(**criteria).caveat:
        note(caveat)
    note(f"Published {counted(count, 'pattern')}. Open {out / 'index.html'}")
