"""Whether the ash of a run is certain, and since when. It is the argument of `patterns/ash.py`.

A *watch* has noted every cell that was alive for some generations, or in their lead. Those cells
are cut into clusters that share no neighbour. The ash is certain if each cluster comes back when
alone, within that time, and no two with different velocities can ever come near.
"""

import math
from typing import Any

import numpy as np

from ...jit.compiling import i64, inlined, nonallocating, u64
from ...jit.lanes import load, movemask, store
from ...life.start import Cells
from ...patterns.fleets import APART
from .shapes import MOST_CELLS, Known, shape_of
from .tiles import LOGGED, ROW, ROWS, Tiles, clear, list_watched, locate, shell_sort, tile_at

_MOST_SEEN = 1 << 20

_PLACED = np.dtype([("shape", "i8"), ("origin", "i8")])  # where the first cell of its phase 0 was
LOOK = np.dtype(
    [
        ("count", "i8"),
        ("placed", _PLACED, MOST_CELLS),  # the clusters, as they were when the watch began
        ("cluster", "i8", MOST_CELLS),
        ("seen", "i8"),
        ("marks", "i8", _MOST_SEEN),
        ("leaders", "u4", _MOST_SEEN),
        ("following", "u4", _MOST_SEEN),
    ]
)

Look = Any
"""A record of the type `LOOK`."""


@nonallocating
def is_certain(plane: Tiles, window: int, look: Look, known: Known, spare: Tiles) -> bool:
    """End a watch of so many generations. If the ash is certain, `look` has its clusters."""
    plane.watching, look.seen = False, list_watched(plane, look.marks)
    if look.seen == _MOST_SEEN:
        return False
    shell_sort(look.marks[: look.seen])
    if not _all_recur(i64(APART), window, look, known, spare):
        return False
    for i in range(look.count):
        move = known.shapes[look.placed[i].shape].move
        for j in range(look.count if move[0] or move[1] else 0):
            if _may_meet(known, look.placed[i], look.placed[j], window):
                return False
    return True


@nonallocating
def is_of_islands(plane: Tiles, began: int, look: Look, known: Known, spare: Tiles) -> bool:
    """Whether each island of a certain ash evolves alone as it does there. If so, `look` has them.

    Most clusters are common objects side by side, and this spares describing them as one. An island
    that is left alone can first differ only by more births, and those would show in the population.
    """
    if not _all_recur(i64(1), plane.now - began, look, known, spare):
        return False
    for time in range(began, plane.now + 1):
        population = 0
        for placed in look.placed[: look.count]:
            shape = known.shapes[placed.shape]
            n = shape.first + (placed.shape - shape.first + time - began) % shape.period
            population += known.shapes[n].end - known.shapes[n].begin
        if population != plane.populations[time]:
            return False
    return True


@nonallocating
def _all_recur(reach: int, window: int, look: Look, known: Known, spare: Tiles) -> bool:
    """Cut the watched cells into clusters, and place each: whether they all come back alone."""
    marks, look.count = look.marks[: look.seen], 0
    _chain_clusters(marks, reach, look)
    for leader in range(len(marks)):
        if look.leaders[leader] != leader:
            continue
        size, n = 0, leader
        while True:
            look.cluster[size] = marks[n] >> 1
            size += marks[n] & 1
            n = i64(look.following[n])
            if not n:
                break
        if not size:  # These cells were alive only before the watch.
            continue
        shape = shape_of(known, look.cluster[:size], window, spare)
        if not shape:
            return False
        placed = look.placed[look.count]
        placed.shape, placed.origin = shape, look.cluster[0] - known.shapes[shape].offset
        look.count += 1
    return True


@nonallocating
def _chain_clusters(marks: Cells, reach: int, look: Look) -> None:
    """Give each cell the first of its cluster as its leader, and the next as its follower.

    It is a union-find in reading order. A cursor trails each cell in each row that is in reach.
    """
    leaders, following = look.leaders, look.following
    two_above = one_above = level = i64(0)
    for n in range(len(marks)):
        leaders[n], following[n] = n, 0
        if reach == 2:
            two_above = _join(marks, leaders, n, two_above, 2 * ROW, reach)
        one_above = _join(marks, leaders, n, one_above, ROW, reach)
        level = _join(marks, leaders, n, level, 0, reach)
    for n in range(len(marks) - 1, -1, -1):
        leader = _leader(leaders, n)
        if leader != n:
            following[n], following[leader] = following[leader], n


@inlined
def _join(marks: Cells, leaders: Any, n: int, cursor: int, above: int, reach: int) -> int:
    """Join cell n to the earlier ones near it in one row: the cursor, moved to the first."""
    middle = (marks[n] >> 1) - above
    while (marks[cursor] >> 1) < middle - reach:
        cursor += 1
    other = cursor
    while other < n and (marks[other] >> 1) <= middle + reach:
        ours, theirs = _leader(leaders, n), _leader(leaders, other)
        leaders[max(ours, theirs)] = min(ours, theirs)
        other += 1
    return cursor


@inlined
def _leader(leaders: Any, n: int) -> int:
    while leaders[n] != n:
        leaders[n] = leaders[leaders[n]]
        n = i64(leaders[n])
    return n


@inlined
def fly_together(ours: Any, theirs: Any) -> bool:
    """Whether two shapes have the same velocity."""
    return bool(
        ours.move[0] * theirs.period == theirs.move[0] * ours.period
        and ours.move[1] * theirs.period == theirs.move[1] * ours.period
    )


@inlined
def _may_meet(known: Known, one: Any, other: Any, window: int) -> bool:
    """Whether the boxes of a spaceship and another cluster ever come within reach."""
    ours, theirs = known.shapes[one.shape], known.shapes[other.shape]
    if fly_together(ours, theirs):  # The watch must have seen every pair of their phases.
        return bool(ours.period * theirs.period > window * math.gcd(ours.period, theirs.period))
    earliest, latest = 0.0, math.inf
    for axis in range(2):
        low, high, speed = _span(known, one, axis)
        other_low, other_high, other_speed = _span(known, other, axis)
        # With equal speeds these are infinite, and of one sign unless the spans overlap.
        enters = (other_low - high - APART - 0.001) / (speed - other_speed)
        leaves = (other_high - low + APART + 0.001) / (speed - other_speed)
        earliest, latest = max(earliest, min(enters, leaves)), min(latest, max(enters, leaves))
    return earliest <= latest and earliest < math.inf


@inlined
def _span(known: Known, placed: Any, axis: int) -> tuple[float, float, float]:
    """Along one axis: the ends of a cluster's box when the watch began, and its speed."""
    shape = known.shapes[placed.shape]
    whole, speed = known.shapes[shape.first], shape.move[axis] / shape.period
    at = (placed.origin // ROW, placed.origin % ROW)[axis] + speed * (placed.shape - shape.first)
    return at + whole.low[axis], at + whole.high[axis], speed


@nonallocating
def generation_of(plane: Tiles, began: int, look: Look, known: Known, spare: Tiles) -> int:
    """Since when the board has been just the certain ash; -1 if the log does not go back so far.

    Given that it was so two generations later, it is so if the changes in between are those that
    the clusters make alone. Only spaceships and periods above 2 make any.
    """
    restless = 0
    for i in range(look.count):
        shape = known.shapes[look.placed[i].shape]
        if shape.period > 2 or shape.move[0] or shape.move[1]:
            look.cluster[restless] = i
            restless += 1
    for time in range(began - 1, -1, -1):
        if plane.logged[plane.now] - plane.logged[time + 1] > LOGGED:
            return -1
        clear(spare)
        gain = plane.populations[time + 2] - plane.populations[time]
        for i in look.cluster[:restless]:
            gain -= _flip(spare, known, look.placed[i], time + 2 - began)
            gain += _flip(spare, known, look.placed[i], time - began)
        if gain:  # This also shows clusters that would overlap.
            return time + 1
        for n in range(plane.logged[time + 1], plane.logged[time + 2]):
            rows = spare.tiles[tile_at(spare, plane.changed[n % LOGGED])].ever
            store(rows, 0, load(rows, 0) ^ load(plane.changes, n % LOGGED * ROWS))
        for n in range(1, spare.count):
            if movemask(load(spare.tiles[n].ever, 0) != u64(0)):
                return time + 1
    return 0


@nonallocating
def _flip(spare: Tiles, known: Known, placed: Any, later: int) -> int:
    """Flip the cells that a cluster has so long after the watch began: how many they are."""
    shape = known.shapes[placed.shape]
    time = placed.shape - shape.first + later
    n = shape.first + time % shape.period
    flown = time // shape.period * (shape.move[0] * ROW + shape.move[1])
    cells = known.cells[known.shapes[n].begin : known.shapes[n].end]
    for cell in cells:
        tile, row, bit = locate(spare, placed.origin + flown + known.shapes[n].offset + cell)
        spare.tiles[tile].ever[row] ^= bit
    return len(cells)
