"""`lifecat parents` and `lifecat complete`."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

import lifecat

from ..api.export import writing_file
from ..api.parents import Completions, Parents, Searching, Solutions, Verdict
from ..errors import BadInputError, LifecatError, quoted
from ..figures import counted, duration
from ..formats.writing import format_of
from ..life.board import cropped, extent
from .messages import NOT_KEPT, SearchMeter, ask, note, while_read
from .options import (
    ANY_PATTERN,
    Cols,
    Jobs,
    OwnRule,
    OwnTopology,
    Rows,
    Shown,
    TableOrJson,
    UnusedDb,
    Yes,
    source_of,
)
from .output import print_side_by_side

Margin = Annotated[
    int | None,
    Option(metavar="N", help="On the plane: cells of room around the pattern. Default: 2."),
]
Limit = Annotated[int, Option(metavar="N", help="Find so many different ones.")]
Smallest = Annotated[bool, Option("--smallest", help="With the fewest cells.")]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="Stop then, with what has been found.")
]
File = Annotated[Path | None, Option(metavar="PATH", help="Save what is found as RLE.")]
Cnf = Annotated[
    Path | None, Option(metavar="PATH", help="Write the question in DIMACS, for any solver.")
]


def parents(
    source: Annotated[str, Argument(metavar="PATTERN", help=ANY_PATTERN)],
    rows: Rows = None,
    cols: Cols = None,
    topology: OwnTopology = None,
    rule: OwnRule = None,
    generations: Annotated[int, Option(metavar="K", help="Go back so many generations.")] = 1,
    margin: Margin = None,
    limit: Limit = 1,
    smallest: Smallest = False,
    count: Annotated[bool, Option("--count", help="Count all parents exactly, too.")] = False,
    timeout: Timeout = None,
    file: File = None,
    cnf: Cnf = None,
    format: Shown = TableOrJson.TABLE,
    yes: Yes = False,
    jobs: Jobs = None,
    db: UnusedDb = None,
) -> None:
    """Find a board that becomes this one, or prove that there is none. It needs no catalogue.

    It runs on the grid that the file names, or else on the plane. The exit status is 1 if the
    timeout leaves the question undecided.

    \b
    Examples:
      lifecat parents glider --smallest
      lifecat parents my-name.cells --generations 3 --file start.rle
      lifecat parents board.rle --rows 7 --cols 7 --count
    """
    question = partial(
        lifecat.parents,
        source_of(source),
        rows=rows,
        cols=cols,
        topology=topology,
        rule=rule,
        generations=generations,
        margin=margin,
        limit=limit,
        smallest=smallest,
        count=count,
        timeout=timeout,
        cnf=cnf,
        jobs=jobs,
        yes=yes or ask,
    )
    _answer(question, "parent", partial(_print_parents, limit=limit, count=count), format, file)


def complete(
    source: Annotated[str, Argument(metavar="PATTERN", help=ANY_PATTERN)],
    rows: Rows = None,
    cols: Cols = None,
    topology: OwnTopology = None,
    rule: OwnRule = None,
    period: Annotated[int | None, Option(metavar="N", help="Its exact period. Default: 1.")] = None,
    displacement: Annotated[
        str | None, Option(metavar="N,N", help="A spaceship that moves so far in a period, as 2,0.")
    ] = None,
    symmetry: Annotated[
        str | None, Option(metavar="CLASS", help="About the centre, such as C2, D2_+ or D8.")
    ] = None,
    stator: Annotated[
        bool, Option("--stator", help="Keep an oscillator's rotor, and choose all the other cells.")
    ] = False,
    margin: Margin = None,
    limit: Limit = 1,
    smallest: Smallest = False,
    timeout: Timeout = None,
    file: File = None,
    cnf: Cnf = None,
    format: Shown = TableOrJson.TABLE,
    db: UnusedDb = None,
) -> None:
    """Complete a sketch as a still life, an oscillator or a spaceship. It needs no catalogue.

    In a text grid or RLE, ? is an unknown cell, and so are the cells around the picture. The exit
    status is 1 if the timeout leaves the question undecided.

    \b
    Examples:
      lifecat complete sketch.txt --margin 3 --smallest
      lifecat complete sketch.txt --period 4 --displacement 2,0
      lifecat complete mine.rle --stator --smallest
    """
    question = partial(
        lifecat.complete,
        source_of(source),
        rows=rows,
        cols=cols,
        topology=topology,
        rule=rule,
        period=period,
        displacement=displacement,
        symmetry=symmetry,
        stator=stator,
        margin=margin,
        limit=limit,
        smallest=smallest,
        timeout=timeout,
        cnf=cnf,
    )
    _answer(question, "completion", partial(_print_completions, limit=limit), format, file)


def _answer(
    question: Callable[..., Any],
    noun: str,
    tell: Callable[[Any], None],
    format: TableOrJson,
    file: Path | None,
) -> None:
    if file and format_of(file) not in (None, "rle"):
        raise BadInputError(f"{noun}s are saved as RLE; give a `file` that ends in .rle")
    with SearchMeter(NOT_KEPT) as meter:
        found = question(watch=partial(_show, meter))
    with while_read(sys.stdout):
        if format is TableOrJson.JSON:
            print(json.dumps(found.record(), indent=2))
        else:
            tell(found)
    if file and found.boards:
        with writing_file(file) as saved:
            saved.write("\n".join(f"{rle}\n" for rle in found.rles).encode())
        note(f"Wrote {counted(len(found.boards), noun)} to {file}.")
    elif file:
        note(f"There is no {noun} to save, so {quoted(file)} was not written.")
    if found.outcome is Verdict.UNDECIDED:
        raise LifecatError("the time ran out before an answer; allow a longer `timeout`")


def _show(meter: SearchMeter, event: object) -> None:
    if not isinstance(event, Searching):
        meter.watch(event)
        return
    found = "none found yet"
    if event.population is not None:
        found = f"{event.found:,} found, with {counted(event.population, 'cell')}"
    meter.show("Searching", None, f"{duration(event.seconds)} so far, {found}")


def _print_parents(found: Parents, limit: int, count: bool) -> None:
    for board, later, rle in zip(found.boards, found.later, found.rles, strict=True):
        frame = np.s_[:, :] if found.grid or not board.any() else extent(board | later)
        cells, time = counted(int(board.sum()), "cell"), counted(found.generations, "generation")
        print_side_by_side({cells: board[frame], f"{time} later": later[frame]})
        print(f"{rle}\n")
    if found.count is not None:
        print(f"It has exactly {counted(found.count, 'parent')} {_where(found)}.")
    elif count and found.boards:
        print("The time ran out before all its parents were counted.")
    if found.boards:
        _print_proofs(found, limit)
    else:
        print(_verdict(found, _where(found)))


def _print_completions(found: Completions, limit: int) -> None:
    for board, rle, *labels in zip(found.boards, found.rles, found.ids, found.names, strict=True):
        heading = ", ".join(filter(None, [counted(int(board.sum()), "cell"), *labels]))
        print(heading)
        print_side_by_side({"": board if found.grid else cropped(board)})
        print(f"{rle}\n")
    if found.boards:
        _print_proofs(found, limit)
    elif found.outcome is Verdict.UNDECIDED:
        print(f"It is undecided whether it has a completion {_where(found)}.")
    else:
        print(f"It has no completion of period {found.period} {_where(found)}.")


def _where(found: Solutions) -> str:
    return f"on {found.grid}" if found.grid else f"within a margin of {found.margin}"


def _print_proofs(found: Solutions, limit: int) -> None:
    if found.smallest:
        print(f"It is proved that none {_where(found)} has fewer cells.")
    elif found.smallest is False:
        print("The time ran out, so one with fewer cells may exist.")
    if found.exhausted:
        print(f"There is no other{' as small' if found.smallest else ''} {_where(found)}.")
    elif len(found.boards) < limit:
        print("The time ran out, so there may be more.")


def _verdict(found: Parents, where: str) -> str:
    time = counted(found.generations, "generation")
    if found.outcome is Verdict.UNDECIDED:
        return f"It is undecided whether it has a parent {where}."
    if found.outcome is Verdict.GARDEN_OF_EDEN:
        place = f"on {found.grid}" if found.grid else "of any size, anywhere on the plane"
        return f"It is a Garden of Eden: it has no parent {place}."
    if found.any_size:
        return f"No board of any size, anywhere on the plane, becomes it in {time}."
    ways = [] if found.grid else ["a larger --margin"]
    if found.generations > 1:
        ways.append("fewer --generations")
    return f"No board {where} becomes it in {time}. Try {' or '.join(ways)}."
