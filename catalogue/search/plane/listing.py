"""From tiles to lists of cells."""

from numba.cpython.unsafe.numbers import trailing_zeros

from ...jit.compiling import i64, nonallocating, u64
from ...life.start import Cells
from .tiles import ROW, ROWS, Plane, corner_of, row_in


@nonallocating
def list_alive(plane: Plane, cells: Cells) -> int:
    """Write the present generation in reading order: how many cells it has."""
    count = list_unsorted(plane, cells)
    _sort(cells[:count])
    return count


@nonallocating
def list_unsorted(plane: Plane, cells: Cells) -> int:
    count = 0
    for n in range(1, plane.count):
        tile = plane.tiles[n]
        for row in range(ROWS if tile.populations[plane.now & 1] else 0):
            bits = row_in(plane, tile, row)
            while bits:
                cells[count] = corner_of(tile) + row * ROW + i64(trailing_zeros(bits))
                count += 1
                bits &= bits - u64(1)
    return count


@nonallocating
def list_watched(plane: Plane, marks: Cells) -> int:
    """Write a mark for each cell that a watch has seen alive, if there is room: how many.

    A mark is 2 × the cell, plus 1 if it was alive at first.
    """
    count = 0
    for n in range(1, plane.count):
        tile = plane.tiles[n]
        for row in range(ROWS):
            bits = tile.ever[row]
            while bits:
                if count == len(marks):
                    return count
                col = i64(trailing_zeros(bits))
                at_first = i64(tile.first[row] >> u64(col)) & 1
                marks[count] = 2 * (corner_of(tile) + row * ROW + col) + at_first
                count += 1
                bits &= bits - u64(1)
    _sort(marks[:count])
    return count


@nonallocating
def _sort(numbers: Cells) -> None:
    """Shell's sort, in place. numba's own takes seconds to compile."""
    gap = 1
    while 9 * gap < len(numbers):
        gap = 3 * gap + 1
    while gap:
        for end in range(gap, len(numbers)):
            number, place = numbers[end], end
            while place >= gap and numbers[place - gap] > number:
                numbers[place] = numbers[place - gap]
                place -= gap
            numbers[place] = number
        gap //= 3


@nonallocating
def extent_of(cells: Cells) -> tuple[int, int, int, int]:
    """The top, left, bottom and right of some cells in reading order."""
    left, right = ROW, 0
    for cell in cells:
        left, right = min(left, cell % ROW), max(right, cell % ROW)
    return cells[0] // ROW, left, cells[-1] // ROW, right
