"""The clusters that are known to come back when they are alone.

A *shape* is one phase of such a cluster, in one orientation and at any place. The first time that a
cluster is met it is run, and all its shapes are kept. After that it is only looked up.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ...jit.compiling import call_at, i64, inlined, nonallocating
from ...jit.stopping import raise_if_stopped
from ...life.rule import Rule
from ...life.start import Cells, cell_at, places
from ...patterns.ash import LONGEST_PART
from ...patterns.columns import Row, row_of
from ...patterns.details import parts_of
from ...patterns.reached import object_of
from .tiles import MIDDLE, ROW, Tiles, begin, extent_of, is_full, list_alive, mixed, tidy

MOST_CELLS = 1 << 16
"""The most live cells of a cluster in any phase."""

_MOST_SHAPES, _ALL_CELLS = 1 << 18, 1 << 22
_SLOTS = 2 * _MOST_SHAPES

_SHAPE = np.dtype(
    [
        ("begin", "i8"),  # Its cells lie from here to `end`, each counted from the first.
        ("end", "i8"),
        ("offset", "i8"),  # from the first cell of phase 0 to its own
        ("first", "i8"),  # the number of phase 0, which the other phases follow
        ("period", "i8"),
        ("move", "i8", 2),  # down and across, in a period
        # Of phase 0 only: the least and the greatest row and column of any phase, counted from
        # the first cell by one who flies with it.
        ("low", "f8", 2),
        ("high", "f8", 2),
    ]
)
KNOWN = np.dtype(
    [
        ("stepper", "i8"),  # the address of the rule's kernel
        ("count", "i8"),  # of shapes. Shape 0 is none.
        ("overflowed", "i8"),
        ("slots", "u4", _SLOTS),  # a hash table of the shapes, by their cells
        ("shapes", _SHAPE, _MOST_SHAPES),
        ("cells", "i8", _ALL_CELLS),
        ("listed", "i8", MOST_CELLS),
    ]
)

Known = Any
"""A record of the type `KNOWN`."""


@inlined
def is_crowded(known: Known) -> bool:
    """Whether so little room is left that it is time to forget them all."""
    used = known["shapes"][known["count"]]["end"]
    return bool(known["overflowed"] or 2 * known["count"] > _MOST_SHAPES or 2 * used > _ALL_CELLS)


@nonallocating
def shape_of(known: Known, cells: Cells, longest: int, spare: Tiles) -> int:
    """The number of a cluster's shape; 0 unless it comes back within so many generations."""
    n = i64(known.slots[_slot_for(known, cells)])
    if not n:
        period = _period_of(known, cells, longest, spare)
        n = _learn(known, cells, period, spare) if period else 0
    return n if known.shapes[n].period <= longest else 0


@nonallocating
def _period_of(known: Known, cells: Cells, longest: int, spare: Tiles) -> int:
    """When some cells come back; 0 if not so soon, or not without growing too large."""
    begin(spare, cells, MIDDLE - cells[0])
    for time in range(1, longest + 1):
        tidy(spare)
        call_at(known.stepper, spare, 1)
        if not 0 < spare.populations[time] <= MOST_CELLS or is_full(spare):
            break
        if spare.populations[time] == len(cells):
            later = known.listed[: list_alive(spare, known.listed)]
            if _alike(cells, later):
                return time
    return 0


@nonallocating
def _alike(ours: Cells, theirs: Cells) -> bool:
    if len(ours) != len(theirs):
        return False
    same = 0
    while same < len(ours) and ours[same] - ours[0] == theirs[same] - theirs[0]:
        same += 1
    return same == len(ours)


@nonallocating
def _slot_for(known: Known, cells: Cells) -> int:
    code = 0
    for cell in cells:
        code = 1_000_003 * code + cell - cells[0]
    slot = mixed(code) % _SLOTS
    while known.slots[slot]:
        shape = known.shapes[known.slots[slot]]
        if _alike(cells, known.cells[shape.begin : shape.end]):
            break
        slot = (slot + 1) % _SLOTS
    return slot


@nonallocating
def _learn(known: Known, cells: Cells, period: int, spare: Tiles) -> int:
    """Keep the shapes of a cluster that has just been run for its period: the first's number."""
    needed = 0
    for time in range(period):
        needed += spare.populations[time]
    if known.count + period >= _MOST_SHAPES or known.shapes[known.count].end + needed > _ALL_CELLS:
        known.overflowed = True
        return 0
    list_alive(spare, known.listed)
    moved = known.listed[0]
    move = moved // ROW - MIDDLE // ROW, moved % ROW - MIDDLE % ROW
    first = known.count + 1
    whole = known.shapes[first]
    begin(spare, cells, MIDDLE - cells[0])
    for time in range(period):
        phase, shape = known.listed[: list_alive(spare, known.listed)], known.shapes[first + time]
        shape.begin = known.shapes[first + time - 1].end
        shape.end = shape.begin + len(phase)
        for i in range(len(phase)):
            known.cells[shape.begin + i] = phase[i] - phase[0]
        shape.offset, shape.first, shape.period = phase[0] - MIDDLE, first, period
        top, left, bottom, right = extent_of(phase)
        for axis in range(2):
            shape.move[axis] = move[axis]
            seen_from = (MIDDLE // ROW, MIDDLE % ROW)[axis] + move[axis] * time / period
            whole.low[axis] = min(whole.low[axis], (top, left)[axis] - seen_from)
            whole.high[axis] = max(whole.high[axis], (bottom, right)[axis] - seen_from)
        known.slots[_slot_for(known, phase)] = first + time
        tidy(spare)
        call_at(known.stepper, spare, 1)
    known.count += period
    return int(first)


# The objects that a cluster is made of. Each shape is described only when it is first met.


_MOST_KNOWN = 50_000

Objects = tuple[Row, ...]


@lru_cache(maxsize=1)
def _known_under(rule: Rule) -> dict[bytes, Objects]:
    """The objects of the shapes that have been met. All threads share it."""
    return {}


def unknown_among(shapes: list[bytes], rule: Rule) -> int:
    known = _known_under(rule)
    return sum(shape not in known for shape in shapes)


def objects_of(shape: bytes, rule: Rule) -> Objects:
    """There are none if it is too large to describe. What is found holds for all its turns."""
    known = _known_under(rule)
    if (objects := known.get(shape)) is None:
        raise_if_stopped()
        cells = np.frombuffer(shape, np.int64)
        whole = object_of(cells, rule, LONGEST_PART)
        objects = tuple(map(row_of, parts_of(whole.pattern))) if whole and whole.pattern else ()
        if len(known) > _MOST_KNOWN:
            known.clear()
        for phase in whole.phases[:2] if whole else [cells]:
            known.update(dict.fromkeys(_turns_of(phase), objects))
    return objects


def _turns_of(cells: Cells) -> list[bytes]:
    rows, cols = places(cells)
    down = np.array([rows, rows, -rows, -rows, cols, cols, -cols, -cols])
    across = np.array([cols, -cols, cols, -cols, rows, -rows, rows, -rows])
    turns = np.sort(down * cell_at(1, 0) + across)
    return [turn.tobytes() for turn in turns - turns[:, :1]]
