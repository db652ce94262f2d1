"""The pictures of a sheet of patterns, and of a run."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..errors import BadInputError
from ..figures import counted
from ..life.board import Board
from ..patterns.pattern import Pattern
from ..pictures.scene import MAX_CELLS, Outline, Scene, most_frames, note_of_cut
from .sheet import laid_out


def sheet_scene(patterns: Sequence[Pattern]) -> Scene:
    corners, shape = laid_out(patterns)
    period = math.lcm(*(p.period for p in patterns))
    frames = np.zeros((min(period, most_frames(shape[0] * shape[1])), *shape), bool)
    outlines = []
    for p, (top, left) in zip(patterns, corners, strict=True):
        phases = p.first_phases(len(frames))
        frames[:, top : top + p.height, left : left + p.width] = phases[
            np.arange(len(frames)) % p.period
        ]
        outlines.append(Outline(top, left, p.height, p.width, p.walls, p.torus))
    notes = f"{patterns[0].rule}{note_of_cut(len(frames), period)}"
    return Scene(frames, f"{counted(len(patterns), 'pattern')} ({notes})", outlines)


def run_scene(boards: Iterator[Board], count: int, frame_ms: int) -> Scene:
    first = next(boards)
    if count * first.size > 16 * MAX_CELLS:
        raise BadInputError("the picture would be too large; use fewer `steps`")
    return Scene(np.array([first, *boards]), counted(count, "generation"), frame_ms=frame_ms)
