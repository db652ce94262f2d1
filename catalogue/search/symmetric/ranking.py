"""The order of boards: by the rank of their strip, then by value.

Any order gives a correct search. This one gives a fast one: the strips that evolution makes most
often rank lowest, so most starts soon meet a lower board. It decides the work units, so it uses
integers and a fixed random stream only.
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
    """Every strip, lowest first. Images of one another are adjacent."""
    inward = region.inward[0]
    sample = max(BLOCK, 1 << min(max(region.cells - 14, 0), 21))  # more for a longer search
    boards = np.random.PCG64(1).random_raw(sample) >> u64(64 - region.cells)
    counts = _count_strips(automaton, boards, inward)
    least = _least_images(region)
    scores = np.zeros_like(counts)
    np.add.at(scores, least, counts)
    # Among strips that were never seen, the sparser are the likelier.
    return np.lexsort((least, np.bitwise_count(least), -scores[least])).astype(np.uint32)


def _least_images(region: Region) -> NDArray[np.intp]:
    """For each strip, the least that a symmetry of the grid can put in its place."""
    inward = region.inward[0]
    least = np.arange(1 << region.cells - inward)
    for image in region.images[:, inward:] - inward:
        if image.min() >= 0:
            least = np.minimum(least, subsets(image))
    return least


@kernel("the tables of the search by symmetry")
def _count_strips(automaton: Automaton, boards: Words, inward: int) -> NDArray[np.int64]:
    counts, work = np.zeros(1 << len(automaton.neighbours) - inward, np.int64), workspace(automaton)
    for _ in range(_GENERATIONS):
        for i in range(evolve(automaton, work, boards, len(boards), 1, boards)):
            counts[boards[i] >> u64(inward)] += 1
    return counts
