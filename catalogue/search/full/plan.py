"""The work units of a full census: the nodes of the search tree, strip by strip in rank order."""

from functools import partial

import numpy as np

from ...life.grid import Grid
from ..units import Cycles, Part, Plan, Progress
from .bitboard import law_of
from .kernel import BATCH, compiled_for
from .ranking import rank_strips
from .stance import GROUP, Stance, stances_of


def plan(grid: Grid) -> Plan:
    law, (short, long) = law_of(grid.rule, grid.torus), sorted((grid.rows, grid.cols))
    # Where the long sides are short enough to rank, they prune too. A cycle's lowest strip may
    # then lie on either kind of side, so an oblong is searched standing both ways up.
    flanked = short >= 5 and long <= 8 and (short == long or not grid.torus)
    sizes = [(long, short), (short, long)][: 1 + (flanked and short != long)]
    tops, ranks = rank_strips(law, sizes)
    stances = stances_of(law, sizes, ranks, flanked)
    units = [1 << int(s.cuts[s.unit_level] - s.cuts[0]) * int(s.shape.cols) for s in stances]
    parts = [
        Part(units[way], partial(_advance, law, stances[way], rank, strip))
        for rank, (way, strip) in enumerate(tops)
    ]
    return Plan(parts, order=[tuple(top) for top in tops])


def _advance(
    law: int, stance: Stance, rank: int, strip: int, first: int, end: int, effort: int
) -> Progress:
    # A cycle costs over 1024 in effort, and the search stops within a unit and a batch of that.
    found = np.empty((GROUP * GROUP + 4 * BATCH + effort // 1024, 2), np.uint64)
    reached, count, stepped = compiled_for(law)(stance, rank, strip, first, end, effort, found)
    rows, cols = int(stance.shape.rows), int(stance.shape.cols)
    places = np.arange(rows * cols).reshape(rows, cols)
    return Progress(
        reached, Cycles.from_words(found[:count], places.T if rows > cols else places), stepped
    )
