"""Whether things that move steadily on the plane can ever share a neighbour.

Two things never do if, along some direction, one is wholly ahead of the other, and no part of it is
slower than any part of the other.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..life.start import Cells, places

APART = 2
"""Cells that are further apart than this share no neighbour."""

Velocity = tuple[Fraction, Fraction]
Points = NDArray[np.float64]

_WAYS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
_SIDES = np.array([(n, (n + 1) % 8) for n in range(8)])  # that meet at each corner of an octagon
_MOST_PAIRS = 1 << 20  # that are compared at once


class Fleet(NamedTuple):
    """Things with the same velocity. A stream has two: its objects' and its source's."""

    velocities: tuple[Velocity, ...]
    outlines: Points  # the eight corners of each member
    periods: NDArray[np.int64]


def outline_of(phases: Iterable[Cells], velocity: Velocity) -> Points:
    """An octagon around all the phases, as one who flies with them sees it, with a margin."""
    pace = _WAYS @ np.array(velocity, float)
    reaches = [(_WAYS @ places(cells)).max(axis=1) - n * pace for n, cells in enumerate(phases)]
    reach = np.max(reaches, axis=0) + np.abs(_WAYS).sum(axis=1) * (APART / 2 + 0.01)
    return np.asarray(np.linalg.solve(_WAYS[_SIDES], reach[_SIDES, None])[..., 0], float)


def may_meet(ours: Fleet, theirs: Fleet) -> NDArray[np.intp]:
    """Pairs of our member and theirs, as two rows: all but those that are sure to stay apart."""
    ways = _ways_ahead(ours.velocities, theirs.velocities)
    backs, fronts = (ours.outlines @ ways).min(axis=1), (theirs.outlines @ ways).max(axis=1)
    pairs, rows = [], _MOST_PAIRS // len(fronts) + 1
    for first in range(0, len(backs), rows):
        close = np.ones((len(backs[first : first + rows]), len(fronts)), bool)
        for back, front in zip(backs[first : first + rows].T, fronts.T, strict=True):
            close &= back[:, None] <= front
        pairs.append(np.argwhere(close) + np.array([first, 0]))
    return np.concatenate(pairs).T


@lru_cache(maxsize=1 << 10)
def _ways_ahead(ours: tuple[Velocity, ...], theirs: tuple[Velocity, ...]) -> Points:
    """Some directions, as columns, in which we are never the slower. Fractions keep this exact."""
    ways = {(down, across) for down, across in _WAYS.tolist()}
    for (a, b), (c, d) in combinations({*ours, *theirs}, 2):
        longer = max(abs(a - c), abs(b - d))
        ways |= {((d - b) / longer, (a - c) / longer), ((b - d) / longer, (c - a) / longer)}
    ahead = [
        (y, x)
        for y, x in ways
        if min(y * a + x * b for a, b in ours) >= max(y * a + x * b for a, b in theirs)
    ]
    return np.array(ahead, float).reshape(-1, 2).T
