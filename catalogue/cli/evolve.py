"""`lifecat evolve`."""

import secrets
import sys
from enum import StrEnum
from typing import Annotated

from typer import Argument, BadParameter, Option

import lifecat

from ..api.evolve import random_board
from ..api.sources import Source
from ..errors import BadInputError
from ..formats.scenes import run_scene
from ..formats.writing import picture_of
from ..life.board import drawn
from .messages import note
from .options import Scale, UnusedDb
from .single import ANY_PATTERN, Cols, OwnRule, OwnTopology, Rows, check_binary, source_of

_WATCHED_STEPS, _FOR_EVER = 100, 1 << 60


class Recording(StrEnum):
    TEXT = "text"
    GIF = "gif"
    SVG = "svg"


def evolve(
    source: Annotated[str | None, Argument(metavar="PATTERN", help=ANY_PATTERN)] = None,
    steps: Annotated[
        int | None,
        Option(metavar="N", help="Generations to run. Default: 1, or 100 to watch or record."),
    ] = None,
    rows: Rows = None,
    cols: Cols = None,
    topology: OwnTopology = None,
    rule: OwnRule = None,
    random: Annotated[
        bool, Option("--random", help="Start from a random board of --rows and --cols.")
    ] = False,
    seed: Annotated[
        int | None, Option(metavar="N", help="With --random: chooses the board.")
    ] = None,
    watch: Annotated[
        bool, Option("--watch", help="Animate it on a terminal. Keys: Space, the arrows and q.")
    ] = False,
    fps: Annotated[
        float, Option(metavar="N", help="Generations a second, to watch or record.")
    ] = 10,
    format: Annotated[
        Recording, Option(case_sensitive=False, help="Print it, or record a picture.")
    ] = Recording.TEXT,
    scale: Scale = None,
    db: UnusedDb = None,
) -> None:
    """Print generations 1 to N as rows of @ (alive) and x (dead). It needs no store.

    A text grid is bounded at its own size. Anything else runs on the grid that it names, or else
    on the plane, in a frame that holds the whole run. A random board is watched until you quit.

    \b
    Examples:
      lifecat evolve board.txt --steps 12
      lifecat evolve --random --rows 20 --cols 40 --watch
      lifecat evolve r-pentomino --steps 200 --format gif > run.gif
    """
    if not 0.1 <= fps <= 1000:
        raise BadInputError(f"--fps must be from 0.1 to 1000, not {fps:g}")
    recorded = format is not Recording.TEXT
    if recorded and watch:
        raise BadInputError("a run is either watched or recorded; drop --watch or `format`")
    live, start = watch and sys.stdout.isatty(), _start(source, random, rows, cols, seed)
    if steps is None and live and random and topology != "plane":
        steps = _FOR_EVER
    elif steps is None:
        steps = _WATCHED_STEPS if watch or recorded else 1
    if random:
        rows = cols = None  # the board has its size already
    boards = lifecat.evolve(
        start,
        steps,
        rows=rows,
        cols=cols,
        topology=topology,
        rule=rule,
        first=0 if live or recorded else 1,
    )
    if live:
        from .watching import animate

        animate(boards, fps)
    elif recorded:
        check_binary(format)
        scene = run_scene(boards, steps + 1, max(round(1000 / fps), 20))
        sys.stdout.buffer.write(picture_of(scene, format, scale))
    else:
        for board in boards:
            print("\n".join(drawn(board)), end="\n\n")


def _start(
    source: str | None, random: bool, rows: int | None, cols: int | None, seed: int | None
) -> Source:
    if (source is not None) == random:
        raise BadParameter("give either a pattern or --random")
    if source is not None:
        if seed is not None:
            raise BadInputError("a `seed` chooses a random board; drop it, or give --random")
        return source_of(source)
    if rows is None or cols is None:
        raise BadInputError("a random board needs a size; give `rows` and `cols`")
    if seed is None:
        note(f"The seed is {(seed := secrets.randbelow(10**6))}.")
    return random_board(rows, cols, seed)
