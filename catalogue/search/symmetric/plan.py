"""The work units of a search by symmetry: runs of boards with consecutive keys."""

import hashlib

import numpy as np

from ...census.scope import Question
from ...jit.compiling import u64
from ...jit.stopping import stop_flag
from ...life.symmetry import groups_on
from ..units import Cycles, Part, Plan, Progress
from .kernel import ROOM, Tree, search
from .ranking import ranked_strips
from .region import Region, byte_tables, region_of
from .slices import Automaton, automaton_of

_UNIT_CELLS = 9
_LAST_CELLS = 3  # with fewer left to choose, a level of pruning costs more than it saves


def plan(question: Question) -> Plan:
    parts, order = [], hashlib.sha256()
    for region in regions(question):
        automaton = automaton_of(question.grid.rule, region)
        tree = _tree(automaton, region)
        parts.append(_part(region, automaton, tree))
        order.update(region.bits.astype("<u4").tobytes() + tree.strips.astype("<u4").tobytes())
    return Plan(parts, order.hexdigest())


def regions(question: Question) -> list[Region]:
    """One for each way to have the symmetry. On a square, the two ways hold the same patterns."""
    grid, symmetry = question.grid, question.scope.symmetry
    groups = groups_on(symmetry, grid.rows, grid.cols)[: 1 if grid.rows == grid.cols else 2]
    return [region_of(group, grid.rows, grid.cols) for group in groups]


def _tree(automaton: Automaton, region: Region) -> Tree:
    strips = ranked_strips(automaton, region)
    ranks = np.empty_like(strips)
    ranks[strips] = np.arange(len(strips))
    shift, *inward = region.inward
    open_cells = np.array([shift, *(n for n in inward if n >= _LAST_CELLS), 0], np.uint64)
    return Tree(open_cells, u64(shift), ranks, strips, byte_tables(region.images))


def _part(region: Region, automaton: Automaton, tree: Tree) -> Part:
    within = min(_UNIT_CELLS, region.cells // 2)
    unit, places = u64((1 << within) - 1), region.cells - 1 - region.bits

    def advance(first: int, end: int, effort: int) -> Progress:
        found = np.empty((ROOM, 2), np.uint64)
        keys = u64(first << within), u64((end << within) - 1)
        last, count, starts = search(automaton, tree, *keys, unit, effort, found, stop_flag())
        return Progress((int(last) >> within) + 1, Cycles.from_words(found[:count], places), starts)

    return Part(1 << region.cells - within, advance)
