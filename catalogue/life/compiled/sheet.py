"""A board of any size as a flat array of bytes, and views of it in any orientation.

Two dead rings surround a bounded board, so that its spills can be seen. A torus board is repeated
twice each way and into the rings, so that each of its translations is a plain rectangle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..symmetry import FLIP, MIRROR, TRANSPOSE
from .jit import i64, lean

Cells = NDArray[np.uint8]


class Sheet(NamedTuple):
    rows: int
    cols: int
    torus: bool
    outcomes: int  # bit n: the next state with n live neighbours, plus 9 for a live cell
    stride: int
    size: int


def sheet_for(rows: int, cols: int, torus: bool, outcomes: int) -> Sheet:
    stride = cols * (1 + torus) + 4
    return Sheet(rows, cols, torus, outcomes, stride, stride * (rows * (1 + torus) + 4))


class View(NamedTuple):
    """The cell at (row, col) of the view is at `corner + row * down + col * across`."""

    corner: int
    down: int
    across: int
    height: int
    width: int


@lean
def at(sheet: Sheet, row: int, col: int) -> int:
    return (row + 2) * sheet.stride + col + 2


@lean
def view_of(sheet: Sheet, top: int, left: int, height: int, width: int) -> View:
    return View(at(sheet, top, left), sheet.stride, i64(1), height, width)


@lean
def turned(view: View, orientation: int) -> View:
    corner, down, across, height, width = view
    if orientation & TRANSPOSE:
        down, across, height, width = across, down, width, height
    if orientation & FLIP:
        corner, down = corner + (height - 1) * down, -down
    if orientation & MIRROR:
        corner, across = corner + (width - 1) * across, -across
    return View(corner, down, across, height, width)


@lean
def extent(sheet: Sheet, cells: Cells) -> View:
    """The smallest view that holds the live cells of a board that has some."""
    top, left, bottom, right = sheet.rows, sheet.cols, 0, 0
    for row in range(sheet.rows):
        for col in range(sheet.cols):
            if cells[at(sheet, row, col)]:
                top, left = min(top, row), min(left, col)
                bottom, right = row + 1, max(right, col + 1)
    return view_of(sheet, top, left, bottom - top, right - left)


@lean
def compare(cells: Cells, view: View, board: Cells) -> int:
    """-1, 0 or 1 as the view is below, equal to or above a board, in reading order."""
    for row in range(view.height):
        for col in range(view.width):
            cell = cells[view.corner + row * view.down + col * view.across]
            if cell != board[row * view.width + col]:
                return 1 if cell else -1
    return 0


@lean
def read(cells: Cells, view: View, board: Cells) -> None:
    for row in range(view.height):
        for col in range(view.width):
            board[row * view.width + col] = cells[view.corner + row * view.down + col * view.across]


@lean
def load(sheet: Sheet, board: Cells, cells: Cells) -> None:
    for row in range(sheet.rows):
        for col in range(sheet.cols):
            cells[at(sheet, row, col)] = board[row * sheet.cols + col]
    repeat(sheet, cells)


@lean
def repeat(sheet: Sheet, cells: Cells) -> None:
    if sheet.torus:
        for row in range(-1, 2 * sheet.rows + 1):
            source, col = at(sheet, row % sheet.rows, 0), sheet.cols - 1
            for target in range(at(sheet, row, -1), at(sheet, row, 2 * sheet.cols + 1)):
                cells[target], col = cells[source + col], (col + 1 if col + 1 < sheet.cols else 0)


@lean
def count_neighbours(sheet: Sheet, cells: Cells, counts: Cells) -> None:
    """For the board and the first ring."""
    for i in range(at(sheet, -1, -1), at(sheet, sheet.rows, sheet.cols) + 1):
        north, south = i - sheet.stride, i + sheet.stride
        beside = cells[north - 1] + cells[north + 1] + cells[south - 1] + cells[south + 1]
        counts[i] = beside + cells[north] + cells[south] + cells[i - 1] + cells[i + 1]


@lean
def advance(sheet: Sheet, cells: Cells, counts: Cells) -> int:
    """Step a board whose neighbours have been counted: how many cells change."""
    changes = 0
    for row in range(sheet.rows):
        for i in range(at(sheet, row, 0), at(sheet, row, sheet.cols)):
            state = sheet.outcomes >> i64(counts[i]) + 9 * i64(cells[i]) & 1
            changes += state != cells[i]
            cells[i] = state
    repeat(sheet, cells)
    return changes
