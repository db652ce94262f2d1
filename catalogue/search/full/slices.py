"""Stepping a block of boards at once, with a slice for each cell.

A *walk* goes along the grid three cells abreast, so that each line of three is added up only once.
"""

import numpy as np

from ...jit.compiling import inlined, u64
from ...jit.lanes import WIDTH, load, register_width, splat, store_register
from ...jit.slices import ZERO, Lanes, Places, Words
from ...life.grid import World
from ..bitboard import line_of, next_state, next_state_by_wall

_PASSING, _INSIDE, _BY_WALL = range(3)


def places_of(rows: int, cols: int) -> Places:
    """Where the slice of each cell begins."""
    return (np.arange(rows * cols, dtype=np.uint16)[::-1] * WIDTH).reshape(rows, cols)


def walk_of(rows: int, cols: int, torus: bool) -> Places:
    """For each pace: the three cells that come into view, the cell now decided, and how."""
    cells = places_of(rows, cols)
    if torus:
        inside, by_wall = np.pad(cells, 1, "wrap"), []
    else:
        inside, around = cells, np.pad(cells, 1, constant_values=ZERO)
        across = around.T[1:-1]
        by_wall = [around[:, :3], around[:, :-4:-1], across[:, :3], across[:, :-4:-1]]
    paths = [(inside[:, n - 3 : n], _INSIDE) for n in range(3, inside.shape[1] + 1)]
    paces = [
        (*line, path[n - 1, 1], how if n > 1 else _PASSING)
        for path, how in (*paths, *((path, _BY_WALL) for path in by_wall))
        for n, line in enumerate(path)
    ]
    return np.array(paces, np.uint16)


@inlined
def step_slices(world: World, walk: Places, now: Words, then: Words) -> None:
    """One register's lanes at a time, so that the lines in view stay in registers."""
    for lane in range(u64(0), u64(WIDTH), u64(register_width())):
        _walk(world, walk, now[lane:], then[lane:])


@inlined
def _walk(world: World, walk: Places, now: Words, then: Words) -> None:
    behind = own = line_of(world, (splat(0), splat(0), splat(0)))
    for n in range(len(walk)):
        cells = load(now, walk[n, 0]), load(now, walk[n, 1]), load(now, walk[n, 2])
        ahead = line_of(world, cells)
        if walk[n, 4] == _INSIDE:
            store_register(then, walk[n, 3], next_state(world, behind, own, ahead, own[1]))
        elif not world.torus and walk[n, 4] == _BY_WALL:
            store_register(then, walk[n, 3], next_state_by_wall(world, behind, own, ahead, own[1]))
        behind, own = own, ahead


@inlined
def differing(some: Words, others: Words, cells: int) -> Lanes:
    found = splat(0)
    for i in range(0, cells * WIDTH, WIDTH):
        found |= load(some, i) ^ load(others, i)
    return found
