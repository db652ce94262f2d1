"""The third stage: stepping boards in flat batches, until each is beaten or comes back."""

from typing import NamedTuple

from ...jit.compiling import i64, inlined, is_set, u64
from ...jit.lanes import WIDTH, append, holding, load, splat, store
from ...jit.stopping import Flag
from ...life.grid import World
from .bands import Bytes, Words
from .bitboard import Word, step
from .images import find_images, strike_by_images
from .sides import Cells, strike_by_sides
from .tables import Tables

_GENERATIONS = 6  # to a round
_UNSEEN = 3  # the first generation that the tables of bands do not decide
_FEW_LOWER = 16  # up to this rank, so few strips are lower that looking them up pays only late
_LATE = 6 * _GENERATIONS


class Batch(NamedTuple):
    starts: Words
    boards: Words  # what each has become
    marks: Words  # and what it was after 1, 2, 4… rounds, whichever came last
    doubts: Bytes  # a byte to a vector, with a bit for each start that may yet be least
    returned: Words  # the starts that have come back
    scratch: Words
    images: Words  # for `strike_by_images`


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
def doubt_all(doubts: Bytes, size: int) -> None:
    for n in range(size // WIDTH):
        doubts[n] = 255
    doubts[size // WIDTH] = (1 << size % WIDTH) - 1


@inlined
def move_up(batch: Batch, first: int, chosen: Word, size: int, marked: bool) -> int:
    """Put the chosen lanes of a vector after the `size` that are kept so far: the new size."""
    start, x, mark = load(batch.starts, first), load(batch.boards, first), load(batch.marks, first)
    append(batch.boards, size, x, chosen)
    if marked:
        append(batch.marks, size, mark, chosen)
    return i64(append(batch.starts, size, start, chosen))


@inlined
def keep_unsettled(
    world: World, tables: Tables, rank: int, batch: Batch, count: int, marked: bool, total: int
) -> tuple[int, int]:
    """Keep the starts that pass the tests without tables: how many, and how many have come back.

    A board that meets its mark has been round a cycle without the start (Brent's method). Marks are
    set only at the ends of rounds, so the rounds after one cannot step over the start.
    """
    under_top = tables.sides.under_top
    least = batch.starts[0] >> under_top << under_top | tables.usual
    marks, size = batch.marks if marked else batch.starts, 0
    for n in range((count + WIDTH - 1) // WIDTH):
        i, doubt = n * WIDTH, u64(batch.doubts[n])
        start, x = load(batch.starts, i), load(batch.boards, i)
        lower = start ^ least > x ^ least  # under the same strip
        if rank > tables.last_empty:
            lower |= has_empty_side(tables.sides.cells, x)
            if world.torus:
                lower |= has_empty_ring(tables, x)
        if holding(x == start):
            total = append(batch.returned, total, start, holding(x == start) & doubt)
        doubt &= holding(~lower & (x != load(marks, i)) & (x != start))
        size = move_up(batch, i, doubt, size, marked)
    doubt_all(batch.doubts, size)
    return size, total


@inlined
def keep_unbeaten(tables: Tables, allowed: Bytes, batch: Batch, count: int, marked: bool) -> int:
    """Keep the starts whose boards have no side of lower level: how many."""
    strike_by_sides(tables.sides, allowed, batch.boards, count, batch.scratch, batch.doubts)
    size = 0
    for n in range((count + WIDTH - 1) // WIDTH):
        size = move_up(batch, n * WIDTH, u64(batch.doubts[n]), size, marked)
    doubt_all(batch.doubts, size)
    return size


@inlined
def sift(
    world: World, tables: Tables, rank: int, allowed: Bytes, batch: Batch, size: int, stop: Flag
) -> int:
    """Step the starts until none is in doubt: how many come back unbeaten.

    Under a chaotic rule the sides of every generation are looked up. Otherwise only those of the
    last in a round are, and only if the cheaper tests leave most of the batch.
    """
    starts, boards, marks, doubts, _, _, images = batch
    chaotic, source = tables.chaotic, starts
    by_images = rank <= min(tables.last_empty, 1) and find_images(tables, starts[:size], images)
    age, total, mark_moves = 0, 0, _GENERATIONS
    doubt_all(doubts, size)
    while size and not is_set(stop):
        for _ in range(_GENERATIONS if not chaotic else 1 if age else _UNSEEN):
            for i in range(0, size, WIDTH):  # a whole pass, so that no vector waits for itself
                store(boards, i, step(world, tables.shape, load(source, i)))
            source, age = boards, age + 1
        count, marked, by_sides = size, age > _GENERATIONS, chaotic
        if by_images:
            strike_by_images(images, boards, size, doubts)
        if age % _GENERATIONS == 0 or world.torus:
            size, total = keep_unsettled(world, tables, rank, batch, size, marked, total)
            pays = rank > _FEW_LOWER or age >= _LATE
            by_sides |= 3 * size > 2 * count and pays
        if by_sides and rank:
            size = keep_unbeaten(tables, allowed, batch, size, marked)
        if age == mark_moves:
            mark_moves *= 2
            for i in range(0, size, WIDTH):
                store(marks, i, load(boards, i))
    return total
