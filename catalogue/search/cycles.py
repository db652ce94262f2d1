"""What a census finds: one board of each cycle. Many boards are held as one number each."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..life.board import Board, step
from ..life.grid import Grid
from ..life.symmetry import images_of

Words = NDArray[np.uint64]
Numbers = NDArray[np.int64]


class Cycles(NamedTuple):
    """One board of each of some cycles, and their periods."""

    boards: Board
    periods: NDArray[np.int64]

    @classmethod
    def from_words(cls, found: NDArray[np.uint64], places: NDArray[np.intp]) -> "Cycles":
        """From rows of a word and a period; `places` has each cell's bit, counted from the top."""
        shifts = (places.max() - places).astype(np.uint64)
        boards = (found[:, 0, None, None] >> shifts) & np.uint64(1)
        return cls(boards.astype(bool, order="C"), found[:, 1].astype(np.int64))

    @property
    def size(self) -> int:
        return len(self.periods)

    @property
    def work(self) -> int:
        return int(self.periods.sum()) // 4 + self.size

    def example(self) -> "Cycles":
        return self.some(self.size // 2, 1)

    def some(self, first: int, count: int) -> "Cycles":
        """They are copies, which do not keep the whole in memory."""
        chosen = slice(first, first + count)
        return Cycles(self.boards[chosen].copy(), self.periods[chosen].copy())

    @classmethod
    def joined(cls, batches: Iterable["Cycles"]) -> "Cycles":
        return cls(*map(np.concatenate, zip(*batches, strict=True)))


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
