"""The work units of a search by symmetry: runs of boards that are consecutive in its order."""

import hashlib

import numpy as np

from ...census.scope import Question
from ...jit.compiling import u64
from ...jit.stopping import stop_flag
from ...life.symmetry import groups_on
from ..units import Cycles, Part, Plan, Progress
from .kernel import FOUND_ROOM, Tree, search
from .ranking import ranked_strips
from .region import Region, byte_tables, region_of
from .slices import Automaton, automaton_of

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
    groups = groups_on(question.scope.symmetry, grid.rows, grid.cols)
    if grid.rows == grid.cols:  # A quarter turn takes the patterns of one to those of the other.
        groups = groups[:1]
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
