"""Small starts soon merge: many have the same board a few generations on.

So a young run notes some of its boards, and if it proves costly they are remembered with its end.
A later run that meets one of them, in any place or orientation, ends in the same way.
"""

from typing import Any

import numpy as np

from ...jit.compiling import inlined, nonallocating, u64
from ...life.start import Cells
from .listing import list_unsorted
from .tiles import ROW, Plane, mixed

YOUNG = 48
"""The generations in which boards are noted."""

_SIDE, _MOST_POPULATION = 16, 48  # of a board that is noted
_WORDS = _SIDE * _SIDE // 64
_SLOTS, _CLUSTERS = 1 << 19, 1 << 22

_BOARD = np.dtype(
    [
        ("cells", "u8", _WORDS),
        ("begin", "i8"),  # Its clusters lie from here on.
        ("size", "i4"),
        ("time", "i2"),  # when it was noted or, once it is remembered, how long it has to go
        ("end", "i2"),
    ]
)
MEMORY = np.dtype(
    [
        ("count", "i8"),  # of the boards that this run has noted
        ("noted", _BOARD, YOUNG),
        ("written", "i8"),  # clusters in all. The latest overwrite the oldest.
        ("clusters", "i4", _CLUSTERS),
        ("boards", _BOARD, _SLOTS),  # a hash table, in which a new board displaces an old one
        ("listed", "i8", _MOST_POPULATION),
    ]
)

Memory = Any
"""A record of the type `MEMORY`."""


@nonallocating
def recall(memory: Memory, plane: Plane) -> int:
    """The slot of the present board, or -1 if it is not remembered.

    Only some populations are looked at, so that merged runs look at the same boards.
    """
    population = plane.populations[plane.now]
    if not 0 < population <= _MOST_POPULATION or population % 3:
        return -1
    board = memory.noted[memory.count]
    if not _pack(memory.listed[: list_unsorted(plane, memory.listed)], board.cells):
        return -1
    slot = _slot_for(board.cells)
    known = memory.boards[slot]
    same = memory.written - known.begin <= _CLUSTERS
    for n in range(_WORDS):
        same &= known.cells[n] == board.cells[n]
    board.time = plane.now
    memory.count += not same
    return slot if same else -1


@inlined
def cluster_of(memory: Memory, board: Any, n: int) -> int:
    return int(memory.clusters[(board.begin + n) % _CLUSTERS])


@nonallocating
def remember(memory: Memory, end: int, time: int, clusters: Cells) -> None:
    """Keep the boards that a run has noted before the time when it settled or exploded."""
    for board in memory.noted[: memory.count]:
        if board.time < time:
            board.time, board.end = time - board.time, end
            board.begin, board.size = memory.written, len(clusters)
            memory.boards[_slot_for(board.cells)] = board
    for cluster in clusters:
        memory.clusters[memory.written % _CLUSTERS] = cluster
        memory.written += 1


@inlined
def _slot_for(words: Any) -> int:
    code = u64(0)
    for word in words:
        code = (code ^ (code >> u64(29)) ^ word) * u64(0xBF58476D1CE4E5B9)
    return mixed(code ^ (code >> u64(32))) % _SLOTS


@inlined
def _pack(cells: Cells, words: Any) -> bool:
    """Write the board as a square of bits, if it fits.

    It is turned so that its centre of mass lies in one eighth of its rectangle. Where that leaves a
    choice, two copies of a board may differ, which only costs a run.
    """
    top, left, bottom, right, rows, cols = ROW, ROW, 0, 0, 0, 0
    for cell in cells:
        row, col = cell // ROW, cell % ROW
        top, left, bottom, right = min(top, row), min(left, col), max(bottom, row), max(right, col)
        rows, cols = rows + row, cols + col
    if max(bottom - top, right - left) >= _SIDE:
        return False
    low, aside = 2 * rows - len(cells) * (top + bottom), 2 * cols - len(cells) * (left + right)
    standing = (bottom - top, abs(low)) > (right - left, abs(aside))
    for n in range(_WORDS):
        words[n] = 0
    for cell in cells:
        row = bottom - cell // ROW if low > 0 else cell // ROW - top
        col = right - cell % ROW if aside > 0 else cell % ROW - left
        bit = col * _SIDE + row if standing else row * _SIDE + col
        words[bit // 64] |= u64(1) << u64(bit % 64)
    return True
