"""Which of a pattern's many placements is searched for.

Read a solution as a word, variable by variable, with alive above dead. A pattern stands on the grid
in many orientations, positions and phases, and one of those words is the greatest. A comparison is
a condition that the greatest always meets, so no pattern is lost by it.

It is written as pairs of variables, and holds when the first pair that differs is (alive, dead).
Its last pair is of constants, and so says whether a tie is enough.
"""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from ...life.symmetry import Group, centred_axes, oriented
from .variables import ALWAYS, FIRST, NEVER, STAYS, Move, Variables

Comparison = NDArray[np.intp]

_MOST_PAIRS = 1 << 20
"""Images beyond this are left out, which only lets duplicates through."""


def comparisons_of(
    variables: Variables, group: Group, torus: bool, free: bool, move: Move
) -> list[Comparison]:
    mine, spots = np.unique(variables, return_index=True)
    period = len(variables)
    # A cycle of a shorter period ties with itself shifted by a divisor of this one.
    shifts = [np.roll(variables, -n, axis=0) for n in range(1, period) if period % n == 0]
    shifts *= move == STAYS  # a box may fit a ship from one of its phases only
    strict = {shifted.take(spots).tobytes() for shifted in shifts}
    moved = islice(_moved(variables, spots, torus, move), _MOST_PAIRS // len(mine))
    images = {image.tobytes(): image for image in (x.take(spots) for x in (*shifts, *moved))}
    del images[mine.tobytes()]
    return [
        *(_above(np.unique(edge), NEVER, True) for edge in _anchors(variables, group, free)),
        *(_above(mine, image, key in strict) for key, image in images.items()),
    ]


def _above(mine: NDArray[np.intp], theirs: NDArray[np.intp] | int, strict: bool) -> Comparison:
    pairs = np.stack(np.broadcast_arrays(mine, theirs), axis=1)
    return np.vstack([pairs[mine != theirs], (NEVER, ALWAYS) if strict else (ALWAYS, NEVER)])


def _moved(
    variables: Variables, spots: NDArray[np.intp], torus: bool, move: Move
) -> Iterator[Variables]:
    """The variables under each move in space and time that takes solutions to solutions."""
    period, rows, cols = variables.shape
    ways = range(8 if rows == cols else 4)
    flight = np.zeros((3, 3), int)  # what a turn must leave as it is
    flight[:2, 1], flight[1, :2] = (move[0], 0), (move[1], 0)
    turns = [oriented(variables, way) for way in ways if (oriented(flight, way) == flight).all()]
    # A quarter turn takes one mirror axis to the other: keep the turns that take orbits to orbits.
    turns = [turn for turn in turns if np.array_equal(turn.take(spots)[variables - FIRST], turn)]
    slides = product(range(rows), range(cols)) if torus else [(0, 0)]
    tiles = [np.tile(turn, (2, 2, 2)) for turn in turns]
    for (down, across), time, tile in product(slides, range(period if move == STAYS else 1), tiles):
        yield tile[time : time + period, down : down + rows, across : across + cols]


def _anchors(variables: Variables, group: Group, free: bool) -> Iterator[Variables]:
    """Sets of variables that are not all dead. They also rule out the empty board.

    A pattern that can slide up or left makes a greater word there, as its first live cell comes
    earlier. It can if that edge is empty, unless the opposite edge is its wall or its symmetry pins
    it to the middle. With a diagonal mirror both edges are empty at once, and it slides both ways.
    """
    for axis, centred in enumerate(centred_axes(group), 1):
        yield variables if centred else variables.take([0] if free else [0, -1], axis)
