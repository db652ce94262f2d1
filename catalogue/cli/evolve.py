"""`lifecat evolve`."""

import os
import re
import secrets
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from typing import Annotated

import numpy as np
from rich.live import Live
from rich.text import Text
from typer import Argument, BadParameter, Option

from ..api.identify import random_board, run_of, start_to_evolve
from ..api.sources import Source
from ..errors import BadInputError
from ..figures import counted
from ..formats.scenes import Style, run_scene
from ..formats.writing import SCREENS
from ..life.board import Board, cropped, drawn
from .messages import console, note
from .options import (
    ANY_PATTERN,
    Cols,
    OwnRule,
    OwnTopology,
    Rows,
    Scale,
    UnusedDb,
    check_binary,
    source_of,
)
from .output import picture

_WATCHED_STEPS, _FOR_EVER = 100, 1 << 60


class Recording(StrEnum):
    TEXT = "text"
    RLE = "rle"
    GIF = "gif"
    SVG = "svg"


def evolve(
    source: Annotated[str | None, Argument(metavar="PATTERN", help=ANY_PATTERN)] = None,
    steps: Annotated[
        int | None,
        Option(metavar="N", help="Generations to run. Default: 1, or 100 to watch or record."),
    ] = None,
    first: Annotated[
        int | None,
        Option(metavar="N", help="The first to show. Default: 1, or 0 to watch or record."),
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
        Recording,
        Option(case_sensitive=False, help="Print it as text or RLE, or record a picture."),
    ] = Recording.TEXT,
    scale: Scale = None,
    db: UnusedDb = None,
) -> None:
    """Print generations 1 to N as rows of @ (alive) and x (dead). It needs no catalogue.

    A text grid is bounded at its own size. Anything else runs on the grid that it names, or else
    on the plane, in a frame that holds the whole run. A random board is watched until you quit.

    \b
    Examples:
      lifecat evolve board.txt --steps 12
      lifecat evolve acorn --first 100 --steps 100 --format rle
      lifecat evolve --random --rows 20 --cols 40 --watch
      lifecat evolve r-pentomino --steps 200 --format gif > run.gif
    """
    if not 0.1 <= fps <= 1000:
        raise BadInputError(f"--fps must be from 0.1 to 1000, not {fps:g}")
    recorded = format in (Recording.GIF, Recording.SVG)
    if watch and format is not Recording.TEXT:
        raise BadInputError("a run is either watched or recorded; drop --watch or `format`")
    live, origin = watch and sys.stdout.isatty(), _start(source, random, rows, cols, seed)
    if steps is None and live and random and topology != "plane":
        steps = _FOR_EVER
    elif steps is None:
        steps = _WATCHED_STEPS if watch or recorded else 1
    if random:
        rows = cols = None  # the board has its size already
    if first is None:
        first = 0 if live or recorded else 1
    elif first > steps:
        raise BadInputError(f"generation {first} comes after the last; raise `steps`")
    start = start_to_evolve(origin, rows, cols, topology, rule)
    boards = run_of(start, first, steps)
    if live:
        animate(boards, fps, first)
    elif recorded:
        check_binary(format)
        scene = run_scene(boards, steps + 1 - first, max(round(1000 / fps), 20), Style(scale))
        sys.stdout.buffer.write(SCREENS[format](scene))
    elif format is Recording.RLE:
        for generation, board in enumerate(boards, first):
            shown = replace(start, board=board if start.grid else cropped(board))
            print(f"#C generation {generation}\n{shown.rle}\n")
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


Keys = Callable[[float | None], str]
"""Waits so many seconds, or for ever, for a key: what was typed, if anything."""

_KEPT = 1000  # generations that can be stepped back through
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}


def animate(boards: Iterator[Board], fps: float, first: int) -> None:
    """Space pauses, left and right step, up and down change the speed, and q quits."""
    seen = deque(islice(enumerate(boards, first), 1), _KEPT)
    back, paused, terminal = 0, False, console()
    with _keyboard() as keys, Live(console=terminal, auto_refresh=False) as screen:
        while True:
            generation, board = seen[-1 - back]
            view = _fitted(board, 2 * (terminal.height - 2), terminal.width)
            status = f"generation {generation}, {counted(int(board.sum()), 'cell')}"
            status += " (the middle only)" if any(np.less(view.shape, board.shape)) else ""
            status += f", {'paused' if paused else f'{fps:g}/s'}. Keys: Space, arrows, q"
            screen.update(Text(f"{picture(view)}\n{status}", no_wrap=True), refresh=True)
            key = keys(None if paused else 1 / fps)
            paused = paused != (key == " ") or key in ("left", "right")
            fps = min(max(fps * {"up": 2, "down": 0.5}.get(key, 1), 0.1), 1000)
            if key in ("q", "Q"):
                return
            if key == "left":
                back = min(back + 1, len(seen) - 1)
            elif key in ("", "right") and back:
                back -= 1
            elif key in ("", "right") and (later := next(boards, None)) is not None:
                seen.append((generation + 1, later))
            elif not key:
                return


def _fitted(board: Board, rows: int, cols: int) -> Board:
    """As large as there is room for, or else its middle."""
    scale = max(1, min(rows // board.shape[0], cols // board.shape[1]))
    top, left = max(0, board.shape[0] - rows) // 2, max(0, board.shape[1] - cols) // 2
    return board[top : top + max(rows, 1), left : left + cols].repeat(scale, 0).repeat(scale, 1)


@contextmanager
def _keyboard() -> Iterator[Keys]:
    """The terminal's own keys, as standard input may have brought the pattern. Not on Windows."""
    if sys.platform == "win32":
        yield lambda seconds: time.sleep(seconds or 0) or ""
        return
    import select
    import termios
    import tty

    typed = deque[str]()

    def keys(seconds: float | None) -> str:
        if not typed and select.select([terminal], [], [], seconds)[0]:
            text = os.read(terminal, 64).decode(errors="replace") or "q"
            typed.extend(
                _ARROWS.get(arrow, other or "?")
                for arrow, other in re.findall(r"\x1b[\[O](.)|(.)", text, re.DOTALL)
            )
        return typed.popleft() if typed else ""

    terminal = os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY | os.O_NOCTTY)
    usual = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield keys
    finally:
        termios.tcsetattr(terminal, termios.TCSADRAIN, usual)
        os.close(terminal)
