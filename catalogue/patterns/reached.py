"""The pattern that a single board has settled into."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
from more_itertools import chunked

from ..life.board import Board
from ..life.grid import MAX_SIDE, Topology
from ..life.rule import Rule
from ..life.start import (
    Cells,
    Displacement,
    Ending,
    Start,
    bounds,
    cell_at,
    history,
    settle,
    window,
)
from ..life.symmetry import directions
from .canonical import pattern_of, spaceship_of
from .fleets import Points, Velocity, outline_of
from .ids import decode, least_code, pattern_id
from .names import named
from .pattern import Pattern

MAX_VOLUME = 1 << 25
"""The most cells, dead ones included and over all phases, of a cycle that is made a pattern."""

MAX_TORUS_WORK = 1 << 31
"""The same on a torus, where each live cell is a translation to try: volume × population."""

MAX_CODED_VOLUME = 1 << 31
"""The most that period × the area of any phase may be for an apgcode, which takes only time."""


def pattern_reached(start: Start, ending: Ending) -> Pattern | None:
    """None if nothing repeated, if every cell died, or if the cycle is beyond the limits above."""
    track = _track(start, ending.cells, ending.period) if ending.period else None
    if track is None:
        return None
    if ending.displacement:
        return _spaceship(track, start.rule)
    return named(pattern_of(track[:-1], start.rule, start.torus))


def apgcode_reached(start: Start, ending: Ending) -> str | None:
    """The apgcode of a cycle on the plane, worked out with one phase in memory at a time."""
    if start.grid or not ending.period or not len(ending.cells):
        return None
    period, fits = ending.period, True

    def phases() -> Iterator[Board]:
        nonlocal fits
        for cells in islice(history(start, ending.cells), period):
            top, left, shape = bounds([cells])
            fits = max(shape) <= MAX_SIDE and period * shape[0] * shape[1] <= MAX_CODED_VOLUME
            if not fits:
                return
            yield window(cells, top, left, shape)

    code = least_code(phases())
    topology = Topology.PLANE if ending.displacement else Topology.BOUNDED
    return pattern_id(topology, False, period, len(ending.cells), (0, 0), code) if fits else None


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
    moves = directions(down, across)
    move = next(m for m in moves if np.array_equal(np.roll(first, m, (0, 1)), later))
    return Displacement(*move, time)


def _track(start: Start, cells: Cells, period: int) -> Board | None:
    """Generations 0 to `period` of these cells in one frame; None if it is empty or too large."""
    if not len(cells):
        return None
    frame = frame_of(start, cells, period)
    if frame is None:
        return None
    track = islice(history(start, cells), period + 1)
    return np.array([window(phase, *frame) for phase in track])


def frame_of(start: Start, cells: Cells, period: int) -> tuple[int, int, tuple[int, ...]] | None:
    """The top, left and shape of the track; None as soon as it is seen to be too large."""
    if start.torus:
        volume = period * start.board.size
        fits = volume <= MAX_VOLUME and volume * len(cells) <= MAX_TORUS_WORK
        return (0, 0, start.board.shape) if fits else None
    corners = cells
    for some in chunked(islice(history(start, cells), period + 1), 64):
        top, left, (rows, cols) = bounds([corners, *some])
        if max(rows, cols) > MAX_SIDE or period * rows * cols > MAX_VOLUME:
            return None
        corners = np.array([cell_at(top, left), cell_at(top + rows - 1, left + cols - 1)])
    return top, left, (rows, cols)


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
    cells: Cells
    move: tuple[int, int]  # down and across, in a period

    @property
    def period(self) -> int:
        return self.ending.generations

    @cached_property
    def velocity(self) -> Velocity:
        return Fraction(self.move[0], self.period), Fraction(self.move[1], self.period)

    @cached_property
    def outline(self) -> Points:
        return outline_of(self.phases, self.velocity)

    @cached_property
    def phases(self) -> list[Cells]:
        run = history(Start.empty(self.rule), self.cells)
        return list(islice(run, self.period))

    @cached_property
    def pattern(self) -> Pattern | None:
        return pattern_reached(Start.empty(self.rule), self.ending)


def object_of(cells: Cells, rule: Rule, longest: int) -> Recurring | None:
    """None unless the cells come back, anywhere, within so many generations."""
    return _object_of((cells - cells[0]).tobytes(), rule, longest)


@lru_cache(maxsize=1 << 12)
def _object_of(data: bytes, rule: Rule, longest: int) -> Recurring | None:
    cells, start = np.frombuffer(data, np.int64), Start.empty(rule)
    ending = settle(start, longest, first=cells)
    if ending.transient != 0:
        return None
    down, across, _ = ending.displacement or (0, 0, 0)
    return Recurring(rule, ending, cells, (down, across))
