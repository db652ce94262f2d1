"""The properties of a pattern that are worked out on request and not stored."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from .board import Board, generations
from .canonical import pattern_of
from .grid import Topology
from .names import named
from .parts import part_masks
from .pattern import Kind, Pattern
from .settle import settle
from .start import Start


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
    boards = generations(pattern.board, pattern.rule, pattern.torus)
    cell_type = np.dtype((bool, (pattern.height, pattern.width)))
    phases: Board = np.fromiter(islice(boards, pattern.period + moves), cell_type)
    active = int(phases.any(axis=0).sum())
    stator = 0 if moves else int(phases.all(axis=0).sum())
    return Details(
        rotor=active - stator,
        stator=stator,
        strict_volatility=1.0 if moves else _at_full_period(phases) / active,
        temperature=pattern.heat / active,
        populations=tuple(phases[: pattern.period].sum(axis=(1, 2)).tolist()),
        parts=(named(pattern),) if pattern.kind is Kind.SINGLE else _parts(pattern, phases),
    )


def parts_text(parts: Iterable[Pattern]) -> str:
    """The parts as a sum, the commonest first: "2 blocks + blinker"."""
    counts = Counter(part.name or part.id for part in parts)
    ranked = sorted(counts, key=lambda label: (-counts[label], "_" in label, label))
    return " + ".join(_several(counts[label], label) for label in ranked)


def _several(count: int, label: str) -> str:
    if count == 1:
        return label
    if re.search(r"[_\d]|[sxyS]$| (and|on|with|siamese|tie|bridge|for) ", label):  # no easy plural
        return f"{count} × {label}"
    return f"{count} {re.sub('loaf$', 'loave', label)}s"


def _repeats(phases: Board) -> Iterable[tuple[int, Board]]:
    """Each divisor of the period, with the cells that repeat after so many generations."""
    for time in range(1, len(phases) + 1):
        if len(phases) % time == 0:
            yield time, (phases[time:] == phases[:-time]).all(axis=0)


def _at_full_period(phases: Board) -> int:
    """The number of cells that oscillate, and at no shorter period than the whole."""
    sooner = [cells for time, cells in _repeats(phases) if time < len(phases)]
    return int((~np.any(sooner, axis=0)).sum()) if sooner else 0


def _parts(pattern: Pattern, phases: Board) -> tuple[Pattern, ...]:
    masks = part_masks(phases, pattern.rule, pattern.walls, pattern.torus)
    if pattern.topology is Topology.PLANE:
        starts = (Start(phases[0] & mask, rule=pattern.rule) for mask in masks)
        parts = [settle(start, pattern.period).pattern for start in starts]
        return tuple(filter(None, parts)) if all(parts) else (named(pattern),)
    return tuple(_part(phases & mask, pattern) for mask in masks)


def _part(phases: Board, whole: Pattern) -> Pattern:
    period = next(time for time, cells in _repeats(phases) if cells.all())
    return named(pattern_of(phases[:period], whole.rule, whole.torus))
