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
from .kernel import FACTS, Facts, describe, scratch_for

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
    patterns = []
    for n, its in enumerate(map(Facts._make, facts.tolist())):
        code_at, cells_at, size = n * codes.shape[1], n * packed.shape[1], (its.height, its.width)
        code = all_codes[code_at : code_at + its.code_length]
        move = its.moves_rows, its.moves_cols, its.moves_generations
        pattern = Pattern(
            id=pattern_id(grid.topology, bool(its.walls), its.period, its.population, size, code),
            rule=grid.rule,
            topology=grid.topology,
            period=its.period,
            height=its.height,
            width=its.width,
            population=its.population,
            cells=all_cells[cells_at : cells_at + (its.height * its.width + 7) // 8],
            walls=its.walls,
            group=its.group,
            images=moves // its.ties,
            greatest_population=its.greatest_population,
            heat=its.changes / its.period,
            volatility=(its.active - its.stator) / its.active,
            mod=its.mod,
            kind=_KINDS[its.kind],
            displacement=Displacement(*move) if its.moves_generations else None,
        )
        patterns.append(named(pattern))
    return patterns
