"""The order of boards: by the rank of their top *strip* of rows, then by `board ^ usual`.

Any order gives a correct census. This one gives a fast one: the strips that evolution makes most
often rank lowest, and so does what it most often puts under the lowest, so most starts soon meet a
lower board. It decides the work units, so it uses integers and a fixed random stream only.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import u64
from ...life.grid import World
from ..bitboard import Word, flipped, mirrored, rolled_right, shape_of, stepped

Ranks = NDArray[np.int32]

_GENERATIONS = 4
_COMMON = 32  # if an empty strip is among so many, all empty strips come first


class Top(NamedTuple):
    """One class of strips: which way the grid stands, and the class's least strip."""

    way: int
    strip: int


def strip_depth(rows: int, cols: int) -> int:
    """Rows to a strip: two, or as many as make about a dozen cells on a narrow grid."""
    return max(1, min(max(2, 12 // cols), rows // 2))


def rank_strips(world: World, sizes: list[tuple[int, int]]) -> tuple[list[Top], list[Ranks]]:
    """All classes of strips, lowest first, and for each way the rank of every strip."""
    classes = [_least_images(world, rows, cols) for rows, cols in sizes]
    scored = [
        (-score, way, strip)
        for way, (rows, cols) in enumerate(sizes)
        for strip, score in _scores(world, rows, cols, classes[way])
    ]
    tops = [Top(way, strip) for _, way, strip in sorted(scored)]
    if not all(top.strip for top in tops[:_COMMON]):  # empty strips are the cheapest to look for
        tops.sort(key=lambda top: top.strip != 0)
    ranks = [np.zeros(len(least), np.int32) for least in classes]
    for rank, top in enumerate(tops):
        ranks[top.way][top.strip] = rank
    return tops, [table[least] for table, least in zip(ranks, classes, strict=True)]


def usual_board(world: World, rows: int, cols: int, strip: int) -> int:
    """What evolution mostly puts under this strip: each cell in turn, given those before it."""
    if not strip:  # under an empty strip, more of the same
        return 0
    usual, under = 0, (rows - strip_depth(rows, cols)) * cols
    boards = np.concatenate([x[x >> u64(under) == strip] for x in _sample(world, rows, cols)])
    for cell in reversed(range(under)):
        alive = boards >> u64(cell) & u64(1)
        mostly = int(2 * alive.sum() > len(boards))
        usual, boards = usual | mostly << cell, boards[alive == mostly]
    return usual


def _sample(world: World, rows: int, cols: int) -> Iterator[Word]:
    """The first generations of some random boards."""
    count = 1 << min(max(rows * cols - 18, 13), 20)  # a longer search earns a larger sample
    shape = shape_of(rows, cols)
    boards = np.random.PCG64(1).random_raw(count) & shape.everything
    for _ in range(_GENERATIONS):
        yield (boards := stepped(world, shape, boards))


def _least_images(world: World, rows: int, cols: int) -> Word:
    """For each strip, the least that the grid's symmetries can put in its place."""
    shape = shape_of(strip_depth(rows, cols), cols)
    strips = np.arange(int(shape.everything) + 1, dtype=np.uint64)
    images = [strips, mirrored(shape, strips)]
    if world.torus:
        images += [flipped(shape, image) for image in images]
        for _ in range(cols - 1):
            images += [rolled_right(shape, image) for image in images[-4:]]
    return np.min(images, axis=0).astype(np.intp)


def _scores(world: World, rows: int, cols: int, least: Word) -> list[tuple[int, int]]:
    """How often evolution makes each class, for each board that searching it costs."""
    depth, counts = strip_depth(rows, cols), np.zeros(len(least), np.int64)
    for boards in _sample(world, rows, cols):
        tops = (boards >> u64((rows - depth) * cols)).astype(np.intp)
        counts += np.bincount(least[tops], minlength=len(least))
    strips = np.unique(least).astype(np.uint64)
    halved = mirrored(shape_of(depth, cols), strips) == strips  # mirror images are pruned
    scores = counts[strips] * len(least) * (1 + halved)
    return list(zip(strips.tolist(), scores.tolist(), strict=True))
