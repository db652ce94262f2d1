"""The kernel of the full census.

Boards are ordered by the rank of their top strip, then by the rest (`ranking.py`). Among all phases
and symmetric images of a cycle one board is least, and finding that one is enough. So a *start*
is dropped as soon as any later board, under any symmetry, is shown to be lower. Nothing else is
ever dropped except starts that are shown not to recur. Four stages apply that, cheapest first:

1. `extend` chooses rows from the top and drops whole subtrees.
2. `keep_by_flanks` and `complete` add only those last rows that the other strips allow.
3. `sift` steps the rest in blocks, with a vector of bits for each cell.
4. `period_if_least` decides the very few that come back, exactly.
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
    align_stack,
    aligned,
    compress_store,
    counting,
    gather,
    movemask,
)
from ...jit.slices import BLOCK, SET, Words
from ...jit.stopping import Flag
from ...life.grid import World
from ..bitboard import Word, below, flipped, mirrored, rolled_right, step
from .bands import level
from .last_rows import complete, keep_by_flanks
from .least import period_if_least
from .sides import strips_below
from .sifting import Batch, Lower, sift
from .tables import BATCH, GROUP, Tables
from .traps import SLOTS

ROOM = BATCH + SET  # for a batch, whose last block is read whole; not a multiple of a page
DEEPEST = 8 * GROUP  # the stack: a board has at most eight groups of eight cells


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
    kept, usual = 0, tables.usual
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
                    allowed &= (least > x) | ((x ^ usual) | unknown >= start ^ usual)
            if tables.window and known - time - tables.window > (time if world.torus else 0):
                window = x >> below(shape, known - time) & u64(len(tables.windows) - 1)
                allowed &= gather(tables.windows, window) != u64(0)
            highest, lowest = (time, last) if world.torus else (0, 0)
            for row in range(max(highest, last - added + 1), lowest + 1):  # the parent saw the rest
                allowed &= gather(ranks, x >> below(shape, row + strip) & strip_cells) >= u64(rank)
        kept = compress_store(starts, kept, start, movemask(allowed))
    return kept


@inlined
def is_lower_sideways(world: World, tables: Tables, prefix: Word) -> bool:
    """Whether these rows are lower when mirrored or, on a torus, when rolled sideways.

    The strip is the least of its images, so only one that leaves it as it is can be lower.
    """
    shape, usual = tables.shape, tables.usual
    x, image = prefix, mirrored(shape, prefix)
    for _ in range(shape.cols if world.torus else u64(1)):
        if min(x ^ usual, image ^ usual) < prefix ^ usual:
            return True
        x, image = rolled_right(shape, x), rolled_right(shape, image)
    return False


@inlined
def search(
    world: World,
    tables: Tables,
    lower: Lower,
    root: Word,
    first: int,
    end: int,
    effort: int,
    found: Words,
    room: tuple[Batch, NDArray[np.uint16], Words],
    stop: Flag,
) -> tuple[int, int, int]:
    """Search units `first` to `end` under the strip of `root`, until the effort is spent.

    Returns the first unit not searched, the number of rows put into `found` (a least board and
    its period each), and the number of starts that were stepped.
    """
    shape, cuts, rank, (batch, endings, work) = tables.shape, tables.cuts, lower.rank, room
    unit_bits = below(shape, cuts[tables.unit_level])
    symmetric, leaves = world.torus or mirrored(shape, root) == root, len(cuts) - 2
    children, sets, stack, depths = work[0], work[1], work[2], work[3]
    stack[0], depths[0], height = root, 0, 1
    size = count = survivors = taken = total = 0
    enough = min(BATCH, BLOCK + effort // 16)  # as a start may cost far more than most
    while True:
        finished = not height and taken == count
        if size >= enough or finished:
            back, spent = sift(world, tables, lower, batch, size, stop)
            survivors, effort = survivors + size, effort - spent
            for i in range(back):
                period = period_if_least(world, tables, rank, batch.returned[i], stop)
                found[total, 0], found[total, 1] = batch.returned[i], period
                total, effort = total + (period > 0), effort - 64 - 1024 * period
            size = 0
        if finished or is_set(stop):
            return end, total, survivors
        if taken < count:
            taken, size = complete(
                world, tables, rank, children, sets, taken, count, batch.starts, size, endings
            )
            continue
        height -= 1
        prefix, depth = stack[height], i64(depths[height])
        unit = i64((prefix - root) >> unit_bits)
        if depth <= tables.unit_level:
            if unit >= end or (unit > first and effort <= size):
                end, height = min(end, unit), 0
                continue
            if unit + (1 << i64(below(shape, cuts[depth]) - unit_bits)) <= first:
                continue
        if symmetric and is_lower_sideways(world, tables, prefix):
            continue  # the same strip, with lower rows under it
        if cuts[depth] == tables.reach:
            top_band = flipped(shape, prefix) & tables.band
            if tables.band_levels[top_band] < level(rank):
                continue  # it cannot recur
        if depth == leaves:  # a grid so small that the strip is followed by the last rows
            children[0], kept = prefix, 1
        else:
            kept, effort = extend(world, tables, rank, prefix, depth + 1, children), effort - 128
        if depth + 1 < leaves:
            for i in range(kept):
                stack[height + i], depths[height + i] = children[kept - 1 - i], depth + 1
            height += kept
        elif kept:
            count = keep_by_flanks(world, tables, rank, children, kept, sets, batch.scratch)
            taken = 0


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
        align_stack()
        block = aligned(3 * ROOM + SLOTS, False)  # malloc keeps one large block between calls
        words, slices = block[: 3 * ROOM].reshape(3, ROOM), aligned(5 * SET).reshape(5, SET)
        batch = Batch(words[0], words[1], words[2], slices, slices[4], block[3 * ROOM :])
        room = batch, np.empty(ROOM, np.uint16), aligned(4 * DEEPEST, False).reshape(4, DEEPEST)
        strips = strips_below(tables.ranks, tables.flank_ranks, rank)
        empty = tables.ranks[0] < rank, len(tables.flank_ranks) > 0 and tables.flank_ranks[0] < rank
        root = u64(strip) << below(tables.shape, tables.cuts[0])
        lower = Lower(rank, root | tables.usual, strips, empty)
        return search(constant, tables, lower, root, first, end, effort, found, room, stop)

    return search_world
