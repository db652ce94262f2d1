"""Many patterns side by side, each with room to run undisturbed."""

import math
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from ..errors import BadInputError
from ..figures import counted
from ..life.board import Board
from ..life.grid import MAX_SIDE
from ..life.run_lengths import rle_of_board
from ..life.symmetry import FLIP, MIRROR, TRANSPOSE, oriented
from ..patterns.pattern import Pattern
from .exhibit import Exhibit

GAP = 4
"""Two cells would keep patterns from sharing a neighbour, and four also part them to the eye."""

Corners = list[tuple[int, int]]


def columns_for(count: int, down: int, across: int) -> int:
    """How many places of this size to put side by side, for a sheet a little wider than tall."""
    return min(count, math.ceil(math.sqrt(1.5 * count * down / across)))


def checked_size(rows: int, cols: int) -> tuple[int, int]:
    if max(rows, cols) > MAX_SIDE:
        raise BadInputError(f"the sheet would be over {MAX_SIDE} cells a side; set a `limit`")
    return rows, cols


def sheet_rle(exhibits: Sequence[Exhibit]) -> str:
    """What stands still is at the top, and any spaceships are in lanes below it."""
    standing, ships = list[Pattern](), list[Pattern]()
    for each in exhibits:
        if not (p := each.pattern) or not p.free:
            what = "is no cycle" if not p else "is on a torus" if p.torus else "is walled"
            raise BadInputError(
                f"{p.id if p else each.label} {what}, so it would not run beside others on the "
                "plane; choose `free` patterns, or a picture"
            )
        (ships if p.spaceship else standing).append(p)
    if len(rules := {each.start.rule for each in exhibits}) > 1:
        raise BadInputError("an RLE file has only one rule; give one `rule`, or choose a picture")
    boards, corners = [p.board for p in standing], _in_rows(standing)
    top = max(
        (row + len(b) + 2 * GAP for (row, _), b in zip(corners, boards, strict=True)), default=0
    )
    for board in _in_lanes(ships):
        boards.append(board)
        corners.append((top, 0))
        top += sum(board.shape) + 2 * GAP
    far_corners = np.add(corners, [board.shape for board in boards])
    sheet = np.zeros(checked_size(*far_corners.max(axis=0).tolist()), bool)
    for board, (top, left) in zip(boards, corners, strict=True):
        sheet[top : top + len(board), left : left + board.shape[1]] = board
    return f"#C {counted(len(exhibits), 'pattern')}\n{rle_of_board(sheet, rules.pop())}\n"


def _in_rows(patterns: Sequence[Pattern]) -> Corners:
    """The top left corner of each."""
    if not patterns:
        return []
    down, across = (max(getattr(p, side) for p in patterns) + GAP for side in ("height", "width"))
    columns = columns_for(len(patterns), down, across)
    return [(n // columns * down, n % columns * across) for n in range(len(patterns))]


def _in_lanes(ships: Sequence[Pattern]) -> list[Board]:
    """All fly right, and the steeper ones are further down, so that their lanes never cross."""
    turned = []
    for ship in ships:
        down, across, _ = ship.displacement or (0, 0, 0)
        way = (FLIP if down < 0 else 0) | (MIRROR if across < 0 else 0)
        board = oriented(oriented(ship.board, way), TRANSPOSE if abs(down) > abs(across) else 0)
        turned.append((min(abs(down), abs(across)) / max(abs(down), abs(across)), board))
    return [board for _, board in sorted(turned, key=itemgetter(0))]
