"""The *region*: one free cell for each orbit of a symmetry, so that a symmetric board is one word.

    a b c d c b a     A 7×7 board with the symmetry D8 has ten free cells. They lie in *layers*,
    b e f g f e b     by their distance from one wall: abcd, efg, hi and j. Each is a bit of the
    c f h i h f c     word, and the outer layers are the more significant.
    d g i j i g d
    c f h i h f c     The first few layers are the *strip*. Each further layer that is known
    b e f g f e b     decides the strip for one more generation, whatever lies further in.
    a b c d c b a

Evolution keeps a symmetry, so the region is a small automaton of its own. It is described by
tables alone, which is how one kernel serves every symmetry and size.

An *image* of a board is a rotation or reflection of it that has the same symmetry, such as the
mirror image of a C4 board. It is a permutation of the free cells.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...life.symmetry import FAMILY, Group, members, needs_square, oriented

MOST_CELLS = 64
OUTSIDE = MOST_CELLS
"""The number that stands for any cell outside the grid."""

_MOST_IN_STRIP = 20

Indices = NDArray[np.intp]


class Region(NamedTuple):
    bits: Indices  # [row, col]: the free cell that each cell of the grid copies
    neighbours: Indices  # [free cell, 8]
    cells_under: list[int]  # how many lie under the strip, under the next layer, and so on to 0
    images: Indices  # [image, free cell]: where it goes; the identity is left out

    @property
    def cells(self) -> int:
        return len(self.neighbours)


def region_of(group: Group, rows: int, cols: int) -> Region:
    orbits = np.unique(_least_in_orbit(group, rows, cols), return_inverse=True)[1]
    top, left = np.unique(orbits[0]), np.unique(orbits[:, 0])
    if rows == cols and FAMILY[group] == "D4_+":
        wall = np.union1d(top, left)  # With rings for layers, the transposed image prunes too.
    else:
        wall = min(top, left, key=len)  # Thin layers prune best.
    layers = _distances(wall, _neighbours(orbits))
    bits = np.argsort(np.argsort(-layers, kind="stable"))[orbits]
    under = [int((layers > layer).sum()) for layer in range(layers.max() + 1)]
    # A deeper strip ranks boards better, but is known for fewer generations. About half is best.
    cells = len(layers)
    while 2 * under[0] > cells + 6 and cells - under[1] <= _MOST_IN_STRIP:
        del under[0]
    return Region(bits, _neighbours(bits), under, _images(bits))


def _least_in_orbit(group: Group, rows: int, cols: int) -> Any:
    """For each cell, the first in reading order of the cells that must be equal to it."""
    least = cells = np.arange(rows * cols).reshape(rows, cols)
    for orientation in members(group):
        least = np.minimum(least, oriented(cells, orientation))
    return least


def _neighbours(bits: Indices) -> Indices:
    """The free cells around each one. Next to an axis, some come twice or are the cell itself."""
    squares = sliding_window_view(np.pad(bits, 1, constant_values=OUTSIDE), (3, 3)).reshape(-1, 9)
    firsts = np.unique(bits, return_index=True)[1]
    return np.delete(squares[firsts], 4, axis=1)


def _distances(wall: Indices, neighbours: Indices) -> Indices:
    """The fewest steps from each free cell to one of those on the wall."""
    distances = np.full(OUTSIDE + 1, MOST_CELLS)
    distances[wall] = 0
    inside = distances[: len(neighbours)]
    for _ in neighbours:
        np.minimum(inside, distances[neighbours].min(axis=1) + 1, out=inside)
    return inside


def _images(bits: Indices) -> Indices:
    """The distinct permutations of the free cells that turning or reflecting the grid makes."""
    identity, firsts = np.unique(bits, return_index=True)
    images = set()
    for orientation in range(8):
        if bits.shape[0] == bits.shape[1] or not needs_square(1 << orientation):
            turned = oriented(bits, orientation)
            image = turned.ravel()[firsts]
            if np.array_equal(image[bits], turned):  # It takes orbits to orbits.
                images.add(tuple(image))
    return np.array(sorted(images - {tuple(identity)}), np.intp).reshape(-1, len(identity))


def byte_tables(images: Indices) -> NDArray[np.uint64]:
    """The permutations as look-ups: [image, byte of a board, its value] has its bits, moved."""
    moved = np.zeros((len(images), MOST_CELLS), np.uint64)
    moved[:, : images.shape[1]] = np.uint64(1) << images.astype(np.uint64)
    bits_of_bytes = ((np.arange(256) >> np.arange(8)[:, None]) & 1).astype(np.uint64)
    return np.ascontiguousarray(moved.reshape(-1, 8, 8) @ bits_of_bytes)
