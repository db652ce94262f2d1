"""Single, pseudo or constellation. `parts.py` explains islands and junctions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import i64, inlined, nonallocating, u64
from .canvas import Bytes, Canvas, at, neighbour, repeat

Numbers = NDArray[np.int64]
SINGLE, PSEUDO, CONSTELLATION = range(3)

_MOST_MET = 4  # A cell's neighbours belong to at most this many islands.
_ISLAND, _SHARE = range(2)


class Junctions(NamedTuple):
    """The junctions of one cycle, and room to work out its kind."""

    met: NDArray[np.uint16]  # [junction, n]: its nth island, and that island's live neighbours
    sizes: Bytes  # how many islands meet at each
    last: Numbers  # of each junction, the latest place among its islands
    places: Numbers  # of each island, in an order in which each is linked to an earlier one
    groups: Numbers  # of the island in each place
    most: Numbers  # the highest group up to each place


def junctions_for(cells: int) -> Junctions:
    """A cell can be a junction once for each way that its neighbours can be alive."""
    count = 256 * cells + 1
    met, sizes = np.empty((count, _MOST_MET, 2), np.uint16), np.empty(count, np.uint8)
    return Junctions(met, sizes, np.empty(count, np.int64), *np.zeros((3, cells + 1), np.int64))


@nonallocating
def label_islands(canvas: Canvas, ever: Bytes, labels: Bytes, stack: Numbers) -> int:
    """Number the islands from 1: how many there are."""
    islands = 0
    for i in range(u64(canvas.size)):
        labels[i] = 0
    for row in range(canvas.rows):
        for seed in range(u64(at(canvas, row, 0)), u64(at(canvas, row, canvas.cols))):
            if ever[seed] & (labels[seed] == 0):  # `and` would add an unpredictable branch.
                islands += 1
                flood(canvas, ever, labels, stack, seed, islands)
    repeat(canvas, labels)
    return islands


@inlined
def flood(
    canvas: Canvas, ever: Bytes, labels: Bytes, stack: Numbers, seed: int, label: int
) -> None:
    labels[seed] = label
    stack[0], size = seed, 1
    while size:
        size -= 1
        here = stack[u64(size)]
        for bit in range(9):
            i = canvas.homes[neighbour(canvas, here, bit)]
            if ever[i] & (labels[i] == 0):
                labels[i], stack[u64(size)] = label, i
                size += 1


@inlined
def is_junction(canvas: Canvas, cells: Bytes, labels: Bytes, i: int) -> bool:
    """Whether the live cells around a dead one belong to several islands.

    `note_junction` could tell too, but asking here first spares its unpredictable branches.
    """
    lowest, highest = canvas.size, 0
    for bit in range(9):
        there = neighbour(canvas, i, bit)
        label = i64(labels[there]) * cells[there]
        lowest, highest = min(lowest, label or lowest), max(highest, label)
    return lowest < highest


@inlined
def note_junction(
    canvas: Canvas, cells: Bytes, labels: Bytes, i: int, junctions: Junctions, j: int
) -> None:
    """Write down the islands around a dead cell as junction `j`."""
    met, size = junctions.met, 0
    for bit in range(9):
        there = neighbour(canvas, i, bit)
        if cells[there]:
            n = 0
            while n < size and met[j, n, _ISLAND] != labels[there]:
                n += 1
            if n == size:
                met[j, n, _ISLAND], met[j, n, _SHARE] = labels[there], 0
                size += 1
            met[j, n, _SHARE] |= 1 << bit
    junctions.sizes[j] = size


@nonallocating
def kind_of(table: Bytes, islands: int, junctions: Junctions, count: int) -> int:
    if islands == 1:
        return SINGLE
    if _place_linked(islands, junctions, count) < islands:
        return CONSTELLATION
    return PSEUDO if _can_split(table, islands, junctions, count) else SINGLE


@nonallocating
def _place_linked(islands: int, junctions: Junctions, count: int) -> int:
    """Give a place to each island that junctions link to the first: how many there are."""
    met, sizes, last, places, _, _ = junctions
    for island in range(islands + 1):
        places[island] = 0
    places[1], placed, before = 1, 1, 0
    while placed > before:
        before = placed
        for j in range(count):
            last[j] = 0
            for n in range(sizes[j]):
                last[j] = max(last[j], places[met[j, n, _ISLAND]])
            if not last[j]:
                continue
            for n in range(sizes[j]):
                if not places[met[j, n, _ISLAND]]:
                    placed += 1
                    places[met[j, n, _ISLAND]] = placed
    return placed


@nonallocating
def _can_split(table: Bytes, islands: int, junctions: Junctions, count: int) -> bool:
    """Backtrack over the islands' groups. A new group is tried first, so one group comes last."""
    groups, most = junctions.groups, junctions.most
    groups[1], depth = 1, 1
    while True:
        most[depth] = max(most[depth - 1], groups[depth])
        if _has_birth(table, junctions, count, depth):
            while groups[depth] == 1:
                depth -= 1
            groups[depth] -= 1
        elif depth == islands:
            return bool(most[depth] > 1)
        else:
            groups[depth + 1] = most[depth] + 1
            depth += 1


@inlined
def _has_birth(table: Bytes, junctions: Junctions, count: int, depth: int) -> bool:
    """Whether any group alone gives birth at a junction whose last island has this place."""
    met, sizes, last, places, groups, _ = junctions
    for j in range(count):
        if last[j] != depth:
            continue
        for n in range(sizes[j]):
            group, square = groups[places[met[j, n, _ISLAND]]], 0
            for other in range(sizes[j]):
                if groups[places[met[j, other, _ISLAND]]] == group:
                    square |= met[j, other, _SHARE]
            if table[square]:
                return True
    return False
