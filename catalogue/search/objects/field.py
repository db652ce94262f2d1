"""Where an object is grown from, and the flat tables that the kernel reads.

The *field* is a square of the plane with a variable and a constraint (`backtracking.py`) for each
cell in each phase. The two have the same number, which goes by phase, row and column. Phase 0 is
one with the fewest cells.

An *anchor* is a feature that an object is sure to have, put in the middle of the field. It is the
first of its kind in some order, so all that comes earlier is restricted.

Each constraint has one more variable, its *link*, which says whether its neighbourhood joins up the
live cells in it. It does if its centre is alive, or if some of its cells would give birth.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...life import rule as rules
from ...life.rule import IMAGES, SQUARES, Rule
from ...life.symmetry import keeping
from ...patterns.batch.canvas import Canvas
from ..backtracking import (
    ALIVE,
    AROUND,
    CELL,
    DEAD,
    LATER,
    SLOTS,
    UNKNOWN,
    WEIGHTS,
    Table,
    needs_table,
    propagation_table,
    square_of,
)

Indices = NDArray[np.uint32]
Squares = NDArray[np.bool_]
"""Whether each neighbourhood is allowed."""

PLACES = [*AROUND, (0, 0)]
"""Where the slots of a neighbourhood are."""

LINK = 3**SLOTS
"""The place value of a link's state in a code."""

_EARLIER = 3 * LINK  # This is added to the codes of the constraints before the anchor.

# The *facts* of a code are one number. Its lowest bits are a picture of the unknown cells of the
# neighbourhood, with eight bits to a row. Then come the slot to choose next, the need, and whether
# it is *broken*: it would not hold if all that is unknown were dead.
CHOICE_BIT, NEED_BIT, BROKEN_BIT = 19, 23, 27

_PREFERRED = CELL, 1, 3, 4, 6, 0, 2, 5, 7  # The nearer a cell is, the more neighbours it shares.
_DIGITS = np.indices((3,) * SLOTS).reshape(SLOTS, -1)
_SQUARES = square_of((_DIGITS == ALIVE).astype(int))


class Anchor(NamedTuple):
    seeds: tuple[tuple[int, int, int, int], ...]  # the phase, row, column and state of a few cells
    before: bytes  # the `Squares` of the constraints before it
    after: bytes
    move: tuple[int, int] = (0, 0)  # how far up and left a spaceship flies in a period
    square: int = 0  # the neighbourhood of a still life's anchor


def anchors_of(rule: Rule, period: int, moves: list[tuple[int, int]] | None) -> Iterator[Anchor]:
    """Each object has one of these. `moves` are those of spaceships."""
    anything, unchanged = np.ones(512, bool).tobytes(), rule.table == rules.ALIVE
    if moves is not None:  # The foremost live cell may be in any phase.
        for move, phase in product(moves, range(period)):
            yield Anchor(((phase, 0, 0, ALIVE),), anything, anything, move)
    elif period > 1:  # The first cell of the rotor changes twice, so once before the last phase.
        for phase, (was, now) in product(range(period - 1), [(DEAD, ALIVE), (ALIVE, DEAD)]):
            seeds = (phase, 0, 0, was), (phase + 1, 0, 0, now)
            yield Anchor(seeds, unchanged.tobytes(), anything)
    else:
        yield from _still_anchors(unchanged)


def _still_anchors(allowed: Squares) -> Iterator[Anchor]:
    """A still life is turned so that the highest-ranking neighbourhood in it faces one way.

    Those with no symmetry rank highest, as each of them then leaves only one orientation.
    """

    def rank(square: int) -> tuple[int, int, int]:
        images = len(set(IMAGES[:, square].tolist()))
        return images, square.bit_count(), (square & 0b010_101_010).bit_count()

    for square in sorted(SQUARES[allowed & rules.ALIVE].tolist(), key=rank, reverse=True):
        if allowed[square]:
            states = (DEAD + (square >> (3 * row + col + 4) & 1) for row, col in PLACES)
            seeds = tuple((0, *place, state) for place, state in zip(PLACES, states, strict=True))
            before = allowed & (square != SQUARES)
            yield Anchor(seeds, before.tobytes(), allowed.tobytes(), square=square)
            allowed = allowed & ~np.isin(SQUARES, IMAGES[:, square])


class Field(NamedTuple):
    propagation: Table  # these three are by code
    facts: Indices
    turns: Table  # a bit for each orientation in which an object with this code is found too
    states: Table  # of each variable before any choice; then come the links
    codes: Indices
    phases: Table
    laters: NDArray[np.int64]  # for each phase, how far on is the same cell one generation later
    earliers: NDArray[np.int64]  # and one generation earlier
    seeds: Indices  # the live variables
    canvas: Canvas  # of one phase
    most: int  # cells in phase 0
    flies: bool


def stride_of(period: int, most: int) -> int:
    """The length of a row. It is 8 more than a multiple of 64, so a picture fits a rotated word.

    Cells of phase 0 that are over two periods apart never share a neighbourhood, which limits how
    far an object reaches from its anchor. Beyond that is a dead fence that no step can jump.
    """
    side = 2 * (2 * period * most + period + 2) + 1
    return side + (8 - side) % 64


def field_of(rule: Rule, period: int, most: int, anchor: Anchor) -> Field:
    stride, (up, left) = stride_of(period, most), anchor.move
    area, middle, first = stride * stride, stride // 2, anchor.seeds[0][0]
    phase, row, col = np.ogrid[:period, -middle:middle, -middle:middle]
    # The order is from the front, as seen by one who flies with the object, and then as one reads.
    behind = (row * up + col * left) * period + (phase - first) * (up * up + left * left)
    earlier = np.where(behind, behind, (row * stride + col) * period + phase - first) < 0
    fence = np.maximum(abs(row), abs(col)) > 2 * period * most
    states = np.where(fence | (earlier & bool(up)), DEAD, UNKNOWN).astype(np.uint8)
    for time, down, across, state in anchor.seeds:
        states[time, middle + down, middle + across] = state
    slots = [np.roll(states, (-down, -across), (1, 2)) for down, across in PLACES]
    slots.append(np.concatenate([states[1:], np.roll(states[:1], (-up, -left), (1, 2))]))
    codes = sum((x * np.uint32(w) for x, w in zip(slots, WEIGHTS, strict=True)), earlier * _EARLIER)
    laters = np.array([area] * (period - 1) + [up * stride + left - (period - 1) * area])
    propagation, facts = _tables(rule, anchor.before, anchor.after)
    births, crowded = rule.table.astype(np.uint8), rule.crowded.astype(np.uint8)
    homes = np.arange(area, dtype=np.uint32)
    return Field(
        propagation,
        facts,
        turns=np.tile(_turns(anchor)[_SQUARES], 6),
        states=np.concatenate([states.ravel(), np.zeros(states.size, np.uint8)]),
        codes=codes.ravel().astype(np.uint32),
        phases=np.arange(period, dtype=np.uint8).repeat(area),
        laters=laters,
        earliers=-np.roll(laters, 1),
        seeds=np.flatnonzero(states == ALIVE).astype(np.uint32),
        canvas=Canvas(stride, stride, False, births, crowded, stride, area, homes),
        most=most,
        flies=bool(up),
    )


def _turns(anchor: Anchor) -> Table:
    """By neighbourhood. A spaceship must keep its direction."""
    kept = np.isin(range(8), keeping(anchor.move))[:, None]
    found = kept & ((anchor.square == IMAGES) | (anchor.square == 0))
    return np.packbits(found, axis=0, bitorder="little")[0]  # type: ignore[no-any-return]


@lru_cache(maxsize=1)
def _tables(rule: Rule, before: bytes, after: bytes) -> tuple[Table, Indices]:
    """What each code implies, and its facts: with its link unknown, dead and alive."""
    links = rules.ALIVE | rule.table | rule.crowded
    needs = [
        needs_table(rule, np.frombuffer(allowed, bool) & linking)
        for allowed, linking in product((after, before), (True, ~links, links))
    ]
    need = np.array(needs, np.uint32)
    # With no need, the cell may still have to be alive one generation later.
    owed = (need == 0) & (rule.table[_SQUARES] & (_DIGITS[LATER] == UNKNOWN))
    pictures, choices = _unknowns()
    facts = pictures | (np.where(owed, LATER, choices) << CHOICE_BIT) | (need << NEED_BIT)
    facts |= (owed | (need > 0)).astype(np.uint32) << BROKEN_BIT
    return np.concatenate([*map(propagation_table, needs)]), facts.astype(np.uint32).ravel()


@cache
def _unknowns() -> tuple[Indices, Indices]:
    """For each code, the picture of its unknown cells and the slot of the one to choose first."""
    unknown = _DIGITS[:LATER] == UNKNOWN
    pictures = np.array([1 << (8 * row + col + 9) for row, col in PLACES]) @ unknown
    choices = np.take(_PREFERRED, unknown[list(_PREFERRED)].argmax(axis=0))
    return pictures.astype(np.uint32), choices.astype(np.uint32)
