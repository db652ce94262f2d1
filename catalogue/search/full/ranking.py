"""The order in which the full search puts boards.

A *strip* is the few rows along one side of the grid. The *flanks* are the left and right sides.

    S S S S S S     The top strip is marked S. A reflection puts the bottom strip in its place,
    S S S S S S     and a quarter turn the strip of a flank. On a torus, a translation can put
    . . . . . .     any rows there.
    . . . . . .
    . . . . . .

Every strip has a *rank*, which it shares with its reflections and translations. One board is
*lower* than another if its top strip has a lower rank. Boards with the same top strip are compared
by `board ^ usual`, where the *usual board* is what evolution most often puts under the strip of
rank 0. Under Life, that is nothing.

Any order gives a correct census. This one gives a fast one: the strips that evolution makes most
often rank lowest, so most boards soon turn into a lower one. The order also numbers the work units,
so it must be the same on every machine. It uses only integers and a fixed random stream.

An oblong can be searched in two *layouts*, with a short side or a long side on top. Each is given
as its (rows, cols), and the strips of both are ranked in one list.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import u64
from ...life.grid import World
from ..bitboard import Word, flipped, mirrored, rolled_right, shape_of, stepped

Ranks = NDArray[np.int32]
"""The rank of every strip, indexed by the strip's cells as a number."""

Layout = tuple[int, int]

_GENERATIONS = 4
_COMMON = 32  # A strip counts as common if it is among this many of the commonest.


class StripClass(NamedTuple):
    """The strips that share a rank."""

    layout: int  # the index of the layout in which they lie on top
    strip: int  # the least of them as a number, which is the only one that is searched


def strip_depth(rows: int, cols: int) -> int:
    """The number of rows in a strip: two, or enough for about a dozen cells on a narrow grid."""
    return max(1, min(max(2, 12 // cols), rows // 2))


def rank_strips(world: World, layouts: list[Layout]) -> tuple[list[StripClass], list[Ranks]]:
    """All classes of strips in the order of their ranks, and the table of ranks for each layout."""
    least_images = [_least_images(world, rows, cols) for rows, cols in layouts]
    scored = [
        (-score, layout, strip)
        for layout, (rows, cols) in enumerate(layouts)
        for strip, score in _scores(world, rows, cols, least_images[layout])
    ]
    classes = [StripClass(layout, strip) for _, layout, strip in sorted(scored)]
    # Empty strips are the cheapest to look for, so if one is common, they all go first.
    if any(each.strip == 0 for each in classes[:_COMMON]):
        classes.sort(key=lambda each: each.strip != 0)
    ranks = [np.zeros(len(least), np.int32) for least in least_images]
    for rank, (layout, strip) in enumerate(classes):
        ranks[layout][strip] = rank
    return classes, [table[least] for table, least in zip(ranks, least_images, strict=True)]


def usual_board(world: World, rows: int, cols: int, strip: int) -> int:
    """The cells that evolution most often puts under this top strip.

    Each cell in turn takes its majority state among the sampled boards that match so far.
    """
    if strip == 0:  # The cells under an empty strip are taken to be empty too.
        return 0
    under = (rows - strip_depth(rows, cols)) * cols
    boards = np.concatenate([x[(x >> u64(under)) == strip] for x in _sample(world, rows, cols)])
    usual = 0
    for cell in reversed(range(under)):
        alive = (boards >> u64(cell)) & u64(1)
        majority = int(2 * alive.sum() > len(boards))
        usual |= majority << cell
        boards = boards[alive == majority]
    return usual


def _sample(world: World, rows: int, cols: int) -> Iterator[Word]:
    """The first few generations of some random boards. A longer search earns a larger sample."""
    count = 1 << min(max(rows * cols - 18, 13), 20)
    shape = shape_of(rows, cols)
    boards = np.random.PCG64(1).random_raw(count) & shape.everything
    for _ in range(_GENERATIONS):
        boards = stepped(world, shape, boards)
        yield boards


def _least_images(world: World, rows: int, cols: int) -> Word:
    """For each strip, the least strip that a symmetry of the grid can put in its place."""
    shape = shape_of(strip_depth(rows, cols), cols)
    strips = np.arange(int(shape.everything) + 1, dtype=np.uint64)
    images = [strips, mirrored(shape, strips)]
    if world.torus:
        images += [flipped(shape, image) for image in images]
        for _ in range(cols - 1):
            images += [rolled_right(shape, image) for image in images[-4:]]
    return np.min(images, axis=0).astype(np.intp)


def _scores(world: World, rows: int, cols: int, least: Word) -> list[tuple[int, int]]:
    """Each class's least strip and its score: how often it is seen, over the cost of searching it.

    The cost is the number of boards under the strip. That is inversely proportional to the number
    of strips, and is halved under a symmetric strip, where mirror images are pruned.
    """
    depth = strip_depth(rows, cols)
    counts = np.zeros(len(least), np.int64)
    for boards in _sample(world, rows, cols):
        tops = (boards >> u64((rows - depth) * cols)).astype(np.intp)
        counts += np.bincount(least[tops], minlength=len(least))
    strips = np.unique(least).astype(np.uint64)
    symmetric = mirrored(shape_of(depth, cols), strips) == strips
    scores = counts[strips] * len(least) * np.where(symmetric, 2, 1)
    return list(zip(strips.tolist(), scores.tolist(), strict=True))
