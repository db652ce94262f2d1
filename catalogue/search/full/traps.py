"""Dropping the starts that fall into a long cycle and are lower than all of it.

Nothing beats them, and each would go round the cycle a few times before meeting its mark. Instead
one board is followed until it repeats. Its whole future is then a *trap*: no board leads out of it,
so a start outside that leads into it cannot recur.
"""

from ...jit.compiling import inlined, inner, u64
from ...jit.slices import Words
from ...life.grid import World
from ..bitboard import Shape, Word, step

_BITS = 17
SLOTS = 1 << _BITS
"""In a table of some of a trap's boards. Zeros will do at first, as the empty board is a trap."""


@inner
def widen(world: World, shape: Shape, trap: Words, x: Word, usual: Word) -> Word:
    """Add the future of `x`: the least `board ^ usual` in what is added, or 0 if it is too long."""
    floor = shape.everything
    for _ in range(SLOTS):
        if trap[_slot(x)] == x:
            return floor
        trap[_slot(x)], floor = x, min(floor, x ^ usual)
        x = step(world, shape, x)
    return u64(0)


@inlined
def keep_untrapped(trap: Words, floor: Word, usual: Word, starts: Words, boards: Words) -> int:
    """Keep all but the starts below the trap's floor whose boards are in it: how many."""
    kept = 0
    for n in range(len(starts)):
        starts[kept], boards[kept] = start, x = starts[n], boards[n]
        kept += trap[_slot(x)] != x or start ^ usual >= floor
    return kept


@inlined
def _slot(x: Word) -> Word:
    return x * u64(0x9E3779B97F4A7C15) >> u64(64 - _BITS)  # Fibonacci hashing
