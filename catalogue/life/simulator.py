"""The simple simulator."""

from contextlib import suppress

import numpy as np

from ..errors import BadInputError
from .board import Board, drawn, step
from .grid import Grid
from .rule import LIFE


class Life:
    """A board to set by hand and run: `board[r][c]` is 1 for alive and 0 for dead."""

    def __init__(self, rows: int, columns: int, *, rule: str = LIFE, topology: str = "bounded"):
        self.grid = Grid(rows, columns, topology, rule)
        self.rows, self.columns = self.grid.rows, self.grid.cols
        self.board = [[0] * self.columns for _ in range(self.rows)]

    def get(self, r: int, c: int) -> int:
        """The state of a cell: 0 outside a bounded grid, wrapped on a torus."""
        if self.grid.torus:
            r, c = r % self.rows, c % self.columns
        return int(0 <= r < self.rows and 0 <= c < self.columns and bool(self.board[r][c]))

    def add(self, r: int, c: int) -> int:
        """The number of live neighbours of a cell."""
        return sum(self.get(r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j)

    def next(self) -> None:
        """Advance one generation."""
        after = step(self._cells(), self.grid.rule, self.grid.torus)
        self.board = after.astype(int).tolist()

    def show(self) -> None:
        """Print the board as rows of `@` (alive) and `x` (dead)."""
        print(self)

    def __str__(self) -> str:
        return "\n".join(drawn(self._cells()))

    def _cells(self) -> Board:
        with suppress(TypeError, ValueError):
            if (cells := np.array(self.board, bool)).ndim == 2:
                return cells
        raise BadInputError("the board must be rows of 0 and 1, all of one length")
