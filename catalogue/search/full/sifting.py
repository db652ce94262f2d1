"""The third stage: stepping boards in flat batches, until each is beaten or seems to recur."""

from ...jit.compiling import inlined, u64
from ...jit.lanes import WIDTH, append, holding, load, splat, store
from ...life.grid import World
from .bands import Words, level
from .bitboard import Word, below, step
from .sides import lowest_level
from .tables import Tables

_GENERATIONS = 6  # to a round
_SHORT_ROUNDS = 3 * _GENERATIONS  # of one generation; see `sift` for why it is a multiple
_PATIENCE = 8  # rounds that drop nothing
_FEW_LOWER = 16  # up to this rank, so few strips are lower that looking them up pays only late
_LATE = 6  # rounds


@inlined
def has_empty_strip(world: World, tables: Tables, x: Word) -> Word:
    """Empty strips rank lowest and need no table. On a torus they are sought everywhere."""
    shape, none, one, cols = tables.shape, u64(0), u64(1), tables.shape.cols
    top, bottom, left, right = tables.sides.cells
    empty = (x & top == none) | (x & bottom == none)
    if not world.torus:
        return empty | (x & left == none) | (x & right == none)
    if tables.cuts[0] == 2:  # taking 1 from an empty row borrows all the way to its left cell
        pairs = x | x >> cols | x << (shape.rows - one) * cols
        empty |= (pairs - shape.right) & ~pairs & shape.left != none
    if len(tables.flank_ranks):  # all the rows are folded onto the last
        x = x | x >> cols | x >> u64(2) * cols
        dead = ~(x | x >> u64(3) * cols | x >> u64(6) * cols) & (one << cols) - one
        empty |= dead & (dead >> one | dead << cols - one) != none
    return empty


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

    A board that a round leaves unchanged has reached a cycle whose period divides the round. Each
    round begins at a multiple of its own length, so that board is the start if the start is on the
    cycle. Looking sides up costs more than a round, so it is done only when the cheaper tests leave
    most of the batch. Where a generation is dear, the first rounds are short.
    """
    shape = tables.shape
    for i in range(0, size, WIDTH):
        store(boards, i, load(starts, i))
    least_with_top = u64(1) << below(shape, tables.cuts[0])
    above_empty = ~u64(0) if rank > tables.last_empty else u64(0)
    rounds = idle = 0
    while size and idle < _PATIENCE:
        count, size, source = size, 0, boards
        store(starts, count, splat(1))  # the last vector is filled with starts that die at once
        store(boards, count, splat(0))
        for _ in range(1 if tables.dear and rounds < _SHORT_ROUNDS else _GENERATIONS):
            for i in range(0, count, WIDTH):  # a whole pass, so that no vector waits for itself
                store(later, i, step(world, shape, load(source, i)))
            source = later
        for i in range(0, count, WIDTH):
            start, x = load(starts, i), load(later, i)
            lower = has_empty_strip(world, tables, x) & above_empty
            lower |= (least_with_top > x ^ start) & (start > x)  # under the same strip
            in_doubt = holding(~lower & ((x != load(boards, i)) | (x == start)))
            append(boards, size, x, in_doubt)
            size = append(starts, size, start, in_doubt)
        if 3 * size > 2 * count and (rank > _FEW_LOWER or rounds >= _LATE):
            size = keep_unbeaten(tables, rank, starts, boards, later, size)
        rounds, idle = rounds + 1, idle + 1 if size == count else 0
    return size
