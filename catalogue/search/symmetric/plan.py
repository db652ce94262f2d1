"""The work units of a search by symmetry: runs of boards that are consecutive in its order."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import kernel, u64
from ...jit.selfcheck import self_check
from ...jit.slices import BLOCK, Words
from ...jit.stopping import stop_flag
from ...life.grid import Grid
from ...life.symmetry import FLIP, MIRROR, groups_to_search, oriented
from ...questions.scope import Question, Scope
from ...run.plans import Part, Plan, Progress
from ..cycles import Cycles, subsets
from ..forecasts import census_method
from ..plain import cycles_of, have_same_boards, plain_cycles
from .kernel import FOUND_ROOM, Tree, search
from .region import Automaton, Region, automaton_of, byte_tables, evolve, region_of, workspace

_MOST_UNIT_BITS = 9
_FEWEST_UNKNOWN = 3  # With fewer cells left to choose, a level of pruning costs more than it saves.


def plan(question: Question) -> Plan:
    parts = []
    order = hashlib.sha256()
    for region in regions(question):
        automaton = automaton_of(question.grid.rule, region)
        tree = _tree(automaton, region)
        parts.append(_part(region, automaton, tree))
        order.update(region.bits.astype("<u4").tobytes() + tree.strips.astype("<u4").tobytes())
    return Plan(parts, order.hexdigest())


def regions(question: Question) -> list[Region]:
    """One region for each way to have the symmetry, such as the two axes of a mirror."""
    grid = question.grid
    groups = groups_to_search(question.scope.symmetry, grid.rows, grid.cols)
    return [region_of(group, grid.rows, grid.cols) for group in groups]


def _tree(automaton: Automaton, region: Region) -> Tree:
    strips = ranked_strips(automaton, region)
    ranks = np.empty_like(strips)
    ranks[strips] = np.arange(len(strips))
    under_strip, *under_layers = region.cells_under
    unknown = [under_strip, *(n for n in under_layers if n >= _FEWEST_UNKNOWN), 0]
    images = byte_tables(region.images)
    return Tree(np.array(unknown, np.uint64), u64(under_strip), ranks, strips, images)


def _part(region: Region, automaton: Automaton, tree: Tree) -> Part:
    """A unit's number is the high bits of its boards' keys (`kernel.py`)."""
    unit_bits = min(_MOST_UNIT_BITS, region.cells // 2)
    unit_mask = u64((1 << unit_bits) - 1)
    places = region.cells - 1 - region.bits

    def advance(first: int, end: int, effort: int) -> Progress:
        found = np.empty((FOUND_ROOM, 2), np.uint64)
        keys = u64(first << unit_bits), u64((end << unit_bits) - 1)
        last, count, stepped = search(automaton, tree, *keys, unit_mask, effort, found, stop_flag())
        cycles = Cycles.from_words(found[:count], places)
        return Progress((int(last) >> unit_bits) + 1, cycles, stepped)

    return Part(1 << (region.cells - unit_bits), advance)


# The order of symmetric boards: by the rank of their strip (`region.py`), then as numbers.
#
# Any order gives a correct search. This one gives a fast one: the strips that evolution makes most
# often rank lowest, so most boards soon turn into a lower one. The order also numbers the work
# units, so it must be the same on every machine. It uses only integers and a fixed random stream.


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


_TRIALS = Grid(5, 5), Grid(4, 5, rule="B36/S125"), Grid(4, 5, rule="tlife")


def check(_: Question) -> None:
    self_check("the search by symmetry", _TRIALS, _passes)


def _passes(grid: Grid) -> bool:
    boards, periods = plain_cycles(grid)
    across, down = ((oriented(boards, way) == boards).all(axis=(1, 2)) for way in (MIRROR, FLIP))
    mirrored = Cycles(boards[across | down], periods[across | down])
    return have_same_boards(cycles_of(plan(Question(grid, Scope(symmetry="D2_+")))), mirrored, grid)


METHOD = census_method(plan, check)
