"""Running cells on the plane for many generations at a time, which a kernel can take over."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .rule import Rule
from .start import MAX_POPULATION, Cells, Start, history, union

Populations = NDArray[np.int64]

ANY_POPULATION = 1 << 62

LONGEST_STRETCH = 1 << 12
"""The most generations that a kernel is asked for at once, so that Ctrl-C need not wait long."""


class Stretch(NamedTuple):
    """Some generations of a run."""

    cells: Cells  # of the last one
    populations: Populations  # of each one after that which it began with
    ever: Cells  # all that were alive in any of them, if that was asked for


class ExplosionError(Exception):
    """Some cells that were run on trial have multiplied, so whatever was sought is not there."""


@dataclass(frozen=True)
class Runner:
    """It is plain NumPy, unless `faster` takes on a stretch. Both give the same."""

    rule: Rule
    faster: Callable[[Cells, int, int, bool], Stretch | None] = lambda *_: None

    def run(self, cells: Cells, generations: int, most: int = 0, ever: bool = False) -> Stretch:
        """It stops at the first population above `most`. If none is given, it may raise instead."""
        ceiling = most or 2 * MAX_POPULATION + 4 * len(cells)
        parts = [Stretch(cells, cells[:0], cells if ever else cells[:0])]
        for done in range(0, generations, LONGEST_STRETCH):
            asked = parts[-1].cells, min(generations - done, LONGEST_STRETCH), ceiling, ever
            parts.append(self.faster(*asked) or self._plainly(*asked))
            if len(parts[-1].cells) > ceiling:
                if not most:
                    raise ExplosionError
                break
        if len(parts) == 2:
            return parts[1]
        boards, populations, evers = zip(*parts, strict=True)
        return Stretch(boards[-1], np.concatenate(populations), union(evers))

    def _plainly(self, first: Cells, generations: int, most: int, ever: bool) -> Stretch:
        cells, populations, seen = first, [], [first if ever else first[:0]]
        for cells in islice(history(Start.empty(self.rule), first), 1, generations + 1):
            populations.append(len(cells))
            if ever:
                seen = [*seen, cells] if len(seen) < 16 else [union([*seen, cells])]
            if len(cells) > most:
                break
        return Stretch(cells, np.array(populations, np.int64), union(seen))

    def after(self, cells: Cells, generations: int) -> Cells:
        return self.run(cells, generations).cells

    def history(self, cells: Cells, stride: int = 1) -> Iterator[Cells]:
        """The cells, and what they become after each `stride` generations, however many."""
        while True:
            yield cells
            cells = self.run(cells, stride, ANY_POPULATION).cells

    def period_of(self, cells: Cells, longest: int, most: int = 0) -> int:
        """When some cells first come back, anywhere; 0 if not within so many generations."""
        now, later = 0, cells
        for time in np.flatnonzero(self.run(cells, longest, most).populations == len(cells)) + 1:
            now, later = int(time), self.run(later, int(time) - now, most).cells
            if alike(cells, later):
                return now
        return 0


def alike(ours: Cells, theirs: Cells) -> bool:
    """Whether they differ at most in position."""
    return np.array_equal(ours - ours[:1], theirs - theirs[:1])
