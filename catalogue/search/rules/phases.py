"""The phases of an evolution, as the kernel holds them.

A row of cells is a word with column c at bit 3 × c. So three rows interleave into one word, in
which the nine bits from any column on are a neighbourhood. It is transposed, which keeps its class.
A word holds 21 columns: those of a phase, and a frame of one more on each side.

The *extent* of some cells is a word too. It has bit 3 × c if any is in column c, and bit 3 × r + 1
if any is in row r. So the extent of a union is the union of the extents.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numpy.typing import NDArray

from ...jit.compiling import bit_count, i64, inlined, scrambled, u64
from ...jit.lanes import WIDTH, load, splat, store
from ...life.symmetry import FLIP, MIRROR, TRANSPOSE
from ...life.transitions import NAMES, TRANSITION_OF

COLUMNS = np.uint64(int("001" * 21, 2))
ROWS = 24  # 21, rounded up to whole vectors

Phase = Any
PHASE = np.dtype(
    [
        # The draft is its cells so far, in a frame around the phase before it.
        ("draft", np.uint64, ROWS),
        ("extent", np.uint64),
        *((name, np.int64) for name in ("draft_top", "draft_left", "draft_height", "population")),
        ("most_cells", np.int64),  # that the draft may come to have
        ("depth", np.int64),  # how many choices there are, up to and including its own
        # The rest is set once the draft is finished. The start's top and left are 0.
        ("rows", np.uint64, ROWS),  # cropped, and followed by two empty rows
        *((name, np.int64) for name in ("top", "left", "height", "width")),
        ("fingerprint", np.uint64),
        ("seen", np.uint64),  # a bit for the fingerprint of each phase from 1 to this one
        ("least_population", np.int64),  # of this phase and those before it
    ]
)


@inlined
def extent_of(cells: Any, row: int) -> Any:
    """The extent of the cells of one row."""
    return cells | (u64(cells != 0) << u64(3 * row + 1))


@inlined
def rectangle(extent: Any) -> tuple[int, int, int, int]:
    """The top, left, height and width of an extent that is not empty."""
    top, height = _span((extent >> u64(1)) & COLUMNS)
    left, width = _span(extent & COLUMNS)
    return top, left, height, width


@inlined
def _span(columns: Any) -> tuple[int, int]:
    first = np.uint8(trailing_zeros(columns)) // np.uint8(3)
    last = np.uint8(u64(63) - leading_zeros(columns)) // np.uint8(3)
    return i64(first), i64(last) - i64(first) + 1


@inlined
def crop(phase: Phase) -> None:
    """Finish a draft that is not empty."""
    top, left, phase.height, phase.width = rectangle(phase.extent)
    phase.top, phase.left = phase.draft_top + top, phase.draft_left + left
    fingerprint = u64(0)
    for row in range(phase.height):
        phase.rows[u64(row)] = cells = phase.draft[u64(top + row)] >> u64(3 * left)
        fingerprint = scrambled(fingerprint + cells)
    phase.rows[u64(phase.height)] = phase.rows[u64(phase.height + 1)] = 0
    phase.fingerprint = fingerprint


@inlined
def same(phase: Phase, other: Phase) -> bool:
    """Whether two phases are alike but for their position."""
    if phase.fingerprint != other.fingerprint or phase.height != other.height:
        return False
    differences = u64(0)
    for row in range(phase.height):
        differences |= phase.rows[u64(row)] ^ other.rows[u64(row)]
    return not differences


@inlined
def compare(phase: Phase, orientation: int, other: Phase) -> int:
    """Less than, equal to or more than 0, as a phase in this orientation is to another.

    The order is by height, then width, then the cells in reading order.
    """
    transposed = orientation & TRANSPOSE
    height, width = (phase.width, phase.height) if transposed else (phase.height, phase.width)
    if height != other.height or width != other.width:
        return i64(height - other.height if height != other.height else width - other.width)
    for row in range(height):
        down = height - 1 - row if orientation & FLIP else row
        for col in range(width):
            across = width - 1 - col if orientation & MIRROR else col
            cell = _cell(phase, across, down) if transposed else _cell(phase, down, across)
            if cell != _cell(other, row, col):
                return 1 if cell else -1
    return 0


@inlined
def _cell(phase: Phase, row: int, col: int) -> Any:
    return (phase.rows[u64(row)] >> u64(3 * col)) & u64(1)


# The tree of choices: drafting the next phase, and choosing what the rule does not yet say.
#
# A *draft* begins with the cells that the transitions known so far bring to life. A transition that
# is met for the first time opens a *choice*: the cells that meet it stay dead, or all join the
# draft. With no start given, each cell of the box is a choice of the first draft.


DEAD, ALIVE, UNKNOWN = range(3)  # what a transition leads to
NO_TRANSITION = len(NAMES)  # It stands in for one in the choices of the first draft.

Choice = Any
CHOICE = np.dtype(
    [
        ("cells", np.uint64, ROWS),  # placed as in the draft that they would join
        ("extent", np.uint64),
        ("extent_before", np.uint64),  # of that draft, while they are in it
        *((name, np.int64) for name in ("population", "transition", "time")),
    ]
)


class Tree(NamedTuple):
    """All that changes during a search."""

    states: NDArray[np.uint8]  # of each transition
    phases: Any
    choices: Any
    choice_of: NDArray[np.int64]  # for each transition that has opened one
    symmetric: NDArray[np.bool_]  # for each orientation, whether it leaves the start as it is
    around: NDArray[np.uint64]  # for each row of the latest draft, the three rows that it meets
    unknown: NDArray[np.uint64]  # and its cells that meet an unknown transition


@inlined
def draft(tree: Tree, phase: Phase, later: Phase) -> bool:
    """Begin the phase after this one. Returns whether any of its cells is unknown."""
    later.draft_top, later.draft_left = phase.top - 1, phase.left - 1
    later.draft_height, later.depth = phase.height + 2, phase.depth
    three_rows = any_unknown = extent = u64(0)
    population = 0
    for row in range(later.draft_height):
        three_rows = (three_rows >> u64(1)) & (COLUMNS * u64(0b011))
        three_rows |= phase.rows[u64(row)] << u64(2)
        # The first cell of the frame meets two empty columns, and then the phase's first.
        tree.around[u64(row)] = around = three_rows << u64(6)
        states = _seven_states(tree, around)
        if phase.width + 2 > 7:
            states |= _seven_states(tree, around >> u64(21)) << u64(21)
            if phase.width + 2 > 14:
                states |= _seven_states(tree, around >> u64(42)) << u64(42)
        later.draft[u64(row)] = alive = states & COLUMNS
        tree.unknown[u64(row)] = unknown = (states >> u64(1)) & COLUMNS
        population += bit_count(alive)
        extent |= extent_of(alive, row)
        any_unknown |= unknown
    later.population, later.extent = population, extent
    return bool(any_unknown)


@inlined
def _seven_states(tree: Tree, around: Any) -> Any:
    """Those of the first seven columns. A loop of a fixed length is unrolled."""
    states = u64(0)
    for place in range(0, 21, 3):
        states |= u64(tree.states[transition_at(around, u64(place))]) << u64(place)
    return states


@inlined
def transition_at(around: Any, place: Any) -> Any:
    return TRANSITION_OF[(around >> place) & u64(511)]


@inlined
def open_choices(tree: Tree, time: int) -> None:
    """Group the unknown cells of the latest draft by their transitions, which all begin dead."""
    phase = tree.phases[u64(time)]
    for row in range(phase.draft_height):
        unknown = tree.unknown[u64(row)]
        while unknown:
            place = trailing_zeros(unknown)
            unknown &= unknown - u64(1)
            transition = transition_at(tree.around[u64(row)], place)
            if tree.states[transition] == UNKNOWN:
                tree.states[transition], tree.choice_of[transition] = DEAD, phase.depth
                choice = tree.choices[u64(phase.depth)]
                choice.transition, choice.time = transition, time
                choice.population = choice.extent = 0
                for first in range(0, ROWS, WIDTH):
                    store(choice.cells, first, splat(0))
                phase.depth += 1
            choice = tree.choices[u64(tree.choice_of[transition])]
            choice.cells[u64(row)] |= u64(1) << place
            choice.extent |= extent_of(u64(1) << place, row)
            choice.population += 1


@inlined
def make_alive(tree: Tree, phase: Phase, choice: Choice) -> None:
    tree.states[u64(choice.transition)] = ALIVE
    choice.extent_before = phase.extent
    phase.extent |= choice.extent
    phase.population += choice.population
    _toggle(phase, choice)


@inlined
def make_dead(tree: Tree, phase: Phase, choice: Choice) -> None:
    """Undo the latest `make_alive` of this draft."""
    tree.states[u64(choice.transition)] = DEAD
    phase.extent = choice.extent_before
    phase.population -= choice.population
    _toggle(phase, choice)


@inlined
def _toggle(phase: Phase, choice: Choice) -> None:
    for first in range(0, ROWS, WIDTH):
        store(phase.draft, first, load(phase.draft, first) ^ load(choice.cells, first))
        if first + WIDTH >= phase.draft_height:
            break
