"""From a batch of cycles to their patterns."""

import numpy as np
from numpy.typing import NDArray

from ...jit.stopping import raise_if_stopped
from ...life.board import Board
from ...life.grid import Grid
from ...life.settle import Displacement
from ..ids import pattern_id
from ..names import named
from ..pattern import Kind, Pattern
from .canvas import canvas_for
from .codes import longest_code
from .kernel import FACTS, describe, scratch_for

_KINDS = tuple(Kind)


def patterns_of(boards: Board, periods: NDArray[np.int64], grid: Grid) -> list[Pattern]:
    """The named pattern of each cycle, given one of its boards (rows ≤ cols, not empty)."""
    (count, rows, cols), canvas = boards.shape, canvas_for(grid)
    flat = np.ascontiguousarray(boards).reshape(count, rows * cols).view(np.uint8)
    forms, codes = np.empty_like(flat), np.zeros((count, longest_code(rows, cols)), np.uint8)
    facts, periods = np.empty(count, FACTS), np.ascontiguousarray(periods, np.int64)
    describe(canvas, scratch_for(canvas), flat, periods, forms, codes, facts)
    raise_if_stopped()
    packed = np.packbits(forms, axis=1)
    all_cells, all_codes = packed.tobytes(), codes.tobytes().decode()
    moves = rows * cols * (8 if rows == cols else 4) if grid.torus else 8
    patterns, topology, code_room, cell_room = [], grid.topology, codes.shape[1], packed.shape[1]
    for n, its in enumerate(facts.tolist()):
        period, height, width, least, greatest, changes, active, stator, walls, group, *rest = its
        ties, mod, kind, length, down, across, generations = rest
        code = all_codes[n * code_room : n * code_room + length]
        pattern = Pattern(
            pattern_id(topology, walls > 0, period, least, (height, width), code),
            *(grid.rule, topology, period, height, width, least),
            all_cells[n * cell_room : n * cell_room + (height * width + 7) // 8],
            *(walls, group, moves // ties, greatest, changes / period, (active - stator) / active),
            *(mod, _KINDS[kind], Displacement(down, across, generations) if generations else None),
        )
        patterns.append(named(pattern))
    return patterns
