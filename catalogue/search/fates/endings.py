"""How each of a batch of starts ends: its transient, and a board of the cycle that it reaches.

Two copies of a board are run a *lag* apart. If the lag is a multiple of the period, they first
agree just as the one behind reaches the cycle. Brent's method finds the period for a lag.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from ...jit.circuits import Constant
from ...jit.compiling import i64, inlined, is_set, kernel, u64
from ...jit.lanes import WIDTH, aligned, compress_store, load, movemask, splat, store
from ...jit.stopping import Flag, stop_flag
from ...life.grid import Grid, World
from .. import plain
from ..bitboard import Shape, shape_of, step
from ..boards import Words
from ..brent import find_cycle
from ..plain import SmallGrid

Endings = Callable[[Words, int, Words], int]
"""Given some starts and their number, fill the rows of starts, transients and ends: the effort."""

SPARE = 2 * WIDTH  # the vectors run over the ends of their arrays
_BATCH, _ROUND, _PATIENCE = 256, 8, 64  # boards that stay in the cache; generations


def plain_endings(grid: Grid) -> Endings:
    small = plain.small_grid(grid)
    return lambda starts, count, out: _one_by_one(small, starts, count, out, stop_flag())


@kernel("the plain search for fates")
def _one_by_one(grid: SmallGrid, starts: Words, count: int, out: Words, stop: Flag) -> int:
    effort = 0
    for n in range(count):
        start = i64(starts[n])
        board, period, generations = find_cycle(plain.step, (grid,), start, 0, stop)
        behind, ahead, transient, least = start, start, 0, board
        for _ in range(period):
            board, ahead = plain.step(grid, board), plain.step(grid, ahead)
            least = min(least, board)
        while behind != ahead and not is_set(stop):
            behind = plain.step(grid, behind)
            ahead = plain.step(grid, ahead)
            transient = transient + 1
        out[0, n], out[1, n], out[2, n] = start, transient, least
        effort += 8 * (generations + transient)
    return effort


def tuned_endings(grid: Grid) -> Endings:
    shape = shape_of(max(grid.rows, grid.cols), min(grid.rows, grid.cols))
    compiled = _compiled_for(grid.world)

    def endings(starts: Words, count: int, out: Words) -> int:
        work = aligned((2 * _ROUND + 3) * (_BATCH + WIDTH)).reshape(-1, _BATCH + WIDTH)
        return compiled(shape, starts, count, out, work, stop_flag())

    return endings


@cache
def _compiled_for(world: World) -> Callable[[Shape, Words, int, Words, Words, Flag], int]:
    constant: Any = Constant(world)

    @kernel(f"the search for fates under {world.rule} on a {world.topology} grid", repr(world))
    def in_vectors(
        shape: Shape, starts: Words, count: int, out: Words, work: Words, stop: Flag
    ) -> int:
        """Most boards soon have period 1 or 2. The first that is left chooses the next lag."""
        lag, patience, done, effort = 2, _PATIENCE, 0, 0
        while True:
            effort += count * (2 if not effort else (lag + patience) // 8)
            count, done = _follow(
                constant, shape, starts, count, lag, patience, out, done, work, stop
            )
            if not count or is_set(stop):
                return effort
            _, period, patience = find_cycle(step, (constant, shape), starts[0], u64(0), stop)
            lag = period if period % 2 == 0 else 2 * period

    return in_vectors


@inlined
def _follow(
    world: World,
    shape: Shape,
    starts: Words,
    count: int,
    lag: int,
    patience: int,
    out: Words,
    done: int,
    work: Words,
    stop: Flag,
) -> tuple[int, int]:
    """Move to `out` the starts that this lag resolves in time: how many are left, and are done.

    `work` has a row for each generation of a round: from row 0 for the copy behind, and from row
    `ahead` for the other. With a lag of 2, the two share their rows.
    """
    own, ahead, left, before = work[-1], 2 if lag == 2 else _ROUND + 1, 0, done
    for first in range(0, count, _BATCH):
        size, time = min(_BATCH, count - first), 0
        for i in range(0, size, WIDTH):
            store(own, i, load(starts, first + i))
            store(work[0], i, load(starts, first + i))
        for n in range(lag):
            _step_all(world, shape, work[ahead if n else 0], work[ahead], size)
            if is_set(stop):
                return 0, done
        while size and time < patience and not is_set(stop):
            for row in range(ahead + _ROUND):
                if row != ahead - 1:
                    _step_all(world, shape, work[row], work[row + 1], size)
            kept = 0
            for i in range(0, size, WIDTH):
                transient = splat(time)
                for row in range(_ROUND):  # a comparison that holds is -1
                    transient = transient - (load(work[row], i) != load(work[ahead + row], i))
                start, x, y = load(own, i), load(work[_ROUND], i), load(work[ahead + _ROUND], i)
                used = u64((1 << min(size - i, WIDTH)) - 1)
                going, ended = movemask(x != y) & used, movemask(x == y) & used
                compress_store(out[0], done, start, ended)
                compress_store(out[1], done, transient, ended)
                done = compress_store(out[2], done, x, ended)
                compress_store(work[0], kept, x, going)
                compress_store(work[ahead], kept, y, going)
                kept = compress_store(own, kept, start, going)
            size, time = kept, time + _ROUND
        for i in range(size):
            starts[left + i] = own[i]
        left += size
    for i in range(before, done if lag > 2 else 0, WIDTH):  # the least phase stands for them all
        x = least = load(out[2], i)
        for _ in range(lag):
            x = step(world, shape, x)
            least ^= (least > x) & (least ^ x)
            if is_set(stop):
                return 0, done
        store(out[2], i, least)
    return left, done


@inlined
def _step_all(world: World, shape: Shape, boards: Words, later: Words, size: int) -> None:
    """A generation at a time, so that no vector waits for itself."""
    for i in range(0, size, WIDTH):
        store(later, i, step(world, shape, load(boards, i)))
