"""The properties of a pattern that are worked out on request and not stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, product
from operator import attrgetter
from typing import Any

import numpy as np
from more_itertools import chunked, map_reduce
from numpy.typing import NDArray

from ..life.board import Board, extent, first_generations, repeats, step, unpack_each
from ..life.rule import Rule
from ..life.start import Start, grouped, places
from ..life.symmetry import oriented
from ..life.transitions import RuleRange, neighbourhoods_met, transitions_of, transitions_of_each
from .canonical import pattern_of
from .names import named
from .parts import part_cells, plain_parts, ship_parts
from .pattern import Kind, Pattern
from .reached import object_of

_BATCH = 5000
_SMALL_CELLS = 400  # over all the phases


@dataclass(frozen=True)
class Details:
    """`rotor` and `stator` count cells. A spaceship's rotor is all that it visits in one period."""

    rotor: int
    stator: int
    strict_volatility: float
    temperature: float
    populations: tuple[int, ...]
    parts: tuple[Pattern, ...]


def details_of(p: Pattern) -> Details:
    return Details(
        p.rotor, p.stator, p.strict_volatility, p.temperature, p.populations, parts_of(p)
    )


def parts_of(p: Pattern) -> tuple[Pattern, ...]:
    """Its parts, each as a pattern of its own. A single object is its only part."""
    if p.kind is Kind.SINGLE:
        return (named(p),)
    phases = first_generations(p.board, p.rule, p.torus, p.period + p.spaceship)
    if p.spaceship:
        labels = ship_parts(phases, p.rule)[0]
        each = grouped(Start(p.board).cells, labels[p.board])
        ships = (object_of(cells, p.rule, p.period) for cells in each)
        return tuple(ship.pattern for ship in ships if ship and ship.pattern)
    parts = []
    for rows, cols in part_cells(phases, p.rule, p.walls, p.torus):
        top, left = (0, 0) if p.torus else (rows.min(), cols.min())
        shape = phases.shape[1:] if p.torus else (rows.max() - top + 1, cols.max() - left + 1)
        part = np.zeros((p.period, *shape), bool)
        part[:, rows - top, cols - left] = phases[:, rows, cols]
        parts.append(_part(part.tobytes(), part.shape, p.rule, p.torus))
    return tuple(parts)


def parts_of_each(patterns: Sequence[Pattern]) -> list[tuple[Pattern, ...]]:
    """As `parts_of`, but far sooner for small cycles, whose parts are mostly their islands."""
    parts: dict[int, tuple[Pattern, ...]] = {}
    for first, alike, boards in _by_shape(patterns):
        if not first.spaceship and first.period * boards[0].size <= _SMALL_CELLS:
            phases = first_generations(boards, first.rule, first.torus, first.period).swapaxes(0, 1)
            each = plain_parts(phases, first.rule, first.walls, first.torus)
            for n, own in zip(alike, each, strict=True):
                parts[n] = tuple(_part(x.tobytes(), x.shape, first.rule, first.torus) for x in own)
    return [parts.get(n) or parts_of(p) for n, p in enumerate(patterns)]


@lru_cache(maxsize=1 << 15)  # the same few shapes recur in pattern after pattern
def _part(cells: bytes, shape: tuple[int, ...], rule: Rule, torus: bool) -> Pattern:
    """It is cropped and turned one way, so that it is described once however it stands."""
    phases = np.frombuffer(cells, bool).reshape(shape)
    phases = phases if torus else phases[:, *extent(phases.max(axis=0))]
    turns = (oriented(phases, way) for way in range(8))
    return _described(*min((turned.tobytes(), turned.shape) for turned in turns), rule, torus)


@lru_cache(maxsize=1 << 15)
def _described(cells: bytes, shape: tuple[int, ...], rule: Rule, torus: bool) -> Pattern:
    phases = np.frombuffer(cells, bool).reshape(shape)
    period = next(time for time, repeating in repeats(phases) if repeating.all())
    return named(pattern_of(phases[:period], rule, torus))


def working_in(other: Rule, patterns: Iterable[Pattern]) -> Iterator[Pattern]:
    """Those that run the same in another rule, in order."""
    for batch in chunked(patterns, _BATCH):
        works = np.zeros(len(batch), bool)
        for rule, alike, met in _neighbourhoods_by_shape(batch):
            works[alike] = ~met[:, rule.table != other.table].any(axis=1)
        yield from compress(batch, works)


def ranges_of(patterns: Sequence[Pattern]) -> dict[Pattern, RuleRange]:
    """The rule range of each, far sooner than by asking them one by one."""
    ranges = {}
    for rule, alike, met in _neighbourhoods_by_shape(patterns):
        own = transitions_of(rule.table)
        for n, used in zip(alike, transitions_of_each(met), strict=True):
            ranges[patterns[n]] = RuleRange.agreeing(own, used)
    return ranges


def _neighbourhoods_by_shape(
    patterns: Sequence[Pattern],
) -> Iterator[tuple[Rule, list[int], NDArray[np.bool_]]]:
    """Patterns of one shape run together: their rule, their places, and what they meet."""
    for p, alike, boards in _by_shape(patterns):
        yield p.rule, alike, neighbourhoods_met(boards, p.rule, p.period, p.walls, p.torus)


def _by_shape(patterns: Sequence[Pattern]) -> Iterator[tuple[Pattern, list[int], Board]]:
    """Those that can run as one stack: the first of them, their places, and their first phases."""
    shape_of = attrgetter("rule", "period", "walls", "topology", "height", "width")
    groups = map_reduce(enumerate(patterns), lambda pair: shape_of(pair[1]), lambda pair: pair[0])
    for alike in groups.values():
        p, cells = patterns[alike[0]], [patterns[n].cells for n in alike]
        yield p, alike, unpack_each(cells, p.height, p.width)


def on_the_plane(p: Pattern) -> Pattern | None:
    """The spaceship that a torus pattern is, if it can be cut out to fly on the plane alike."""
    if not (p.torus and p.displacement):
        return None
    for row, col in product(*(_seams(p.board.any(axis=axis)) for axis in (1, 0))):
        board = np.roll(p.board, (-row, -col), (0, 1))
        ship = object_of(Start(board).cells, p.rule, p.displacement.generations)
        if ship and any(ship.move):
            wrapped = np.zeros((len(ship.phases) + 1, *board.shape), int)
            for time, cells in enumerate([*ship.phases, ship.ending.cells]):
                rows, cols = places(cells)
                np.add.at(wrapped[time], (rows % p.height, cols % p.width), 1)
            if np.array_equal(step(wrapped[:-1] > 0, p.rule, True), wrapped[1:]):
                return ship.pattern
    return None


def _seams(used: Any) -> list[int]:
    """Where a torus may be cut along one axis: before each live line that follows a dead one."""
    return np.flatnonzero(used & ~np.roll(used, 1)).tolist() or list(range(len(used)))


_PHASES_KEPT_WHOLE = 64


def off_the_seam(p: Pattern) -> Board:
    """The first phase; on a torus, moved so that the seam runs through its widest gaps."""
    if not p.torus:
        return p.board
    board, phases = p.board, p.first_phases(_PHASES_KEPT_WHOLE)
    for axis, side in enumerate(board.shape):
        live = np.unique(phases.nonzero()[1 + axis])
        live = live if len(live) < side else np.unique(board.nonzero()[axis])
        gaps = (live - np.roll(live, 1) - 1) % side
        board = np.roll(board, gaps.max() // 2 - live[gaps.argmax()], axis)
    return board
