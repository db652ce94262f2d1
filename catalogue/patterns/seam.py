"""Where to cut a torus, so that a picture shows its pattern whole."""

import numpy as np

from ..life.board import Board
from .pattern import Pattern

_PHASES_KEPT_WHOLE = 64


def off_the_seam(p: Pattern) -> Board:
    """The first phase; on a torus, moved so that the seam runs through its widest gaps."""
    if not p.torus:
        return p.board
    board, phases = p.board, p.first_phases(_PHASES_KEPT_WHOLE)
    for axis, side in enumerate(board.shape):
        live = np.unique(phases.nonzero()[1 + axis])
        live = live if len(live) < side else np.unique(board.nonzero()[axis])
        gaps = (live - np.roll(live, 1) - 1) % side
        board = np.roll(board, gaps.max() // 2 - live[gaps.argmax()], axis)
    return board
