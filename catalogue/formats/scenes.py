"""What a picture shows: one pattern, a sheet of them, or a run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..errors import BadInputError
from ..life.board import Board
from ..life.walls import Walls
from ..patterns.pattern import Pattern
from ..patterns.wording import counted, share_text
from .sheet import laid_out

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


def scene_of(p: Pattern) -> Scene:
    """Every phase; of a long or large cycle, only the first."""
    frames = p.first_phases(_most_frames(p.height * p.width))
    notes = ", torus" * p.torus + _cut(len(frames), p.period)
    notes += f"; {share_text(p.basin)}" if p.basin else ""
    outline = Outline(0, 0, p.height, p.width, p.walls, p.torus)
    return Scene(frames, f"{p.name or p.id} ({p.rule}{notes})", [outline])


def sheet_scene(patterns: Sequence[Pattern]) -> Scene:
    corners, shape = laid_out(patterns)
    period = math.lcm(*(p.period for p in patterns))
    frames = np.zeros((min(period, _most_frames(shape[0] * shape[1])), *shape), bool)
    outlines = []
    for p, (top, left) in zip(patterns, corners, strict=True):
        phases = p.first_phases(len(frames))
        frames[:, top : top + p.height, left : left + p.width] = phases[
            np.arange(len(frames)) % p.period
        ]
        outlines.append(Outline(top, left, p.height, p.width, p.walls, p.torus))
    return Scene(
        frames,
        f"{counted(len(patterns), 'pattern')} ({patterns[0].rule}{_cut(len(frames), period)})",
        outlines,
    )


def run_scene(boards: Iterator[Board], count: int, frame_ms: int) -> Scene:
    first = next(boards)
    if count * first.size > 16 * MAX_CELLS:
        raise BadInputError("the picture would be too large; use fewer `steps`")
    return Scene(np.array([first, *boards]), counted(count, "generation"), frame_ms=frame_ms)


def _most_frames(cells: int) -> int:
    return max(1, min(MAX_FRAMES, MAX_CELLS // cells))


def _cut(frames: int, period: int) -> str:
    return f", first {frames} of {period} phases" * (frames < period)
