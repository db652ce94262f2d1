"""From a batch of cycles to their patterns."""

import numpy as np
from numpy.typing import NDArray

from ..board import Board
from ..grid import Topology
from ..ids import pattern_id
from ..names import named
from ..pattern import Displacement, Kind, Pattern
from ..rule import parse_rule
from .codes import longest_code
from .sheet import sheet_for
from .survey import FACTS, desk_for, survey

_KINDS = tuple(Kind)


def patterns_of(boards: Board, periods: NDArray[np.int64], rule: str, torus: bool) -> list[Pattern]:
    """The named pattern of each cycle, given one of its boards (rows ≤ cols, not empty)."""
    count, rows, cols = boards.shape
    parsed = parse_rule(rule)
    sheet = sheet_for(rows, cols, torus, parsed.birth | parsed.survival << 9)
    flat = np.ascontiguousarray(boards).reshape(count, rows * cols).view(np.uint8)
    forms, codes = np.empty_like(flat), np.zeros((count, longest_code(rows, cols)), np.uint8)
    facts = np.empty((count, FACTS), np.int64)
    survey(
        sheet, desk_for(sheet), flat, np.ascontiguousarray(periods, np.int64), forms, codes, facts
    )
    packed = np.packbits(forms, axis=1)
    all_cells, all_codes = packed.tobytes(), codes.tobytes().decode()
    topology = Topology.TORUS if torus else Topology.BOUNDED
    moves = rows * cols * (8 if rows == cols else 4) if torus else 8
    patterns = []
    for n, row in enumerate(facts.tolist()):
        period, height, width, least, greatest, changes, active, stator, walls, group = row[:10]
        ties, mod, kind, length, *move = row[10:]
        code_at, cells_at = n * codes.shape[1], n * packed.shape[1]
        code = all_codes[code_at : code_at + length]
        pattern = Pattern(
            id=pattern_id(topology, bool(walls), period, least, (height, width), code),
            rule=rule,
            topology=topology,
            period=period,
            height=height,
            width=width,
            population=least,
            cells=all_cells[cells_at : cells_at + (height * width + 7) // 8],
            walls=walls,
            group=group,
            images=moves // ties,
            greatest_population=greatest,
            heat=changes / period,
            volatility=(active - stator) / active,
            mod=mod,
            kind=_KINDS[kind],
            displacement=Displacement(*move) if move[-1] else None,
        )
        patterns.append(named(pattern))
    return patterns
