"""The tree of choices: drafting the next phase, and choosing what the rule does not yet say.

A *draft* begins with the cells that the transitions known so far bring to life. A transition that
is met for the first time opens a *choice*: the cells that meet it stay dead, or all join the draft.
With no start given, each cell of the box is a choice of the first draft.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ...jit.compiling import inlined, u64
from ...jit.lanes import WIDTH, load, splat, store
from ...life.transitions import NAMES, TRANSITION_OF
from .phases import COLUMNS, ROWS, Phase, extent_of, population_of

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
        population += population_of(alive)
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
