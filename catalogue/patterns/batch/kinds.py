"""Single, pseudo or constellation. `parts.py` explains islands and junctions."""

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import i64, inner, nonallocating
from .canvas import Bytes, Canvas, at, repeat

Numbers = NDArray[np.int64]
SINGLE, PSEUDO, CONSTELLATION = range(3)


@nonallocating
def label_islands(canvas: Canvas, ever: Bytes, labels: Bytes, queue: Numbers) -> int:
    """Number the islands from 1: how many there are."""
    islands, cols = 0, canvas.cols
    for i in range(canvas.size):
        labels[i] = 0
    for seed in range(canvas.rows * cols):
        i = at(canvas, seed // cols, seed % cols)
        if labels[i] or not ever[i]:
            continue
        islands += 1
        labels[i], queue[0], queue[1], size = islands, seed // cols, seed % cols, 2
        while size:
            size -= 2
            here_row, here_col = queue[size], queue[size + 1]
            for row in range(here_row - 1, here_row + 2):
                for col in range(here_col - 1, here_col + 2):
                    r, c = (row % canvas.rows, col % cols) if canvas.torus else (row, col)
                    i = at(canvas, r, c)
                    if ever[i] and not labels[i]:
                        labels[i], queue[size], queue[size + 1], size = islands, r, c, size + 2
    repeat(canvas, labels)
    return islands


@nonallocating
def note_junction(canvas: Canvas, cells: Bytes, labels: Bytes, i: int, junction: Bytes) -> int:
    """Write each neighbour's island, 0 for a dead one: the live ones as bits, if a junction."""
    live = first = k = 0
    shared = False
    for row in range(-1, 2):
        for col in range(-1, 2):
            if row or col:
                j = i + row * canvas.stride + col
                island = i64(labels[j] * cells[j])
                junction[k], live, k = island, live | i64(cells[j]) << k, k + 1
                first = first or island
                shared |= bool(island) and island != first
    return live if shared else 0


@inner
def kind_of(table: Bytes, islands: int, junctions: Bytes, count: int) -> int:
    if islands == 1:
        return SINGLE
    place = np.zeros(islands + 1, np.int64)  # in an order in which each is linked to an earlier one
    last = np.zeros(count, np.int64)  # the latest place in each junction
    place[1], placed, before = 1, 1, 0
    while placed > before:
        before = placed
        for j in range(count):
            for k in range(8):
                last[j] = max(last[j], place[junctions[j, k]])
            for k in range(8 if last[j] else 0):
                if junctions[j, k] and not place[junctions[j, k]]:
                    placed += 1
                    place[junctions[j, k]] = placed
    if placed < islands:
        return CONSTELLATION
    return PSEUDO if can_split(table, place, last, junctions) else SINGLE


@inner
def can_split(table: Bytes, place: Numbers, last: Numbers, junctions: Bytes) -> bool:
    """Backtrack over the islands' groups, a new group first, so that one group comes last."""
    group, most = np.zeros(len(place), np.int64), np.zeros(len(place), np.int64)
    group[1], depth = 1, 1
    while True:
        safe = True
        for j in range(len(last)):
            for k in range(8 if safe and last[j] == depth else 0):
                own, share = group[place[junctions[j, k]]], 0
                for other in range(8):
                    ours = own > 0 and group[place[junctions[j, other]]] == own
                    share |= ours << other + other // 4  # the centre has a bit too
                safe &= not table[share]
        most[depth] = max(most[depth - 1], group[depth])
        if not safe:
            while group[depth] == 1:
                depth -= 1
            group[depth] -= 1
        elif depth == len(place) - 1:
            return bool(most[depth] > 1)
        else:
            group[depth + 1], depth = most[depth] + 1, depth + 1
