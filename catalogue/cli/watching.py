"""A run animated on the terminal, and steered by its keys."""

import os
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np
from rich.live import Live
from rich.text import Text

from ..figures import counted
from ..life.board import Board
from .output import console, picture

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
