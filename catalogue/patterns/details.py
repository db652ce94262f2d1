"""The properties of a pattern that are worked out on request and not stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..life.board import Board, extent, first_generations
from ..life.grid import Topology
from ..life.rule import Rule
from ..life.settle import settle
from ..life.start import Start
from .canonical import pattern_of
from .names import named
from .parts import part_masks
from .pattern import Kind, Pattern
from .reached import pattern_reached


@dataclass(frozen=True)
class Details:
    """`rotor` and `stator` count cells. A spaceship's rotor is all that it visits in one period."""

    rotor: int
    stator: int
    strict_volatility: float
    temperature: float
    populations: tuple[int, ...]
    parts: tuple[Pattern, ...]


def details_of(pattern: Pattern) -> Details:
    moves = pattern.topology is Topology.PLANE
    phases = first_generations(pattern.board, pattern.rule, pattern.torus, pattern.period + moves)
    active = int(phases.any(axis=0).sum())
    stator = 0 if moves else int(phases.all(axis=0).sum())
    return Details(
        rotor=active - stator,
        stator=stator,
        strict_volatility=1.0 if moves else _at_full_period(phases) / active,
        temperature=pattern.heat / active,
        populations=tuple(phases[: pattern.period].sum(axis=(1, 2)).tolist()),
        parts=parts_of(pattern),
    )


def _repeats(phases: Board) -> Iterable[tuple[int, Board]]:
    """Each divisor of the period, with the cells that repeat after so many generations."""
    for time in range(1, len(phases) + 1):
        if len(phases) % time == 0:
            yield time, (phases[time:] == phases[:-time]).all(axis=0)


def _at_full_period(phases: Board) -> int:
    """The number of cells that oscillate, and at no shorter period than the whole."""
    sooner = [cells for time, cells in _repeats(phases) if time < len(phases)]
    return int((~np.any(sooner, axis=0)).sum()) if sooner else 0


def parts_of(p: Pattern) -> tuple[Pattern, ...]:
    """Its parts, each as a pattern of its own. A single object is its only part."""
    if p.kind is Kind.SINGLE:
        return (named(p),)
    moves = p.topology is Topology.PLANE
    phases = first_generations(p.board, p.rule, p.torus, p.period + moves)
    masks = part_masks(phases, p.rule, p.walls, p.torus)
    if moves:
        starts = (Start(phases[0] & mask, rule=p.rule) for mask in masks)
        parts = [pattern_reached(start, settle(start, p.period)) for start in starts]
        return tuple(filter(None, parts)) if all(parts) else (named(p),)
    stacks = (phases & mask if p.torus else (phases & mask)[:, *extent(mask)] for mask in masks)
    return tuple(_part(stack.tobytes(), stack.shape, p.rule, p.torus) for stack in stacks)


@lru_cache(maxsize=1 << 15)  # the same few shapes recur in pattern after pattern
def _part(cells: bytes, shape: tuple[int, ...], rule: Rule, torus: bool) -> Pattern:
    phases = np.frombuffer(cells, bool).reshape(shape)
    period = next(time for time, repeating in _repeats(phases) if repeating.all())
    return named(pattern_of(phases[:period], rule, torus))
