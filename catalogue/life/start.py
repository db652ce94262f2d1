"""A single board to be run, on a grid or on the plane, and how it evolves as a list of cells."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .board import Board
from .grid import Grid, Topology
from .rule import LIFE, Rule

Cells = NDArray[np.int64]
"""Live cells in reading order, each as row × 2²⁹ + column. Adding a cell translates them."""

_ROW = 1 << 29
_SQUARE = np.array([[i * _ROW + j] for i in (1, 0, -1) for j in (1, 0, -1)])
_BITS = np.arange(9)[:, None]  # of a cell, in the neighbourhood of each of its square


@dataclass(frozen=True, eq=False)
class Start:
    """Generation 0. Except on the plane, the board is the whole grid."""

    board: Board
    topology: Topology = Topology.PLANE
    rule: Rule = LIFE

    @property
    def grid(self) -> Grid | None:
        if self.topology is Topology.PLANE:
            return None
        return Grid(self.board.shape[0], self.board.shape[1], self.topology, self.rule)

    @property
    def cells(self) -> Cells:
        rows, cols = self.board.nonzero()
        return rows.astype(np.int64) * _ROW + cols


def places(cells: Cells) -> tuple[Cells, Cells]:
    """The rows and the columns of the cells."""
    rows = (cells + _ROW // 2) >> 29
    return rows, cells - rows * _ROW


def cell_at(row: int, col: int) -> int:
    return row * _ROW + col


def clusters(cells: Cells, reach: int) -> NDArray[np.intp]:
    """A label for each cell, shared by those that chains of steps of at most `reach` join."""
    steps = [
        cell_at(i, j) for i in range(reach + 1) for j in range(-reach, reach + 1) if (i, j) > (0, 0)
    ]
    wanted = cells + np.array(steps)[:, None]
    found = cells.searchsorted(wanted).clip(max=len(cells) - 1)
    there = cells[found] == wanted
    ends, labels = np.array([there.nonzero()[1], found[there]]), np.arange(len(cells))
    while (ends := labels[ends][:, labels[ends[0]] != labels[ends[1]]]).size:
        np.minimum.at(labels, ends.max(axis=0), ends.min(axis=0))
        while (labels != labels[labels]).any():
            labels = labels[labels]
    return labels


def history(start: Start, cells: Cells | None = None) -> Iterator[Cells]:
    """The start's cells, or others in their stead, and then every later generation.

    The work goes with the population, so escaping gliders and empty space cost nothing.
    """
    cells = start.cells if cells is None else cells
    while True:
        yield cells
        marks = _marks(cells, start)
        marks.sort()
        touched = marks >> 4
        firsts = np.flatnonzero(touched != np.concatenate((touched[:1] - 1, touched[:-1])))
        cells = touched[firsts[start.rule.table[np.add.reduceat(1 << (marks & 15), firsts)]]]


def _marks(cells: Cells, start: Start) -> Cells:
    """For each cell around a live one: 16 × that cell + the bit that its neighbourhood gains."""
    around, inside = cells + _SQUARE, None
    if start.topology is not Topology.PLANE:
        (row, col), (rows, cols) = places(around), start.board.shape
        if start.topology is Topology.TORUS:
            around = row % rows * _ROW + col % cols
        else:
            inside = (row >= 0) & (row < rows) & (col >= 0) & (col < cols)
    marks: Cells = around << 4 | _BITS
    return marks.ravel() if inside is None else marks[inside]


def window(cells: Cells, top: int, left: int, shape: tuple[int, ...]) -> Board:
    """What is seen of the cells in a rectangle."""
    row, col = places(cells - (top * _ROW + left))
    seen = (row >= 0) & (row < shape[0]) & (col >= 0) & (col < shape[1])
    board = np.zeros(shape, bool)
    board[row[seen], col[seen]] = True
    return board


def bounds(generations: Iterator[Cells]) -> tuple[int, int, tuple[int, int]]:
    """The top, left and shape of the smallest rectangle around all these generations."""
    boxes = (places(cells) for cells in generations if len(cells))
    extremes = [(row[0], col.min(), row[-1], col.max()) for row, col in boxes]
    corners = np.array(extremes or [(0, 0, 0, 0)])
    top, left = corners[:, :2].min(axis=0).tolist()
    bottom, right = corners[:, 2:].max(axis=0).tolist()
    return top, left, (bottom - top + 1, right - left + 1)


def grouped(cells: Cells, labels: NDArray[Any]) -> list[Cells]:
    """The cells of each label, still in reading order."""
    order = labels.argsort(kind="stable")
    return np.split(cells[order], np.flatnonzero(np.diff(labels[order])) + 1)
