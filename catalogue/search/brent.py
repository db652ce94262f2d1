"""Brent's method: noticing that a board repeats without keeping its history.

One earlier board is kept, the *mark*, and each new board is compared with it. The mark moves up to
the present board at generations 1, 2, 4, 8 and so on. Sooner or later it lies on the cycle and
stays there for a whole period, and then the board meets it.
"""

from collections.abc import Callable
from typing import Any

from ..jit.compiling import inlined, is_set
from ..jit.stopping import Flag


@inlined
def moves_mark(generation: int) -> bool:
    return (generation & (generation - 1)) == 0


@inlined
def find_cycle(
    step: Callable[..., Any], grid: tuple[Any, ...], start: Any, floor: Any, stop: Flag
) -> tuple[Any, int, int]:
    """A board of the cycle that `start` reaches, its period, and the generations that were run.

    `step(*grid, board)` is the next generation. The board is `start` if that is on the cycle. The
    period is 0 if the run was told to stop, or met a board that is lower than `floor`.
    """
    board, mark, marked_at, generation = start, start, 0, 0
    while True:
        board = step(*grid, board)
        generation += 1
        if board < floor or is_set(stop):
            return board, 0, generation
        if board == start:
            return board, generation, generation
        if board == mark:
            return board, generation - marked_at, generation
        if moves_mark(generation):
            mark, marked_at = board, generation
