"""Arrays of boards, each as one number."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..life.board import step
from ..life.grid import Grid
from ..life.symmetry import images_of
from .units import Cycles

Words = NDArray[np.uint64]


def recurring_words(cycles: Cycles, grid: Grid, *, shape: tuple[int, int]) -> Words:
    """Every phase under every symmetry of the grid, as numbers: the top left cell is highest."""
    (boards, periods), phases = cycles, [cycles.boards[:0]]
    while len(boards):
        phases.append(boards)
        going = periods >= len(phases)
        boards, periods = step(boards[going], grid.rule, grid.torus), periods[going]
    stack = np.concatenate(phases)
    stack = stack if stack.shape[1:] == shape else stack.swapaxes(1, 2)
    weights = np.uint64(1) << np.arange(grid.cells, dtype=np.uint64)[::-1]
    words = [
        image.reshape(len(stack), grid.cells) @ weights for image in images_of(stack, grid.torus)
    ]
    return np.unique(np.concatenate(words))


def subsets(bits: Iterable[int]) -> NDArray[np.intp]:
    """Every number made of these bits: the nth has those that the bits of n choose."""
    numbers = np.zeros(1, np.intp)
    for bit in bits:
        numbers = np.concatenate([numbers, numbers | (1 << bit)])
    return numbers
