"""The plane as tiles, of which only those that may change are stepped.

A *tile* is 8 rows of 62 cells, which is one vector. Around them it keeps a *frame*: a copy of the
cells next to it, in the two spare bits of each row and in two more rows. So a step reads one tile
only, and a tile that changes at an edge writes the change into its neighbour's frame.

Each tile holds an even and an odd generation, and a step overwrites the older. If that changes
nothing in a tile or its frame, its next generation is the one that it already holds, so it sleeps.
Still lifes, blinkers and empty space therefore cost nothing.

Cells are numbered as in `life/start.py`, but here no row or column is negative.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ...jit.circuits import Constant, circuit
from ...jit.compiling import i64, inlined, kernel, nonallocating, scrambled, u64
from ...jit.lanes import WIDTH, counting, load, movemask, popcount, splat, store
from ...jit.slices import Lanes
from ...life.grid import Topology, World
from ...life.rule import Rule
from ...life.start import Cells, cell_at
from ..bitboard import Word, line_of, next_state

ROW = cell_at(1, 0)
ROWS, COLS = WIDTH, 62
MIDDLE = cell_at(ROWS << 16, (COLS << 13) + 20)
"""Where runs begin. Nothing gets from here to row or column 0 in the time that they have."""

GENERATIONS = 1 << 15
LOGGED = 1 << 18
"""How many of the latest changes of tiles are remembered."""

MOST_TILES = 1 << 17
_FEW_TILES = 1 << 12  # So many are never worth tidying.
_SLOTS = 2 * MOST_TILES
_FRAMED = ROWS + 2
_OWN = u64((1 << 63) - 2)  # the bits of a row that are not in the frame
_NORTH, _SOUTH, _WEST, _EAST = range(4)
_WAYS = -ROW, ROW, -1, 1

_TILE = np.dtype(
    [
        ("rows", "u8", 2 * _FRAMED),  # The even generation comes first.
        ("place", "i8"),  # numbered as a cell is, in a plane of tiles
        ("woken", "i8"),  # one more than the last generation that changed it or its frame
        ("populations", "i4", 2),
        ("beside", "u4", 4),  # the numbers of its neighbours, or 0 until they are needed
        ("slot", "i8"),
        ("first", "u8", ROWS),  # its cells when a watch began, after the lead
        ("ever", "u8", ROWS),  # those that have been alive in the watch or its lead
    ]
)
PLANE = np.dtype(
    [
        ("now", "i8"),
        ("count", "i8"),  # of tiles. Tile 0 is none, and takes all writes once there is no room.
        ("tidy_at", "i8"),
        ("waking", "i8"),  # how many tiles the next step takes
        ("watching", "i8"),
        ("stepped", "i8"),  # tiles, as a measure of effort
        ("awake", "u4", (2, MOST_TILES + 2)),
        ("slots", "u4", _SLOTS),  # a hash table of the tiles, by place
        ("populations", "i8", GENERATIONS),
        ("logged", "i8", GENERATIONS),  # how many changes there had been by each generation
        ("changed", "i8", LOGGED),  # the place of each change
        ("changes", "u8", LOGGED * ROWS),  # how it differs from two generations before
        ("tiles", _TILE, MOST_TILES),
    ]
)

Tiles = Any
"""A record of the type `PLANE`. The system gives it memory only as it is used."""


@nonallocating
def clear(plane: Tiles) -> None:
    for n in range(1, plane.count):
        plane.slots[plane.tiles[n].slot] = 0
    plane.now = plane.waking = plane.watching = 0
    plane.count, plane.tidy_at = 1, _FEW_TILES


@inlined
def is_full(plane: Tiles) -> bool:
    """If so, the run is spoilt."""
    return bool(plane.count == MOST_TILES)


@nonallocating
def begin(plane: Tiles, cells: Cells, origin: int) -> None:
    """Make these cells, counted from `origin`, generation 0."""
    clear(plane)
    for cell in cells:
        n, row, bit = locate(plane, origin + cell)
        plane.tiles[n].populations[0] += 1
        plane.waking = _change(plane, n, (counting() == u64(row)) & bit, 0, plane.waking)
    plane.populations[0] = len(cells)


@inlined
def locate(plane: Tiles, cell: int) -> tuple[int, int, Word]:
    """A cell's tile, its row there and its bit."""
    row, col = cell // ROW, cell % ROW
    return tile_at(plane, row // ROWS * ROW + col // COLS), row % ROWS, u64(2) << u64(col % COLS)


@inlined
def corner_of(tile: Any) -> int:
    """The cell of the lowest bit of its first row, which is in the frame."""
    return int(tile.place // ROW * ROWS * ROW + tile.place % ROW * COLS - 1)


@inlined
def row_in(plane: Tiles, tile: Any, row: int) -> Word:
    return tile.rows[_first_row(plane.now) + row] & _OWN


@inlined
def _first_row(generation: int) -> int:
    return (generation & 1) * _FRAMED + 1


@inlined
def mixed(number: int) -> int:
    """A hash of 32 bits."""
    return i64(scrambled(number) >> u64(32))


@inlined
def _slot_for(plane: Tiles, place: int) -> int:
    slot = mixed(place) % _SLOTS
    while plane.slots[slot] and plane.tiles[plane.slots[slot]].place != place:
        slot = (slot + 1) % _SLOTS
    return slot


@nonallocating
def tile_at(plane: Tiles, place: int) -> int:
    """The number of a tile, which is made if need be."""
    slot = _slot_for(plane, place)
    if not plane.slots[slot] and not is_full(plane):
        tile = plane.tiles[plane.count]
        for first in (0, ROWS, 2 * _FRAMED - ROWS):
            store(tile.rows, first, splat(0))
        store(tile.first, 0, splat(0))
        store(tile.ever, 0, splat(0))
        tile.place = place
        tile.woken = tile.populations[0] = tile.populations[1] = 0
        _enter(plane, slot)
    return i64(plane.slots[slot])


@inlined
def _enter(plane: Tiles, slot: int) -> None:
    """Count the first spare tile, and put it in the hash table."""
    tile = plane.tiles[plane.count]
    for way in range(4):
        tile.beside[way] = 0
    tile.slot = slot
    plane.slots[slot] = plane.count
    plane.count += 1


@inlined
def _beside(plane: Tiles, n: int, way: int) -> int:
    tile = plane.tiles[u64(n)]
    if not tile.beside[way]:
        tile.beside[way] = tile_at(plane, tile.place + _WAYS[way])
    return i64(tile.beside[way])


@inlined
def _wake(plane: Tiles, n: int, wanted: int, now: int, waking: int) -> int:
    """List a tile for the step after `now`, if it is `wanted` and not listed: how many are."""
    tile = plane.tiles[u64(n)]
    plane.awake[now & 1, u64(waking)] = n
    before = tile.woken
    tile.woken = max(before, wanted * (now + 1))
    return waking + i64(tile.woken != before)


@inlined
def _change(plane: Tiles, n: int, change: Lanes, now: int, waking: int) -> int:
    """Flip some of a tile's own cells, and their copies in up to eight frames."""
    waking = _flip(plane, n, change, now, waking)
    if movemask(change << u64(COLS)):
        west = (change >> u64(1)) << u64(63)
        waking = _flip(plane, _beside(plane, n, _WEST), west, now, waking)
    if movemask(change << u64(1)):
        waking = _flip(plane, _beside(plane, n, _EAST), change >> u64(COLS), now, waking)
    return waking


@inlined
def _flip(plane: Tiles, n: int, change: Lanes, now: int, waking: int) -> int:
    """Flip bits in a tile's rows, and copy the top and the bottom row to its neighbours.

    A branch on whether they have changed could not be predicted, so they are always copied.
    """
    tile, first = plane.tiles[u64(n)], _first_row(now)
    store(tile.rows, first, load(tile.rows, first) ^ change)
    changed = i64(movemask(change != u64(0)))
    top, bottom = changed & 1, changed >> (ROWS - 1)
    if top > tile.beside[_NORTH]:  # It has changed, and there is no neighbour yet.
        _beside(plane, n, _NORTH)
    if bottom > tile.beside[_SOUTH]:
        _beside(plane, n, _SOUTH)
    north, south = tile.beside[_NORTH], tile.beside[_SOUTH]
    plane.tiles[north].rows[first + ROWS] = tile.rows[first]
    plane.tiles[south].rows[first - 1] = tile.rows[first + ROWS - 1]
    waking = _wake(plane, north, top, now, waking)
    waking = _wake(plane, n, 1, now, waking)
    return _wake(plane, south, bottom, now, waking)


@nonallocating
def tidy(plane: Tiles) -> None:
    """Drop the empty tiles that spaceships leave behind them, once there may be many."""
    if plane.count < plane.tidy_at or is_full(plane):
        return
    count, plane.count, plane.waking = plane.count, 1, 0
    for n in range(1, count):
        plane.slots[plane.tiles[n].slot] = 0
    for n in range(1, count):
        tile = plane.tiles[n]
        awake = tile.woken > plane.now
        bits = load(tile.rows, 0) | load(tile.rows, ROWS) | load(tile.rows, 2 * _FRAMED - ROWS)
        if plane.watching:
            bits |= load(tile.ever, 0)
        if awake or movemask(bits != u64(0)):
            plane.awake[plane.now & 1, plane.waking] = plane.count
            plane.waking += awake
            if n > plane.count:
                plane.tiles[plane.count] = tile
            _enter(plane, _slot_for(plane, tile.place))
    plane.tidy_at = 2 * plane.count + _FEW_TILES


@nonallocating
def watch(plane: Tiles) -> None:
    """Note every cell that is alive from the last generation on.

    A tile that sleeps shows only those two generations.
    """
    plane.watching = True
    for n in range(1, plane.count):
        tile = plane.tiles[n]
        store(tile.ever, 0, (load(tile.rows, 1) | load(tile.rows, _FRAMED + 1)) & _OWN)


@nonallocating
def keep_first(plane: Tiles) -> None:
    """Keep the present generation, which is the one that a watch cuts into clusters."""
    for n in range(1, plane.count):
        tile = plane.tiles[n]
        store(tile.first, 0, load(tile.rows, _first_row(plane.now)) & _OWN)


@circuit
def _next_rows(world: World, above: Word, below: Word, rows: Word) -> Word:
    own = line_of(world, (above, rows, below))
    return next_state(world, [word << 1 for word in own], own, [word >> 1 for word in own], rows)


@inlined
def _step(world: World, plane: Tiles) -> None:
    now, waking, watching = plane.now + 1, i64(0), plane.watching
    before, first, logged = _first_row(now - 1), _first_row(now), plane.logged[now - 1]
    population = plane.populations[now - 2] if now > 1 else 0
    for n in plane.awake[1 - (now & 1), : plane.waking]:
        tile = plane.tiles[n]
        above, below = load(tile.rows, before - 1), load(tile.rows, before + 1)
        rows = _next_rows(world, above, below, load(tile.rows, before)) & _OWN
        change = (rows ^ load(tile.rows, first)) & _OWN
        if not movemask(change != u64(0)):
            continue
        alive = popcount(rows)
        population += alive - tile.populations[now & 1]
        tile.populations[now & 1] = alive
        plane.changed[logged % LOGGED] = tile.place
        store(plane.changes, logged % LOGGED * ROWS, change)
        logged += 1
        if watching:
            store(tile.ever, 0, load(tile.ever, 0) | rows)
        waking = _change(plane, i64(n), change, now, waking)
    if now == 1:  # The empty board before the start was not its parent, so no tile may sleep yet.
        for n in range(1, plane.count):
            waking = _wake(plane, n, 1, now, waking)
    plane.stepped += plane.waking + 1
    plane.now, plane.waking = now, waking
    plane.populations[now], plane.logged[now] = population, logged


@cache
def stepper_for(rule: Rule) -> Callable[[Tiles, int], None]:
    """The kernel that runs a plane for some generations. No other depends on the rule."""
    world: Any = Constant(World(rule, Topology.PLANE))

    @kernel(f"the plane under {rule}", rule)
    def run(plane: Tiles, generations: int) -> None:
        for _ in range(generations):
            _step(world, plane)

    return run


# From tiles to lists of cells.


@nonallocating
def list_alive(plane: Tiles, cells: Cells) -> int:
    """Write the present generation in reading order: how many cells it has."""
    count = list_unsorted(plane, cells)
    shell_sort(cells[:count])
    return count


@nonallocating
def list_unsorted(plane: Tiles, cells: Cells) -> int:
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
def list_watched(plane: Tiles, marks: Cells) -> int:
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
    return count


@nonallocating
def shell_sort(numbers: Cells) -> None:
    """In place. numba's own sort takes seconds to compile."""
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
