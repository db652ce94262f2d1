"""What a picture shows, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import BadInputError
from ..life.board import Board
from ..life.walls import Walls

MAX_FRAMES = 240
MAX_CELLS = 1 << 22  # over all frames
MAX_PIXELS = 1 << 30
FRAME_MS = 200
PAPER, INK, WALL = "#ffffff", "#1f2933", "#c2410c"


class Outline(NamedTuple):
    """Where a pattern stands in a scene, and the walls or the seam around it."""

    top: int
    left: int
    rows: int
    cols: int
    walls: Walls
    torus: bool


@dataclass(frozen=True)
class Scene:
    frames: Board
    caption: str
    outlines: Sequence[Outline] = ()
    frame_ms: int = FRAME_MS
    scale: int | None = None  # pixels to a cell

    def pixels_a_cell(self, usual: int, room: int) -> int:
        """The scale that was asked for, or else the usual one as far as there is room."""
        _, rows, cols = self.frames.shape
        scale = self.scale or max(1, min(usual, room // (max(rows, cols) + 2)))
        height, width = (rows + 2) * scale, (cols + 2) * scale
        if max(height, width) >= 1 << 16 or len(self.frames) * height * width > MAX_PIXELS:
            raise BadInputError(
                "the picture would be too large; use a smaller `scale`, or show less"
            )
        return scale


def most_frames(cells: int) -> int:
    return max(1, min(MAX_FRAMES, MAX_CELLS // cells))


def note_of_cut(frames: int, period: int) -> str:
    """What a caption adds if the picture has only some of the phases."""
    return f", first {frames} of {period} phases" if frames < period else ""
