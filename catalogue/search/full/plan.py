"""The work units of a full census: the nodes of the search tree, strip by strip in rank order."""

import numpy as np
from numpy.typing import NDArray

from ...life.compiled.jit import u64
from ...life.grid import Grid
from ..units import Cycles, Part, Plan, Progress
from .bitboard import TORUS, law_of, shape_of
from .floors import SPARE, flank_pieces, flank_table, floor_table, rows_with_pieces
from .kernel import BATCH, GROUP, Stance, compiled_for
from .ranking import rank_strips, strip_depth

_NO_RANKS = np.zeros(0, np.int32)
_NO_FLOORS = np.full(GROUP + SPARE, 255, np.uint8)


def plan(grid: Grid) -> Plan:
    law, short, long = law_of(grid.rule, grid.torus), *sorted((grid.rows, grid.cols))
    # Where the long sides are short enough to rank, they prune too. A cycle's lowest strip may
    # then lie on either kind of side, so an oblong is searched standing both ways up.
    flanked = short >= 5 and long <= 8 and (short == long or not grid.torus)
    sizes = [(long, short), (short, long)][: 1 + (flanked and short != long)]
    tops, ranks = rank_strips(law, sizes)
    stances = _stances(law, sizes, ranks, flanked)
    return Plan(
        [_part(law, stances[stance], rank, strip) for rank, (stance, strip) in enumerate(tops)],
        tops,
    )


def _part(law: int, stance: Stance, rank: int, strip: int) -> Part:
    rows, cols = int(stance.shape.rows), int(stance.shape.cols)

    def advance(first: int, end: int, effort: int) -> Progress:
        found = np.empty((GROUP * GROUP + 4 * BATCH + effort // 1024, 2), np.uint64)
        reached, count, stepped = compiled_for(law)(stance, rank, strip, first, end, effort, found)
        places = np.arange(rows * cols).reshape(rows, cols)
        cycles = Cycles.from_words(found[:count], places.T if rows > cols else places)
        return Progress(reached, cycles, stepped)

    return Part(1 << int(stance.cuts[stance.unit_level] - stance.cuts[0]) * cols, advance)


def _reach(rows: int, cols: int) -> int:
    """Rows to a band: as many as cost far less to tabulate than the census, up to 256 MB."""
    cells = min(rows * cols - 16, 28 if cols > 4 else 20)
    return max(strip_depth(rows, cols), min(cells // cols, 4 if cols > 4 else rows))


def _cuts(rows: int, cols: int) -> list[int]:
    """Rows are chosen in groups of up to eight cells; the last group lies within a band."""
    depth, group = strip_depth(rows, cols), 8 // cols
    last = min(group, rows - depth, depth)
    return [depth, *reversed(range(rows - last, depth, -group)), rows]


def _stances(
    law: int, sizes: list[tuple[int, int]], ranks: list[NDArray[np.int32]], flanked: bool
) -> list[Stance]:
    walled = not law & TORUS
    floors = [
        floor_table(law, cols, strip_depth(rows, cols), _reach(rows, cols), table)
        if walled
        else _NO_FLOORS
        for (rows, cols), table in zip(sizes, ranks, strict=True)
    ]
    stances = []
    for n, (rows, cols) in enumerate(sizes):
        shape, cuts, other = shape_of(rows, cols), _cuts(rows, cols), len(sizes) - 1 - n
        reach = _reach(cols, rows) if flanked and walled else 0
        pieces = flank_pieces(cols, max(reach, 1))
        stances.append(
            Stance(
                shape=shape,
                cuts=np.array(cuts),
                unit_level=max(0, len(cuts) - 3),
                ranks=ranks[n],
                floors=floors[n],
                band=u64(len(floors[n]) - SPARE - 1),
                flank_ranks=ranks[other] if flanked else _NO_RANKS,
                flank_floors=flank_table(floors[other], rows, reach) if reach else _NO_FLOORS,
                flank_reach=u64(reach),
                pieces=pieces,
                rows_with_pieces=rows_with_pieces(pieces),
                sides=(
                    u64(len(ranks[n]) - 1),
                    shape.left | shape.left >> u64(1),
                    shape.right | shape.right << u64(1),
                ),
            )
        )
    return stances
