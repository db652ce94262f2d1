"""Dropping the starts that fall into a long cycle, and are lower than all of its boards.

No later board prunes such a start, and each would go round the cycle a few times before Brent's
method noticed. Instead, one board is followed until it repeats. Its whole future is a *trap*: no
board leads out of it. So a start that leads into the trap from outside cannot recur.

A hash table holds some of the trap's boards; the others were overwritten. The trap's *floor* is the
least `board ^ usual` of them all (`ranking.py`), so a start below the floor is certainly outside.
"""

from ...jit.compiling import inlined, inner, u64
from ...jit.hashing import scrambled
from ...jit.slices import Words
from ...life.grid import World
from ..bitboard import Shape, Word, step

_HASH_BITS = 17
SLOTS = 1 << _HASH_BITS
"""The size of the hash table. It may start as zeros, because the empty board is a trap."""


@inner
def add_future(world: World, shape: Shape, trap: Words, x: Word, usual: Word) -> Word:
    """Add `x` and its future to the trap, and return the floor of the boards that are new.

    If that future is too long, the result is 0. No start is below that, so none is dropped.
    """
    floor = shape.everything
    for _ in range(SLOTS):
        if trap[_slot(x)] == x:
            return floor
        trap[_slot(x)] = x
        floor = min(floor, x ^ usual)
        x = step(world, shape, x)
    return u64(0)


@inlined
def keep_untrapped(trap: Words, floor: Word, usual: Word, starts: Words, boards: Words) -> int:
    """Remove the starts below the floor whose boards are in the trap. Returns how many remain."""
    kept = 0
    for n in range(len(starts)):
        start, x = starts[n], boards[n]
        if trap[_slot(x)] != x or (start ^ usual) >= floor:
            starts[kept], boards[kept] = start, x
            kept += 1
    return kept


@inlined
def _slot(x: Word) -> Word:
    """Fibonacci hashing."""
    return scrambled(x) >> u64(64 - _HASH_BITS)
