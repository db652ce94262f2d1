"""The third stage: stepping a batch of boards, until each is beaten or comes back.

In a *round* each block of the batch is sliced and stepped a few times, and then the starts that are
still in doubt are moved up. Once a round drops few, the next is twice as long, and is *watched* for
boards that meet their start, or their *mark*: what they were when it began (Brent's method).
"""

from typing import NamedTuple

from ...jit.compiling import i64, inlined, is_set, u64
from ...jit.lanes import WIDTH, compress_store, load, movemask, popcount, splat
from ...jit.slices import BLOCK, Lanes, Words, first_of_block, to_slices, to_words
from ...jit.stopping import Flag
from ...life.grid import World
from ..bitboard import Word
from .images import has_image_below
from .sides import Strips, has_empty_side, has_side_among
from .slices import differing, step_slices
from .tables import Tables
from .traps import keep_untrapped, widen

_UNSEEN = 3  # the first generation that the tables of bands do not decide
_FIRST_ROUND, _FIRST_CHAOTIC_ROUND = 2 * _UNSEEN, _UNSEEN + 1
_LONG = 1 << 9  # a round that is watched in any case, and so can be stopped
_OLD, _LARGE = 1 << 10, 1 << 18  # the age and the steps of a round that is worth a trap


class Batch(NamedTuple):
    starts: Words
    boards: Words  # what each has become
    returned: Words  # the starts that have come back
    slices: Words  # four sets: a block's starts, its marks, and two generations
    scratch: Words
    trap: Words


class Lower(NamedTuple):
    """What beats the starts of a batch."""

    rank: int  # of their strip
    usual: Word  # the lowest board under it
    strips: Strips  # all that rank lower
    empty: tuple[bool, bool]  # whether the empty ones do


class Round(NamedTuple):
    age: int  # the generations before it
    length: int
    watched: bool


@inlined
def sift(
    world: World, tables: Tables, lower: Lower, batch: Batch, size: int, stop: Flag
) -> tuple[int, int]:
    """Step the starts until none is in doubt: how many come back unbeaten, and the effort."""
    starts, boards, returned, _, scratch, trap = batch
    this = Round(0, _FIRST_CHAOTIC_ROUND if tables.chaotic else _FIRST_ROUND, False)
    total, steps, floor, has_trap = 0, 0, tables.shape.everything, False
    while size and not is_set(stop):
        kept = 0
        for first in range(0, size, BLOCK):
            end = min(first + BLOCK, size)
            doubts, back = follow(world, tables, lower, batch, first, end, this, stop)
            for i in range(first, end if movemask(back != u64(0)) else first, WIDTH):
                total = compress_store(returned, total, load(starts, i), movemask(back << u64(63)))
                back >>= u64(1)
            for i in range(first, end, WIDTH):
                chosen, doubts = movemask(doubts << u64(63)), doubts >> u64(1)
                compress_store(boards, kept, load(scratch, i - first), chosen)
                kept = compress_store(starts, kept, load(starts, i), chosen)
        few = 2 * (size - kept) * this.length < 3 * size
        steps, size = steps + size * this.length, kept
        if this.age >= _OLD and size * this.length >= _LARGE and floor:
            if not has_trap:
                trap[:], has_trap = 0, True
            floor = min(floor, widen(world, tables.shape, trap, boards[size // 2], lower.usual))
            size = keep_untrapped(trap, floor, lower.usual, starts[:size], boards)
        this = Round(this.age + this.length, this.length << few, few or this.length >= _LONG)
    return total, steps // _FIRST_ROUND


@inlined
def follow(
    world: World,
    tables: Tables,
    lower: Lower,
    batch: Batch,
    first: int,
    end: int,
    this: Round,
    stop: Flag,
) -> tuple[Lanes, Lanes]:
    """Take a block through a round, into `scratch`: which are still in doubt, and which are back.

    Under a chaotic rule the sides of every generation are looked up. Otherwise every third is
    searched for empty ones, and every sixth is looked up if that leaves most of the block.
    """
    cells, scratch = i64(tables.shape.rows * tables.shape.cols), batch.scratch
    starts, marks, then, spare = batch.slices[0], batch.slices[1], batch.slices[2], batch.slices[3]
    to_slices((batch.boards if this.age else batch.starts)[first:], cells, marks)
    if this.watched:
        to_slices(batch.starts[first:], cells, starts)
    unusual = u64(0)  # where the block's least start differs from the usual board
    if lower.rank <= min(tables.last_empty, 1):
        unusual = tables.shape.everything
        for i in range(u64(first), u64(end)):
            unusual = min(unusual, batch.starts[i] ^ lower.usual)
    doubts = first_of_block(end - first) if end - first < BLOCK else splat(-1)
    now, back = marks, splat(0)
    for time in range(1, this.length + 1):
        step_slices(world, tables.walk, now, then)
        now, then, spare = then, spare, then
        if this.watched:
            away = differing(now, starts, cells)
            back |= doubts & ~away
            doubts &= away & differing(now, marks, cells)
            if not movemask(doubts != u64(0)) or is_set(stop):
                break
        if this.age + time < _UNSEEN or (time % _UNSEEN and not tables.chaotic):
            continue
        if unusual:
            doubts &= ~has_image_below(tables.images, lower.usual, unusual, now)
        if lower.rank and not tables.chaotic:
            doubts &= ~has_empty_side(tables.sides, lower.empty, now)
            if time % _FIRST_ROUND or 2 * popcount(doubts) <= end - first:
                continue
        if lower.rank:
            doubts &= ~has_side_among(tables.sides, lower.strips, now, scratch)
    to_words(now, cells, scratch)
    return doubts, back
