"""The pattern that a single board has settled into."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, product

import numpy as np

from ..life.board import Board
from ..life.grid import MAX_SIDE, Topology
from ..life.rule import Rule
from ..life.settle import Displacement, Ending, settle
from ..life.start import Cells, Start, bounds, history, window
from .canonical import pattern_of, spaceship_of
from .ids import decode
from .names import named
from .pattern import Pattern

MAX_VOLUME = 1 << 25
"""The most cells, dead ones included and over all phases, of a cycle that is made a pattern."""

MAX_TORUS_WORK = 1 << 31
"""The same on a torus, where each live cell is a translation to try: volume × population."""

_NOTHING = np.zeros((0, 0), bool)


def pattern_reached(start: Start, ending: Ending) -> Pattern | None:
    """None if nothing repeated, if every cell died, or if the cycle is beyond the limits above."""
    track = _track(start, ending.cells, ending.period) if ending.period else None
    if track is None:
        return None
    if ending.displacement:
        return _spaceship(track, start.rule)
    return named(pattern_of(track[:-1], start.rule, start.topology is Topology.TORUS))


def displacement_as_given(
    start: Start, ending: Ending, pattern: Pattern | None
) -> Displacement | None:
    """How the board moves as it was drawn, and not in its pattern's canonical orientation."""
    if not (pattern and pattern.torus and pattern.displacement):
        return ending.displacement
    down, across, time = pattern.displacement
    first, later = (
        window(cells, 0, 0, start.board.shape)
        for cells in islice(history(start, ending.cells), 0, time + 1, time)
    )
    moves = [*product((down, -down), (across, -across)), *product((across, -across), (down, -down))]
    move = next(m for m in moves if np.array_equal(np.roll(first, m, (0, 1)), later))
    return Displacement(*move, time)


def _track(start: Start, cells: Cells, period: int) -> Board | None:
    """Generations 0 to `period` of these cells in one frame; None if it is empty or too large."""
    if not len(cells):
        return None
    top, left, shape = 0, 0, start.board.shape
    if start.topology is not Topology.TORUS:
        top, left, shape = bounds(islice(history(start, cells), period + 1))
    volume = period * shape[0] * shape[1]
    work = volume * len(cells) * (start.topology is Topology.TORUS)
    if max(shape) > MAX_SIDE or volume > MAX_VOLUME or work > MAX_TORUS_WORK:
        return None
    track = islice(history(start, cells), period + 1)
    return np.array([window(phase, top, left, shape) for phase in track])


def _spaceship(track: Board, rule: Rule) -> Pattern:
    """The spaceship in the phase and orientation that its apgcode draws."""
    pattern = spaceship_of(track, rule)
    start = Start(decode(pattern.id)[0], rule=rule)
    drawn = _track(start, start.cells, pattern.period)
    return named(pattern if drawn is None else spaceship_of(drawn, rule))


@dataclass(frozen=True, eq=False)
class Recurring:
    """Cells that come back when they are alone on the plane, with the first of them at 0."""

    rule: Rule
    ending: Ending
    phases: list[Cells]
    move: tuple[int, int]  # down and across, in a period

    @cached_property
    def pattern(self) -> Pattern | None:
        return pattern_reached(Start(_NOTHING, rule=self.rule), self.ending)


def object_of(cells: Cells, rule: Rule, longest: int) -> Recurring | None:
    """None unless the cells come back, anywhere, within so many generations."""
    return _object_of((cells - cells[0]).tobytes(), rule, longest)


@lru_cache(maxsize=1 << 12)
def _object_of(data: bytes, rule: Rule, longest: int) -> Recurring | None:
    cells, start = np.frombuffer(data, np.int64), Start(_NOTHING, rule=rule)
    ending = settle(start, longest, first=cells)
    if ending.transient != 0:
        return None
    down, across, _ = ending.displacement or (0, 0, 0)
    return Recurring(
        rule, ending, list(islice(history(start, cells), ending.period)), (down, across)
    )
