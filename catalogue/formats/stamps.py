"""Stamp collections: many patterns in one RLE, where each runs as it would alone."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from more_itertools import chunked, map_reduce

from ..errors import BadInputError
from ..life.board import Board
from ..life.run_lengths import rle_of_board
from ..life.symmetry import FLIP, MIRROR, TRANSPOSE, oriented
from ..patterns.pattern import speed_of
from .exhibit import Exhibit
from .scenes import GAP, checked_size

_LEAST_WIDTH = 80


class _Kind(NamedTuple):
    """What the patterns of a row have in common. Rows are in this order, from the top."""

    down: Fraction  # in cells a generation
    across: Fraction
    period: int

    def __str__(self) -> str:
        if not self.across:
            return "still lifes" if self.period == 1 else f"period {self.period}"
        speed = speed_of(int(self.across * self.period), int(self.down * self.period), self.period)
        return f"{speed}, period {self.period}"


class _Stamp(NamedTuple):
    exhibit: Exhibit
    board: Board  # It has room for every phase of one period.
    kind: _Kind


class StampRow(NamedTuple):
    stamps: list[_Stamp]
    pitch: int  # from the left of one to that of the next


def rows_of(exhibits: Sequence[Exhibit], by_period: bool = False) -> list[StampRow]:
    """What stands still is at the top, in the order given or `by_period`. Spaceships are below.

    They all fly to the right, and never up. Those of one row have the same period and speed, so
    they keep their distance, and no row comes down faster than the one below it.
    """
    if len({each.start.rule for each in exhibits}) > 1:
        raise BadInputError("an RLE file has only one rule; give one `rule`, or choose a picture")
    stamps = list(map(_stamp_of, exhibits))
    area = sum((len(x.board) + GAP) * (x.board.shape[1] + GAP) for x in stamps)
    width, rows = max(_LEAST_WIDTH, math.isqrt(2 * area)), []
    kinds = map_reduce(stamps, lambda x: x.kind if by_period or x.kind.across else (0, 0, 0))
    for _, alike in sorted(kinds.items()):
        pitch = max(each.board.shape[1] for each in alike) + GAP
        rows += [StampRow(some, pitch) for some in chunked(alike, max(1, width // pitch))]
    return rows


def _stamp_of(exhibit: Exhibit) -> _Stamp:
    if not (p := exhibit.pattern) or not p.free:
        what = "is no cycle" if not p else "is on a torus" if p.torus else "is walled"
        raise BadInputError(
            f"{p.id if p else exhibit.label} {what}, so it would not run beside others on the "
            "plane; choose `free` patterns, or a picture"
        )
    down, across, _ = p.displacement or (0, 0, 0)
    board = oriented(p.board, (FLIP if down < 0 else 0) | (MIRROR if across < 0 else 0))
    board = oriented(board, TRANSPOSE if abs(down) > abs(across) else 0)
    near, far = sorted(Fraction(abs(cells), p.period) for cells in (down, across))
    return _Stamp(exhibit, board, _Kind(near, far, p.period))


def sheet_rle(rows: Sequence[StampRow]) -> str:
    placed, top = [], 0
    for stamps, pitch in rows:
        kind = stamps[0].kind
        top += int(kind.down * kind.period)  # Within a period, a ship may lag by up to its move.
        placed += [(top, n * pitch, each.board) for n, each in enumerate(stamps)]
        top += max(len(each.board) for each in stamps) + GAP
    width = max(left + board.shape[1] for _, left, board in placed)
    sheet = np.zeros(checked_size(top - GAP, width), bool)
    for top, left, board in placed:
        sheet[top : top + len(board), left : left + board.shape[1]] = board
    return rle_of_board(sheet, rows[0].stamps[0].exhibit.start.rule)


def key_of(rows: Sequence[StampRow]) -> Iterator[str]:
    """A line for each row, with its patterns from left to right."""
    for number, (stamps, _) in enumerate(rows, 1):
        yield f"Row {number}, {stamps[0].kind}: {', '.join(x.exhibit.label for x in stamps)}"
