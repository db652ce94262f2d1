"""What the pictures of a pattern show: its phases, a margin and its walls."""

from ..life.board import Board
from ..life.pattern import Pattern
from ..life.walls import wall_names

MAX_FRAMES = 240
MAX_CELLS = 1 << 22
FRAME_MS = 200
PAPER, INK, WALL = "#ffffff", "#1f2933", "#c2410c"

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in cells from the picture's corner."""


def frames_of(pattern: Pattern) -> Board:
    """Every phase; of a long or large cycle, only the first."""
    room = MAX_CELLS // (pattern.height * pattern.width)
    return pattern.first_phases(max(1, min(MAX_FRAMES, room)))


def caption(pattern: Pattern, frames: int) -> str:
    cut = f", first {frames} of {pattern.period} phases" * (frames < pattern.period)
    return f"{pattern.name or pattern.id} ({pattern.rule}{', torus' * pattern.torus}{cut})"


def wall_boxes(pattern: Pattern) -> list[Box]:
    """A bar along each wall, in a picture with a margin of one cell."""
    right, bottom, thick = pattern.width + 1, pattern.height + 1, 0.25
    across = {"left": (1 - thick, 1), "right": (right, right + thick)}
    down = {"top": (1 - thick, 1), "bottom": (bottom, bottom + thick)}
    boxes = []
    for words in map(str.split, wall_names(pattern.walls)):
        x = across.get(words[-1], (1 - thick, right + thick))
        y = down.get(words[0], (1 - thick, bottom + thick))
        boxes.append((x[0], y[0], x[1], y[1]))
    return boxes
