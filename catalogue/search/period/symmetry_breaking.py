"""Symmetry breaking: searching for only one of a pattern's many placements.

A pattern stands on the grid in many orientations, positions and phases, and each is a solution.
Order the solutions lexicographically, variable by variable (`variables.py`), with alive above dead.
One placement is then the greatest. A *comparison* is a condition that the greatest always meets, so
no pattern is lost by demanding it.

A comparison is a list of pairs of variables. It holds if the first pair that differs is
(alive, dead). Its last pair is of constants, and so says whether a tie is enough.
"""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from ...life.symmetry import Group, centred_axes, oriented
from .variables import ALWAYS_ALIVE, ALWAYS_DEAD, FIRST_VARIABLE, STAYS, Move, Variables

Comparison = NDArray[np.intp]

_MOST_PAIRS = 1 << 20
"""Images beyond this are left out, which only lets duplicates through."""


def comparisons_of(
    variables: Variables, group: Group, torus: bool, free: bool, move: Move
) -> list[Comparison]:
    # `cells` has one cell for each variable. Reading an image there gives the pairs to compare.
    own, cells = np.unique(variables, return_index=True)
    # A solution is no less than any image of it, which is a placement of the same pattern. It also
    # differs from its shift in time by a divisor of the period, or its own period would be shorter.
    shifts = []
    if move == STAYS:  # A ship may fit its box from only one of its phases.
        period = len(variables)
        shifts = [np.roll(variables, -n, axis=0) for n in range(1, period) if period % n == 0]
    strict = {shifted.take(cells).tobytes() for shifted in shifts}
    others = islice(_images(variables, cells, torus, move), _MOST_PAIRS // len(own))
    images = {image.tobytes(): image for image in (x.take(cells) for x in (*shifts, *others))}
    del images[own.tobytes()]
    edges = _occupied_edges(variables, group, free)
    return [
        *(_comparison(np.unique(edge), ALWAYS_DEAD, strict=True) for edge in edges),
        *(_comparison(own, image, strict=key in strict) for key, image in images.items()),
    ]


def _comparison(left: NDArray[np.intp], right: NDArray[np.intp] | int, strict: bool) -> Comparison:
    """The demand that `left` be greater than `right` or, unless it is `strict`, equal."""
    pairs = np.stack(np.broadcast_arrays(left, right), axis=1)
    on_a_tie = (ALWAYS_DEAD, ALWAYS_ALIVE) if strict else (ALWAYS_ALIVE, ALWAYS_DEAD)
    return np.vstack([pairs[left != right], on_a_tie])


def _images(
    variables: Variables, cells: NDArray[np.intp], torus: bool, move: Move
) -> Iterator[Variables]:
    """The variables under each symmetry of space and time that takes solutions to solutions."""
    period, rows, cols = variables.shape
    # A rotation or reflection must keep a ship's direction, which is drawn here as an arrow.
    arrow = np.zeros((3, 3), int)
    arrow[0, 1], arrow[1, 0] = move
    orientations = range(8 if rows == cols else 4)
    turns = [oriented(variables, n) for n in orientations if (oriented(arrow, n) == arrow).all()]
    # It must also take orbits to orbits. A quarter turn does not if there is just one mirror axis.
    turns = [x for x in turns if np.array_equal(x.take(cells)[variables - FIRST_VARIABLE], x)]
    translations = product(range(rows), range(cols)) if torus else [(0, 0)]
    times = range(period) if move == STAYS else [0]
    tilings = [np.tile(turn, (2, 2, 2)) for turn in turns]
    for (down, across), time, tiling in product(translations, times, tilings):
        yield tiling[time : time + period, down : down + rows, across : across + cols]


def _occupied_edges(variables: Variables, group: Group, free: bool) -> Iterator[Variables]:
    """For each axis, some variables that are not all dead. They also rule out the empty board.

    A pattern that can slide up or left is greater there, as its first live cell comes earlier. It
    can if that edge is empty, unless the opposite edge is its wall or its symmetry pins it to the
    middle. With a diagonal mirror both edges are empty at once, and it slides both ways.
    """
    for axis, centred in enumerate(centred_axes(group), 1):
        yield variables if centred else variables.take([0] if free else [0, -1], axis)
