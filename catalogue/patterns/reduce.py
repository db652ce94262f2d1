"""From the cycles that a search finds to their patterns, by whichever way is quicker."""

from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..life.board import Board, first_generations, generations
from ..life.grid import Grid
from .columns import Columns
from .names import pattern_through

FEW = 10_000
"""Plain NumPy describes so many phases in less time than it takes to compile `batch/`."""

_TRIALS = Grid(6, 7), Grid(5, 6, rule="B36/S125"), Grid(6, 6, "torus"), Grid(4, 7, "torus")
_TRIAL_BOARDS, _TRIAL_GENERATIONS = 200, 200

_described = 0  # The phases that this process has described in plain NumPy.


def patterns_in(cycles: tuple[Board, NDArray[np.int64]], grid: Grid, to_come: float = 0) -> Columns:
    """The named pattern of each cycle, given one of its boards and how many more are expected."""
    from ..jit.compiling import is_compiled
    from ..jit.selfcheck import self_check
    from .batch.kernel import columns_of, describe

    global _described
    boards, periods = cycles
    phases = int(periods.sum())
    if not phases or (not is_compiled(describe) and _described + phases + to_come <= FEW):
        _described += phases
        return _plainly(boards, periods, grid)

    def passes(trial: Grid) -> bool:
        some = _cycles_of_random_boards(trial)
        return list(columns_of(*some, trial).rows()) == list(_plainly(*some, trial).rows())

    self_check("the code that describes patterns", _TRIALS, passes)
    return columns_of(boards, periods, grid)


def have_period(boards: Board, period: int, grid: Grid) -> NDArray[np.bool_]:
    """Whether each of a stack of boards has a live cell, and first comes back after so long."""
    right = np.any(boards, axis=(1, 2))
    later = islice(generations(boards, grid.rule, grid.torus), 1, period + 1)
    for time, phases in enumerate(later, 1):
        right &= (phases == boards).all(axis=(1, 2)) == (time == period)
    return np.asarray(right)


def _plainly(boards: Board, periods: NDArray[np.int64], grid: Grid) -> Columns:
    cycles = zip(boards, periods.tolist(), strict=True)
    return Columns.of(pattern_through(*cycle, grid.rule, grid.torus) for cycle in cycles)


def _cycles_of_random_boards(grid: Grid) -> tuple[Board, NDArray[np.int64]]:
    starts = np.random.default_rng(0).random((_TRIAL_BOARDS, grid.rows, grid.cols)) < 0.4
    run = first_generations(starts, grid.rule, grid.torus, _TRIAL_GENERATIONS)
    # For each number of generations back and each start: whether it was then as it is at the end.
    same = (run[-2::-1] == run[-1]).all(axis=(2, 3))
    settled = same.any(axis=0) & run[-1].any(axis=(1, 2))
    return run[-1][settled], same.argmax(axis=0)[settled] + 1
