"""Many patterns side by side, each with room to run undisturbed."""

import math
from collections.abc import Sequence
from itertools import accumulate
from operator import itemgetter

import numpy as np

from ..errors import BadInputError
from ..figures import counted
from ..life.board import Board, pack
from ..life.grid import MAX_SIDE
from ..life.run_lengths import rle_of
from ..life.symmetry import FLIP, MIRROR, TRANSPOSE, oriented
from ..patterns.pattern import Pattern

_GAP = 4  # two cells would keep them from sharing a neighbour, and four also part them to the eye


def laid_out(patterns: Sequence[Pattern]) -> tuple[list[tuple[int, int]], tuple[int, int]]:
    """The top left corner of each, in rows and columns, and the size of the whole."""
    down, across = (max(getattr(p, side) for p in patterns) + _GAP for side in ("height", "width"))
    columns = min(len(patterns), math.ceil(math.sqrt(1.5 * len(patterns) * down / across)))
    corners = [(n // columns * down, n % columns * across) for n in range(len(patterns))]
    return corners, _checked(corners[-1][0] + down - _GAP, columns * across - _GAP)


def sheet_rle(patterns: Sequence[Pattern]) -> str:
    for p in patterns:
        if not p.free:
            raise BadInputError(
                f"{p.id} is {'on a torus' if p.torus else 'walled'}, so it would not run beside "
                "others on the plane; choose `free` patterns, or a picture"
            )
    if patterns[0].spaceship:
        boards, corners, shape = _in_lanes(patterns)
    else:
        boards, (corners, shape) = [p.board for p in patterns], laid_out(patterns)
    sheet = np.zeros(shape, bool)
    for board, (top, left) in zip(boards, corners, strict=True):
        sheet[top : top + len(board), left : left + board.shape[1]] = board
    return (
        f"#C {counted(len(patterns), 'pattern')}\n{rle_of(pack(sheet), *shape, patterns[0].rule)}\n"
    )


def _in_lanes(
    ships: Sequence[Pattern],
) -> tuple[list[Board], list[tuple[int, int]], tuple[int, int]]:
    """All fly right, and the steeper ones are further down, so that their lanes never cross."""
    turned = []
    for ship in ships:
        down, across, _ = ship.displacement or (0, 0, 0)
        way = FLIP * (down < 0) | MIRROR * (across < 0)
        board = oriented(oriented(ship.board, way), TRANSPOSE * (abs(down) > abs(across)))
        turned.append((min(abs(down), abs(across)) / max(abs(down), abs(across)), board))
    boards = [board for _, board in sorted(turned, key=itemgetter(0))]
    *tops, rows = accumulate((sum(board.shape) + 2 * _GAP for board in boards), initial=0)
    return boards, [(top, 0) for top in tops], _checked(rows, max(b.shape[1] for b in boards))


def _checked(rows: int, cols: int) -> tuple[int, int]:
    if max(rows, cols) > MAX_SIDE:
        raise BadInputError(f"the sheet would be over {MAX_SIDE} cells a side; set a `limit`")
    return rows, cols
