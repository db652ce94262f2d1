"""`lifecat evolve`."""

import sys
import time
from collections.abc import Iterable
from typing import Annotated

from rich.live import Live
from rich.text import Text
from typer import Argument, Option

import lifecat

from ..life.board import Board, drawn
from ..patterns.wording import counted
from .options import UnusedDb
from .output import console, picture
from .single import Cols, OwnRule, OwnTopology, Rows, source_of

_WATCHED_STEPS = 100
_SECONDS_A_STEP = 0.1


def evolve(
    source: Annotated[
        str, Argument(metavar="FILE_ID_OR_NAME", help="What to run; - is standard input.")
    ],
    steps: Annotated[
        int | None, Option(metavar="N", help="Generations to run. Default: 1, or 100 to watch.")
    ] = None,
    rows: Rows = None,
    cols: Cols = None,
    topology: OwnTopology = None,
    rule: OwnRule = None,
    watch: Annotated[bool, Option("--watch", help="Animate it in place on a terminal.")] = False,
    db: UnusedDb = None,
) -> None:
    """Print generations 1 to N as rows of @ (alive) and x (dead). It needs no store.

    A text grid is bounded at its own size. Anything else runs on the grid that it names, or else
    on the plane, in a frame that holds the whole run.

    \b
    Examples:
      lifecat evolve board.txt --steps 12
      lifecat evolve glider --watch
    """
    if steps is None:
        steps = _WATCHED_STEPS if watch else 1
    boards = lifecat.evolve(
        source_of(source), steps, rows=rows, cols=cols, topology=topology, rule=rule
    )
    if watch and sys.stdout.isatty():
        _animate(boards)
    else:
        for board in boards:
            print("\n".join(drawn(board)), end="\n\n")


def _animate(boards: Iterable[Board]) -> None:
    with Live(console=(terminal := console()), auto_refresh=False) as screen:
        for generation, board in enumerate(boards, 1):
            seen = _middle(board, 2 * (terminal.height - 2), terminal.width)
            status = f"generation {generation}, {counted(int(board.sum()), 'cell')}"
            status += " (the middle only)" * (seen.shape != board.shape)
            screen.update(Text(f"{picture(seen)}\n{status}", no_wrap=True), refresh=True)
            time.sleep(_SECONDS_A_STEP)


def _middle(board: Board, rows: int, cols: int) -> Board:
    top, left = max(0, board.shape[0] - rows) // 2, max(0, board.shape[1] - cols) // 2
    return board[top : top + max(rows, 1), left : left + cols]
