"""Stepping a block of boards at once, with a bit slice for each cell (`jit/slices.py`).

The cells are visited in a *sweep*, which moves along the grid three cells abreast:

    a a a . .   behind      Each move loads one line of three cells, and decides the cell X in the
    b X b . .   own         middle of the line before. So a line is added up once, and serves
    c c c . .   ahead       three cells.

On a bounded grid, the cells along each wall get a pass of their own, with a shorter circuit.
"""

import numpy as np

from ...jit.compiling import inlined, u64
from ...jit.lanes import WIDTH, load, register_width, splat, store_register
from ...jit.slices import ZERO, Lanes, Places, Words
from ...life.grid import World
from ..bitboard import line_of, next_state, next_state_by_wall

# The kinds of move. The first two moves of a pass only load their lines.
_LOAD_ONLY, _INSIDE, _BY_WALL = range(3)


def places_of(rows: int, cols: int) -> Places:
    """Where the slice of each cell begins. The top left cell is the highest bit of a board."""
    return (np.arange(rows * cols, dtype=np.uint16)[::-1] * WIDTH).reshape(rows, cols)


def sweep_of(rows: int, cols: int, torus: bool) -> Places:
    """A row for each move: the three cells that it loads, the cell that it decides, its kind."""
    cells = places_of(rows, cols)
    inside = np.pad(cells, 1, "wrap") if torus else cells
    passes = [(inside[:, n : n + 3], _INSIDE) for n in range(inside.shape[1] - 2)]
    if not torus:
        padded = np.pad(cells, 1, constant_values=ZERO)
        # The left and right walls come first. The top and bottom ones then leave out the corners.
        for view in (padded, padded.T[1:-1]):
            passes += [(view[:, :3], _BY_WALL), (view[:, :-4:-1], _BY_WALL)]
    moves = [
        (*line, lines[n - 1, 1], kind if n >= 2 else _LOAD_ONLY)
        for lines, kind in passes
        for n, line in enumerate(lines)
    ]
    return np.array(moves, np.uint16)


@inlined
def step_slices(world: World, sweep: Places, now: Words, then: Words) -> None:
    """Write the generation after `now` into `then`.

    The sweep is made for one register's lanes at a time, so that its lines stay in registers.
    """
    for lane in range(u64(0), u64(WIDTH), u64(register_width())):
        _sweep(world, sweep, now[lane:], then[lane:])


@inlined
def _sweep(world: World, moves: Places, now: Words, then: Words) -> None:
    behind = own = line_of(world, (splat(0), splat(0), splat(0)))
    for n in range(len(moves)):
        cells = load(now, moves[n, 0]), load(now, moves[n, 1]), load(now, moves[n, 2])
        ahead = line_of(world, cells)
        middle, kind = moves[n, 3], moves[n, 4]
        if kind == _INSIDE:
            store_register(then, middle, next_state(world, behind, own, ahead, own[1]))
        elif not world.torus and kind == _BY_WALL:
            store_register(then, middle, next_state_by_wall(world, behind, own, ahead, own[1]))
        behind, own = own, ahead


@inlined
def differing(some: Words, others: Words, cells: int) -> Lanes:
    """The boards that differ between two sliced blocks."""
    found = splat(0)
    for i in range(0, cells * WIDTH, WIDTH):
        found |= load(some, i) ^ load(others, i)
    return found
