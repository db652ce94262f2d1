"""`lifecat fates`."""

import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from rich.text import Text
from typer import BadParameter, Option

import lifecat

from ..figures import counted, percent, percent_within
from ..formats.writing import write_csv, write_one_or_many
from ..life.board import cropped
from ..life.grid import place_of
from ..life.rule import LIFE
from ..life.run_lengths import on_one_line, runs_in
from ..patterns.details import off_the_seam
from ..patterns.endings import PLANE_GENERATIONS
from ..patterns.wording import engines_text
from ..questions.fates import Cause, Fates, GridFates, PlaneFates
from ..questions.filter import each_in, is_range
from .messages import SearchMeter, ask, console, note, print_estimates
from .options import AnySides, Db, Jobs, OrPlane, Plot, Rule, Scheduler, Square, Yes
from .output import picture, print_side_by_side, print_table

_MOST_STARTS, _COMMONEST, _BARS, _BAR = 5, 8, 12, 40
_CAUSES = {
    Cause.GROWTH: "growing steadily",
    Cause.EXPLODED: "exploded",
    Cause.LIMIT: f"still active after {PLANE_GENERATIONS:,} generations",
}


def _print_plane_fates(catalogue: "lifecat.Catalogue", fates: PlaneFates) -> None:
    """`fates` has the commonest objects, and then as many of the rarest."""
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
    _print_objects(catalogue, fates, "commonest", ids[:_COMMONEST])
    _print_objects(catalogue, fates, "rarest", reversed(ids[_COMMONEST:]))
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


class Output(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    DOT = "dot"


def fates(
    rows: AnySides = None,
    cols: AnySides = None,
    square: Square = False,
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
    format: Annotated[
        Output, Option(case_sensitive=False, help="How to print. dot is a graph, for Graphviz.")
    ] = Output.TABLE,
    plot: Plot = None,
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
      lifecat fates --rows 1-5 --square --plot fates.png
      lifecat fates --rows 8 --cols 8 --topology torus --sample 1000000
      lifecat fates --rows 4 --cols 4 --topology plane
    """
    if square:
        rows, cols = rows or cols, cols or rows
    if not (rows and cols):
        raise BadParameter("give --rows and --cols, or one of them with --square")
    many = is_range(rows) or is_range(cols)
    if format is Output.DOT:
        if many or sample is not None or seed or plot or estimate:
            raise BadParameter(
                "a state graph has every board of one grid, so it takes no range, "
                "--sample, --seed, --plot or --estimate"
            )
        (height,), (width,) = each_in("rows", rows), each_in("cols", cols)
        graph = lifecat.state_graph(
            place_of(height, width, topology, LIFE if rule is None else rule)
        )
        sys.stdout.buffer.write(graph.encode())  # Graphviz reads UTF-8, whatever the terminal does.
        return
    request: dict[str, Any] = {"rule": rule, "topology": topology, "sample": sample, "seed": seed}
    request |= {"square": square, "jobs": jobs, "scheduler": scheduler}
    in_full = format is Output.TABLE and not many
    on_the_plane = str(topology).lower() == "plane"  # Its longest period takes every object.
    if in_full or (format is not Output.JSON and not on_the_plane):
        request["commonest"] = _COMMONEST
    with lifecat.Catalogue(db) as catalogue:
        with SearchMeter() as meter:
            meter.show("Preparing", None, "")
            if estimate:
                print_estimates(meter, partial(catalogue.estimate_fates, rows, cols, **request))
                return
            found = catalogue.fates(rows, cols, yes=yes or ask, watch=meter.watch, **request)
        if plot:
            lifecat.plot(found, plot)
        by_sides = sorted(found, key=lambda each: each.place)
        if format is Output.JSON:
            write_one_or_many([each.record() for each in found], sys.stdout)
        elif format is Output.CSV:
            write_csv((each.summary() for each in by_sides), sys.stdout)
        elif many:
            _print_rows(catalogue, by_sides)
        elif isinstance(found[0], PlaneFates):
            _print_plane_fates(catalogue, found[0])
        elif isinstance(found[0], GridFates):
            _print_fates(catalogue, found[0])


def _print_rows(catalogue: "lifecat.Catalogue", found: list[Fates]) -> None:
    rows = []
    for fates in found:
        row = fates.summary()
        end = row["commonest"] and catalogue.get(row["commonest"], rule=fates.grid.rule)
        shares = (row[key] for key in ("gardens_of_eden", "unsettled"))
        rows.append(
            (
                fates.grid.size,
                percent_within(row["die_out_share"], fates.die_out_interval),
                *(None if boards is None else percent(boards / fates.boards) for boards in shares),
                row["longest_transient"],
                row["mean_transient"] and round(row["mean_transient"], 1),
                row["longest_period"],
                (end and end.name) or row["commonest"],
            )
        )
    times = "longest\ntransient", "mean\ntransient", "longest\nperiod"
    print_table(
        ("grid", "die out", "Gardens\nof Eden", "unsettled", *times, "commonest\nend"), rows
    )
    sys.stdout.flush()
    if sample := found[0].sample:
        note(
            f"Each row is from a sample of {counted(sample, 'start')} (seed {found[0].seed}), "
            "with a 95% interval. Longer transients and periods may exist."
        )
    if any(isinstance(fates, PlaneFates) and fates.unsettled for fates in found):
        note("Transients, periods and ends are those of the starts that settled.")
    if imported := sum(fates.imported for fates in found):
        note(f"The fates of {counted(imported, 'grid')} are imported.")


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
