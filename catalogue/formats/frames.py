"""What the pictures of a pattern show: its phases, a margin and its walls."""

from ..life.board import Board
from ..patterns.pattern import Pattern
from ..patterns.wording import share_text

MAX_FRAMES = 240
MAX_CELLS = 1 << 22
FRAME_MS = 200
PAPER, INK, WALL = "#ffffff", "#1f2933", "#c2410c"


def frames_of(pattern: Pattern) -> Board:
    """Every phase; of a long or large cycle, only the first."""
    room = MAX_CELLS // (pattern.height * pattern.width)
    return pattern.first_phases(max(1, min(MAX_FRAMES, room)))


def caption(pattern: Pattern, frames: int) -> str:
    cut = f", first {frames} of {pattern.period} phases" * (frames < pattern.period)
    cut += f"; {share_text(pattern.basin)}" if pattern.basin else ""
    return f"{pattern.name or pattern.id} ({pattern.rule}{', torus' * pattern.torus}{cut})"
