"""The order of symmetric boards: by the rank of their strip (`region.py`), then as numbers.

Any order gives a correct search. This one gives a fast one: the strips that evolution makes most
often rank lowest, so most boards soon turn into a lower one. The order also numbers the work units,
so it must be the same on every machine. It uses only integers and a fixed random stream.
"""

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import kernel, u64
from ...jit.slices import BLOCK, Words
from ..boards import subsets
from .region import Region
from .slices import Automaton, evolve, workspace

_GENERATIONS = 6


def ranked_strips(automaton: Automaton, region: Region) -> NDArray[np.uint32]:
    """Every strip, in the order of their ranks. Those that are images of one another adjoin."""
    # A longer search earns a larger sample.
    sample = max(BLOCK, 1 << min(max(region.cells - 14, 0), 21))
    boards = np.random.PCG64(1).random_raw(sample) >> u64(64 - region.cells)
    counts = _count_strips(automaton, boards, region.cells_under[0])
    least = _least_images(region)
    scores = np.zeros_like(counts)
    np.add.at(scores, least, counts)
    # Among strips that were seen equally often, or never, the sparser are the likelier.
    return np.lexsort((least, np.bitwise_count(least), -scores[least])).astype(np.uint32)


def _least_images(region: Region) -> NDArray[np.intp]:
    """For each strip, the least strip that an image can put in its place."""
    under_strip = region.cells_under[0]
    least = np.arange(1 << (region.cells - under_strip))
    for image in region.images[:, under_strip:] - under_strip:
        if image.min() >= 0:  # It keeps the strip's cells within the strip.
            least = np.minimum(least, subsets(image))
    return least


@kernel("the tables of the search by symmetry")
def _count_strips(automaton: Automaton, boards: Words, under_strip: int) -> NDArray[np.int64]:
    """How often each strip appears in the first few generations of these boards."""
    counts = np.zeros(1 << (len(automaton.neighbours) - under_strip), np.int64)
    work = workspace(automaton)
    for _ in range(_GENERATIONS):
        size = evolve(automaton, work, boards, len(boards), 1, boards)
        for i in range(size):
            counts[boards[i] >> u64(under_strip)] += 1
    return counts
