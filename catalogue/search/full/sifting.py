"""The third stage: stepping boards in flat batches, until each is beaten or comes back."""

from typing import NamedTuple

import numpy as np

from ...jit.compiling import inlined, is_set, u64
from ...jit.lanes import WIDTH, append, holding, load, splat, store
from ...jit.stopping import Flag
from ...life.grid import World
from .bands import Words, level
from .bitboard import Word, below, step
from .sides import Cells, cells_ahead, lowest_level, places_of
from .tables import Tables

_GENERATIONS = 6  # to a round
_UNSEEN = 3  # the first generation that the tables of bands do not decide
_FEW_LOWER = 16  # up to this rank, so few strips are lower that looking them up pays only late
_LATE = 6  # rounds


class Batch(NamedTuple):
    starts: Words
    boards: Words  # what each has become
    marks: Words  # and what it was after 1, 2, 4… rounds, whichever came last
    later: Words  # scratch
    returned: Words  # the starts that have come back


@inlined
def has_empty_side(cells: Cells, x: Word) -> Word:
    (top, bottom, left, right), none = cells, u64(0)
    return (x & top == none) | (x & bottom == none) | (x & left == none) | (x & right == none)


@inlined
def has_empty_ring(tables: Tables, x: Word) -> Word:
    """Whether a torus has an empty strip anywhere."""
    shape, none, one, cols = tables.shape, u64(0), u64(1), tables.shape.cols
    empty = splat(0)
    if tables.cuts[0] == 2:  # taking 1 from an empty row borrows all the way to its left cell
        pairs = x | x >> cols | x << (shape.rows - one) * cols
        empty |= (pairs - shape.right) & ~pairs & shape.left != none
    if len(tables.flank_ranks):  # all the rows are folded onto the last
        x = x | x >> cols | x >> u64(2) * cols
        dead = ~(x | x >> u64(3) * cols | x >> u64(6) * cols) & (one << cols) - one
        empty |= dead & (dead >> one | dead << cols - one) != none
    return empty


@inlined
def keep_unbeaten(tables: Tables, rank: int, batch: Batch, count: int, marked: bool) -> int:
    """Keep the starts whose boards have no side of lower level: how many."""
    starts, boards, marks, levels, _ = batch
    for i in range(0, count, WIDTH):
        store(levels, i, places_of(tables.sides, load(boards, i)))
    places = levels.view(np.uint16)
    for n in range(u64(count)):
        levels[n] = lowest_level(tables.sides, places, n)
    store(levels, count, splat(0))
    size, needed = 0, u64(level(rank))
    for i in range(0, count, WIDTH):
        start, unbeaten = load(starts, i), holding(load(levels, i) >= needed)
        append(boards, size, load(boards, i), unbeaten)
        if marked:
            append(marks, size, load(marks, i), unbeaten)
        size = append(starts, size, start, unbeaten)
    return size


@inlined
def sift(world: World, tables: Tables, rank: int, batch: Batch, size: int, stop: Flag) -> int:
    """Step the starts a round at a time: how many come back unbeaten.

    A board that meets its mark has been round a cycle without the start (Brent's method). Each mark
    is set at a multiple of the length of the rounds after it, so they cannot step over the start.
    Empty strips rank lowest and need no table. Looking the others up is dear, so it is done only
    when the cheaper tests leave most of the batch.
    """
    shape, (starts, boards, marks, later, returned) = tables.shape, batch
    least_with_top = u64(1) << below(shape, tables.cuts[0])
    empty_is_lower = rank > tables.last_empty
    cells = tables.sides.cells if empty_is_lower else cells_ahead(shape, starts[:size])
    source = earlier = starts
    rounds = total = 0
    while size and not is_set(stop):
        count, size, rounds = size, 0, rounds + 1
        for _ in range(_GENERATIONS if not tables.dear else _UNSEEN if rounds == 1 else 1):
            for i in range(0, count, WIDTH):  # a whole pass, so that no vector waits for itself
                store(later, i, step(world, shape, load(source, i)))
            source = later
        store(starts, count, splat(1))  # the last vector is filled with starts that have died
        store(later, count, splat(0))
        marked = rounds & rounds - 1 != 0  # otherwise the boards are their own marks
        for i in range(0, count, WIDTH):
            start, x, mark = load(starts, i), load(later, i), load(earlier, i)
            lower = has_empty_side(cells, x)
            lower |= (least_with_top > x ^ start) & (start > x)  # under the same strip
            if world.torus and empty_is_lower:
                lower |= has_empty_ring(tables, x)
            if holding(x == start):
                total = append(returned, total, start, holding(x == start))
            in_doubt = holding(~lower & (x != mark) & (x != start))
            append(boards, size, x, in_doubt)
            if marked:
                append(marks, size, mark, in_doubt)
            size = append(starts, size, start, in_doubt)
        pays = rank > _FEW_LOWER or rounds >= _LATE or tables.dear
        if 3 * size > 2 * count and rank > tables.last_empty + 1 and pays:
            size = keep_unbeaten(tables, rank, batch, size, marked)
        source, earlier = boards, marks if marked else boards
    return total
