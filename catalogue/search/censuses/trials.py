"""Comparing a tuned search with the plain one on a small grid, for its self-check."""

import numpy as np

from ...life.grid import Grid
from .. import plain
from ..boards import recurring_words
from ..units import Cycles, Plan

_EFFORT = 10**8


def cycles_of(plan: Plan) -> Cycles:
    return Cycles.joined(progress.found for progress in plan.advances(_EFFORT))


def plain_cycles(grid: Grid) -> Cycles:
    return cycles_of(plain.plan(grid))


def have_same_boards(some: Cycles, others: Cycles, grid: Grid) -> bool:
    """Whether they come to the same boards, in every phase and under the grid's symmetries."""
    shape = grid.rows, grid.cols
    mine, theirs = (recurring_words(cycles, grid, shape=shape) for cycles in (some, others))
    return np.array_equal(mine, theirs)
