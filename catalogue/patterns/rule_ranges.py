"""The rules in which a cycle or a spaceship runs the same.

Its next phase depends only on the transitions that its cells meet. So a rule that agrees on those
gives the same phases, and a rule that differs on one gives another phase where that one is met.
"""

import numpy as np
from numpy.typing import NDArray

from ..life.board import Board, framed, neighbourhoods
from ..life.rule import Rule
from ..life.transitions import RuleRange, transitions_of
from ..life.walls import BOTTOM, CORNERS, LEFT, RIGHT, TOP, Walls, beyond_walls


def range_of(board: Board, rule: Rule, period: int, walls: Walls, torus: bool) -> RuleRange:
    """The rule range of a pattern, given its first phase in its envelope."""
    (met,) = neighbourhoods_met(board[None], rule, period, walls, torus)
    return RuleRange.agreeing(transitions_of(rule.table), transitions_of(met))


def neighbourhoods_met(
    boards: Board, rule: Rule, period: int, walls: Walls, torus: bool
) -> NDArray[np.bool_]:
    """For each of a stack of first phases: which of the 512 neighbourhoods its cycle meets.

    The dead cells around an envelope count, but for those beyond a wall.
    """
    if torus:
        exists = np.ones(boards.shape[1:], bool)
    else:
        exists = ~beyond_walls(_with_corners(walls), (boards.shape[1], boards.shape[2]))
        boards = framed(boards)
    met, each = np.zeros((len(boards), 512), bool), np.arange(len(boards))[:, None]
    for _ in range(period):
        around = neighbourhoods(boards, torus)
        met[each, around[:, exists]] = True
        boards = rule.table.take(around) & exists
    return met


def _with_corners(walls: Walls) -> Walls:
    """A wall also hides the corner at each of its ends, whether or not anything spills there."""
    for side in (TOP, LEFT, RIGHT, BOTTOM):
        if walls & side & ~CORNERS:
            walls |= side
    return walls
