"""What only a spaceship has: the boxes that it fits, and parts that travel.

Both are worked out from its *track*: generations 0 to its period, in one frame.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..life.board import Board, extent, framed
from ..life.rule import Rule
from .ids import DIGITS
from .parts import Junction, islands_of, linked, shares_around
from .pattern import Kind

BOX_SIDE = 32
"""The longest side of a box that is searched."""

Labels = NDArray[np.int32]


def boxes_of(track: Board) -> str:
    """For each short side of a box from 1 to 32, the least long side that it fits, in base 36.

    It fits if, from some phase on, the phases of one period all lie in the box.
    """
    edges = np.array([(-r.start, -c.start, r.stop, c.stop) for r, c in map(extent, track)])
    ahead = np.maximum.accumulate(edges[-2::-1])[::-1]  # from each phase to the last
    behind = np.maximum.accumulate(edges[:-2]) + edges[-1] - edges[0]  # and those after that
    whole = np.vstack([ahead[:1], np.maximum(ahead[1:], behind)])
    short, long = np.sort(whole[:, :2] + whole[:, 2:], axis=1).T
    return "".join(DIGITS[long[short <= side].min(initial=35)] for side in range(1, BOX_SIDE + 1))


def box_terms(rows: int, cols: int) -> tuple[int, str]:
    """A place in `boxes_of`, from 1, and the most that may stand there for the ship to fit."""
    return min(rows, cols, BOX_SIDE), DIGITS[min(max(rows, cols), 34)]


def ship_parts(track: Board, rule: Rule) -> tuple[Labels, Kind]:
    """The part of each cell of the first phase, and the ship's kind.

    Each island starts as a part, and parts are joined wherever they do not evolve alone as they do
    together, or do not come back as themselves. Joins of two are forced, so they go first.
    """
    labels, track = np.pad(islands_of(track[0], False), 2), framed(framed(track))
    while True:
        joins, junctions = _faults(track, labels, rule)
        parts = np.unique(labels[labels > 0]).tolist()
        if not joins:
            break
        renamed = np.zeros(labels.max() + 1, np.int32)
        for group in linked(parts, [join for join in joins if len(join) == 2] or joins[:1]):
            renamed[group] = group[0]
        labels = renamed[labels]
    several = Kind.CONSTELLATION if len(linked(parts, junctions)) > 1 else Kind.PSEUDO
    return labels[2:-2, 2:-2], several if len(parts) > 1 else Kind.SINGLE


def _faults(track: Board, first: Labels, rule: Rule) -> tuple[list[Junction], list[Junction]]:
    """Run the parts side by side: those that first clash, and those that crowd a cell together."""
    labels, junctions = first, list[Junction]()
    if len(np.unique(first)) == 2:
        return [], []
    for phase, later in pairwise(track):
        highest, lowest = _most_around(labels), -_most_around(np.where(phase, -labels, -(1 << 30)))
        joins = []
        for row, col in np.argwhere(lowest < highest).tolist():
            shares = shares_around(labels, phase, row, col)
            owners = [part for part, share in shares.items() if rule.table[share]]
            highest[row, col] = max(owners, default=0)
            if len(owners) != later[row, col]:
                joins.append(tuple(shares.items()))
            elif rule.crowded[sum(shares.values())]:
                junctions.append(tuple(shares.items()))
        if joins:
            return joins, []
        labels = highest * later
    pairs = set(zip(first[first > 0].tolist(), labels[labels > 0].tolist(), strict=True))
    return [((was, 0), (now, 0)) for was, now in pairs if was != now], junctions


def _most_around(labels: Labels) -> Labels:
    """The greatest in each 3 × 3 square. The frame is dead, so it may wrap."""
    for axis in (0, 1):
        labels = np.max([np.roll(labels, shift, axis) for shift in (-1, 0, 1)], axis=0)
    return labels


def least_box(boxes: str) -> tuple[int, int] | None:
    """Of the boxes that `boxes_of` lists, the one with the fewest cells; None if it lists none."""
    sides = [(short, int(long, 36)) for short, long in enumerate(boxes, 1) if long != DIGITS[35]]
    return min(sides, key=lambda box: box[0] * box[1], default=None)
