"""From the cycles that a full search reports to every board that recurs."""

import numpy as np
from numpy.typing import NDArray

from ..life.board import step
from ..life.grid import Grid
from ..life.symmetry import oriented
from .units import Cycles

Words = NDArray[np.uint64]


def recurring_words(cycles: Cycles, grid: Grid, *, shape: tuple[int, int]) -> list[Words]:
    """Every phase under every symmetry of the grid, as numbers: the top left cell is highest."""
    (boards, periods), phases = cycles, []
    while len(boards):
        phases.append(boards)
        going = periods > len(phases)
        boards, periods = step(boards[going], grid.rule, grid.torus), periods[going]
    images = [oriented(np.concatenate(phases), way) for way in range(8)]
    weights = np.uint64(1) << np.arange(grid.cells, dtype=np.uint64)[::-1]
    words = [
        np.roll(image, shift, (1, 2)).reshape(-1, grid.cells) @ weights
        for image in images
        if image.shape[1:] == shape
        for shift in (np.ndindex(*shape) if grid.torus else [(0, 0)])
    ]
    return [np.unique(np.concatenate(words))]
