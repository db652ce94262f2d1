"""What a single board settles into."""

from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice, product

import numpy as np

from .board import Board
from .canonical import pattern_of, spaceship_of
from .grid import MAX_SIDE, Topology
from .ids import decode
from .names import named
from .pattern import Displacement, Pattern
from .start import Cells, Start, bounds, history, places, window

MAX_POPULATION = 20_000
"""A run is given up when it has more cells than this, and twice as many as it began with."""

MAX_VOLUME = 1 << 25
"""The most cells, dead ones included and over all phases, of a cycle that is made a pattern."""

MAX_TORUS_WORK = 1 << 31
"""The same on a torus, where each live cell is a translation to try: volume × population."""


@dataclass(frozen=True)
class Fate:
    """How a run ended. `period` is None if nothing repeated within `generations`.

    `pattern` is None as well if every cell died, or if the cycle is beyond the limits above.
    `displacement` is for the board as it was given, not for the pattern's canonical orientation.
    """

    generations: int
    population: int
    exploded: bool = False
    transient: int | None = None
    period: int | None = None
    displacement: Displacement | None = None
    pattern: Pattern | None = None


def settle(start: Start, max_generations: int) -> Fate:
    """Run until a generation repeats an earlier one: on the plane, in any position."""
    plane = start.topology is Topology.PLANE
    most = max(MAX_POPULATION, 2 * int(start.board.sum()))
    seen: dict[bytes, tuple[int, Cells]] = {}
    for now, cells in enumerate(history(start)):
        anchor = cells[:1].copy() if plane and len(cells) else np.zeros(1, np.int64)
        digest = blake2b((cells - anchor).tobytes(), digest_size=16).digest()
        then, earlier = seen.setdefault(digest, (now, anchor))
        if then < now or now >= max_generations or len(cells) > most:
            break
    if then == now:
        return Fate(now, len(cells), exploded=len(cells) > most)
    period = now - then
    down, across = (int(axis[0]) for axis in places(anchor - earlier))
    moved = Displacement(down, across, period) if down or across else None
    track, pattern = _track(start, cells, period), None
    if track is not None and moved:
        pattern = _spaceship(track, start.rule)
    elif track is not None:
        pattern = named(pattern_of(track[:-1], start.rule, start.topology is Topology.TORUS))
        moved = pattern.displacement and _as_given(pattern.displacement, track)
    return Fate(now, len(cells), False, then, period, moved, pattern)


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


def _spaceship(track: Board, rule: str) -> Pattern:
    """The spaceship in the phase and orientation that its apgcode draws."""
    pattern = spaceship_of(track, rule)
    start = Start(decode(pattern.id)[0], rule=rule)
    drawn = _track(start, start.cells, pattern.period)
    return named(pattern if drawn is None else spaceship_of(drawn, rule))


def _as_given(canonical: Displacement, track: Board) -> Displacement:
    """A torus pattern's displacement, turned to fit the track."""
    down, across, time = canonical
    moves = [*product((down, -down), (across, -across)), *product((across, -across), (down, -down))]
    move = next(m for m in moves if np.array_equal(np.roll(track[0], m, (0, 1)), track[time]))
    return Displacement(*move, time)
