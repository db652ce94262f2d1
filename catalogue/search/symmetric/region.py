"""The region: one free cell for each orbit of a group, so that a symmetric board is one word.

Evolution keeps a symmetry, so the region is a small automaton of its own. It is described by
tables alone, which is how one kernel serves every symmetry and size.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...life.symmetry import FAMILY, Group, members, needs_square, oriented

MOST_CELLS = 64
BEYOND = MOST_CELLS  # stands for every cell outside the grid
_MOST_IN_STRIP = 20

Indices = NDArray[np.intp]


class Region(NamedTuple):
    """Free cells are bits. They lie in layers along one wall, the outermost most significant.

    The first few layers are the *strip*. Each further layer that is known decides the strip for
    one more generation.
    """

    bits: Indices  # rows × cols: the free cell that each cell of the grid copies
    neighbours: Indices  # free cells × 8
    inward: list[int]  # the free cells further in than the strip, than the next layer, ..., 0
    images: Indices  # where each other symmetry of the grid that keeps the group takes each cell

    @property
    def cells(self) -> int:
        return len(self.neighbours)


def region_of(group: Group, rows: int, cols: int) -> Region:
    orbits = np.unique(_least_in_orbit(group, rows, cols), return_inverse=True)[1]
    wall = min(np.unique(orbits[0]), np.unique(orbits[:, 0]), key=len)  # thin layers prune best
    if rows == cols and FAMILY[group] == "D4_+":  # rings let the transposition prune as well
        wall = np.union1d(orbits[0], orbits[:, 0])
    layers = _distances(wall, _neighbours(orbits))
    bits = np.argsort(np.argsort(-layers, kind="stable"))[orbits]
    inward = [int((layers > layer).sum()) for layer in range(layers.max() + 1)]
    # A deeper strip ranks boards better but is known for fewer generations: about half is best.
    while 2 * inward[0] > len(layers) + 6 and len(layers) - inward[1] <= _MOST_IN_STRIP:
        del inward[0]
    return Region(bits, _neighbours(bits), inward, _images(bits))


def _least_in_orbit(group: Group, rows: int, cols: int) -> Any:
    least = places = np.arange(rows * cols).reshape(rows, cols)
    for orientation in members(group):
        least = np.minimum(least, oriented(places, orientation))
    return least


def _neighbours(bits: Indices) -> Indices:
    """The free cells around each one. Next to an axis, some come twice or are the cell itself."""
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(bits, 1, constant_values=BEYOND), (3, 3)
    )
    return np.delete(windows.reshape(-1, 9)[np.unique(bits, return_index=True)[1]], 4, axis=1)


def _distances(wall: Indices, neighbours: Indices) -> Indices:
    distances = np.full(BEYOND + 1, MOST_CELLS)
    distances[wall] = 0
    inside = distances[: len(neighbours)]
    for _ in neighbours:
        np.minimum(inside, distances[neighbours].min(axis=1) + 1, out=inside)
    return inside


def _images(bits: Indices) -> Indices:
    """The distinct permutations of the free cells that turning or reflecting the grid makes."""
    same, firsts = np.unique(bits, return_index=True)
    images = set()
    for orientation in range(8):
        if bits.shape[0] == bits.shape[1] or not needs_square(1 << orientation):
            turned = oriented(bits, orientation)
            image = turned.ravel()[firsts]
            if np.array_equal(image[bits], turned):
                images.add(tuple(image))
    return np.array(sorted(images - {tuple(same)}), np.intp).reshape(-1, len(same))


def byte_tables(images: Indices) -> NDArray[np.uint64]:
    """The permutations as look-ups: [image, byte of a board, its value]."""
    moved = np.zeros((len(images), MOST_CELLS), np.uint64)
    moved[:, : images.shape[1]] = np.uint64(1) << images.astype(np.uint64)
    chosen = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(np.uint64)
    return np.ascontiguousarray(moved.reshape(-1, 8, 8) @ chosen)
