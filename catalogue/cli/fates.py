"""`lifecat fates`."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any

from rich.text import Text
from typer import Option

import lifecat

from ..figures import counted, percent, percent_within
from ..formats.writing import write_one_or_many
from ..life.board import cropped
from ..life.run_lengths import on_one_line, runs_in
from ..patterns.details import off_the_seam
from ..patterns.endings import PLANE_GENERATIONS
from ..patterns.wording import engines_text
from ..questions.fates import Cause, GridFates, PlaneFates
from .messages import while_read
from .options import Db, Jobs, OrPlane, Rule, Scheduler, Shown, Sides, TableOrJson, Yes
from .output import console, picture, print_side_by_side, print_table
from .progress import SearchMeter, ask, print_estimates

_MOST_STARTS = 5
_CAUSES = {
    Cause.GROWTH: "growing steadily",
    Cause.EXPLODED: "exploded",
    Cause.LIMIT: f"still active after {PLANE_GENERATIONS:,} generations",
}


def print_plane_fates(catalogue: "lifecat.Catalogue", fates: PlaneFates, most: int) -> None:
    """`fates` has the `most` commonest objects, and then as many of the rarest."""
    starts = counted(fates.boards, "start")
    whose = (
        f"a sample of {starts} (seed {fates.seed}), with 95% intervals"
        if fates.sample
        else f"all {starts}"
    )
    print(
        f"{fates.place.described(' on the plane')}: {whose}{', imported' if fates.imported else ''}"
    )
    objects, kinds = counted(fates.all_objects, "object"), counted(fates.patterns, "kind")
    die_out = percent_within(fates.die_out / fates.boards, fates.die_out_interval)
    print(f"{die_out} die out. The ash has {objects} of {kinds}.")
    ids = list(fates.objects)
    _print_objects(catalogue, fates, "commonest", ids[:most])
    _print_objects(catalogue, fates, "rarest", reversed(ids[most:]))
    if fates.longest_transient:
        print()
        rows = ((transient, runs_in(rle)) for rle, transient in fates.longest_starts[:_MOST_STARTS])
        print_table(("settles at", "longest-lived starts"), rows)
    if fates.unsettled:
        causes = (f"{n:,} {_CAUSES[cause]}" for cause, n in fates.causes.items() if n)
        print(f"\nUnsettled: {counted(fates.unsettled, 'start')} ({', '.join(causes)}).")
        unsettled = (
            (each.cause, runs_in(each.rle), engines_text(fates.growth_of(each)))
            for each in fates.unsettled_starts[:_MOST_STARTS]
        )
        print_table(("cause", "smallest starts", "engines"), unsettled)
    if fates.proves_spaceships:
        print(f"\nEvery spaceship that fits {fates.grid.size}, of any period, is now stored.")
    elif not fates.sample:
        print("\nA start still fitted the box at the limit, so a slow spaceship may be missing.")
    if fates.longest_transient:
        start = on_one_line(fates.longest_rle)
        print(f"\nTo see what the longest-lived start leaves:\necho '{start}' | lifecat identify -")
    print(flush=True)


def _print_objects(
    catalogue: "lifecat.Catalogue", fates: PlaneFates, heading: str, ids: Iterable[str]
) -> None:
    rows, intervals = [], fates.intervals or {}
    for p in filter(None, (catalogue.get(id, rule=fates.grid.rule) for id in ids)):
        times, start = fates.objects[p.id], runs_in(fates.smallest_starts[p.id])
        share = percent_within(times / fates.all_objects, intervals.get(p.id))
        drawing = Text(picture(cropped(p.board)), "cyan")
        rows.append((drawing, p.id, p.name, times, share, None if fates.sample else start))
    if rows:
        print()
        print_table((heading, "id", "name", "times", "share", "smallest start"), rows, spaced=True)


_COMMONEST, _BARS, _BAR = 8, 12, 40


def fates(
    rows: Sides,
    cols: Sides,
    rule: Rule = None,
    topology: OrPlane = None,
    sample: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Estimate from so many random boards, of up to 64 cells or, on the plane, 32×32.",
        ),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="With --sample: chooses the boards.")] = 0,
    format: Shown = TableOrJson.TABLE,
    estimate: Annotated[bool, Option("--estimate", help="Print the time, and stop.")] = False,
    yes: Yes = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = None,
) -> None:
    """Run every board of a grid until it repeats, and tell how they end.

    It takes the census too, and stores both. It can be stopped, and the same command resumes.

    On the plane, each start of the box runs until its ash is certain. The objects are stored.

    \b
    Examples:
      lifecat fates --rows 5 --cols 5
      lifecat fates --rows 8 --cols 8 --topology torus --sample 1000000
      lifecat fates --rows 4 --cols 4 --topology plane
    """
    request: dict[str, Any] = {"rule": rule, "topology": topology, "sample": sample, "seed": seed}
    request |= {"jobs": jobs, "scheduler": scheduler}
    with lifecat.Catalogue(db) as catalogue, SearchMeter() as meter:

        def watch(event: object) -> None:
            meter.watch(event)
            if isinstance(event, GridFates | PlaneFates) and format is TableOrJson.TABLE:
                with while_read(sys.stdout):
                    if isinstance(event, PlaneFates):
                        print_plane_fates(catalogue, event, _COMMONEST)
                    else:
                        _print_fates(catalogue, event)

        meter.show("Preparing", None, "")
        if estimate:
            print_estimates(meter, partial(catalogue.estimate_fates, rows, cols, **request))
            return
        if format is TableOrJson.TABLE:
            request["commonest"] = _COMMONEST
        found = catalogue.fates(rows, cols, yes=yes or ask, watch=watch, **request)
    if format is TableOrJson.JSON:
        write_one_or_many([each.record() for each in found], sys.stdout)


def _print_fates(catalogue: "lifecat.Catalogue", fates: GridFates) -> None:
    def share(boards: int) -> str:
        interval = fates.interval_of(boards) if fates.sample else None
        return percent_within(boards / fates.boards, interval)

    whose = (
        f"a sample of {counted(fates.boards, 'board')} (seed {fates.seed}), with 95% intervals"
        if fates.sample
        else f"all {fates.boards:,} boards"
    )
    print(f"{fates.grid}: {whose}{', imported' if fates.imported else ''}")
    patterns = counted(fates.patterns, "pattern")
    print(f"{share(fates.die_out)} die out, and the rest end as {patterns}.")
    if fates.gardens_of_eden is not None:
        print(f"{share(fates.gardens_of_eden)} are Gardens of Eden: {fates.gardens_of_eden:,}.")
    if (garden := fates.smallest_garden) is not None:
        cells, rle = counted(int(garden.sum()), "cell"), on_one_line(str(fates.smallest_garden_rle))
        print(f"The smallest has {cells}: {rle}\n")
        print_side_by_side({"": garden})
    commonest = [(catalogue.get(id, rule=fates.grid.rule), n) for id, n in fates.basins.items()]
    if rows := [
        (Text(picture(off_the_seam(p)), "cyan"), p.id, p.name, p.period, n, share(n))
        for p, n in commonest
        if p
    ]:
        if garden is None:
            print()
        print_table(("pattern", "id", "name", "period", "boards", "share"), rows, spaced=True)
    print()
    print_table(("transient", "share", ""), _histogram(fates))
    least = "at least " if fates.sample else ""
    print(f"\nThe longest transient is {least}{fates.longest_transient:,}. To watch such a board:")
    board = on_one_line(fates.longest_rle)
    print(
        f"echo '{board}' | lifecat evolve - --watch --steps {fates.longest_transient + 20}\n",
        flush=True,
    )


def _histogram(fates: GridFates) -> Iterator[tuple[str, str, Text]]:
    bins = fates.histogram(_BARS)
    block = "█" if console().encoding.startswith("utf") else "#"
    for times, boards in bins.items():
        bar = Text(block * round(_BAR * boards / max(bins.values())), "cyan")
        yield str(times), percent(boards / fates.boards), bar
