"""The kernel of the full census.

Boards are ordered by the rank of their top strip, then by value (`ranking.py`). Among all phases
and symmetric images of a cycle one board is least, and finding that one is enough. So a *start*
is dropped as soon as any later board, under any symmetry, is shown to be lower. Nothing else is
ever dropped except starts that are shown not to recur. Four stages apply that, cheapest first:

1. `extend` chooses rows from the top and drops whole subtrees.
2. `complete` adds only those last rows that the other three sides allow.
3. `sift` steps the rest in flat batches, with vector instructions.
4. `period_if_least` decides the very few that remain, exactly.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...jit.circuits import Constant
from ...jit.compiling import i64, inlined, is_set, kernel, u64
from ...jit.lanes import (
    WIDTH,
    aligned,
    append,
    append_numbers,
    at_least_16,
    at_least_64,
    counting,
    gather,
    holding,
    load,
    splat,
    store,
)
from ...jit.stopping import Flag
from ...life.grid import World
from .bands import Words, level
from .bitboard import Word, below, flipped, mirrored, step
from .least import period_if_least
from .sides import lowest_level
from .tables import GROUP, Tables

BATCH = 1024  # starts and their current boards together stay in the first-level cache
ROUNDS = 24  # of `sift`
ROOM = 16 * GROUP + 64  # for a batch, or for the deepest stack; not a multiple of a page


@inlined
def extend(world: World, tables: Tables, rank: int, prefix: Word, depth: int, starts: Words) -> int:
    """Put into `starts` the children of `prefix` that their known rows do not rule out: how many.

    With k rows known, the top k - t are known after t generations; on a torus the top t are lost
    as well. A known strip of lower rank rules a child out, and on a torus any strip can be moved
    to the top. So does the start's own strip with lower rows under it, and so does a window of
    known rows that cannot recur.
    """
    shape, ranks, strip = tables.shape, tables.ranks, tables.cuts[0]
    known, added = tables.cuts[depth], tables.cuts[depth] - tables.cuts[depth - 1]
    count, free = 1 << added * i64(shape.cols), below(shape, known)
    strip_cells, least = u64(len(ranks) - 1), prefix >> below(shape, strip) << below(shape, strip)
    kept = 0
    for first_child in range(0, count, WIDTH):
        child = counting() | u64(first_child)
        x = start = (child << free) | prefix
        allowed = u64(count) > child
        for time in range((known - strip) // (2 if world.torus else 1) + 1):
            last = known - time - strip  # the lowest row at which a known strip begins
            if time:
                x = step(world, shape, x)
                if not world.torus:
                    unknown = (u64(1) << below(shape, known - time)) - u64(1)
                    allowed &= (least > x) | (x | unknown >= start)
            if tables.window and known - time - tables.window > (time if world.torus else 0):
                window = x >> below(shape, known - time) & u64(len(tables.windows) - 1)
                allowed &= gather(tables.windows, window) != u64(0)
            highest, lowest = (time, last) if world.torus else (0, 0)
            for row in range(max(highest, last - added + 1), lowest + 1):  # the parent saw the rest
                allowed &= gather(ranks, x >> below(shape, row + strip) & strip_cells) >= u64(rank)
        kept = append(starts, kept, start, holding(allowed))
    return kept


@inlined
def flank_index(tables: Tables, side: int, prefix: Word, rows: int) -> Word:
    """Where the left or right band of the top `rows` rows leads in the table of levels."""
    index, row_cells = u64(0), u64(tables.pieces.shape[1] - 1)
    for row in range(1, rows + 1):
        piece = tables.pieces[side, prefix >> below(tables.shape, row) & row_cells]
        index = (index | u64(piece)) << tables.flank_reach
    return index


@inlined
def complete(
    tables: Tables,
    rank: int,
    prefixes: Words,
    first: int,
    count: int,
    starts: Words,
    size: int,
    endings: NDArray[np.uint16],
) -> tuple[int, int]:
    """Append the ways to finish sibling prefixes until the batch is full: the next one, the size.

    A side can be turned to the top, so a band whose level is below the start's rank rules it out.
    """
    shape, reach, rows_with, needed = (
        tables.shape,
        tables.flank_reach,
        tables.rows_with_pieces,
        np.uint8(level(rank)),
    )
    choices = u64(1) << below(shape, tables.cuts[-2])
    possible = ~u64(0) >> u64(64) - min(choices, u64(64))
    above_left = above_right = left = right = u64(0)
    if reach:
        above_left = flank_index(tables, 0, prefixes[first], tables.cuts[-2] - 1)
        above_right = flank_index(tables, 1, prefixes[first], tables.cuts[-2] - 1)
    shared, ended = prefixes[first] >> u64(16) << u64(16), 0  # siblings differ in the low 16 bits
    while first < count and size + ended < BATCH:
        prefix, first = prefixes[u64(first)], first + 1
        if reach:
            row = prefix >> shape.cols & choices - u64(1)
            left, right = above_left | tables.pieces[0, row], above_right | tables.pieces[1, row]
            left = at_least_16(tables.flank_levels, left << reach, needed)
            right = at_least_16(tables.flank_levels, right << reach, needed)
        for word in range(u64(0), (choices + u64(63)) >> u64(6)):
            base = prefix | u64(word) << u64(6)
            allowed = possible & at_least_64(tables.band_levels, base & tables.band, needed)
            if reach:
                allowed &= (
                    rows_with[0, 0, left & u64(255), word] | rows_with[0, 1, left >> u64(8), word]
                )
                allowed &= (
                    rows_with[1, 0, right & u64(255), word] | rows_with[1, 1, right >> u64(8), word]
                )
            ended = append_numbers(endings, ended, base, allowed)
            ended = append_numbers(endings, ended, base + u64(32), allowed >> u64(32))
    for i in range(0, ended, WIDTH):
        store(starts, size + i, load(endings, i) | shared)
    return first, size + ended


@inlined
def keep_unbeaten(
    tables: Tables, rank: int, starts: Words, boards: Words, levels: Words, count: int
) -> int:
    """Keep the starts whose boards are not known to have a side of lower rank: how many."""
    for n in range(u64(count)):
        levels[n] = lowest_level(tables.sides, boards[n])
    store(levels, count, splat(0))
    size, needed = 0, u64(level(rank))
    for i in range(0, count, WIDTH):
        start, unbeaten = load(starts, i), holding(load(levels, i) >= needed)
        append(boards, size, load(boards, i), unbeaten)
        size = append(starts, size, start, unbeaten)
    return size


@inlined
def sift(
    world: World, tables: Tables, rank: int, starts: Words, boards: Words, later: Words, size: int
) -> int:
    """Step a batch a few generations a round, and keep the starts still in doubt: how many.

    Empty strips rank lowest and need no table, so only boards without one are looked up. A board
    that a round leaves unchanged has reached its cycle, and if it is not the start, the start is
    not on it.
    """
    shape, one = tables.shape, u64(1)
    bottom = u64(len(tables.ranks) - 1)
    left, right = shape.left | shape.left >> one, shape.right | shape.right << one
    if rank <= tables.ranks[0]:
        bottom = shape.everything
    if not len(tables.flank_ranks) or rank <= tables.flank_ranks[0]:
        left = right = shape.everything
    least_with_top = one << below(shape, tables.cuts[0])
    current, none = starts, u64(0)
    for _ in range(ROUNDS):
        count, size = size, 0
        store(current, count, splat(0))  # the last pair of vectors is filled with empty boards
        store(current, count + WIDTH, splat(0))
        for i in range(0, count, 2 * WIDTH):  # two at a time, so that neither waits for itself
            x, y = load(current, i), load(current, i + WIDTH)
            for _ in range(2 if world.torus else 4):  # bounded, the bands have seen two
                x, y = step(world, shape, x), step(world, shape, y)
            store(later, i, x)
            store(later, i + WIDTH, y)
        for i in range(0, count, WIDTH):
            start, x = load(starts, i), load(later, i)
            lower = (x & bottom == none) | (x & left == none) | (x & right == none)
            lower |= (least_with_top > x) & (start > x)
            in_doubt = holding(~lower & ((x != load(current, i)) | (x == start)))
            append(boards, size, x, in_doubt)
            size = append(starts, size, start, in_doubt)
        current, size = boards, keep_unbeaten(tables, rank, starts, boards, later, size)
        if not size:
            break
    return size


@inlined
def search(
    world: World,
    tables: Tables,
    rank: int,
    strip: int,
    first: int,
    end: int,
    effort: int,
    found: Words,
    work: Words,
    stop: Flag,
) -> tuple[int, int, int]:
    """Search the units `first` to `end` under one strip, depth first, until the effort is spent.

    Returns the first unit not searched, the number of rows put into `found` (a least board and
    its period each), and the number of starts that were stepped.
    """
    shape, cuts = tables.shape, tables.cuts
    root, unit_bits = u64(strip) << below(shape, cuts[0]), below(shape, cuts[tables.unit_level])
    symmetric, leaves = mirrored(shape, root) == root, len(cuts) - 2
    starts, boards, later = work[0], work[1], work[2]
    children, stack, depths = work[3], work[4], work[5]
    endings = work[6].view(np.uint16)
    stack[0], depths[0], height = root, 0, 1
    size = count = survivors = taken = total = 0
    while True:
        finished = not height and taken == count
        if size >= BATCH or finished:
            survivors, effort = survivors + size, effort - size
            for i in range(sift(world, tables, rank, starts, boards, later, size)):
                period = period_if_least(world, tables, rank, starts[i], stop)
                found[total, 0], found[total, 1] = starts[i], period
                total, effort = total + (period > 0), effort - 64 - 1024 * period
            size = 0
        if finished or is_set(stop):
            return end, total, survivors
        if taken < count:
            taken, size = complete(tables, rank, children, taken, count, starts, size, endings)
            continue
        height -= 1
        prefix, depth = stack[height], i64(depths[height])
        unit = i64((prefix - root) >> unit_bits)
        if depth <= tables.unit_level:
            if unit >= end or (unit > first and effort <= 0):
                end, height = min(end, unit), 0
                continue
            if unit + (1 << i64(below(shape, cuts[depth]) - unit_bits)) <= first:
                continue
        if symmetric and mirrored(shape, prefix) < prefix:
            continue  # the same strip, with lower rows under it
        if cuts[depth] == tables.reach and tables.band_levels[
            flipped(shape, prefix) & tables.band
        ] < np.uint8(level(rank)):
            continue  # the top band cannot recur
        if depth == leaves:  # a grid so small that the strip is followed by the last rows
            children[0], taken, count = prefix, 0, 1
            continue
        kept, effort = extend(world, tables, rank, prefix, depth + 1, children), effort - 128
        if depth + 1 == leaves:
            taken, count = 0, kept
        else:
            for i in range(kept):
                stack[height], depths[height], height = (
                    children[kept - 1 - i],
                    depth + 1,
                    height + 1,
                )


@cache
def compiled_for(
    world: World,
) -> Callable[[Tables, int, int, int, int, int, Words, Flag], tuple[int, int, int]]:
    """`search` with the rule and topology as a constant. The grid's size is not compiled in."""

    constant: Any = Constant(world)

    @kernel(f"the full search for {world.rule} on a {world.topology} grid", repr(world))
    def search_world(
        tables: Tables,
        rank: int,
        strip: int,
        first: int,
        end: int,
        effort: int,
        found: Words,
        stop: Flag,
    ) -> tuple[int, int, int]:
        work = aligned(7 * ROOM).reshape(7, ROOM)
        return search(constant, tables, rank, strip, first, end, effort, found, work, stop)

    return search_world
